//! Which mapping an overlay gets, and URLs that have gone out of date.

use super::shop::{NOTHING, append, overlay, places, shop};
use crate::support::{Dir, PING_AND_TASK, has, mapping, task_rule};

const TRANSFORMER: &str = "\
apiVersion: fn.kpt.dev/v1alpha1
kind: SinkMapping
metadata:
  name: sinks
  annotations:
    config.kubernetes.io/function: 'exec: {path: resolve-sinks}'
spec:
  rules:
  - match: {kind: Deployment}
    url: http://{{ ref.name }}.{{ ref.namespace }}.example.com
";

/// The Trigger sends to a Deployment, which only a mapping makes right.
fn needing_a_mapping() -> Option<Dir> {
    let dir = shop()?;
    dir.edit(
        "base/trigger.yaml",
        " v1\n      kind: Service\n      name: display",
        " apps/v1\n      kind: Deployment\n      name: till",
    );
    dir.write("sinks/sinks.yaml", TRANSFORMER);
    dir.write("sinks/kustomization.yaml", "resources: [sinks.yaml]");
    Some(dir)
}

#[test]
fn an_overlay_that_lists_the_transformer_is_judged_as_it_would_be_left() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    overlay(&dir, "prod", "namePrefix: p-\ntransformers: [../sinks]");
    assert_eq!(places(&dir, "prod"), NOTHING);
    dir.ok("resolve-sinks explain prod")
        .says("http://p-till.prod.example.com");
    dir.ok("kustomize build --enable-alpha-plugins --enable-exec prod")
        .says("http://p-till.prod.example.com");
    // No other overlay's mapping matters.
    dir.run("resolve-sinks check")
        .exits(1)
        .says("not-addressable")
        .says("(overlay test)");
}

#[test]
fn a_rename_after_the_transformer_leaves_its_url_behind() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    overlay(&dir, "prod", "namePrefix: p-\ntransformers: [../sinks]");
    dir.write(
        "eu/kustomization.yaml",
        "resources: [../prod]\ncommonAnnotations: {region: eu}\n",
    );
    assert_eq!(places(&dir, "eu"), NOTHING);
    append(&dir, "eu/kustomization.yaml", "namespace: eu\n");
    assert!(places(&dir, "eu").contains(&"stale-name base/trigger.yaml:11".to_owned()));
    append(&dir, "eu/kustomization.yaml", "transformers: [../sinks]\n");
    assert_eq!(places(&dir, "eu"), NOTHING);
}

#[test]
fn each_base_of_an_overlay_keeps_its_own_transformer() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    overlay(&dir, "prod", "transformers: [../sinks]");
    overlay(&dir, "test", "transformers: [sinks.yaml]");
    dir.write(
        "test/sinks.yaml",
        TRANSFORMER.replace("example.com", "example.org"),
    );
    dir.write("all/kustomization.yaml", "resources: [../prod, ../test]");
    let explained = dir
        .ok("resolve-sinks explain")
        .says("till.prod.example.com")
        .says("till.test.example.org");
    assert!(!explained.stdout.contains("prod.example.org"));
}

#[test]
fn the_nearest_mapping_above_serves_unless_one_is_given() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    let local = TRANSFORMER.replace(
        "function: 'exec: {path: resolve-sinks}'",
        "local-config: 'true'",
    );
    dir.write("sinks.yaml", &local);
    dir.write(
        "prod/sinks.yaml",
        local.replace("example.com", "example.org"),
    );
    dir.ok("resolve-sinks explain")
        .says("till.prod.example.org")
        .says("till.test.example.com");
    dir.ok("resolve-sinks explain test")
        .says("till.test.example.com");
    dir.ok("git init -q; cd test; resolve-sinks explain")
        .says("till.test.example.com");
    dir.ok("resolve-sinks explain --config sinks.yaml prod")
        .says("till.prod.example.com");
}

#[test]
fn a_template_reads_a_local_config_object_of_the_build() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    let generator = "configMapGenerator:\n- name: site\n  literals: [domain=example.net]\n  \
                     options: {annotations: {config.kubernetes.io/local-config: 'true'}}\n";
    overlay(
        &dir,
        "prod",
        &format!("{generator}transformers: [../sinks]"),
    );
    dir.edit("sinks/sinks.yaml", "example.com", "{{ values.domain }}");
    append(
        &dir,
        "sinks/sinks.yaml",
        "  valuesFrom: [{apiVersion: v1, kind: ConfigMap, name: site}]\n",
    );
    dir.ok("resolve-sinks explain prod")
        .says("till.prod.example.net");
}

fn rendered(kustomization: Option<&str>) -> Dir {
    let dir = Dir::new();
    let rule = mapping(&task_rule(
        "http://{{ object.spec.queue }}.{{ ref.namespace }}.example.com",
    ));
    let local = r#""metadata":{"annotations":{"config.kubernetes.io/local-config":"true"},"#;
    dir.write("sinks.yaml", rule.replace(r#""metadata":{"#, local));
    dir.write("app/all.yaml", PING_AND_TASK);
    dir.ok("resolve-sinks render");
    if let Some(text) = kustomization {
        dir.write("app/kustomization.yaml", text);
    }
    dir
}

#[test]
fn check_fails_on_a_committed_url_that_is_out_of_date() {
    let dir = rendered(None);
    assert_eq!(places(&dir, ""), NOTHING);
    dir.edit("app/all.yaml", "queue: fast", "queue: slow");
    dir.fails("resolve-sinks check")
        .says("outdated-url")
        .says("http://slow.demo.example.com");
    dir.ok("resolve-sinks render --strict; resolve-sinks check --strict");
}

#[test]
fn under_a_kustomization_it_comes_with_the_command_that_mends_it() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = rendered(Some("resources: [all.yaml]"));
    dir.ok("resolve-sinks render --check --strict; resolve-sinks check --strict");
    dir.edit("app/all.yaml", "queue: fast", "queue: slow");
    let mend = "resolve-sinks render --config sinks.yaml app";
    for command in [
        "render --check",
        "render",
        "check",
        "check --kustomize none",
    ] {
        let ran = dir
            .run(&format!("resolve-sinks {command} --strict"))
            .exits(1)
            .says(mend);
        assert_eq!(
            ran.stderr.matches("outdated-url").count(),
            1,
            "{}",
            ran.stderr
        );
    }
    dir.ok(&format!("{mend}; resolve-sinks check --strict"));
}

#[test]
fn an_overlay_can_put_a_committed_url_out_of_date() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = rendered(Some("resources: [all.yaml]"));
    let patch =
        "patches: [{target: {kind: Task}, patch: '- {op: add, path: /spec/queue, value: slow}'}]";
    dir.write(
        "prod/kustomization.yaml",
        format!("resources: [../app]\n{patch}\n"),
    );
    dir.fails("resolve-sinks check")
        .says("outdated-url")
        .says("(overlay prod)")
        .says("transformers");
    dir.write("prod/sinks.yaml", dir.read("sinks.yaml"));
    append(
        &dir,
        "prod/kustomization.yaml",
        "transformers: [sinks.yaml]\n",
    );
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn the_transformer_counts_with_the_users_own_builder_too() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    overlay(&dir, "prod", "namePrefix: p-\ntransformers: [../sinks]\n");
    assert_eq!(places(&dir, "--kustomize 'kustomize build' prod"), NOTHING);
    // With a plugin of another's, the builder runs ours as well.
    dir.write(
        "prod/cat.yaml",
        "{apiVersion: example.com/v1, kind: Cat, metadata: {name: cat, \
         annotations: {config.kubernetes.io/function: 'exec: {path: cat}'}}}",
    );
    dir.edit(
        "prod/kustomization.yaml",
        "[../sinks]",
        "[cat.yaml, ../sinks]",
    );
    let own = "--kustomize 'kustomize build --enable-alpha-plugins --enable-exec' prod";
    assert_eq!(places(&dir, own), NOTHING);
    dir.ok(&format!("resolve-sinks explain {own}"))
        .says("http://p-till.prod.example.com");
}

#[test]
fn the_transformer_gets_its_arguments() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    dir.edit("sinks/sinks.yaml", "example.com", "{{ clusterDomain }}");
    dir.edit(
        "sinks/sinks.yaml",
        "path: resolve-sinks",
        "path: resolve-sinks, args: [--set, clusterDomain=example.net]",
    );
    overlay(&dir, "prod", "transformers: [../sinks]");
    dir.ok("resolve-sinks explain prod")
        .says("http://till.prod.example.net");
}

#[test]
fn files_that_are_named_with_a_kustomization_keep_their_mapping() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    let check = "resolve-sinks check sinks/*.yaml prod/*.yaml";
    dir.fails(check)
        .says("list sinks/sinks.yaml under the overlay's `transformers`");
    overlay(&dir, "prod", "transformers: [../sinks]");
    dir.ok(check);
    dir.run("resolve-sinks check */*.yaml")
        .exits(1)
        .says("(overlay test)");

    // The target is outside the overlay, but `render` would find it among these files.
    dir.edit(
        "sinks/sinks.yaml",
        "function: 'exec: {path: resolve-sinks}'",
        "local-config: 'true'",
    );
    dir.ok("mv base/deployment.yaml .; touch base/deployment.yaml");
    let files = "--set defaultNamespace=shop deployment.yaml sinks/sinks.yaml base/*.yaml";
    dir.fails(&format!("resolve-sinks check {files}"))
        .says("run `resolve-sinks render");
    dir.ok(&format!(
        "resolve-sinks render {files}; resolve-sinks check {files}"
    ));
}

#[test]
fn a_mapping_that_is_named_with_an_overlay_still_finds_its_values() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    dir.edit(
        "sinks/sinks.yaml",
        "function: 'exec: {path: resolve-sinks}'",
        "local-config: 'true'",
    );
    append(
        &dir,
        "sinks/sinks.yaml",
        "  defaultNamespace: shop\n  valuesFrom: [{apiVersion: v1, kind: ConfigMap, name: site}]\n",
    );
    dir.write(
        "base/site.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: site, annotations: {config.kubernetes.io/local-config: 'true'}}}",
    );
    let explain = "resolve-sinks explain sinks/sinks.yaml base/*.yaml";
    let url = "http://till.shop.example.com";
    dir.ok(explain).says(url);
    append(
        &dir,
        "base/kustomization.yaml",
        "- site.yaml
",
    );
    dir.ok(explain).says(url);
    dir.ok(&explain.replace("explain", "check --config"));
}

#[test]
fn a_mapping_above_the_overlays_may_name_what_only_they_have() {
    let Some(dir) = shop() else {
        return;
    };
    let site = "{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {url: x}}";
    dir.write("base/notes.yaml", site);
    let display = serde_json::json!({"apiVersion": "v1", "kind": "Service", "name": "display"});
    let spec = serde_json::json!({
        "valuesFrom": [{"apiVersion": "v1", "kind": "ConfigMap", "name": "site"}],
        "fields": [{"match": {"kind": "ConfigMap"}, "path": "$.data.url", "ref": display}],
    });
    let metadata = serde_json::json!({"name": "sinks", "annotations": {"config.kubernetes.io/local-config": "true"}});
    let sinks = serde_json::json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "SinkMapping", "metadata": metadata, "spec": spec});
    dir.write("sinks.yaml", sinks.to_string());
    dir.write("other/kustomization.yaml", "resources: [namespace.yaml]");
    dir.write(
        "other/namespace.yaml",
        "{apiVersion: v1, kind: Namespace, metadata: {name: other}}",
    );
    assert_eq!(places(&dir, ""), ["outdated-url base/notes.yaml:1"]);
    dir.ok("resolve-sinks render --strict");

    dir.write("base/notes.yaml", "");
    dir.run("resolve-sinks check")
        .exits(1)
        .says("sibling-not-found")
        .says("unused-field");
}

#[test]
fn a_transformer_does_not_join_the_named_files_into_one_package() {
    let Some(dir) = needing_a_mapping() else {
        return;
    };
    for name in ["prod", "test"] {
        overlay(&dir, name, "transformers: [../sinks]");
    }
    dir.write("deploy/broker.yaml", dir.read("base/broker.yaml"));
    dir.ok("resolve-sinks check --strict */*.yaml")
        .says("12 links in 3 units");
}
