//! Overlays that are applied to one cluster, and suppliers that cannot be seen in full.

use super::shop::{NOTHING, append, overlay, places, shop};
use crate::support::Dir;

const BROKER_MISSING: [&str; 2] = [
    "target-missing base/binding.yaml:8",
    "target-missing base/trigger.yaml:6",
];

fn broker(metadata: &str) -> String {
    format!("{{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {{{metadata}}}}}")
}

/// The directory holds these objects, and a kustomization that lists them.
fn part(dir: &Dir, name: &str, objects: &str) {
    dir.write(&format!("{name}/all.yaml"), objects);
    dir.write(
        &format!("{name}/kustomization.yaml"),
        "resources: [all.yaml]\n",
    );
}

/// `prod` is the only overlay, and lacks its Broker.
fn without_broker() -> Option<Dir> {
    let dir = shop()?;
    dir.ok("rm -r test base/broker.yaml");
    dir.edit("base/kustomization.yaml", "- broker.yaml\n", "");
    assert_eq!(places(&dir, ""), BROKER_MISSING);
    Some(dir)
}

/// Each way to have this directory applied.
fn appliers(path: &str) -> [String; 3] {
    let flux = "kustomize.toolkit.fluxcd.io/v1, kind: Kustomization";
    let argo = "argoproj.io/v1alpha1, kind: Application";
    [
        (flux, format!("path: ./{path}")),
        (argo, format!("source: {{path: {path}/}}")),
        (
            argo,
            format!("sources: [{{ref: values}}, {{path: {path}}}]"),
        ),
    ]
    .map(|(kind, spec)| format!("{{apiVersion: {kind}, metadata: {{name: a}}, spec: {{{spec}}}}}"))
}

#[test]
fn an_old_name_that_another_overlay_deploys_is_not_stale() {
    for change in ["namespace: team", "namespace: prod\nnamePrefix: a-"] {
        let Some(dir) = shop() else { return };
        dir.ok("rm -r test");
        part(&dir, "copy", &broker("name: orders, namespace: prod"));
        dir.write(
            "team/ping.yaml",
            "{apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {name: tick}, spec: {sink: \
             {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders, namespace: prod}}}}",
        );
        dir.write(
            "team/kustomization.yaml",
            format!("resources: [../copy, ping.yaml]\n{change}"),
        );
        assert_eq!(places(&dir, "team"), ["stale-name team/ping.yaml:1"]);
        assert_eq!(places(&dir, ""), NOTHING);
    }
}

#[test]
fn a_link_of_the_base_is_stale_though_an_overlay_without_the_change_has_its_target() {
    let Some(dir) = shop() else { return };
    let stale = "stale-name base/binding.yaml:8".to_owned();
    overlay(&dir, "prod", "namePrefix: p-\n");
    dir.edit("test/kustomization.yaml", "test", "prod");
    assert!(places(&dir, "").contains(&stale));
    assert_eq!(places(&dir, ""), places(&dir, "prod"));

    overlay(&dir, "prod", "");
    overlay(&dir, "test", "");
    append(&dir, "base/broker.yaml", "  namespace: test\n");
    dir.edit("base/binding.yaml", "orders}", "orders, namespace: test}");
    assert_eq!(places(&dir, ""), [stale]);
}

#[test]
fn a_base_that_is_applied_by_itself_supplies_its_objects() {
    let Some(dir) = without_broker() else { return };
    part(&dir, "infra", &broker("name: orders, namespace: prod"));
    dir.write(
        "e2e/kustomization.yaml",
        "{namespace: prod, resources: [../infra, ../base]}",
    );
    assert_eq!(places(&dir, ""), BROKER_MISSING);
    for applier in appliers("infra") {
        dir.write("clusters/one/infra.yaml", applier);
        assert_eq!(places(&dir, ""), NOTHING);
    }
    assert_eq!(places(&dir, "clusters e2e infra/*.yaml prod"), NOTHING);
    dir.ok("cd prod; resolve-sinks check --strict ..");
    dir.write("clusters/one/infra.yaml", &appliers("other/infra")[0]);
    assert_eq!(places(&dir, "")[..2], BROKER_MISSING);
}

#[test]
fn a_nested_kustomization_that_is_applied_by_itself_was_not_dropped() {
    let Some(dir) = without_broker() else { return };
    part(&dir, "prod/infra", &broker("name: orders, namespace: prod"));
    assert_eq!(places(&dir, ""), BROKER_MISSING);
    for applier in appliers("prod/infra") {
        dir.write("base/notes.yaml", applier);
        assert_eq!(places(&dir, ""), NOTHING);
    }
}

#[test]
fn a_canary_uses_the_broker_of_the_stable_overlay() {
    let Some(dir) = without_broker() else { return };
    dir.ok("resolve-sinks kustomize-config > base/links.yaml");
    append(
        &dir,
        "base/kustomization.yaml",
        "configurations: [links.yaml]\n",
    );
    append(&dir, "prod/kustomization.yaml", "nameSuffix: -canary\n");
    dir.write("stable/broker.yaml", broker("name: orders"));
    dir.write(
        "stable/kustomization.yaml",
        "{namespace: prod, resources: [../base, broker.yaml]}",
    );
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn a_placeholder_or_a_release_may_stand_for_the_target_wherever_it_is() {
    let release = |rest: &str| {
        format!("{{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, {rest}}}")
    };
    for (object, may_be_it) in [
        (broker("name: 'ord${rest}', namespace: prod"), true),
        (broker("name: orders, namespace: '${space}'"), true),
        (broker("name: 'bills-${env}', namespace: prod"), false),
        (release("metadata: {name: orders, namespace: prod}"), true),
        (
            release(
                "metadata: {name: a, namespace: b}, spec: {releaseName: order, targetNamespace: prod}",
            ),
            true,
        ),
        (release("metadata: {name: redis, namespace: prod}"), false),
    ] {
        let expected = if may_be_it {
            &NOTHING[..]
        } else {
            &BROKER_MISSING
        };
        let Some(dir) = without_broker() else { return };
        part(&dir, "infra", &object);
        assert_eq!(places(&dir, ""), expected, "in an overlay: {object}");
        dir.ok("rm infra/kustomization.yaml");
        assert_eq!(places(&dir, ""), expected, "in a package: {object}");
        dir.ok("mv infra/all.yaml base/notes.yaml");
        assert_eq!(places(&dir, ""), expected, "in its own: {object}");
    }
}

#[test]
fn a_template_that_gives_only_a_kind_stands_for_no_target() {
    let Some(dir) = without_broker() else { return };
    dir.write(
        "chart/templates/broker.yaml",
        "apiVersion: eventing.knative.dev/v1\nkind: Broker\nmetadata:\n  name: {{ .Values.name }}\n",
    );
    assert_eq!(places(&dir, "")[..2], BROKER_MISSING);
}

#[test]
fn what_an_overlay_is_built_without_may_supply_its_namespace() {
    let Some(dir) = without_broker() else { return };
    for (kustomization, may_supply) in [
        ("{namespace: prod, helmCharts: [{name: brokers}]}", true),
        ("{helmCharts: [{name: brokers, namespace: prod}]}", true),
        ("{namespace: db, helmCharts: [{name: brokers}]}", false),
    ] {
        dir.write("infra/kustomization.yaml", kustomization);
        let ran = dir.run("resolve-sinks check").says("the chart `brokers`");
        assert_eq!(
            ran.stderr.contains("target-missing"),
            !may_supply,
            "{kustomization}"
        );
    }
}
