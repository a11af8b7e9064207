//! The recipes in `docs/hosts.md`.

use crate::docs::block_after;
use crate::support::{Dir, documents, has, sink_uri};

#[test]
fn the_recipes_for_kpt_and_kustomize_work() {
    if !has(&["kpt", "kustomize"]) {
        return;
    }
    let dir = Dir::new();
    dir.copy_in("examples", "examples");
    dir.ok(&block_after("docs/hosts.md", "would be a subpackage"));
    assert_eq!(
        dir.sink_uri("my-package/source.yaml"),
        "http://runner.other.svc.cluster.local:8080/pi/${sink0}"
    );
    dir.ok(&block_after("docs/hosts.md", "## kustomize"))
        .says("uri: http://stg-runner.staging.svc.cluster.local:8080/stg-pi");
}

#[test]
fn helm_runs_it_as_a_post_renderer() {
    if !has(&["helm"]) {
        return;
    }
    let mut dir = Dir::new();
    for variable in ["HELM_DATA_HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME"] {
        dir.set(variable, dir.path(".helm"));
    }
    dir.copy_in("recipes", "recipes");
    dir.add_example("overlays/base", "chart/templates");
    dir.add_example("overlays/sinks", ".");
    dir.write(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: chart, version: 1.0.0}",
    );
    dir.edit(
        "chart/templates/runner.yaml",
        "name: runner",
        "name: {{ .Release.Name }}-runner",
    );
    dir.ok("rm chart/templates/kustomization.yaml");
    let recipe = block_after("docs/hosts.md", "## Helm");
    // Helm 3 takes the program itself, under the same name.
    let is_helm_3 = dir.ok("helm version --short").stdout.starts_with("v3");
    let rendered = dir
        .ok(recipe
            .split_once('\n')
            .filter(|_| is_helm_3)
            .map_or(&recipe, |(_, rest)| rest))
        .stdout;
    assert_eq!(
        sink_uri(&rendered[rendered.find("---").unwrap()..]),
        "http://shop-runner.demo.svc.cluster.local:8080/pi"
    );
}

#[test]
fn the_argo_cd_plugin_generates_plain_objects_with_no_token() {
    let mut dir = Dir::example("kubectl");
    dir.copy_in("recipes/argocd", ".");
    dir.set("ARGOCD_APP_NAMESPACE", "apps");
    let generate = &documents(&dir.read("plugin.yaml"))[0]["spec"]["generate"];
    let words = [&generate["command"], &generate["args"]]
        .into_iter()
        .flat_map(|list| list.as_array().unwrap());
    let command = shlex::try_join(words.map(|word| word.as_str().unwrap())).unwrap();

    let first = documents(&dir.ok(&command).stdout);
    assert_eq!(
        first
            .iter()
            .map(|object| object["kind"].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["JobDefinition", "Service", "PingSource"]
    );
    assert_eq!(first[2]["spec"]["sink"]["ref"]["name"], "pi");
    dir.write(
        "observed.yaml",
        "\
{apiVersion: v1, kind: Service, metadata: {name: runner, namespace: apps}, spec: {clusterIP: 10.0.0.1}}
---
{apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, metadata: {name: pi, namespace: apps, uid: u}}",
    );
    assert_eq!(sink_uri(&dir.ok(&command).stdout), "http://10.0.0.1:8080/u");
}
