//! `kustomize build` with the function as a transformer.

use crate::support::{Dir, documents, has, sink_uri};

const BUILD: &str = "kustomize build --enable-alpha-plugins --enable-exec";

#[test]
fn each_overlay_gets_its_own_url_and_an_error_reaches_the_user() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::example("overlays");
    assert_eq!(
        sink_uri(&dir.ok(&format!("{BUILD} staging")).stdout),
        "http://stg-runner.staging.svc.cluster.local:8080/stg-pi"
    );
    assert_eq!(
        sink_uri(&dir.ok(&format!("{BUILD} production")).stdout),
        "http://prod-runner.production.svc.cluster.local:8080/prod-pi"
    );
    dir.edit("base/source.yaml", "name: pi", "name: tau");
    dir.run(&format!("{BUILD} staging"))
        .exits(1)
        .says("JobDefinition staging/tau is not in the input");
}

#[test]
fn an_overlay_on_a_resolved_layer_gets_a_new_url() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::example("overlays");
    dir.edit("sinks/sinks.yaml", ", args: [--final]", "");
    dir.write("saved/all.yaml", dir.ok(&format!("{BUILD} staging")).stdout);
    dir.write("saved/kustomization.yaml", "resources: [all.yaml]");
    // The saved output has no rename history, and the layer that is built again does.
    for layer in ["staging", "saved"] {
        dir.write(
            "moved/kustomization.yaml",
            format!("{{namespace: moved, resources: [../{layer}], transformers: [../sinks]}}"),
        );
        dir.write(
            "both/kustomization.yaml",
            format!("{{resources: [../{layer}, ../moved], transformers: [../sinks]}}"),
        );
        let built = documents(&dir.ok(&format!("{BUILD} both")).stdout);
        let uris: Vec<String> = built
            .iter()
            .filter(|object| object["kind"] == "PingSource")
            .map(|source| {
                let namespace = source["metadata"]["namespace"].as_str().unwrap();
                source["spec"]["sink"]["uri"]
                    .as_str()
                    .unwrap()
                    .replace(namespace, "OWN")
            })
            .collect();
        assert_eq!(
            uris, ["http://stg-runner.OWN.svc.cluster.local:8080/stg-pi"; 2],
            "{layer}"
        );
    }
    dir.ok("resolve-sinks restore saved");
    assert!(dir.read("saved/all.yaml").ends_with("name: stg-pi\n"));
}

#[test]
fn a_workload_is_reached_through_its_renamed_service() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::example("deployment");
    dir.write(
        "auto.yaml",
        "apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: auto
  annotations:
    config.kubernetes.io/function: 'exec: {path: resolve-sinks}'
spec: {unmapped: auto}",
    );
    dir.write(
        "kustomization.yaml",
        "{namePrefix: eu-, namespace: live, labels: [{pairs: {site: eu}, includeSelectors: true}],
          resources: [reports.yaml, source.yaml], transformers: [auto.yaml]}",
    );
    assert_eq!(
        sink_uri(&dir.ok(BUILD).stdout),
        "http://eu-reports-api.live.svc.cluster.local:8080/run"
    );
}
