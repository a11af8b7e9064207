//! `diff --base` and `check --base`.

use serde_json::Value as Json;

use crate::support::{Dir, Ran, has, repository};

fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}, namespace: farm}}\nspec: {{{spec}}}\n"
    )
}

fn broker(name: &str) -> String {
    object("eventing.knative.dev/v1", "Broker", name, "")
}

fn service(name: &str) -> String {
    object("serving.knative.dev/v1", "Service", name, "")
}

fn to_service(name: &str) -> String {
    format!("{{ref: {{apiVersion: serving.knative.dev/v1, kind: Service, name: {name}}}}}")
}

fn trigger(name: &str, broker: &str, service: &str, more: &str) -> String {
    let spec = format!(
        "broker: {broker}, subscriber: {}, {more}",
        to_service(service)
    );
    object("eventing.knative.dev/v1", "Trigger", name, &spec)
}

const TO_BROKER: &str = "{ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: sensors}}";

fn ping(name: &str, sink: &str) -> String {
    object(
        "sources.knative.dev/v1",
        "PingSource",
        name,
        &format!("schedule: '0 * * * *', sink: {sink}"),
    )
}

/// `dawn` sends by way of the Broker `sensors` and the Trigger `water` to `pump`.
fn farm() -> String {
    let rest = [
        broker("sensors"),
        service("pump"),
        service("sprinkler"),
        ping("dawn", TO_BROKER),
    ];
    rest.concat() + &trigger("water", "sensors", "pump", "")
}

const COMMIT: &str = "git add -A && git commit -qm change";

fn committed(files: &[(&str, &str)]) -> Dir {
    let mut dir = Dir::new();
    dir.set("GIT_CONFIG_GLOBAL", "/dev/null");
    for (name, text) in files {
        dir.write(name, text);
    }
    dir.ok(&format!("git init -q -b main && {COMMIT}"));
    dir
}

fn retarget(dir: &Dir, file: &str) {
    dir.edit(file, "Service, name: pump", "Service, name: sprinkler");
}

/// Each change of a route or of a consumer, in a few words.
fn changes_in(ran: &Ran) -> Vec<String> {
    let json: Json = serde_json::from_str(&ran.stdout).unwrap();
    let name = |object: &Json| object["name"].as_str().unwrap().to_owned();
    let mut changes = Vec::new();
    for how in ["added", "removed", "changed"] {
        for link in json[how].as_array().unwrap() {
            let overlays = link["overlays"].as_array().unwrap().iter();
            let overlays: String = overlays
                .map(|it| format!(" in {}", it.as_str().unwrap()))
                .collect();
            changes.push(format!("{how} {}{overlays}", name(&link["holder"])));
        }
    }
    for how in ["lost", "gained"] {
        for it in json["consumers"][how].as_array().unwrap() {
            changes.push(format!(
                "{} {how} {}",
                name(&it["consumer"]),
                name(&it["producer"])
            ));
        }
    }
    changes
}

#[track_caller]
fn changes(dir: &Dir, arguments: &str) -> Vec<String> {
    changes_in(&dir.ok(&format!(
        "resolve-sinks diff --output-format json {arguments}"
    )))
}

const RETARGETED: [&str; 3] = ["changed water", "pump lost dawn", "sprinkler gained dawn"];
const NONE: [&str; 0] = [];

#[track_caller]
fn new_codes(dir: &Dir) -> Vec<String> {
    let ran = dir.run("resolve-sinks check --base HEAD --output-format json");
    let json: Json = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    let findings = json["findings"].as_array().unwrap().iter();
    let shown = findings.filter(|it| it["severity"] != "info");
    let codes: Vec<String> = shown
        .map(|it| it["code"].as_str().unwrap().to_owned())
        .collect();
    assert_eq!(ran.code == 0, codes.is_empty());
    codes
}

#[test]
fn a_new_subscriber_is_one_changed_route_in_every_format() {
    let dir = committed(&[("farm.yaml", &farm())]);
    dir.ok("resolve-sinks diff --base HEAD --exit-code")
        .says("no route changed");
    retarget(&dir, "farm.yaml");
    assert_eq!(changes(&dir, "--base HEAD"), RETARGETED);
    let json = dir.ok("resolve-sinks diff --base HEAD --output-format json");
    let json: Json = serde_json::from_str(&json.stdout).unwrap();
    assert_eq!(json["changed"][0]["before"]["target"]["name"], "pump");
    dir.run("resolve-sinks diff --base HEAD --exit-code")
        .exits(1)
        .says("  - target   Service farm/pump\n  + target   Service farm/sprinkler\n");
    dir.ok("resolve-sinks diff --base HEAD --output-format markdown")
        .says("| target `Service farm/pump` | target `Service farm/sprinkler` |")
        .says("```mermaid\nflowchart LR");
}

#[test]
fn another_spelling_in_another_place_is_no_change() {
    let filtered = |filter| trigger("dry", "sensors", "pump", filter);
    let poster = |variables: [&str; 2]| {
        let spec = format!(
            "template: {{spec: {{containers: [{{env: [{}]}}]}}}}",
            variables.join(", ")
        );
        object("apps/v1", "Deployment", "probe", &spec)
    };
    let url =
        "{name: A, value: 'http://broker-ingress.knative-eventing.svc.cluster.local/farm/sensors'}";
    let sql = |text| {
        trigger(
            "wet",
            "sensors",
            "pump",
            &format!("filters: [{{cesql: \"{text}\"}}]"),
        )
    };
    let old =
        filtered("filter: {attributes: {type: soil, field: north}}") + &poster([url, "{name: B}"]);
    let dir = committed(&[
        ("farm.yaml", &farm()),
        ("more.yaml", &(old + &sql("a='b' and c"))),
    ]);
    dir.ok("mkdir new && mv farm.yaml new/ && rm more.yaml");
    let new = filtered("filters: [{exact: {field: north}}, {exact: {type: soil}}]");
    dir.write(
        "new/rest.yml",
        (sql("a = 'b'  AND c") + &poster(["{name: B}", url]) + &new).replace('\n', "\r\n"),
    );
    assert_eq!(changes(&dir, "--base HEAD --exit-code"), NONE);
    dir.edit("new/rest.yml", "north", "south");
    assert_eq!(changes(&dir, "--base HEAD"), ["changed dry"]);
}

#[test]
fn a_ref_and_the_url_that_knative_makes_of_it_are_one_route() {
    let plain = object("v1", "Service", "log", "ports: [{port: 3000}]");
    let sender = ping("noon", "{ref: {apiVersion: v1, kind: Service, name: log}}");
    let dir = committed(&[("farm.yaml", &farm()), ("log.yaml", &(plain + &sender))]);
    dir.ok("resolve-sinks render --final --set unmapped=address --set knative.brokerClass=MTChannelBasedBroker");
    assert!(!dir.read("farm.yaml").contains("ref:"));
    // Knative would have sent to port 80.
    assert_eq!(changes(&dir, "--base HEAD"), ["changed noon"]);
}

#[test]
fn a_filter_or_an_override_decides_which_producers_reach_a_consumer() {
    let dusk = ping(
        "dusk",
        &format!("{TO_BROKER}, ceOverrides: {{extensions: {{field: north}}}}"),
    );
    let dir = committed(&[("farm.yaml", &(farm() + &dusk))]);
    let filter = "broker: sensors, filters: [{suffix: {source: /dusk}}, {exact: {field: north}}],";
    dir.edit("farm.yaml", "broker: sensors,", filter);
    assert_eq!(
        changes(&dir, "--base HEAD"),
        ["changed water", "pump lost dawn"]
    );
    dir.ok(COMMIT);
    dir.edit(
        "farm.yaml",
        "extensions: {field: north}",
        "extensions: {field: south}",
    );
    assert_eq!(changes(&dir, "--base HEAD"), ["pump lost dusk"]);
    dir.run("resolve-sinks diff --base HEAD --exit-code")
        .exits(1);
    // This class reads no `filters`.
    let class = "name: sensors, annotations: {eventing.knative.dev/broker.class: RabbitMQBroker},";
    dir.ok("git checkout -q .");
    dir.edit("farm.yaml", "name: sensors,", class);
    dir.ok(COMMIT);
    dir.edit("farm.yaml", "source: /dusk", "source: /dawn");
    assert!(!changes(&dir, "--base HEAD").concat().contains("pump"));
}

#[test]
fn a_deleted_broker_cuts_its_consumers_off_and_one_from_elsewhere_does_not() {
    let dir = committed(&[("farm.yaml", &farm())]);
    dir.edit("farm.yaml", &broker("sensors"), "");
    assert_eq!(
        changes(&dir, "--base HEAD"),
        ["changed dawn", "changed water", "pump lost dawn"]
    );
    dir.ok(COMMIT);
    retarget(&dir, "farm.yaml");
    assert_eq!(changes(&dir, "--base HEAD"), RETARGETED);
}

#[test]
fn a_step_of_two_sequences_passes_each_event_on_in_its_own() {
    let sequence = |name, last| {
        let spec = format!("steps: [{}, {}]", to_service("clean"), to_service(last));
        let sink =
            format!("{{ref: {{apiVersion: flows.knative.dev/v1, kind: Sequence, name: {name}}}}}");
        object("flows.knative.dev/v1", "Sequence", name, &spec) + &ping(name, &sink)
    };
    let dir = committed(&[(
        "farm.yaml",
        &(sequence("dawn", "pump") + &sequence("dusk", "lamp")),
    )]);
    retarget(&dir, "farm.yaml");
    assert_eq!(
        changes(&dir, "--base HEAD"),
        ["changed dawn", "pump lost dawn", "sprinkler gained dawn"]
    );
}

#[test]
fn many_like_sources_are_followed_together_unless_a_filter_tells_them_apart() {
    let of_type = |n| format!("filter: {{attributes: {{type: t{n}}}}}");
    let pair = |n| {
        ping(&format!("p{n}"), TO_BROKER)
            + &trigger(&format!("t{n}"), "sensors", "pump", &of_type(n))
    };
    let rest = broker("sensors") + &service("pump");
    let dir = committed(&[("a.yaml", &((0..500).map(pair).collect::<String>() + &rest))]);
    dir.edit("a.yaml", "type: t7}", "type: dev.knative.sources.ping}");
    assert_eq!(changes(&dir, "--base HEAD").len(), 501);

    let dir = committed(&[("a.yaml", &((0..5).map(pair).collect::<String>() + &rest))]);
    let of_p3 = r#"filters: [{cesql: "true AND\nSOURCE LIKE '%/p3'"}]"#;
    dir.edit("a.yaml", &of_type(2), of_p3);
    assert_eq!(
        changes(&dir, "--base HEAD"),
        ["changed t2", "pump gained p3"]
    );
}

#[test]
fn an_old_loop_hides_no_new_one_through_the_same_broker() {
    let back = |name| {
        let spec = format!("broker: sensors, subscriber: {TO_BROKER}");
        object("eventing.knative.dev/v1", "Trigger", name, &spec)
    };
    let dir = committed(&[("a.yaml", &(broker("sensors") + &back("old")))]);
    dir.write("b.yaml", back("new"));
    dir.fails("resolve-sinks check --base HEAD").says("b.yaml");
    dir.ok(COMMIT);
    dir.write("a.yaml", broker("sensors"));
    dir.ok("resolve-sinks check --base HEAD");
}

#[test]
fn the_copy_of_a_base_is_no_part_of_the_work_tree_that_it_lies_in() {
    let dir = committed(&[("farm.yaml", &farm())]);
    dir.ok("mkdir scratch; TMPDIR=$PWD/scratch resolve-sinks diff --base HEAD --exit-code");
}

#[test]
fn too_many_pairs_are_cut_short_and_it_says_so() {
    let pair = |n| {
        ping(&format!("p{n}"), TO_BROKER)
            + &trigger(&format!("t{n}"), "sensors", &format!("s{n}"), "")
    };
    let dir = committed(&[
        ("a.yaml", &broker("sensors")),
        ("b.yaml", &(0..400).map(pair).collect::<String>()),
    ]);
    dir.edit("b.yaml", "name: s7}", "name: other}");
    assert_eq!(changes(&dir, "--base HEAD").len(), 801);
    let ran = dir.ok("rm a.yaml; resolve-sinks diff --base HEAD --output-format markdown");
    assert!(ran.says("too many pairs").stdout.len() < 65_536);
}

fn overlays() -> Dir {
    committed(&[
        ("base/farm.yaml", &farm()),
        ("base/kustomization.yaml", "resources: [farm.yaml]\n"),
        ("dev/kustomization.yaml", "resources: [../base]\n"),
        ("prod/kustomization.yaml", "resources: [../base]\n"),
        ("other.yaml", &service("other")),
    ])
}

fn patch(dir: &Dir, overlay: &str, path: &str, value: &str) {
    let patch =
        format!("'[{{\"op\": \"replace\", \"path\": \"{path}\", \"value\": \"{value}\"}}]'");
    let text =
        format!("resources: [../base]\npatches:\n- target: {{kind: Trigger}}\n  patch: {patch}\n");
    dir.write(&format!("{overlay}/kustomization.yaml"), text);
}

#[test]
fn overlays_are_compared_each_by_itself_and_may_be_moved() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = overlays();
    dir.ok("mv dev test");
    assert_eq!(changes(&dir, "--base HEAD"), NONE);
    patch(&dir, "prod", "/spec/subscriber/ref/name", "sprinkler");
    let in_prod = [
        "changed water in prod",
        "pump lost dawn",
        "sprinkler gained dawn",
    ];
    assert_eq!(changes(&dir, "--base HEAD"), in_prod);
    // The base of the overlay is outside the PATH, and is the revision's too.
    retarget(&dir, "base/farm.yaml");
    assert_eq!(changes(&dir, "--base HEAD prod"), in_prod);
}

#[test]
fn an_old_mistake_that_spreads_to_another_overlay_is_new() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = overlays();
    dir.edit("base/farm.yaml", "broker: sensors", "broker: snesors");
    patch(&dir, "prod", "/spec/broker", "sensors");
    dir.ok(COMMIT);
    assert_eq!(new_codes(&dir), NONE);
    dir.write("prod/kustomization.yaml", "resources: [../base]\n");
    assert_eq!(new_codes(&dir), ["near-miss"]);
}

#[test]
fn a_base_that_does_not_build_is_never_no_change() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = overlays();
    dir.write(
        "prod/kustomization.yaml",
        "resources: [../base, gone.yaml]\n",
    );
    dir.ok(COMMIT);
    dir.write("other.yaml", service("another"));
    assert_eq!(new_codes(&dir), NONE);
    retarget(&dir, "base/farm.yaml");
    assert_eq!(new_codes(&dir), ["not-checked"]);

    dir.ok("git checkout -q base");
    dir.write("prod/kustomization.yaml", "resources: [../base]\n");
    let ran = dir
        .run("resolve-sinks diff --base HEAD --exit-code")
        .exits(2);
    let ran = ran.says("not judged in the base: prod/kustomization.yaml");
    assert!(
        !ran.says("cannot tell what changed")
            .stdout
            .contains("no route changed")
    );
}

#[test]
fn a_filter_on_a_charts_unknown_namespace_may_pass() {
    if !has(&["helm"]) {
        return;
    }
    let sink = "sink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: main}}";
    let trigger = "broker: main, subscriber: {uri: 'https://old.example.com'}, \
        filter: {attributes: {source: /apis/v1/namespaces/farm/pingsources/tick}}";
    let objects = [
        object("eventing.knative.dev/v1", "Broker", "main", ""),
        object("sources.knative.dev/v1", "PingSource", "tick", sink),
        object("eventing.knative.dev/v1", "Trigger", "ticks", trigger),
    ];
    let template = objects
        .concat()
        .replace("namespace: farm", "namespace: {{ .Release.Namespace }} ");
    let chart = "apiVersion: v2\nname: farm\nversion: 1.0.0\n";
    let dir = committed(&[("Chart.yaml", chart), ("templates/farm.yaml", &template)]);
    dir.write("templates/farm.yaml", template.replace("//old.", "//new."));
    dir.ok("resolve-sinks diff --base HEAD")
        .says("consumer: https://old.example.com")
        .says("no longer gets events from PingSource");
}

#[test]
fn a_chart_is_rendered_with_each_sides_own_values() {
    if !has(&["helm"]) {
        return;
    }
    let dir = committed(&[
        (
            "chart/Chart.yaml",
            "apiVersion: v2\nname: farm\nversion: 1.0.0\n",
        ),
        ("chart/values.yaml", "to: pump\n"),
        (
            "chart/templates/farm.yaml",
            &farm().replace("Service, name: pump", "Service, name: {{ .Values.to }} "),
        ),
    ]);
    dir.write("prod.yaml", "to: sprinkler\n");
    let arguments = "--base HEAD --values prod.yaml chart";
    dir.ok(&format!("resolve-sinks diff {arguments}"))
        .says("the base has no prod.yaml");
    assert_eq!(changes(&dir, arguments), RETARGETED);
    dir.ok(COMMIT);
    assert_eq!(
        changes(&dir, "--base HEAD --values <(echo 'to: pump') chart"),
        NONE
    );
    dir.write("prod.yaml", "to: pump\n");
    assert_eq!(changes(&dir, arguments)[0], "changed water");
}

#[test]
fn old_findings_pass_wherever_they_move_and_are_counted() {
    let typo = |name| trigger(name, "snesors", "pump", "");
    let dir = committed(&[("farm.yaml", &(farm() + &typo("feed")))]);
    dir.write("farm.yaml", farm());
    dir.write("deep/er.yaml", format!("# Moved\n{}", typo("feed")));
    dir.ok("resolve-sinks check --base HEAD")
        .says("1 finding that the base has too");
    dir.write("copy.yaml", typo("shear"));
    assert_eq!(new_codes(&dir), ["near-miss"]);
    dir.ok("rm copy.yaml");
    dir.edit("deep/er.yaml", "snesors", "sensros");
    assert_eq!(new_codes(&dir), ["near-miss"]);
    dir.edit("deep/er.yaml", "sensros", "sensors");
    dir.ok("resolve-sinks diff --base HEAD")
        .says("fixed warning[near-miss]: Trigger farm/feed");
}

#[test]
fn a_second_mistake_of_the_same_kind_in_one_object_is_new() {
    let with =
        |filters| farm() + &trigger("dry", "sensors", "pump", &format!("filters: [{filters}]"));
    let dir = committed(&[("farm.yaml", &with("{exact: {a-b: c}}"))]);
    dir.write(
        "farm.yaml",
        with("{exact: {type: soil}}, {exact: {a-b: c}}"),
    );
    assert_eq!(new_codes(&dir), NONE);
    dir.write("farm.yaml", with("{exact: {a-b: c}}, {exact: {a-b: c}}"));
    assert_eq!(new_codes(&dir), ["invalid-attribute"]);
}

#[test]
fn unjudged_wiring_passes_only_while_its_text_is_the_same() {
    let template = trigger("'{{ name }}'", "sensors", "pump", "");
    let dir = committed(&[("farm.yaml", &farm()), ("more.yaml.j2", &template)]);
    dir.ok("mv more.yaml.j2 moved.yaml.j2");
    dir.ok("resolve-sinks check --base HEAD")
        .says("1 file not judged");
    dir.ok("resolve-sinks diff --base HEAD --exit-code")
        .says("no route changed in what was judged");
    retarget(&dir, "moved.yaml.j2");
    assert_eq!(new_codes(&dir), ["not-checked"]);
    dir.run("resolve-sinks diff --base HEAD --exit-code")
        .exits(2);
}

#[test]
fn an_error_that_stops_the_judging_is_never_old() {
    let mapping = "apiVersion: fn.kpt.dev/v1alpha1\nkind: SinkMapping\nmetadata: {name: m}\nspec: {rlues: []}\n";
    let dir = committed(&[("farm.yaml", &farm()), ("sinks.yaml", mapping)]);
    retarget(&dir, "farm.yaml");
    assert_eq!(new_codes(&dir), ["invalid-mapping"]);
    dir.run("resolve-sinks diff --base HEAD --exit-code")
        .exits(2)
        .says("cannot tell what changed");
}

#[test]
fn paths_mean_the_same_from_anywhere_and_may_be_on_one_side_only() {
    let dir = committed(&[
        ("a/b/farm.yaml", &farm()),
        ("a/.gitignore", "*.log\n"),
        ("notes.txt", ""),
    ]);
    dir.ok(&format!(
        "echo farm.yaml >> a/.gitignore && ln -s a/b link && {COMMIT} && mkdir new"
    ));
    retarget(&dir, "a/b/farm.yaml");
    let from = |place: &str, path: &str| {
        changes_in(&dir.ok(&format!(
            "root=$PWD; cd {place}; resolve-sinks diff --output-format json --base HEAD {path}"
        )))
    };
    for (place, path) in [
        ("a", ""),
        ("new", "../a"),
        ("a/b", "farm.yaml"),
        (".", "link"),
        ("/", "$root/a"),
        ("a", "$root"),
    ] {
        assert_eq!(from(place, path), RETARGETED, "{path} from {place}");
    }
    dir.ok("mv a/b/farm.yaml new/ && rmdir a/b");
    assert_eq!(
        from("new", "")[..3],
        ["added dawn", "added water", "added water"]
    );
    assert_eq!(
        from(".", "a/b")[..3],
        ["removed dawn", "removed water", "removed water"]
    );
    dir.run("resolve-sinks diff --base HEAD nowhere")
        .exits(2)
        .says("cannot read nowhere");
}

#[test]
fn a_directory_stands_for_the_working_directory_or_for_the_path() {
    let dir = Dir::new();
    dir.write("old/deploy/farm.yaml", farm());
    dir.ok("cp -r old new && cp -r old new/before");
    retarget(&dir, "new/deploy/farm.yaml");
    for (place, arguments) in [
        ("new", "before"),
        ("new", "../old deploy"),
        ("new", "../old/deploy deploy"),
        (".", "old/deploy/farm.yaml new/deploy/farm.yaml"),
    ] {
        let ran = dir.ok(&format!(
            "cd {place}; resolve-sinks diff --output-format json --base {arguments}"
        ));
        assert_eq!(changes_in(&ran), RETARGETED, "{arguments}");
    }
}

#[test]
fn a_base_that_cannot_be_had_is_an_error_with_the_way_out() {
    let dir = committed(&[("main/farm.yaml", &farm())]);
    retarget(&dir, "main/farm.yaml");
    dir.ok(&format!("{COMMIT}; git config uploadpack.allowFilter true"));
    dir.ok("git clone -q --depth 1 file://$PWD shallow; git clone -q --filter=blob:none file://$PWD partial");
    let before = dir.ok("find partial -type f | sort").stdout;
    for (place, base, words) in [
        (
            ".",
            "nowhere",
            "`nowhere` is neither a directory nor a commit",
        ),
        (".", "--all", "`--all` is neither"),
        (".", "^HEAD", "`^HEAD` is neither"),
        (".", "main", "both a revision and a path"),
        ("shallow", "HEAD~1", "fetch-depth: 0"),
        (
            "partial",
            "HEAD~1",
            "this partial clone lacks its main/farm.yaml",
        ),
    ] {
        for command in ["diff", "check"] {
            let ran = dir.run(&format!(
                "cd {place}; resolve-sinks {command} --base={base}"
            ));
            assert_eq!(ran.exits(2).says(words).stdout, "");
        }
    }
    assert_eq!(dir.ok("find partial -type f | sort").stdout, before);
    dir.ok("cd partial; git diff --stat HEAD~1");
    assert_eq!(changes(&dir, "--base HEAD~1 partial"), RETARGETED);
}

#[test]
fn submodules_and_sparse_checkouts_have_on_both_sides_what_they_have_on_one() {
    let dir = committed(&[
        ("top/other.yaml", &ping("noon", TO_BROKER)),
        ("kept/a.yaml", &service("a")),
    ]);
    dir.write("inner/farm.yaml", farm());
    dir.ok(&format!(
        "(cd inner; git init -q; {COMMIT}); git submodule -q add ./inner inner; {COMMIT}"
    ));
    dir.ok("git sparse-checkout set --skip-checks kept inner; test ! -e top");
    retarget(&dir, "inner/farm.yaml");
    assert_eq!(changes(&dir, "--base HEAD"), RETARGETED);

    dir.ok(&format!(
        "(cd inner; {COMMIT}); {COMMIT}; rm -rf inner; mkdir inner"
    ));
    dir.ok("resolve-sinks diff --base HEAD --exit-code");
    dir.run("resolve-sinks diff --base HEAD~1 --exit-code")
        .exits(2)
        .says("inner: this submodule has changed");
}

#[test]
fn nothing_of_the_repository_runs_or_changes_and_no_temporary_file_stays() {
    let dir = committed(&[
        ("repository/farm.yaml", &farm()),
        (".gitattributes", "* filter=spy export-ignore\n"),
    ]);
    retarget(&dir, "repository/farm.yaml");
    dir.write(
        ".git/hooks/post-index-change",
        "#!/bin/sh\ntouch ran; cat\n",
    );
    dir.ok("chmod +x .git/hooks/post-index-change; mkdir tmp
        for key in core.fsmonitor filter.spy.clean filter.spy.smudge; do git config $key $PWD/.git/hooks/post-index-change; done");
    let state = || {
        dir.ok("find . -type f -exec cksum {} + | sort; ls -A tmp")
            .stdout
    };
    let before = state();
    let ran = dir.ok("TMPDIR=tmp resolve-sinks diff --base HEAD --output-format json");
    assert_eq!(changes_in(&ran), RETARGETED);
    dir.ok("TMPDIR=tmp resolve-sinks check --base HEAD");
    assert_eq!(state(), before);
}

/// The base's copy of the script would fail, and leave the program to end by itself.
#[test]
fn the_users_builder_is_the_work_trees_and_a_signal_removes_the_copy() {
    let dir = overlays();
    dir.write("build.sh", "exit 1\n");
    dir.ok(&format!("{COMMIT}; mkdir tmp"));
    dir.write(
        "build.sh",
        "ls tmp/*/$PWD/base > seen && kill -TERM $PPID; sleep 20\n",
    );
    let ran = dir
        .run("TMPDIR=$PWD/tmp resolve-sinks diff --base HEAD --kustomize 'sh build.sh' prod; true");
    assert_eq!(ran.exits(143).stdout, "");
    assert_eq!(dir.ok("ls -A tmp").stdout, "");
}

#[test]
fn users_text_stays_text_and_passwords_stay_hidden() {
    let dir = committed(&[(
        "farm.yaml",
        &(farm() + &ping("noon", "{uri: 'https://me:hunter2@a.example'}")),
    )]);
    dir.edit("farm.yaml", "a.example", "b.example");
    let filter = r#"broker: sensors, filter: {attributes: {type: "a|b ``` <img src=x> [c](d) \n# e \e[2J"}},"#;
    dir.edit("farm.yaml", "broker: sensors,", filter);
    for format in ["text", "json", "markdown"] {
        let ran = dir.ok(&format!(
            "resolve-sinks diff --base HEAD --output-format {format}"
        ));
        let text = ran.says("b.example").stdout;
        assert!(
            !text.contains("hunter2") && !text.contains('\x1b') && !text.contains("\n# e"),
            "{text}"
        );
        if format == "markdown" {
            assert_eq!(text.matches("```").count(), 2, "{text}");
            assert!(
                !text.contains("<img") && !text.contains("[c](d)") && !text.contains("a|b"),
                "{text}"
            );
        }
    }
}

/// Runs the workflow's own lines in what actions/checkout makes of a pull request.
#[test]
fn the_workflow_puts_the_diff_in_the_job_summary_and_fails_for_a_new_finding() {
    let path = repository().join("recipes/github-actions/wiring.yml");
    let workflow: Json = serde_yaml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
    let steps = &workflow["jobs"]["wiring"]["steps"];
    let dir = committed(&[(
        "farm.yaml",
        &(farm() + &trigger("old", "snesors", "sprinkler", "")),
    )]);
    dir.ok("git checkout -qb request");
    retarget(&dir, "farm.yaml");
    dir.ok(&format!("{COMMIT}; git checkout -q main"));
    dir.write(
        "later.yaml",
        ping("later", "{uri: 'https://later.example'}"),
    );
    let depth = &steps[0]["with"]["fetch-depth"];
    dir.ok(&format!("{COMMIT}; git merge -q --no-ff -m merge request; git clone -q --depth {depth} file://$PWD job"));
    let step = |number: usize| {
        let script = steps[number]["run"].as_str().unwrap();
        dir.run(&format!(
            "export GITHUB_STEP_SUMMARY=$PWD/summary.md; cd job; {script}"
        ))
    };
    step(2).exits(0);
    let summary = dir.read("summary.md");
    assert!(
        summary.contains("1 route changed")
            && summary.contains("```mermaid")
            && !summary.contains("later"),
        "{summary}"
    );
    step(3).exits(0);
    dir.edit("job/farm.yaml", "broker: sensors", "broker: sensor");
    step(3).exits(1).says("::warning file=farm.yaml");
    if has(&["actionlint"]) {
        dir.ok(&format!("actionlint '{}'", path.display()));
    }
}

#[test]
fn a_filter_is_compared_as_the_class_of_its_broker_reads_it() {
    let class = "name: sensors, annotations: {eventing.knative.dev/broker.class: Kafka},";
    let filter = "broker: sensors, filters: [{exact: {type: rain}}],";
    let text = farm().replace("name: sensors,", class);
    let dir = committed(&[("farm.yaml", &text.replace("broker: sensors,", filter))]);
    dir.edit("farm.yaml", "Kafka", "RabbitMQBroker");
    assert_eq!(
        changes(&dir, "--base HEAD"),
        ["changed water", "pump gained dawn"]
    );

    dir.edit(
        "farm.yaml",
        "filters:",
        "filter: {attributes: {type: hail}}, filters:",
    );
    dir.ok(COMMIT);
    dir.edit("farm.yaml", "hail", "snow");
    assert_eq!(changes(&dir, "--base HEAD"), ["changed water"]);
}
