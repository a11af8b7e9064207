//! A manifest that is not read is named.

use std::os::unix::fs::symlink;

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
            dir.ok("resolve-sinks check")
                .says("warning[object-skipped]")
                .says(&format!("{file}:1"));
            dir.run("resolve-sinks check --strict").exits(1);
            dir.ok(&format!(
                "(cat runner.yaml; echo ---; cat {file}) | resolve-sinks"
            ))
            .says("object-skipped");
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
        "no problems found\n"
    );
    dir.ok("rm app/Kptfile");
    dir.ok("resolve-sinks check app")
        .says("skipped app/sinks.yaml: it is a symlink");
    let with_config = dir.ok("resolve-sinks check app --config app/sinks.yaml");
    assert_eq!(with_config.stderr, "no problems found\n");
    dir.write("app/.krmignore", "sinks.yaml\n");
    assert!(!dir.ok("resolve-sinks check app").stderr.contains("symlink"));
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
        .says("skipped prod/shared: it is a symlink");
}
