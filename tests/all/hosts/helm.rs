//! The post-renderer under Helm 4, and the script for Helm 3.

use crate::docs::block_after;
use crate::support::{Dir, documents, has, sink_uri, skip};

const HOOK: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: warm-up, annotations: {helm.sh/hook: post-install}}
spec:
  data: '{{ \"{{ text }}\" }}'
  sink: {ref: {apiVersion: v1, kind: Service, name: cache}}
---
{apiVersion: v1, kind: Service, metadata: {name: cache, annotations: {helm.sh/hook: pre-install}}}
";

/// A chart and its mapping.
fn chart() -> Dir {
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
    dir
}

/// The chart and the installed plugin, with the documented command that uses them.
fn with_chart() -> Option<(Dir, String)> {
    if !has(&["helm"]) {
        return None;
    }
    let dir = chart();
    if dir.ok("helm version --short").stdout.starts_with("v3") {
        skip("the plugin needs Helm 4");
        return None;
    }
    let recipe = block_after("docs/integrations.md", "## Helm");
    let (install, template) = recipe.trim_end().split_once('\n').unwrap();
    dir.ok(install);
    Some((dir, template.to_owned()))
}

#[test]
fn helm_ships_the_url_with_no_record_and_no_local_config() {
    let Some((dir, template)) = with_chart() else {
        return;
    };
    dir.write(
        "chart/templates/local.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: local, annotations: {config.kubernetes.io/local-config: 'true'}}}",
    );
    let shipped = dir.ok(&template).stdout;
    assert_eq!(
        sink_uri(&shipped),
        "http://shop-runner.demo.svc.cluster.local:8080/pi"
    );
    assert_eq!(documents(&shipped).len(), 3, "{shipped}");
    assert!(!shipped.contains("fn.kpt.dev"), "{shipped}");
}

#[test]
fn helm_stops_at_a_deferred_field_and_the_documented_check_says_why() {
    let Some((dir, template)) = with_chart() else {
        return;
    };
    dir.edit("sinks.yaml", "{{ ref.name }}", "{{ object.metadata.uid }}");
    assert_eq!(dir.run(&template).exits(1).stdout, "");
    dir.run(&block_after(
        "docs/integrations.md",
        "### Seeing the findings",
    ))
    .exits(1)
    .says("deferred-refused");

    let first_pass = format!("{template} --post-renderer-args --set=onDeferred=keep");
    let shipped = dir.ok(&first_pass).says("ref:").stdout;
    assert!(!shipped.contains("${"), "{shipped}");
    dir.run(&format!("{first_pass} --post-renderer-args --strict"))
        .exits(1);

    dir.write(
        "live.yaml",
        "{apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, metadata: {name: pi, namespace: demo, uid: u}}",
    );
    let second_pass = dir.ok(&format!(
        "{template} --post-renderer-args --observed=live.yaml"
    ));
    assert!(sink_uri(&second_pass.stdout).ends_with(":8080/u"));
}

#[test]
fn helm_stops_at_a_token_that_came_with_the_chart() {
    let Some((dir, template)) = with_chart() else {
        return;
    };
    dir.add_example("ping-job", "package");
    dir.ok("resolve-sinks render package; cp package/source.yaml chart/templates");
    dir.edit("sinks.yaml", "kind: JobDefinition", "kind: Other");
    for setting in ["error", "keep"] {
        let command = format!("{template} --post-renderer-args --set=onDeferred={setting}");
        assert_eq!(dir.run(&command).exits(1).stdout, "");
    }
    dir.run(&block_after(
        "docs/integrations.md",
        "### Seeing the findings",
    ))
    .exits(1)
    .says("`${sink0}` would reach the cluster as text");
    dir.ok(&format!(
        "{template} --post-renderer-args --set=onDeferred=annotate"
    ))
    .says("${sink0}");
}

#[test]
fn helm_ships_a_url_in_another_field() {
    let Some((dir, template)) = with_chart() else {
        return;
    };
    dir.write(
        "chart/templates/conn.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: conn}, data: {jobs: unset}}",
    );
    dir.edit("sinks.yaml", "  rules:\n", "  fields:\n  - {match: {kind: ConfigMap}, path: $.data.jobs, ref: {apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, name: pi}}\n  rules:\n");
    let shipped = documents(&dir.ok(&template).stdout);
    let config = shipped.iter().find(|object| object["kind"] == "ConfigMap");
    assert_eq!(
        config.unwrap()["data"]["jobs"],
        "http://shop-runner.demo.svc.cluster.local:8080/pi"
    );
}

#[test]
fn helm_takes_a_chart_that_renders_nothing() {
    let Some((dir, template)) = with_chart() else {
        return;
    };
    dir.ok("rm chart/templates/*");
    dir.write(
        "chart/templates/off.yaml",
        "# Off.\n{{ if .Values.on }}kind: Pod{{ end }}\n",
    );
    assert_eq!(dir.ok(&template).stdout.trim(), "");
}

#[test]
fn helm_resolves_hooks_even_if_one_repeats_an_object() {
    let Some((dir, template)) = with_chart() else {
        return;
    };
    let twin = "---\n{apiVersion: v1, kind: Service, metadata: {name: cache}}\n";
    dir.write("chart/templates/hook.yaml", format!("{HOOK}{twin}"));
    let template = format!("{template} --post-renderer-args --set=unmapped=address");
    dir.ok(&template).says("http://cache.demo.svc");

    let other = twin.replace("cache}", "cache}, spec: {ports: [{port: 81}]}");
    dir.write("chart/templates/hook.yaml", format!("{HOOK}{other}"));
    dir.run(&template).exits(1);
}

/// The chart, and the documented commands for Helm 3, which print what they would install.
fn under_helm_3() -> Option<(Dir, String)> {
    if !has(&["helm3"]) {
        return None;
    }
    let dir = chart();
    dir.ok("mkdir bin; ln -s \"$(command -v helm3)\" bin/helm");
    dir.edit("sinks.yaml", "spec:\n", "spec:\n  unmapped: address\n");
    dir.write("chart/templates/hook.yaml", HOOK);
    let recipe = block_after("docs/integrations.md", "### Helm 3");
    let recipe = recipe.replace("upgrade --install", "template");
    Some((dir, format!("PATH=$PWD/bin:$PATH\n{recipe}")))
}

#[test]
fn helm_3_gets_resolved_objects_and_hooks_and_its_crds_apart() {
    let Some((dir, install)) = under_helm_3() else {
        return;
    };
    for name in ["a", "b"] {
        let crd = format!("kind: CustomResourceDefinition\nmetadata: {{name: {name}}}");
        dir.write(&format!("chart/crds/{name}.yaml"), crd);
    }
    let shipped = dir
        .ok(&install)
        .says("http://shop-runner.demo.svc.cluster.local:8080/pi")
        .says("http://cache.demo.svc")
        .says("{{ text }}")
        .stdout;
    assert_eq!(documents(&shipped).len(), 5, "{shipped}");
    let count = |flag: &str| {
        let printed = dir
            .ok(&format!("helm3 template shop shop.tgz {flag}"))
            .stdout;
        printed.matches("metadata:").count()
    };
    assert_eq!(count("--no-hooks"), count("") - 2);
    assert_eq!(count("--include-crds"), count("") + 2);
}

#[test]
fn helm_3_takes_a_chart_with_only_hooks_or_nothing_but_not_a_broken_one() {
    let Some((dir, install)) = under_helm_3() else {
        return;
    };
    dir.ok("find chart/templates -type f ! -name hook.yaml -delete");
    dir.ok(&install).says("http://cache.demo.svc");
    dir.write("chart/templates/hook.yaml", "# Off.\n");
    assert_eq!(dir.ok(&install).stdout.trim(), "");
    dir.write("chart/templates/hook.yaml", "{{ fail \"broken\" }}");
    assert_eq!(dir.run(&install).exits(1).stdout, "");
}
