//! A package in the middle may run without its subpackages, but never when they matter to it.

use serde_json::{Value as Json, json};

use crate::support::Dir;

const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
const TASK: &str = "{apiVersion: example.com/v1, kind: Task, metadata: {name: nightly}}\n";
const PING: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: ping}
spec:
  sink:
    ref: {apiVersion: example.com/v1, kind: Task, name: nightly}
";

/// The packages `.`, `middle` and `middle/inner`, each with a mapping. The middle one has a source.
fn nested(middle: &Json) -> Dir {
    let dir = Dir::new();
    for (directory, mut spec) in [
        (".", json!({})),
        ("middle", middle.clone()),
        ("middle/inner", json!({})),
    ] {
        spec["defaultNamespace"] = "demo".into();
        let metadata = json!({"name": "sinks", "annotations": {LOCAL_CONFIG: "true"}});
        let mapping = json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "SinkMapping", "metadata": metadata, "spec": spec});
        dir.write(&format!("{directory}/sinks.yaml"), mapping.to_string());
        let kptfile = "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: p}}";
        dir.write(&format!("{directory}/Kptfile"), kptfile);
    }
    dir.write("middle/ping.yaml", PING);
    dir.write("middle/task.yaml", TASK);
    dir
}

fn rule(url: &str, siblings: &Json) -> Json {
    json!({"rules": [{"match": {"kind": "Task"}, "siblings": siblings, "url": url}]})
}

fn service(name: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Service, metadata: {{name: {name}, labels: {{app: runner}}}}, spec: {{selector: {{app: runner}}, ports: [{{port: 81}}]}}}}\n"
    )
}

#[test]
fn an_optional_sibling_is_found_in_a_subpackage() {
    for selector in [
        json!({"kind": "Service", "name": "below", "optional": true}),
        json!({"apiVersion": "v1", "kind": "Service", "labels": {"app": "runner"}, "optional": true}),
    ] {
        let url = "http://{{ runner.metadata.name | default('none') }}";
        let dir = nested(&rule(url, &json!({"runner": selector})));
        dir.ok("resolve-sinks render --strict");
        assert_eq!(dir.sink_uri("middle/ping.yaml"), "http://none");
        dir.write("middle/inner/service.yaml", service("below"));
        dir.ok("resolve-sinks render --strict");
        assert_eq!(dir.sink_uri("middle/ping.yaml"), "http://below");
    }
}

#[test]
fn a_twin_of_the_target_in_a_subpackage_is_ambiguous() {
    let dir = nested(&rule("http://{{ object.metadata.name }}", &json!({})));
    dir.write("middle/inner/task.yaml", TASK);
    dir.run("resolve-sinks render")
        .exits(1)
        .says("ambiguous-object");
}

#[test]
fn a_second_service_of_a_workload_in_a_subpackage_is_ambiguous() {
    let dir = nested(&json!({"unmapped": "auto"}));
    dir.edit(
        "middle/ping.yaml",
        "example.com/v1, kind: Task",
        "apps/v1, kind: Deployment",
    );
    let workload = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: nightly}, spec: {template: {metadata: {labels: {app: runner}}}}}";
    dir.write("middle/task.yaml", workload);
    dir.write("middle/service.yaml", service("own"));
    dir.ok("resolve-sinks render; resolve-sinks check");
    dir.write("middle/inner/service.yaml", service("below"));
    dir.run("resolve-sinks check")
        .exits(1)
        .says("ambiguous-object");
}

#[test]
fn a_crd_in_a_subpackage_counts() {
    let dir = nested(&rule(
        "http://h/{{ ref.namespace | default('none') }}",
        &json!({}),
    ));
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tasks.example.com},
      spec: {group: example.com, names: {kind: Task}, scope: Cluster}}";
    dir.write("middle/inner/crd.yaml", crd);
    dir.ok("resolve-sinks render");
    assert_eq!(dir.sink_uri("middle/ping.yaml"), "http://h/none");
}

#[test]
fn knatives_settings_in_a_subpackage_count() {
    let dir = nested(&json!({"unmapped": "address"}));
    dir.edit(
        "middle/ping.yaml",
        "example.com/v1, kind: Task",
        "serving.knative.dev/v1, kind: Service",
    );
    dir.edit(
        "middle/task.yaml",
        "example.com/v1, kind: Task",
        "serving.knative.dev/v1, kind: Service",
    );
    let network = "{apiVersion: v1, kind: ConfigMap, metadata: {name: config-network, namespace: knative-serving},
      data: {cluster-local-domain-tls: enabled}}";
    dir.write("middle/inner/network.yaml", network);
    dir.ok("resolve-sinks render");
    assert_eq!(
        dir.sink_uri("middle/ping.yaml"),
        "https://nightly.demo.svc.cluster.local"
    );
}
