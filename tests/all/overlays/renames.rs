//! Links that a rename leaves behind.

use super::shop::{NOTHING, append, overlay, places, shop};
use crate::support::Dir;

const ALL_LEFT_BEHIND: [&str; 5] = [
    "stale-name base/binding.yaml:6",
    "stale-name base/binding.yaml:8",
    "stale-name base/subscription.yaml:6",
    "stale-name base/trigger.yaml:6",
    "stale-name base/trigger.yaml:11",
];

/// A mapping that kustomize can list under `transformers`.
fn transformer(spec: &str) -> String {
    let annotations = "{config.kubernetes.io/function: 'exec: {path: resolve-sinks}'}";
    format!(
        "{{apiVersion: fn.kpt.dev/v1alpha1, kind: SinkMapping, spec: {spec}, metadata: {{name: sinks, annotations: {annotations}}}}}"
    )
}

#[test]
fn a_prefix_or_a_suffix_leaves_every_link_behind() {
    let Some(dir) = shop() else { return };
    for rename in ["namePrefix: prod-", "nameSuffix: -v2"] {
        overlay(&dir, "prod", rename);
        assert_eq!(places(&dir, ""), ALL_LEFT_BEHIND);
    }
    dir.run("resolve-sinks check")
        .exits(1)
        .says("orders-v2")
        .says("kustomize-config");
}

#[test]
fn any_way_to_rename_is_seen() {
    let Some(dir) = shop() else { return };
    let operation = "'- {op: replace, path: /metadata/name, value: log}'";
    let target = "{group: messaging.knative.dev, version: v1, kind: InMemoryChannel, name: audit}";
    for rename in [
        format!("patches: [{{target: {target}, patch: {operation}}}]"),
        format!("patchesJson6902: [{{target: {target}, patch: {operation}}}]"),
        format!(
            "replacements: [{{source: {{kind: Broker}}, \
             targets: [{{select: {target}, fieldPaths: [metadata.name]}}]}}]"
        ),
    ] {
        overlay(&dir, "prod", &rename);
        assert_eq!(
            places(&dir, ""),
            ["stale-name base/subscription.yaml:6"],
            "{rename}"
        );
    }
}

#[test]
fn a_name_from_a_layer_between_is_left_behind_too() {
    let Some(dir) = shop() else { return };
    dir.write(
        "middle/kustomization.yaml",
        "namePrefix: eu-\nresources: [broker.yaml]",
    );
    dir.write("middle/broker.yaml", dir.read("base/broker.yaml"));
    dir.write(
        "top/kustomization.yaml",
        "resources: [../middle, binding.yaml, till.yaml]",
    );
    dir.write(
        "top/binding.yaml",
        dir.read("base/binding.yaml").replace("orders", "eu-orders"),
    );
    dir.write("top/till.yaml", dir.read("base/deployment.yaml"));
    assert_eq!(places(&dir, "top"), NOTHING);
    append(&dir, "top/kustomization.yaml", "\nnamePrefix: a-");
    assert_eq!(
        places(&dir, "top"),
        [6, 8].map(|line| format!("stale-name top/binding.yaml:{line}"))
    );
}

#[test]
fn a_new_namespace_leaves_behind_a_ref_that_spells_out_the_old_one() {
    let Some(dir) = shop() else { return };
    append(&dir, "base/broker.yaml", "  namespace: shop\n");
    assert_eq!(places(&dir, ""), NOTHING);
    dir.edit(
        "base/binding.yaml",
        "name: orders}",
        "name: orders, namespace: shop}",
    );
    assert_eq!(places(&dir, ""), ["stale-name base/binding.yaml:8"]);
}

#[test]
fn a_generated_config_map_leaves_its_broker_behind() {
    let Some(dir) = shop() else { return };
    append(
        &dir,
        "base/broker.yaml",
        "spec:\n  config: {apiVersion: v1, kind: ConfigMap, name: tuning}\n",
    );
    append(
        &dir,
        "base/kustomization.yaml",
        "configMapGenerator: [{name: tuning, literals: [a=b]}]\n",
    );
    assert_eq!(places(&dir, ""), ["stale-name base/broker.yaml:6"]);
}

#[test]
fn a_patch_that_gives_the_new_name_is_no_mistake() {
    let Some(dir) = shop() else { return };
    let patches = "\
patches:
- target: {kind: InMemoryChannel}
  patch: '- {op: replace, path: /metadata/name, value: log}'
- target: {kind: Subscription}
  patch: '- {op: replace, path: /spec/channel/name, value: log}'
";
    overlay(&dir, "prod", patches);
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn a_dependency_and_the_namespace_of_a_selector_are_left_behind() {
    let Some(dir) = shop() else { return };
    append(&dir, "base/broker.yaml", "  namespace: shop\n");
    let dependency = "  annotations:\n    config.kubernetes.io/depends-on: eventing.knative.dev/namespaces/shop/Broker/orders\n";
    append(&dir, "base/channel.yaml", dependency);
    dir.edit(
        "base/binding.yaml",
        "name: sales",
        "{name: sales, namespace: shop}",
    );
    dir.edit(
        "base/binding.yaml",
        "name: till",
        "namespace: shop, selector: {matchLabels: {a: b}}",
    );
    let mut found = places(&dir, "");
    found.retain(|it| it.starts_with("stale-name"));
    assert_eq!(
        found,
        [
            "stale-name base/binding.yaml:6",
            "stale-name base/channel.yaml:6"
        ]
    );
}

#[test]
fn a_ref_into_default_is_only_doubted_unless_its_target_was_written_there() {
    let Some(dir) = shop() else { return };
    dir.edit(
        "base/binding.yaml",
        "name: orders}",
        "name: orders, namespace: default}",
    );
    assert_eq!(
        places(&dir, ""),
        ["default-namespace-followed base/binding.yaml:8"]
    );
    append(&dir, "base/broker.yaml", "  namespace: default\n");
    let found = places(&dir, "");
    assert_eq!(found[0], "stale-name base/binding.yaml:8");
    assert!(!found.iter().any(|it| it.starts_with("default-namespace")));
}

/// The Subscription names the channel behind a Channel, and the Trigger a Knative Service's Route.
fn with_made_targets() -> Option<Dir> {
    let dir = shop()?;
    dir.edit("base/channel.yaml", "InMemoryChannel", "Channel");
    dir.write(
        "base/service.yaml",
        "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: display}}",
    );
    dir.edit(
        "base/trigger.yaml",
        "v1\n      kind: Service",
        "serving.knative.dev/v1\n      kind: Route",
    );
    overlay(&dir, "prod", "namePrefix: p-");
    Some(dir)
}

fn configure(dir: &Dir) {
    dir.ok("resolve-sinks kustomize-config > base/links.yaml");
    append(
        dir,
        "base/kustomization.yaml",
        "configurations: [links.yaml]\n",
    );
}

#[test]
fn what_a_controller_makes_is_renamed_with_its_maker() {
    let Some(dir) = with_made_targets() else {
        return;
    };
    assert_eq!(places(&dir, ""), ALL_LEFT_BEHIND);
    configure(&dir);
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn the_transformer_follows_the_maker_too() {
    let Some(dir) = with_made_targets() else {
        return;
    };
    dir.write(
        "prod/sinks.yaml",
        "{apiVersion: fn.kpt.dev/v1alpha1, kind: SinkMapping, spec: {}, metadata: {name: sinks, \
         annotations: {config.kubernetes.io/function: 'exec: {path: resolve-sinks}'}}}",
    );
    overlay(&dir, "prod", "namePrefix: p-\ntransformers: [sinks.yaml]");
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn a_name_that_a_controller_derives_must_be_patched() {
    let Some(dir) = shop() else { return };
    configure(&dir);
    dir.edit("base/subscription.yaml", "audit", "orders-kne-trigger");
    assert_eq!(places(&dir, ""), NOTHING);
    overlay(&dir, "prod", "namePrefix: p-");
    assert_eq!(places(&dir, ""), ["stale-name base/subscription.yaml:6"]);
    dir.run("resolve-sinks check").says("p-orders-kne-trigger");
}

#[test]
fn a_link_that_is_patched_to_the_old_namespace_may_mean_another_overlay() {
    let Some(dir) = shop() else { return };
    append(&dir, "base/broker.yaml", "  namespace: test\n");
    let patch = "\
patches:
- target: {kind: SinkBinding}
  patch: '- {op: add, path: /spec/sink/ref/namespace, value: test}'
";
    overlay(&dir, "prod", patch);
    assert_eq!(places(&dir, ""), NOTHING);
    assert_eq!(
        places(&dir, "prod"),
        ["near-miss prod/kustomization.yaml:5"]
    );

    // With no patch, prod would send to test's Broker by accident.
    overlay(&dir, "prod", "");
    dir.edit("base/binding.yaml", "orders}", "orders, namespace: test}");
    assert_eq!(places(&dir, ""), ["stale-name base/binding.yaml:8"]);
}

#[test]
fn a_hash_that_kustomize_follows_does_not_fail_the_transformer() {
    let Some(dir) = shop() else {
        return;
    };
    let config = "spec:\n  config: {apiVersion: v1, kind: ConfigMap, name: tuning}\n";
    append(&dir, "base/broker.yaml", config);
    dir.write("prod/sinks.yaml", transformer("{}"));
    let more =
        "configMapGenerator: [{name: tuning, literals: [a=b]}]\ntransformers: [sinks.yaml]\n";
    overlay(&dir, "prod", more);
    dir.run("resolve-sinks check prod")
        .exits(1)
        .says("stale-name");

    dir.ok("resolve-sinks kustomize-config > prod/links.yaml");
    append(
        &dir,
        "prod/kustomization.yaml",
        "configurations: [links.yaml]",
    );
    assert_eq!(places(&dir, "prod"), NOTHING);
    let built = dir.ok("kustomize build --enable-alpha-plugins --enable-exec prod");
    assert_eq!(
        built
            .says("hash-not-followed")
            .stdout
            .matches("name: tuning-")
            .count(),
        2
    );
}

#[test]
fn a_local_config_copy_is_renamed_but_the_object_that_it_stands_for_is_not() {
    let Some(dir) = shop() else { return };
    let mark = "  annotations: {config.kubernetes.io/local-config: 'true'}\n";
    append(&dir, "base/broker.yaml", mark);
    let rename = "patches: [{target: {kind: Broker}, patch: '- {op: replace, path: /metadata/name, value: hub}'}]\n";
    overlay(&dir, "prod", rename);
    assert_eq!(places(&dir, "prod"), NOTHING);

    dir.write("prod/sinks.yaml", transformer("{}"));
    append(
        &dir,
        "prod/kustomization.yaml",
        "transformers: [sinks.yaml]\n",
    );
    let followed = [
        "renamed-stand-in base/binding.yaml:8",
        "renamed-stand-in base/trigger.yaml:6",
    ];
    assert_eq!(places(&dir, "prod"), followed);
    dir.ok("kustomize build --enable-alpha-plugins --enable-exec prod")
        .says("renamed-stand-in");

    dir.ok("resolve-sinks kustomize-config > prod/links.yaml && rm prod/sinks.yaml");
    overlay(&dir, "prod", "namePrefix: p-\nconfigurations: [links.yaml]");
    assert_eq!(places(&dir, "prod"), followed);
}

#[test]
fn an_address_is_not_made_through_a_field_that_a_rename_leaves_behind() {
    let Some(dir) = shop() else { return };
    dir.write(
        "app/objects.yaml",
        "\
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: app}
spec:
  strategy: {blueGreen: {activeService: blue}}
---
{apiVersion: v1, kind: Service, metadata: {name: blue}}
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: ping}
spec:
  sink: {ref: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: app}}
",
    );
    dir.write("app/sinks.yaml", transformer("{unmapped: auto}"));
    dir.write(
        "app/kustomization.yaml",
        "namespace: a\nnamePrefix: p-\nresources: [objects.yaml]\ntransformers: [sinks.yaml]\n",
    );
    assert_eq!(places(&dir, "app"), ["stale-name app/objects.yaml:13"]);
    dir.run("resolve-sinks check app")
        .says("app/objects.yaml:5");

    dir.write(
        "app/names.yaml",
        "nameReference: [{kind: Service, version: v1, fieldSpecs: [{kind: Rollout, path: spec/strategy/blueGreen/activeService}]}]",
    );
    append(
        &dir,
        "app/kustomization.yaml",
        "configurations: [names.yaml]",
    );
    assert_eq!(places(&dir, "app"), NOTHING);
}
