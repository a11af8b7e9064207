//! Targets that an overlay lacks, and what the others of a run supply.

use super::shop::{NOTHING, append, overlay, places, shop};
use crate::support::{Dir, has};

const DELETE_BROKER: &str = "\
patches:
- patch: '{$patch: delete, apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: orders}}'
";
const BROKER_MISSING: [&str; 2] = [
    "target-missing base/binding.yaml:8",
    "target-missing base/trigger.yaml:6",
];

#[test]
fn a_dropped_target_of_each_sort_is_missing_though_its_file_is_still_there() {
    for (file, wanted) in [
        ("broker", &BROKER_MISSING[..]),
        ("channel", &["target-missing base/subscription.yaml:6"]),
        ("deployment", &["target-missing base/binding.yaml:6"]),
        ("service", &["target-missing base/trigger.yaml:8"]),
    ] {
        let Some(dir) = shop() else { return };
        dir.edit("base/kustomization.yaml", &format!("- {file}.yaml\n"), "");
        assert_eq!(places(&dir, ""), wanted);
    }
}

#[test]
fn another_overlay_of_the_same_base_does_not_supply_what_is_patched_away() {
    let Some(dir) = shop() else { return };
    overlay(&dir, "prod", DELETE_BROKER);
    dir.write("anywhere/kustomization.yaml", "resources: [../base]");
    dir.write(
        "twin/kustomization.yaml",
        "{namespace: prod, resources: [../base]}",
    );
    assert_eq!(places(&dir, ""), BROKER_MISSING);
    dir.ok("resolve-sinks check").says("(overlay prod)");
}

#[test]
fn an_overlay_with_no_links_is_built_if_it_could_supply_a_target() {
    let Some(dir) = shop() else { return };
    dir.write(
        "web/service.yaml",
        dir.read("base/service.yaml").replace("display", "play"),
    );
    dir.write(
        "web/kustomization.yaml",
        "{namespace: prod, namePrefix: dis, resources: [service.yaml]}",
    );
    dir.ok("resolve-sinks check")
        .says("2 built, 1 with no links");
    dir.edit("base/kustomization.yaml", "- service.yaml\n", "");
    dir.ok("resolve-sinks check")
        .says("3 built")
        .says("target-missing")
        .says("(overlay test)");
}

#[test]
fn a_plain_directory_and_an_overlay_that_is_not_built_supply_targets_too() {
    let Some(dir) = shop() else { return };
    dir.edit("base/kustomization.yaml", "- broker.yaml\n", "");
    dir.write(
        "plain/broker.yaml",
        dir.read("base/broker.yaml") + "  namespace: prod\n",
    );
    dir.write("infra/broker.yaml", dir.read("base/broker.yaml"));
    dir.write(
        "infra/kustomization.yaml",
        "namespace: test\nresources: [broker.yaml, gone.yaml]",
    );
    assert_eq!(
        places(&dir, ""),
        ["overlay-not-built infra/kustomization.yaml:2"]
    );
    dir.edit("infra/kustomization.yaml", "test", "infra");
    dir.ok("resolve-sinks check")
        .says("target-missing")
        .says("(overlay test)");
}

#[test]
fn a_partly_built_overlay_misses_a_target_only_in_a_namespace_that_it_creates() {
    let Some(dir) = shop() else { return };
    overlay(
        &dir,
        "prod",
        &format!("helmCharts: [{{name: db}}]\n{DELETE_BROKER}"),
    );
    assert_eq!(
        places(&dir, "prod"),
        ["overlay-not-built prod/kustomization.yaml:3"]
    );
    dir.write(
        "base/notes.yaml",
        "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
    );
    assert_eq!(places(&dir, "prod")[..2], BROKER_MISSING);
}

#[test]
fn a_literal_url_is_judged_by_the_names_of_the_build_and_found_on_its_own_line() {
    if !has(&["kustomize"]) {
        return;
    }
    let dir = Dir::new();
    let service =
        "{apiVersion: v1, kind: Service, metadata: {name: stock}, spec: {ports: [{port: 80}]}}";
    let settings = "[client]\nretries = 3\nurl = http://stock:80/v1\n";
    let indented = settings.replace('\n', "\n    ");
    dir.write("service.yaml", service);
    dir.write(
        "map.yaml",
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  app.ini: |\n    {indented}"),
    );
    dir.write("app.ini", settings);
    dir.write(
        "kustomization.yaml",
        "resources: [service.yaml, map.yaml]\nconfigMapGenerator: [{name: b, files: [app.ini]}]\n",
    );
    assert_eq!(places(&dir, ""), NOTHING);
    append(&dir, "kustomization.yaml", "namePrefix: eu-\n");
    assert_eq!(
        places(&dir, ""),
        ["wrong-address app.ini:3", "wrong-address map.yaml:8"]
    );
}

#[test]
fn a_part_that_was_dropped_from_an_overlay_does_not_supply_it() {
    let Some(dir) = shop() else { return };
    dir.write("base/web/kustomization.yaml", "resources: [service.yaml]");
    dir.ok("mv base/service.yaml base/web");
    dir.edit("base/kustomization.yaml", "service.yaml", "web");
    assert_eq!(places(&dir, ""), NOTHING);
    dir.edit("base/kustomization.yaml", "- web\n", "");
    assert_eq!(places(&dir, ""), ["target-missing base/trigger.yaml:8"]);
    dir.ok("mv base/web web");
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn a_link_into_the_namespace_of_another_overlay_can_be_misspelt() {
    let Some(dir) = shop() else { return };
    dir.write(
        "infra/kustomization.yaml",
        "{namespace: infra, resources: [broker.yaml]}",
    );
    dir.write(
        "infra/broker.yaml",
        dir.read("base/broker.yaml").replace("orders", "central"),
    );
    dir.edit(
        "base/binding.yaml",
        "name: orders}",
        "name: central, namespace: infra}",
    );
    assert_eq!(places(&dir, ""), NOTHING);
    dir.edit("base/binding.yaml", "central", "centarl");
    assert_eq!(places(&dir, ""), ["near-miss base/binding.yaml:8"]);
    dir.ok("resolve-sinks check").says("write `name: central`");
    assert_eq!(places(&dir, "prod"), NOTHING);
    // Another repository may apply this one.
    dir.edit("base/binding.yaml", "centarl", "billing");
    assert_eq!(places(&dir, "--strict"), NOTHING);
}
