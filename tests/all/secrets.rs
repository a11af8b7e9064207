//! No value of a Secret, and no URL's password, reaches a diff or an error. Each is `hunter2` here.

use crate::support::{Dir, PING_AND_TASK, Ran, has, mapping, task_rule};

const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: shop}}\n";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n  namespace: shop\n";
const IP: &str = "${/Service/db:$.spec.clusterIP}";

#[track_caller]
fn discreet(ran: Ran) -> Ran {
    assert!(!ran.stdout.contains("hunter2"), "{}", ran.stdout);
    assert!(!ran.stderr.contains("hunter2"), "{}", ran.stderr);
    ran
}

fn package(objects: &str) -> Dir {
    let dir = Dir::new();
    dir.write(
        "Kptfile",
        "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: db}}",
    );
    dir.write("db.yaml", SERVICE);
    dir.write("login.yaml", objects);
    dir
}

#[test]
fn a_diff_has_less_context_near_a_secret_and_still_applies() {
    if !has(&["git"]) {
        return;
    }
    let host = format!("  host: unset # apply-time-mutation: {IP}\n");
    let map =
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  namespace: shop\ndata:\n";
    for (objects, flags) in [
        (
            format!("{SECRET}stringData:\n  password: hunter2\n{host}"),
            "",
        ),
        (
            format!("{SECRET}stringData: {{password: hunter2}}\ndata:\n{host}"),
            "--unidiff-zero",
        ),
        (
            format!(
                "{map}  url: x # apply-time-mutation: db://{IP}\n---\ndata: {{password: hunter2}}\n{SECRET}"
            ),
            "",
        ),
        (
            format!("{SECRET}type: &word hunter2\nstringData:\n  password: *word\n{host}"),
            "--unidiff-zero",
        ),
    ] {
        let dir = package(&objects);
        let ran = discreet(dir.ok("resolve-sinks render --diff")).says(flags);
        dir.write("changes.patch", ran.stdout);
        dir.ok(&format!(
            "git apply {flags} changes.patch; resolve-sinks render --check"
        ));
        discreet(dir.ok("resolve-sinks restore --diff"))
            .says("-    config.kubernetes.io/apply-time-mutation");
    }
}

#[test]
fn a_diff_hides_a_value_that_changes() {
    let dir = package(&format!(
        "{SECRET}stringData:\r\n  url: db://hunter2@old # apply-time-mutation: db://hunter2@{IP}\r\n"
    ));
    discreet(dir.ok("resolve-sinks render --diff"))
        .says("-# (hidden: Secret data 1)\r\n+# (hidden: Secret data 2)\r\n")
        .says("will not apply");
}

#[test]
fn an_error_shows_no_line_that_may_hold_a_value() {
    let dependent =
        "metadata: {name: a, annotations: {config.kubernetes.io/depends-on: malformed}}";
    for (file, text) in [
        (
            "kustomization.yaml",
            "secretGenerator:\n- name: a\n  literals:\n  - key=hunter2: x: y\n".to_owned(),
        ),
        ("patch.yaml", "stringData:\n  key: hunter2: x\n".to_owned()),
        ("a.yaml", format!("{SECRET}data:\n  key: *hunter2\n")),
        ("a.yaml", format!("{SECRET}data:\n  key: !a!hunter2 x\n")),
        ("a.yaml", format!("{SECRET}data:\n  key: \"\\hunter2\"\n")),
        (
            "a.yaml",
            format!("{SECRET}data:\n  key: a\n  key: hunter2\n"),
        ),
        (
            "a.yaml",
            format!("{SECRET}data:\n  key: a # apply-time-mutation: hunter2@${{nothing}}\n"),
        ),
        (
            "a.yaml",
            format!("{SECRET}data:\n  key: a # apply-time-mutation: hunter2\n"),
        ),
        (
            "a.yaml",
            format!("{SECRET}data:\n  key: a # apply-time-mutation: ${{open@hunter2\n"),
        ),
        (
            "a.yaml",
            format!(
                "{{apiVersion: a.io/v1, kind: Wrapper, {dependent}, spec: {{kind: Secret, data: {{key: hunter2}}}}}}"
            ),
        ),
    ] {
        let dir = Dir::new();
        // A broken file fails the run only if it holds wiring.
        dir.write(file, format!("{text}\n---\n{PING_AND_TASK}"));
        for format in ["text", "json", "sarif", "github"] {
            let ran = dir.run(&format!("resolve-sinks check --output-format {format}"));
            assert_ne!(discreet(ran).says(file).code, 0, "{text}");
        }
    }
}

/// Runs each command that prints findings or links, in each format.
fn all_are_discreet(dir: &Dir, arguments: &str) {
    for (command, formats) in [
        ("check", &["text", "json", "sarif", "github"][..]),
        ("explain", &["text", "json", "mermaid", "html"]),
    ] {
        for format in formats {
            let line = format!("resolve-sinks {command} --output-format {format} {arguments}");
            assert!(discreet(dir.run(&line)).code < 2, "{line}");
        }
    }
}

fn ping(sink: &str) -> String {
    format!(
        "apiVersion: sources.knative.dev/v1\nkind: PingSource\nmetadata: {{name: tick, namespace: shop}}\nspec:\n  sink: {sink}\n"
    )
}

#[test]
fn no_output_shows_the_password_of_a_hand_written_url() {
    let long = format!("http://me:hunter2{}@h", "x".repeat(900));
    for uri in [
        "http://me:hunter2@db.shop.svc/a",
        "http://me:hunter2/x@h",
        "me:hunter2@h",
        &long,
    ] {
        let dir = package(&ping(&format!("{{uri: '{uri}', CACerts: nonsense}}")));
        all_are_discreet(&dir, "");
        let list = "kind: ResourceList\napiVersion: config.kubernetes.io/v1\nitems:\n- ";
        dir.write(
            "list",
            format!("{list}{}", dir.read("login.yaml").replace('\n', "\n  ")),
        );
        discreet(dir.run("resolve-sinks <list | sed -n '/^results/,$p'")).says("CACerts");
        dir.edit("login.yaml", ", CACerts: nonsense", "");
        all_are_discreet(&dir, "");
    }
}

#[test]
fn a_url_with_a_password_is_not_written() {
    for (url, queue) in [
        ("http://me:hunter2@h", "a"),
        ("{{ object.spec.queue }}", "'https://me:hunter2@h'"),
        ("http://me:{{ object.spec.queue }}@h", "'hunter2 /!'"),
        ("http://{{ object.spec.queue }}@h", "'me:hunter2!'"),
        ("http://me:{{ object.metadata.uid }}@h", "a"),
    ] {
        let dir = package(&PING_AND_TASK.replace("fast", queue));
        dir.write("sinks.yaml", mapping(&task_rule(url)));
        discreet(dir.run("resolve-sinks render"))
            .exits(1)
            .says("holds a password");
    }
    let dir = package(&PING_AND_TASK.replace("  sink:\n", "  sink:\n    uri: //me:hunter2@h\n"));
    dir.write("sinks.yaml", mapping(&task_rule("http://h")));
    discreet(dir.run("resolve-sinks render")).exits(1);
}

#[test]
fn a_diff_stops_short_of_a_password() {
    let dir = package(&PING_AND_TASK.replace("spec:\n", "spec:\n  data: amqp://me:hunter2@h\n"));
    dir.write("sinks.yaml", mapping(&task_rule("http://h")));
    discreet(dir.ok("resolve-sinks render --diff")).says("+    uri: http://h");
}

#[test]
fn what_kustomize_copies_out_of_a_secret_is_not_shown_and_the_rest_is_judged() {
    if !has(&["kustomize"]) {
        return;
    }
    let replacement = |options: &str| {
        format!(
            "replacements: [{{source: {{kind: Secret, fieldPath: stringData.url{options}}}, targets: [{{select: {{kind: PingSource}}, fieldPaths: [spec.sink.uri]}}]}}]"
        )
    };
    let (whole, part) = (
        replacement(""),
        replacement(", options: {delimiter: /, index: 1}"),
    );
    let patch = "patches: [{target: {name: login}, patch: '- {op: replace, path: /stringData/url, value: hunter2/x}'}]";
    let variable = "vars: [{name: URL, objref: {apiVersion: v1, kind: Secret, name: login}, fieldref: {fieldPath: stringData.url}}]\nconfigurations: [vars.yaml]";
    for more in [&whole, &part, &format!("{patch}\n{whole}"), variable] {
        let dir = package(&format!(
            "{SECRET}stringData: {{url: hooks.example.com/hunter2}}\n"
        ));
        dir.ok("rm Kptfile");
        dir.write("vars.yaml", "varReference: [{path: spec/sink/uri}]");
        dir.write("tick.yaml", ping("{uri: x$(URL)}"));
        dir.write(
            "kustomization.yaml",
            format!("resources: [login.yaml, tick.yaml]\n{more}"),
        );
        all_are_discreet(&dir, "");
        dir.ok("resolve-sinks check")
            .says("no problems found")
            .says("no problems found; 1 link");
        dir.edit("tick.yaml", "{uri", "{CACerts: nonsense, uri");
        dir.run("resolve-sinks check").exits(1).says("CACerts");
    }
}

#[test]
fn a_copy_in_a_stream_that_is_already_built_is_not_shown() {
    let secret = format!("{SECRET}stringData: {{url: h/hunter2}}\n---\n");
    let dir = package(&(secret + &ping("{uri: h/hunter2}")));
    all_are_discreet(&dir, "- <login.yaml");
    discreet(dir.run("resolve-sinks <login.yaml"))
        .exits(1)
        .says("no scheme");
}

const CIPHERTEXT: &str = "'ENC[AES256_GCM,data:YQ==,iv:Yg/+,tag:Yw==,type:str]'";

fn encrypted(object: &str) -> String {
    format!("{object}sops:\n  mac: {CIPHERTEXT}\n")
}

#[test]
fn what_sops_has_encrypted_is_never_rewritten() {
    let (source, task) = PING_AND_TASK.split_once("---\n").unwrap();
    let dir = package(&encrypted(source));
    dir.write("task.yaml", task);
    dir.write(
        "sinks.yaml",
        mapping(&task_rule("http://h/{{ object.spec.queue }}")),
    );
    let is_refused = |command: &str| {
        let before = dir.snapshot();
        let ran = dir.run(command).exits(1).says("SOPS");
        assert_eq!((ran.stdout.as_str(), dir.snapshot()), ("", before));
    };
    is_refused("resolve-sinks render");
    is_refused("(cat login.yaml; echo ---; cat task.yaml) | resolve-sinks --config sinks.yaml");

    dir.write("login.yaml", source);
    dir.ok("resolve-sinks render");
    dir.write("login.yaml", encrypted(&dir.read("login.yaml")));
    dir.ok("resolve-sinks render").says("nothing to change");
    is_refused("resolve-sinks restore");

    dir.write("task.yaml", encrypted(&task.replace("fast", CIPHERTEXT)));
    dir.run("resolve-sinks render")
        .exits(1)
        .says("is encrypted, so its value is not known");
}

#[test]
fn an_encrypted_value_causes_no_finding_and_chooses_no_rule() {
    let metadata =
        format!("shop, annotations: {{config.kubernetes.io/depends-on: {CIPHERTEXT}}}}}");
    for sink in [
        "{uri: X, CACerts: X}",
        "{ref: {apiVersion: X, kind: X, name: X}}",
    ] {
        let source = ping(&sink.replace('X', CIPHERTEXT)).replace("shop}", &metadata);
        package(&encrypted(&source)).ok("resolve-sinks check --strict");
    }
    let labelled = format!("nightly, namespace: demo, labels: {{tier: {CIPHERTEXT}}}}}");
    let dir = package(&encrypted(
        &PING_AND_TASK.replace("nightly, namespace: demo}", &labelled),
    ));
    let mut spec = task_rule("http://h");
    spec["rules"][0]["match"]["labels"] = serde_json::json!({"tier": "gold"});
    dir.write("sinks.yaml", mapping(&spec));
    dir.run("resolve-sinks render")
        .exits(1)
        .says("is encrypted");
}

#[test]
fn a_stream_loses_its_local_config_and_says_so() {
    let local = SERVICE.replace(
        "shop}",
        "shop, annotations: {config.kubernetes.io/local-config: 'true'}}",
    );
    let source = ping("{uri: 'http://h'}");
    let ran = package(&format!("{source}---\n{local}")).ok("resolve-sinks <login.yaml");
    assert_eq!(ran.stdout, source);
    assert_eq!(ran.stderr, "left out Service shop/db: it is local-config\n");
}
