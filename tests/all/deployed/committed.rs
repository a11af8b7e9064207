//! A mapping that nothing runs does not make `check` pass.

use super::repository::{Repository, application, kustomization, object, ping, service};

const MAPPING: &str = "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations:
    config.kubernetes.io/local-config: 'true'
    config.kubernetes.io/function: 'exec: {path: resolve-sinks, args: [--final]}'
spec: {unmapped: auto}
";

/// `events` has a ref to a Deployment, which Knative cannot follow, and a mapping that gives it a URL.
fn with_mapping(programs: &[&str]) -> Option<Repository> {
    let repository = Repository::with(programs)?;
    let pod = "spec: {template: {metadata: {labels: {app: sorter}}}}";
    let objects = [
        object("apps/v1 Deployment", "post/sorter", pod),
        service("post/sorter", "8080"),
        ping(
            "post/tick",
            "{ref: {apiVersion: apps/v1, kind: Deployment, name: sorter}}",
        ),
    ];
    repository.put("events/all.yaml", &objects);
    repository.write("events/sinks.yaml", MAPPING);
    Some(repository)
}

#[test]
fn a_plain_directory_passes_once_it_is_rendered() {
    let Some(repository) = with_mapping(&[]) else {
        return;
    };
    repository
        .check("")
        .finds(&[&["events/all.yaml", "resolve-sinks render"]]);
    repository.ok("resolve-sinks render");
    repository.check("").passes();
}

#[test]
fn an_overlay_passes_once_it_lists_the_mapping_but_flux_cannot_run_that() {
    let Some(repository) = with_mapping(&["kustomize"]) else {
        return;
    };
    repository.write("events/kustomization.yaml", "resources: [all.yaml]\n");
    repository
        .check("")
        .finds(&[&["events/all.yaml", "transformers"]]);
    repository.write(
        "events/kustomization.yaml",
        "resources: [all.yaml]\ntransformers: [sinks.yaml]\n",
    );
    repository.check("").passes();
    repository.write("flux.yaml", kustomization("events", "events", ""));
    repository.check("").finds(&[&["cannot-deploy", "Flux"]]);
}

#[test]
fn argo_cd_runs_the_mapping_only_through_the_plugin() {
    let Some(repository) = with_mapping(&[]) else {
        return;
    };
    let deploy = |more| repository.write("argo.yaml", application("events", "events", more));
    deploy("plugin: {name: resolve-sinks}");
    repository.check("").passes();
    deploy("");
    repository.check("").finds(&[
        &["events/all.yaml", "render"],
        &["cannot-deploy", "events/sinks.yaml"],
    ]);
}

#[test]
fn a_chart_passes_only_with_the_mapping_of_its_post_renderer() {
    let Some(repository) = with_mapping(&["helm"]) else {
        return;
    };
    repository.add_empty_chart("chart", "");
    repository.ok("mv events chart/templates; mv chart/templates/sinks.yaml .");
    repository
        .check("")
        .finds(&[&["chart/templates/all.yaml", "post-renderer"]]);
    repository.check("--config sinks.yaml").passes();
}
