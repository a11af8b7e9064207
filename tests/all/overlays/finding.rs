//! Which overlays are judged, and where their findings point.

use serde_json::{Value as Json, json};

use super::shop::{NOTHING, append, findings, overlay, places, shop};
use crate::support::Dir;

#[test]
fn a_sound_repository_passes_and_the_summary_counts_its_units() {
    let Some(dir) = shop() else { return };
    dir.write("plain/kustomization.yaml", "resources: [quota.yaml]");
    dir.write(
        "plain/quota.yaml",
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}}",
    );
    let before = dir.snapshot();
    assert_eq!(
        dir.ok("resolve-sinks check --strict").stderr,
        "no problems found; 12 links in 3 units\n"
    );
    assert_eq!(dir.snapshot(), before);
    dir.ok("resolve-sinks check prod").says("6 links in 1 unit");
    dir.ok("cd prod; resolve-sinks check")
        .says("6 links in 1 unit");
    dir.ok("resolve-sinks check . base")
        .says("18 links in 4 units");
}

#[test]
fn a_mistake_in_a_base_is_given_once_and_names_its_overlays() {
    let Some(dir) = shop() else { return };
    dir.edit("base/trigger.yaml", "name: display", "name: dispaly");
    let found = findings(&dir, "");
    assert_eq!(places(&dir, ""), ["near-miss base/trigger.yaml:8"]);
    assert!(
        found[0]["message"]
            .as_str()
            .unwrap()
            .ends_with("(overlays prod, test)")
    );
    assert_eq!(places(&dir, "prod"), ["near-miss base/trigger.yaml:8"]);
    dir.run("cd prod; resolve-sinks check")
        .says("../base/trigger.yaml:8");
}

#[test]
fn a_patch_that_mends_a_port_takes_the_warning_from_its_overlay() {
    let Some(dir) = shop() else { return };
    dir.edit("base/service.yaml", "port: 80", "port: 8080");
    let mend = "patches:\n- target: {kind: Service}\n  \
                patch: '- {op: replace, path: /spec/ports/0/port, value: 80}'\n";
    overlay(&dir, "prod", mend);
    dir.fails("resolve-sinks check")
        .says("service-port")
        .says("(overlay test)");
    overlay(&dir, "test", mend);
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn a_finding_points_at_whatever_set_the_field() {
    let Some(dir) = shop() else { return };
    let merge = "apiVersion: eventing.knative.dev/v1\nkind: Trigger\nmetadata: {name: show}\n\
                 spec:\n  subscriber:\n    ref: {name: dispaly}\n";
    let operations = "- {op: test, path: /spec/broker, value: orders}\n\
                      - op: replace\n  path: /spec/subscriber/ref/name\n  value: dispaly\n";
    let inline = |text: &str| {
        text.lines()
            .map(|line| format!("    {line}\n"))
            .collect::<String>()
    };
    dir.write("prod/merge.yaml", merge);
    dir.write("prod/operations.yaml", operations);
    dir.write("prod/names.env", "other=x\nsubscriber=dispaly\n");
    dir.write(
        "prod/builtin.yaml",
        "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: merge.yaml}",
    );
    dir.write(
        "typo/kustomization.yaml",
        "kind: Component\npatches: [{path: merge.yaml}]",
    );
    dir.write("typo/merge.yaml", merge);
    let replacement = "\
configMapGenerator: [{name: names, envs: [names.env]}]
replacements:
- source: {kind: ConfigMap, fieldPath: data.subscriber}
  targets: [{select: {kind: Trigger}, fieldPaths: [spec.subscriber.ref.name]}]
";
    for (more, place) in [
        (
            "patches: [{path: merge.yaml}]".to_owned(),
            "prod/merge.yaml:6",
        ),
        (
            "patchesStrategicMerge: [merge.yaml]".to_owned(),
            "prod/merge.yaml:6",
        ),
        (
            "transformers: [builtin.yaml]".to_owned(),
            "prod/merge.yaml:6",
        ),
        ("components: [../typo]".to_owned(), "typo/merge.yaml:6"),
        (
            format!("patches:\n- patch: |-\n{}", inline(merge)),
            "prod/kustomization.yaml:10",
        ),
        (
            "patches: [{path: operations.yaml, target: {name: sh.*}}]".to_owned(),
            "prod/operations.yaml:4",
        ),
        (
            format!(
                "patches:\n- target: {{kind: Trigger}}\n  patch: |\n{}",
                inline(operations)
            ),
            "prod/kustomization.yaml:9",
        ),
        (replacement.to_owned(), "prod/names.env:2"),
    ] {
        overlay(&dir, "prod", &more);
        let mut found = places(&dir, "prod");
        // Where the patch is not listed, it is read as a manifest.
        found.retain(|it| it.starts_with("near-miss"));
        assert_eq!(found, [format!("near-miss {place}")], "{more}");
    }
}

#[test]
fn a_patch_of_something_else_leaves_the_finding_in_the_base() {
    let Some(dir) = shop() else { return };
    dir.edit("base/trigger.yaml", "name: display", "name: dispaly");
    let patches = "\
patches:
- target: {kind: Trigger}
  patch: |
    - {op: add, path: /metadata/annotations, value: {team: sales}}
    - {op: replace, path: /metadata/name, value: shown}
";
    overlay(&dir, "prod", patches);
    assert_eq!(places(&dir, ""), ["near-miss base/trigger.yaml:8"]);
}

#[test]
fn a_kustomization_hides_no_file() {
    let Some(dir) = shop() else { return };
    let wrong = dir.read("base/trigger.yaml").replace(
        " v1\n      kind: Service",
        " apps/v1\n      kind: Deployment",
    );
    dir.write("base/draft.yaml", &wrong);
    dir.write(
        "unused/kustomization.yaml",
        "kind: Component\nresources: [trigger.yaml]",
    );
    dir.write("unused/trigger.yaml", &wrong);
    for (name, other) in [("hen", "egg"), ("egg", "hen")] {
        dir.write(
            &format!("{name}/kustomization.yaml"),
            format!("resources: [../{other}, t.yaml]"),
        );
    }
    dir.write("hen/t.yaml", &wrong);
    dir.write("egg/t.yaml", "");
    let mut found = places(&dir, "");
    found.retain(|it| it.starts_with("not-addressable"));
    assert_eq!(
        found,
        ["base/draft.yaml", "hen/t.yaml", "unused/trigger.yaml"]
            .map(|it| format!("not-addressable {it}:8"))
    );
    dir.run("resolve-sinks check").says("include each other");
}

#[test]
fn a_listed_file_that_does_not_parse_is_an_error() {
    let Some(dir) = shop() else { return };
    append(&dir, "base/broker.yaml", "spec: [\n");
    dir.run("resolve-sinks check prod")
        .exits(2)
        .says("base/broker.yaml")
        .says("1 file not judged");
    dir.write(".krmignore", "base/broker.yaml");
    dir.fails("resolve-sinks check").says("not-checked");
}

#[test]
fn explain_shows_each_overlay_as_it_is_built() {
    let Some(dir) = shop() else { return };
    dir.ok("resolve-sinks explain")
        .says("Service prod/display")
        .says("Service test/display")
        .says("base/trigger.yaml:");
}

#[test]
fn values_keep_their_types_and_their_text_in_the_copy() {
    let Some(dir) = shop() else { return };
    let more = "\
NamePrefix: ''
labels: [{pairs: {tier: \"1\"}, includeSelectors: no}]
commonAnnotations: {note: \"a \\\"b\\\" \\\\ \\u2028 é\\n---\\n\"}
replicas: [{name: till, count: 0x2}]
";
    overlay(&dir, "prod", more);
    dir.write(
        "base/notes.yaml",
        "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, \
         metadata: {name: a, labels: &l {x: y-z}}, data: {<<: *l, '-': '-'}}]}",
    );
    dir.ok("kustomize build prod; resolve-sinks check prod")
        .says("no problems found; 6 links");
}

#[test]
fn a_kustomization_file_stands_for_its_overlay() {
    let Some(dir) = shop() else { return };
    dir.write("prod/unnamed.yaml", "kind: [");
    dir.ok("resolve-sinks check --strict base/*.yaml prod/kustomization.yaml")
        .says("no problems found; 6 links in 1 unit");
    dir.ok("rm prod/unnamed.yaml");
    overlay(&dir, "prod", "namePrefix: p-\n");
    let expected = places(&dir, "prod");
    assert!(expected.contains(&"stale-name base/trigger.yaml:6".to_owned()));
    for paths in ["prod/kustomization.yaml", "*/*.yaml", "base prod/*.yaml"] {
        let mut found = places(&dir, paths);
        found.retain(|it| it.starts_with("stale-name"));
        assert_eq!(found, expected, "{paths}");
    }
    dir.ok("cd prod; resolve-sinks render kustomization.yaml")
        .says("skipped this directory");
    dir.run("cd prod; resolve-sinks check *.yaml")
        .exits(1)
        .says("stale-name");
}

fn step(name: &str) -> String {
    format!("{{ref: {{apiVersion: v1, kind: Service, name: {name}}}}}")
}

#[test]
fn a_finding_follows_its_item_when_a_patch_shifts_the_list() {
    let Some(dir) = shop() else { return };
    let (good, bad, other) = (step("display"), step("gone"), step("lost"));
    dir.write(
        "base/notes.yaml",
        format!(
            "apiVersion: flows.knative.dev/v1\nkind: Sequence\nmetadata: {{name: q}}\n\
             spec:\n  steps:\n  - {good}\n  - {bad}\n  - {good}\n"
        ),
    );
    dir.ok("resolve-sinks kustomize-config > prod/links.yaml");
    let add =
        |at: &str, value: &str| format!("- {{op: add, path: /spec/steps/{at}, value: {value}}}\n");
    let remove = "- {op: remove, path: /spec/steps/0}\n";
    let in_base = "base/notes.yaml:7";
    for (operations, expected) in [
        (add("0", &good), vec![in_base]),
        (remove.to_owned(), vec![in_base]),
        (
            "- {op: move, from: /spec/steps/1, path: /spec/steps/0}".to_owned(),
            vec![in_base],
        ),
        (
            add("0", &other) + &add("0", &good),
            vec![in_base, "prod/ops.yaml:1"],
        ),
        (
            add("-", &other) + &add("-", &good),
            vec![in_base, "prod/ops.yaml:1"],
        ),
        (
            "- {op: replace, path: /spec/steps/2/ref/name, value: lost}\n".to_owned() + remove,
            vec![in_base, "prod/ops.yaml:1"],
        ),
    ] {
        dir.write("prod/ops.yaml", &operations);
        let expected: Vec<_> = expected
            .iter()
            .map(|it| format!("target-missing {it}"))
            .collect();
        for more in ["", "namePrefix: p-\n"] {
            let patch = "configurations: [links.yaml]\npatches: [{path: ops.yaml, target: {kind: Sequence}}]\n";
            overlay(&dir, "prod", &format!("{patch}{more}"));
            assert_eq!(places(&dir, "prod"), expected, "{more}{operations}");
        }
    }
}

const DELETE_BROKER: &str =
    "{$patch: delete, apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: orders}}";

#[test]
fn a_patch_that_breaks_a_sound_base_is_the_second_place() {
    let Some(dir) = shop() else { return };
    for (kind, patch, code) in [
        (
            "Trigger",
            "- {op: add, path: /spec/subscriber/uri, value: 'https://example.com'}",
            "invalid-destination",
        ),
        (
            "Trigger",
            "{kind: Trigger, metadata: {name: show}, spec: {subscriber: {uri: 'https://example.com'}}}",
            "invalid-destination",
        ),
        (
            "Service",
            "- {op: replace, path: /spec/ports/0/port, value: 8080}",
            "service-port",
        ),
        ("Broker", DELETE_BROKER, "target-missing"),
    ] {
        dir.write("prod/patch.yaml", patch);
        overlay(
            &dir,
            "prod",
            &format!("patches: [{{path: patch.yaml, target: {{kind: {kind}}}}}]"),
        );
        let found = &findings(&dir, "prod")[0];
        assert_eq!(found["code"], code);
        assert_eq!(
            found["related"]["location"]["file"], "prod/patch.yaml",
            "{patch}"
        );
    }
}

/// The overlays of each link at this field of the Trigger, and whether its target is absent there.
fn forms(dir: &Dir, field: &str) -> Json {
    let explained = dir.ok("resolve-sinks explain --output-format json").stdout;
    let explained: Json = serde_json::from_str(&explained).unwrap();
    let links = explained["links"].as_array().unwrap().iter();
    links
        .filter(|it| it["holder"]["kind"] == "Trigger" && it["field"] == field)
        .map(|it| json!([it["overlays"], it["absent"]]))
        .collect()
}

#[test]
fn explain_tells_apart_overlays_that_share_their_names() {
    let Some(dir) = shop() else { return };
    dir.edit("test/kustomization.yaml", "test", "prod");
    dir.write("prod/patch.yaml", DELETE_BROKER);
    overlay(&dir, "prod", "patches: [{path: patch.yaml}]");
    assert_eq!(
        forms(&dir, "spec.broker"),
        json!([[["prod"], true], [["test"], false]])
    );
    assert_eq!(
        forms(&dir, "spec.subscriber"),
        json!([[["prod", "test"], false]])
    );
    dir.ok("resolve-sinks explain").says("unit     prod, test");
    dir.ok("resolve-sinks explain --output-format mermaid")
        .says("Broker<br>orders<br>absent")
        .says("Broker<br>orders\"}}")
        .says("|\"in prod\"| orders_")
        .says("|\"in test\"| orders_");
}
