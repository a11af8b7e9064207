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
    dir.fails("resolve-sinks check").says("(overlay prod)");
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
    dir.ok("resolve-sinks check");
    dir.edit("base/kustomization.yaml", "- service.yaml\n", "");
    dir.fails("resolve-sinks check")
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
    assert_eq!(places(&dir, ""), ["not-checked infra/kustomization.yaml:2"]);
    dir.edit("infra/kustomization.yaml", "test", "infra");
    dir.fails("resolve-sinks check")
        .says("target-missing")
        .says("(overlay test)");
}

#[test]
fn what_an_overlay_was_built_without_may_be_any_of_its_targets() {
    let Some(dir) = shop() else { return };
    overlay(
        &dir,
        "prod",
        &format!("helmCharts: [{{name: db}}]\n{DELETE_BROKER}"),
    );
    assert_eq!(places(&dir, "prod"), ["left-out prod/kustomization.yaml:3"]);
    dir.write(
        "base/notes.yaml",
        "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
    );
    assert_eq!(places(&dir, "prod"), ["left-out prod/kustomization.yaml:3"]);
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
    dir.fails("resolve-sinks check").says("`base/web` has it");
    dir.ok("mv base/web web");
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn a_kustomization_below_an_overlay_supplies_it_if_it_sets_its_own_namespace() {
    let Some(dir) = shop() else { return };
    dir.edit("base/kustomization.yaml", "- broker.yaml\n", "");
    dir.write("prod/infra/broker.yaml", dir.read("base/broker.yaml"));
    dir.write(
        "prod/infra/kustomization.yaml",
        "{namespace: prod, resources: [broker.yaml]}",
    );
    assert_eq!(places(&dir, "prod"), NOTHING);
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
    dir.fails("resolve-sinks check")
        .says("write `name: central`");
    assert_eq!(places(&dir, "prod"), NOTHING);
    // Another repository may apply this one.
    dir.edit("base/binding.yaml", "centarl", "billing");
    assert_eq!(places(&dir, "--strict"), NOTHING);
}

#[test]
fn an_overlay_with_the_same_senders_is_an_alternative_and_a_renamed_copy_is_not() {
    let Some(dir) = shop() else { return };
    dir.ok("resolve-sinks kustomize-config > base/links.yaml");
    append(
        &dir,
        "base/kustomization.yaml",
        "configurations: [links.yaml]\n",
    );
    overlay(&dir, "prod", &format!("namePrefix: p-\n{DELETE_BROKER}"));
    dir.edit("test/kustomization.yaml", "test", "prod");
    assert_eq!(places(&dir, ""), NOTHING);
    overlay(&dir, "prod", DELETE_BROKER);
    assert_eq!(places(&dir, ""), BROKER_MISSING);

    // This one has no link, and is built only because the alternative does not count.
    dir.write("infra/broker.yaml", dir.read("base/broker.yaml"));
    dir.write(
        "infra/kustomization.yaml",
        "{namespace: prod, resources: [broker.yaml]}",
    );
    assert_eq!(places(&dir, ""), NOTHING);
}

/// A Trigger of the overlay's own, whose subscriber is this Service.
fn add_trigger(dir: &Dir, name: &str, service: &str) {
    let trigger = dir.read("base/trigger.yaml").replace("show", "extra");
    dir.write(
        &format!("{name}/extra.yaml"),
        trigger.replace("display", service),
    );
    dir.edit(&format!("{name}/kustomization.yaml"), "]", ", extra.yaml]");
}

#[test]
fn an_alternative_does_not_supply_a_holder_that_it_lacks() {
    let Some(dir) = shop() else { return };
    add_trigger(&dir, "prod", "mailer");
    dir.write(
        "test/mailer.yaml",
        dir.read("base/service.yaml").replace("display", "mailer"),
    );
    dir.edit("test/kustomization.yaml", "]", ", mailer.yaml]");
    dir.edit("prod/kustomization.yaml", "namespace: prod\n", "");
    assert_eq!(places(&dir, ""), ["target-missing prod/extra.yaml:8"]);
}

#[test]
fn overlays_that_each_rename_one_base_supply_each_other() {
    let Some(dir) = shop() else { return };
    dir.ok("resolve-sinks kustomize-config > base/links.yaml");
    append(
        &dir,
        "base/kustomization.yaml",
        "configurations: [links.yaml]\n",
    );
    overlay(&dir, "prod", "namePrefix: a-");
    overlay(&dir, "test", "namePrefix: b-");
    dir.edit("test/kustomization.yaml", "test", "prod");
    add_trigger(&dir, "prod", "b-display");
    assert_eq!(places(&dir, ""), NOTHING);
}

/// The overlay `infra` has the Broker `central` and the Service `gate`, and the binding has this sink.
fn with_infra(sink: &str) -> Option<Dir> {
    let dir = shop()?;
    dir.write(
        "infra/kustomization.yaml",
        "{namespace: infra, resources: [all.yaml]}",
    );
    let objects = [
        dir.read("base/broker.yaml").replace("orders", "central"),
        dir.read("base/service.yaml").replace("display", "gate"),
    ];
    dir.write("infra/all.yaml", objects.join("---\n"));
    let own = "ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}";
    dir.edit("base/binding.yaml", own, sink);
    Some(dir)
}

const CENTRAL: &str =
    "ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: central, namespace: infra}";

#[test]
fn a_target_is_missing_from_a_namespace_that_another_overlay_creates_and_fills() {
    let Some(dir) = with_infra(CENTRAL) else {
        return;
    };
    append(
        &dir,
        "infra/all.yaml",
        "---\n{apiVersion: v1, kind: Namespace, metadata: {name: infra}}",
    );
    assert_eq!(places(&dir, ""), NOTHING);
    dir.edit("infra/all.yaml", "central", "centarl");
    assert_eq!(places(&dir, ""), ["near-miss base/binding.yaml:8"]);
    dir.edit("infra/all.yaml", "centarl", "events");
    assert_eq!(places(&dir, ""), ["target-missing base/binding.yaml:8"]);
    dir.fails("resolve-sinks check")
        .says("`infra` creates its namespace");

    // The sugar controller may make this one.
    dir.edit("base/binding.yaml", "central", "default");
    dir.edit(
        "infra/all.yaml",
        "infra}",
        "infra, labels: {eventing.knative.dev/injection: enabled}}",
    );
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn the_namespace_of_another_overlay_can_be_misspelt() {
    let Some(dir) = with_infra(&CENTRAL.replace("infra", "infar")) else {
        return;
    };
    assert_eq!(places(&dir, ""), ["near-miss base/binding.yaml:8"]);
    dir.fails("resolve-sinks check")
        .says("write `namespace: infra`");
    dir.edit("base/binding.yaml", "infar", "infra-2");
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn the_url_of_a_broker_in_another_overlay_can_be_misspelt() {
    let url = "http://broker-ingress.knative-eventing.svc.cluster.local/infra/central";
    let Some(dir) = with_infra(&format!("uri: {url}")) else {
        return;
    };
    assert_eq!(places(&dir, ""), NOTHING);
    dir.edit("base/binding.yaml", "central", "centarl");
    assert_eq!(places(&dir, ""), ["wrong-address base/binding.yaml:8"]);
    dir.fails("resolve-sinks check")
        .says(&format!("write `{url}`"));
    assert_eq!(places(&dir, "prod"), NOTHING);
}

#[test]
fn a_service_in_another_overlay_can_lack_the_port() {
    let sink = "ref: {apiVersion: v1, kind: Service, name: gate, namespace: infra}";
    let Some(dir) = with_infra(sink) else { return };
    assert_eq!(places(&dir, ""), NOTHING);
    dir.edit("infra/all.yaml", "80", "8080");
    assert_eq!(places(&dir, ""), ["service-port base/binding.yaml:8"]);
    dir.fails("resolve-sinks check")
        .says("infra/gate, which has only 8080");
    assert_eq!(places(&dir, "prod"), NOTHING);
}

#[test]
fn a_target_that_an_overlay_marks_local_config_is_missing_but_a_stand_in_is_not() {
    let Some(dir) = shop() else { return };
    let mark = "{config.kubernetes.io/local-config: \"true\"}";
    let patch = format!("- {{op: add, path: /metadata/annotations, value: {mark}}}");
    overlay(
        &dir,
        "prod",
        &format!("patches: [{{target: {{kind: Broker}}, patch: '{patch}'}}]"),
    );
    assert_eq!(places(&dir, ""), BROKER_MISSING);
    overlay(&dir, "prod", "");
    append(
        &dir,
        "base/broker.yaml",
        &format!("  annotations: {mark}\n"),
    );
    assert_eq!(places(&dir, ""), NOTHING);
}
