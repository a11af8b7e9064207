//! The links of other kinds than Triggers and sources in `explain`, and kpt's other order of packages.

use serde_json::{Value as Json, json};

use crate::support::Dir;

const MILL: &str = r#"
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata: {name: grain, namespace: farm, labels: {open: "no"}}
---
apiVersion: camel.apache.org/v1
kind: Pipe
metadata: {name: mill, namespace: farm}
spec:
  source:
    ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: grain}
    properties: {type: wheat}
  sink: {ref: {apiVersion: camel.apache.org/v1, kind: Kamelet, name: log-sink}}
---
apiVersion: eventing.knative.dev/v1alpha1
kind: EventPolicy
metadata: {name: gate, namespace: farm}
spec:
  to: [{selector: {apiVersion: eventing.knative.dev/v1, kind: Broker, matchLabels: {open: "no"}}}]
"#;

#[test]
fn explain_shows_each_link_with_the_way_that_events_go() {
    let dir = Dir::new();
    dir.write("mill.yaml", MILL);
    let explain = |format: &str| {
        let command = format!("resolve-sinks explain --output-format {format}");
        dir.ok(&command).stdout
    };
    let report: Json = serde_json::from_str(&explain("json")).unwrap();
    let links = report["links"].as_array().unwrap().iter();
    let gist = |it: &Json| {
        json!([
            it["kind"],
            it["target"]["name"],
            it["absent"],
            it["selected"][0]["name"]
        ])
    };
    assert_eq!(
        links.map(gist).collect::<Json>(),
        json!([
            ["source", "grain", false, null],
            ["sink", "log-sink", false, null],
            ["protected", null, false, "grain"]
        ])
    );
    assert!(explain("text").contains("wheat"));
    let chart = explain("mermaid");
    for arrow in [
        " ==>|\"type",
        " -->|\"sink.ref\"| logsink_",
        " -.-|\"protected\"| ",
    ] {
        assert!(chart.contains(arrow), "{arrow} is not in {chart}");
    }
}

const TICK: &str = "\
apiVersion: v1
kind: Service
metadata: {name: barn, namespace: farm}
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: tick, namespace: farm}
spec:
  sink: {ref: {apiVersion: v1, kind: Service, name: barn}}
";

/// What `render` says of a package and two subpackages, of which `used` has the objects.
fn order_findings(order: &str, [outer, used, idle]: [&str; 3]) -> usize {
    let dir = Dir::new();
    let kptfile = |annotation: &str, step: &str| {
        let mutators = match step {
            "us" => json!([{"exec": "resolve-sinks", "configMap": {"unmapped": "address"}}]),
            "move" => json!([{"image": "set-namespace:v0.4"}]),
            _ => json!([]),
        };
        let metadata = json!({"name": "p", "annotations": {"kpt.dev/bfs-rendering": annotation}});
        json!({"apiVersion": "kpt.dev/v1", "kind": "Kptfile", "metadata": metadata, "pipeline": {"mutators": mutators}})
            .to_string()
    };
    dir.write("Kptfile", kptfile(order, outer));
    // Only the outermost Kptfile has a say.
    dir.write("used/Kptfile", kptfile("true", used));
    dir.write("idle/Kptfile", kptfile("false", idle));
    dir.write("used/all.yaml", TICK);
    let said = dir.run("resolve-sinks render").stderr;
    let count = said.matches("[runs-too-early]").count();
    assert_eq!(dir.read("used/all.yaml") == TICK, count > 0, "{said}");
    count
}

#[test]
fn which_step_is_late_depends_on_the_order_of_packages() {
    assert_eq!(order_findings("false", ["move", "us", ""]), 1);
    assert_eq!(order_findings("True", ["move", "us", ""]), 0);
    assert_eq!(order_findings("false", ["us", "move", ""]), 0);
    assert_eq!(order_findings("True", ["us", "move", ""]), 1);
    assert_eq!(order_findings("True", ["us", "", "move"]), 0);
}
