//! No value of a Secret reaches a diff or an error. Each is `hunter2` here.

use crate::support::{Dir, Ran, has};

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
        dir.write(file, &text);
        for format in ["text", "json", "sarif", "github"] {
            let ran = dir.run(&format!("resolve-sinks check --output-format {format}"));
            assert_ne!(discreet(ran).says(file).code, 0, "{text}");
        }
    }
}
