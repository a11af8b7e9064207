//! Every file that may hold wiring is judged or named, and no other file stops `check`.

use std::os::unix::fs::symlink;

use serde_json::{Value as Json, json};

use crate::support::Dir;

const PING: &str = r#""metadata": {"name": "tick"}, "spec": {"sink": {"uri": "relative"}}"#;
const TYPE: &str = r#""apiVersion": "sources.knative.dev/v1", "kind": "PingSource""#;

#[test]
fn objects_in_a_list_that_we_do_not_read_get_a_warning() {
    let typed = format!(r#""kind": "PingSourceList", "items": [{{{PING}}}]"#);
    for list in [
        format!("[{{{TYPE}, {PING}}}]"),
        format!("{{{typed}}}"),
        format!(r#"{{"apiVersion": "sources.knative.dev/v1", {typed}}}"#),
        format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{{{typed}}}]}}"#),
    ] {
        for file in ["list.json", "list.yaml"] {
            let dir = Dir::example("ping-job");
            dir.write(file, &list);
            dir.fails("resolve-sinks check")
                .says("warning[not-checked]")
                .says(&format!("{file}:1"));
            dir.ok("resolve-sinks check --fail-on error");
            dir.ok(&format!(
                "(cat runner.yaml; echo ---; cat {file}) | resolve-sinks"
            ))
            .says("not-checked");
        }
    }
}

#[test]
fn other_lists_are_passed_over_and_typed_items_are_read() {
    let dir = Dir::example("ping-job");
    dir.write(
        "selectors.yaml",
        "[{apiVersion: v1, kind: Service, name: db}]",
    );
    dir.write(
        "notes.json",
        r#"{"kind": "TodoList", "items": [{"metadata": /* broken"#,
    );
    dir.ok("resolve-sinks check --strict");
    dir.write(
        "list.json",
        format!(r#"{{"kind": "PingSourceList", "items": [{{{TYPE}, {PING}}}]}}"#),
    );
    dir.run("resolve-sinks check")
        .exits(1)
        .says("invalid-destination");
}

#[test]
fn a_symlink_is_named_unless_the_run_was_led_through_it() {
    let dir = Dir::new();
    dir.add_example("ping-job", "app");
    dir.ok("mv app/sinks.yaml .");
    symlink("../sinks.yaml", dir.path("app/sinks.yaml")).unwrap();
    assert_eq!(
        dir.ok("resolve-sinks check app").stderr,
        "no problems found; 1 link in 1 unit\n"
    );
    dir.ok("rm app/Kptfile");
    dir.ok("resolve-sinks render app --config app/sinks.yaml --set onDeferred=annotate");
    dir.write("more.yaml", format!("{{{TYPE}, {PING}}}"));
    symlink("../more.yaml", dir.path("app/more.yaml")).unwrap();
    dir.fails("resolve-sinks check app")
        .says("warning[not-checked]: app/more.yaml: this is a symlink");
    dir.write("app/.krmignore", "more.yaml\n");
    assert!(
        !dir.run("resolve-sinks check app")
            .stderr
            .contains("symlink")
    );
}

#[test]
fn a_symlink_that_a_kustomization_lists_is_read() {
    let dir = Dir::new();
    dir.write("base/tick.yaml", format!("{{{TYPE}, {PING}}}"));
    dir.write("base/kustomization.yaml", "resources: [tick.yaml]");
    dir.write("prod/kustomization.yaml", "resources: [shared]");
    symlink("../base", dir.path("prod/shared")).unwrap();
    let said = dir.run("resolve-sinks check prod").stderr;
    assert!(!said.contains("symlink"), "{said}");
    dir.write("prod/kustomization.yaml", "resources: []");
    dir.run("resolve-sinks check prod")
        .says("prod/shared: this is a symlink");
}

const SOUND: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: bell, namespace: school}
spec:
  sink: {uri: 'https://hall.example.com'}
";

fn beside_a_sound_file(name: &str, content: impl AsRef<[u8]>) -> Dir {
    let dir = Dir::new();
    dir.write("bell.yaml", SOUND);
    dir.write(name, content);
    dir
}

fn report(dir: &Dir, arguments: &str) -> Json {
    let ran = dir.run(&format!(
        "resolve-sinks check --output-format json {arguments}"
    ));
    serde_json::from_str(&ran.stdout).unwrap()
}

#[test]
fn a_file_with_no_wiring_never_fails_check() {
    let role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: r}\n\
                rules: [{apiGroups: [eventing.knative.dev], resources: [triggers]}]\n{{ end }}";
    let files: [(&str, &[u8]); 7] = [
        ("site.yml", b"nav: [\n"),
        (
            "twice.yaml",
            b"apiVersion: v1\nkind: ConfigMap\ndata: {a: b, a: c}\n",
        ),
        (
            "latin.yaml",
            b"apiVersion: v1\nkind: ConfigMap\ndata: {town: M\xfcnster}\n",
        ),
        ("role.yaml", role.as_bytes()),
        ("settings.json", b"// a comment\n{\"metadata\": 1,}"),
        ("notes.md", SOUND.as_bytes()),
        ("motd.j2", b"Hello {{ name }}"),
    ];
    for (name, content) in files {
        let dir = beside_a_sound_file(name, content);
        dir.ok("resolve-sinks check")
            .says("no problems found; 1 link in 1 unit\n");
    }
}

#[test]
fn a_broken_manifest_with_no_wiring_is_named() {
    let dir = Dir::new();
    dir.write("map.yaml", "apiVersion: v1\nkind: ConfigMap\ndata: [\n");
    dir.ok("resolve-sinks check")
        .says("map.yaml:3:7: passed by, as it holds no wiring");
}

#[test]
fn wiring_that_is_not_judged_fails_check_until_it_is_excluded() {
    let other = SOUND.replace("bell", "gong");
    for (name, content) in [
        ("gong.yaml.j2", other.replace("school", "{{ place }}")),
        (
            "gong.yaml",
            format!("{{% if loud %}}\n{other}{{% endif %}}\n"),
        ),
        ("gong.yaml", other.replace("apiVersion", "apiversion")),
        ("gong.yaml", other.replace("kind:", "Kind:")),
    ] {
        let dir = beside_a_sound_file(name, &content);
        dir.fails("resolve-sinks check")
            .says("not-checked")
            .says("1 file not judged");
        assert_eq!(report(&dir, "")["skipped"][0]["path"], name, "{content}");
        dir.ok("resolve-sinks check --exclude 'gong.*'");
        dir.write(
            "sinks.yaml",
            "apiVersion: fn.kpt.dev/v1alpha1\nkind: SinkMapping\n\
             metadata: {name: s, annotations: {config.kubernetes.io/local-config: 'true'}}\n\
             spec: {exclude: ['gong.*']}\n",
        );
        dir.ok("resolve-sinks check");
    }
}

#[test]
fn a_file_that_git_tracks_is_judged_though_it_is_ignored() {
    let dir = beside_a_sound_file("out/tick.yaml", format!("{{{TYPE}, {PING}}}"));
    dir.write(".gitignore", "out/\n");
    dir.ok("git init -q; resolve-sinks check");
    dir.fails("git add -f out; resolve-sinks check")
        .says("out/tick.yaml");
}

#[test]
fn the_json_lists_the_units_with_their_links() {
    let dir = beside_a_sound_file("gym/all.yaml", SOUND.replace("school", "gym"));
    dir.write(
        "gym/Kptfile",
        "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: gym}}",
    );
    let report = report(&dir, "");
    let units = report["units"].as_array().unwrap().iter();
    let units: Json = units
        .map(|it| json!([it["kind"], it["path"], it["links"]]))
        .collect();
    assert_eq!(units, json!([["files", ".", 1], ["kpt", "gym", 1]]));
    assert_eq!(report["skipped"], json!([]));
}

#[test]
fn a_holder_with_a_misspelt_type_is_not_passed() {
    for (api_version, kind, help) in [
        ("eventing.knative.dev/v1", "trigger", "kind: Trigger"),
        ("eventing.knative.dev/v1", "Triger", "kind: Trigger"),
        ("eventing.knative.dev", "Trigger", "eventing.knative.dev/v1"),
        (
            "eventing.knative.io/v1",
            "Trigger",
            "eventing.knative.dev/v1",
        ),
        ("flow.knative.dev/v1", "Sequence", "flows.knative.dev/v1"),
    ] {
        let dir = Dir::new();
        let spec = json!({"subscriber": {"uri": "http://a.io"}, "reply": {"uri": "http://a.io"}});
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
        dir.write("a.json", object.to_string());
        dir.fails("resolve-sinks check")
            .says("warning[not-checked]")
            .says(help);
        dir.edit("a.json", api_version, "eventing.triggermesh.io/v1");
        dir.ok("resolve-sinks check");
    }
}

#[test]
fn a_broken_file_stops_the_run_only_if_it_says_how_to_run() {
    let dir = Dir::example("event-flow");
    dir.write("tools/Kptfile", "pipeline: [\n");
    dir.write("tools/notes.yaml", "# See the SinkMapping.\nlist: [\n");
    dir.ok("resolve-sinks check");
    dir.write("tools/Kptfile", "pipeline: [{exec: resolve-sinks}\n");
    dir.run("resolve-sinks check")
        .exits(2)
        .says("tools/Kptfile");
}

#[test]
fn an_overlay_that_does_not_parse_is_not_checked_if_its_base_has_wiring() {
    let dir = Dir::new();
    dir.add_example("event-flow", "base");
    dir.write(
        "tools/a.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    );
    dir.write("prod/kustomization.yaml", "resources: [../tools\n");
    dir.ok("resolve-sinks check");
    dir.edit("prod/kustomization.yaml", "tools", "base");
    dir.fails("resolve-sinks check")
        .says("not-checked")
        .says("prod");
}
