//! The commands of the Argo CD plugin, run as its sidecar runs them.

use std::fs;

use serde_json::Value as Json;

use crate::docs::block_after;
use crate::support::{Dir, documents, has, repository, sink_uri};

/// The command line of the step at `pointer` in the plugin.
fn command(pointer: &str) -> String {
    let plugin = fs::read_to_string(repository().join("recipes/argocd/plugin.yaml")).unwrap();
    let step = documents(&plugin)[0].pointer(pointer).unwrap().clone();
    let words = [&step["command"], &step["args"]]
        .into_iter()
        .flat_map(|list| list.as_array().unwrap());
    shlex::try_join(words.map(|word| word.as_str().unwrap())).unwrap()
}

fn generate() -> String {
    command("/spec/generate")
}

fn names(output: &str) -> Vec<String> {
    let name = |object: &Json| object["metadata"]["name"].as_str().unwrap().to_owned();
    documents(output).iter().map(name).collect()
}

fn config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}

/// The documented Application, and the command that generates it.
fn overlay() -> (Dir, String) {
    let mut dir = Dir::new();
    dir.copy_in("examples/overlays", "examples/overlays");
    let source = &documents(&block_after("docs/integrations.md", "## Argo CD"))[0]["source"];
    let text = |pointer| source.pointer(pointer).unwrap().as_str().unwrap();
    let variable = format!("ARGOCD_ENV_{}", text("/plugin/env/0/name"));
    dir.set(&variable, text("/plugin/env/0/value"));
    (dir, format!("cd {}; {}", text("/path"), generate()))
}

#[test]
fn it_claims_a_directory_that_has_or_names_a_mapping() {
    let discover = command("/spec/discover/find");
    assert_eq!(Dir::new().ok(&discover).stdout, "");
    assert_ne!(Dir::example("kubectl").ok(&discover).stdout, "");
    assert_ne!(overlay().0.ok(&discover).stdout, "");
}

#[test]
fn a_deferred_url_waits_for_observed_state_which_is_not_served() {
    let mut dir = Dir::example("kubectl");
    dir.set("ARGOCD_APP_NAMESPACE", "apps");
    dir.edit("sinks.yaml", "  onDeferred: keep\n", "");
    let first = documents(&dir.ok(&generate()).stdout);
    assert_eq!(first[2]["spec"]["sink"]["ref"]["name"], "pi");

    dir.write(
        "observed.yaml",
        "\
{apiVersion: v1, kind: Service, metadata: {name: runner, namespace: apps}, spec: {clusterIP: 10.0.0.1}}
---
{apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, metadata: {name: pi, namespace: apps, uid: u}}",
    );
    let second = dir.ok(&generate()).stdout;
    assert_eq!(sink_uri(&second), "http://10.0.0.1:8080/u");
    assert_eq!(names(&second), ["pi", "runner", "trigger-job"]);
    assert!(!second.contains("fn.kpt.dev"), "{second}");
}

#[test]
fn it_serves_every_file_that_argo_cd_would_read_and_no_other() {
    let dir = Dir::example("kubectl");
    dir.write(".hidden/a.yaml", config_map("hidden"));
    dir.write(".gitignore", "b.yml\n");
    dir.write("b.yml", config_map("no-last-line-end").trim_end());
    dir.write(
        "c d/deep.yaml/e.json",
        "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"ConfigMap\",\n\t\"metadata\": {\"name\": \"json\"}\n}",
    );
    dir.write("f.yaml", format!("\u{feff}---\n{}", config_map("marked")));
    let wide = format!("\u{feff}{}", config_map("utf-16").replace('\n', "\r\n"));
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("g.yaml", wide);
    dir.write("h.txt", config_map("linked"));
    dir.ok("ln -s h.txt h.yaml; ln -s nowhere dangling.yaml; ln -s manifests again");

    let skipped = format!("# +argocd:skip-file-rendering\n{}", config_map("skipped"));
    dir.write("skipped.yaml", skipped);
    dir.write("values.yaml", "workload: {kind: Deployment}\n");
    dir.write("package.json", r#"{"name": "site"}"#);
    dir.write("empty.yaml", "");
    dir.write(
        "local.yaml",
        config_map("local") + "  annotations: {config.kubernetes.io/local-config: 'true'}\n",
    );
    assert_eq!(
        names(&dir.ok(&generate()).stdout).join(" "),
        "hidden no-last-line-end json marked utf-16 linked pi runner trigger-job"
    );
}

#[test]
fn it_fails_rather_than_leave_something_out() {
    for (file, text, why) in [
        ("more/app.jsonnet", "{}", "is Jsonnet"),
        ("Chart.yaml", "name: chart", "is a Helm chart"),
        ("more/broken.yml", "apiVersion: v1\nkind: [", "invalid-yaml"),
    ] {
        let dir = Dir::example("kubectl");
        dir.write(file, text);
        assert_ne!(dir.run(&generate()).says(why).code, 0, "{file}");
    }
}

#[test]
fn it_serves_an_overlay_with_no_record_and_no_token() {
    if !has(&["kustomize"]) {
        return;
    }
    let (dir, generate) = overlay();
    let served = dir.ok(&generate).stdout;
    assert_eq!(
        sink_uri(&served),
        "http://stg-runner.staging.svc.cluster.local:8080/stg-pi"
    );
    assert!(!served.contains("fn.kpt.dev"), "{served}");
    dir.ok("resolve-sinks check --strict");

    let mapping = "examples/overlays/sinks/sinks.yaml";
    dir.edit(mapping, "{{ ref.name }}", "{{ object.metadata.uid }}");
    let served = dir.ok(&generate).says("deferred-kept").stdout;
    assert!(!served.contains("${"), "{served}");
    let objects = documents(&served);
    let source = objects.iter().find(|object| object["kind"] == "PingSource");
    assert_eq!(source.unwrap()["spec"]["sink"]["ref"]["name"], "stg-pi");

    dir.write(
        "examples/overlays/staging/observed.yaml",
        "{apiVersion: my.batch.job/v1alpha1, kind: JobDefinition, metadata: {name: stg-pi, namespace: staging, uid: u}}",
    );
    assert!(sink_uri(&dir.ok(&generate).stdout).ends_with(":8080/u"));
}

#[test]
fn an_overlay_that_lists_no_transformer_follows_renames_and_reads_local_config() {
    if !has(&["kustomize"]) {
        return;
    }
    let (dir, generate) = overlay();
    dir.edit(
        "examples/overlays/staging/kustomization.yaml",
        "transformers:\n- ../sinks",
        "- local.yaml",
    );
    dir.write(
        "examples/overlays/staging/local.yaml",
        config_map("site")
            + "  annotations: {config.kubernetes.io/local-config: 'true'}\ndata: {domain: inside}\n",
    );
    let mapping = "examples/overlays/sinks/sinks.yaml";
    let from_site = "spec:\n  valuesFrom: [{apiVersion: v1, kind: ConfigMap, name: site}]\n";
    dir.edit(mapping, "spec:\n", from_site);
    dir.edit(mapping, "clusterDomain", "values.domain");
    let served = dir.ok(&generate).stdout;
    assert_eq!(
        sink_uri(&served),
        "http://stg-runner.staging.svc.inside:8080/stg-pi"
    );
    assert_eq!(names(&served), ["stg-runner", "stg-pi", "stg-trigger-job"]);

    dir.edit("examples/overlays/base/job.yaml", "name: pi", "name: tau");
    let failed = dir.run(&generate).exits(1).says("target-not-found");
    assert_eq!(failed.stdout, "");
}

#[test]
fn it_runs_no_program_of_the_repository_and_serves_nothing_without_it() {
    if !has(&["kustomize"]) {
        return;
    }
    let (dir, generate) = overlay();
    let staging = "examples/overlays/staging";
    for program in ["tidy", "kustomize", "awk"] {
        dir.write(&format!("{staging}/{program}"), "#!/bin/sh\n: >ran\ncat\n");
    }
    dir.ok(&format!("chmod +x {staging}/{{tidy,kustomize,awk}}"));
    dir.write(
        &format!("{staging}/tidy.yaml"),
        config_map("tidy")
            + "  annotations: {config.kubernetes.io/function: 'exec: {path: ./tidy}'}\n",
    );
    let before = dir.snapshot();
    dir.ok(&format!("PATH=:.:$PATH; {generate}")).says("stg-pi");
    assert_eq!(dir.snapshot(), before);

    let kustomization = format!("{staging}/kustomization.yaml");
    dir.edit(&kustomization, "- ../sinks", "- ../sinks\n- tidy.yaml");
    let before = dir.snapshot();
    let failed = dir.run(&generate).exits(1).says("runs no plugins");
    assert_eq!((failed.stdout.as_str(), dir.snapshot()), ("", before));

    dir.edit(&kustomization, "\n- tidy.yaml", "");
    let mapping = "examples/overlays/sinks/sinks.yaml";
    let tidy = dir.read(&format!("{staging}/tidy.yaml"));
    dir.write(mapping, format!("{}---\n{tidy}", dir.read(mapping)));
    dir.run(&generate).exits(1).says("several objects");
}

#[test]
fn the_applications_namespace_holds_though_the_overlay_lists_the_mapping() {
    if !has(&["kustomize"]) {
        return;
    }
    let (mut dir, generate) = overlay();
    dir.set("ARGOCD_APP_NAMESPACE", "apps");
    let kustomization = "examples/overlays/staging/kustomization.yaml";
    dir.edit(kustomization, "namespace: staging\n", "");
    assert_eq!(
        sink_uri(&dir.ok(&generate).stdout),
        "http://stg-runner.apps.svc.cluster.local:8080/stg-pi"
    );
}

#[test]
fn an_overlay_with_no_refs_is_served_as_kustomize_builds_it() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::example("kubectl");
    let lookalike = "data:\n  text: |\n    config.kubernetes.io/local-config: x\n    internal.config.kubernetes.io/prefixes: x\n";
    let marked = "  annotations: {config.kubernetes.io/local-config: 'false', uses: $(NAME), long: \"a\\nb\"}\n";
    dir.write("a.yaml", config_map("plain") + lookalike);
    dir.write("b.yaml", config_map("marked") + marked);
    dir.write(
        "c.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {volumes: [{configMap: {name: made}}]}}",
    );
    dir.write(
        "kustomization.yaml",
        "\
namePrefix: p-
resources: [a.yaml, b.yaml, c.yaml]
configMapGenerator: [{name: made, literals: [a=b]}]
secretGenerator: [{name: login, literals: [a=b]}]
vars: [{name: NAME, objref: {apiVersion: v1, kind: ConfigMap, name: made}}]",
    );
    assert_eq!(dir.ok(&generate()).stdout, dir.ok("kustomize build").stdout);
}
