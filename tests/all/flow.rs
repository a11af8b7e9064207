//! What the checks on the event flow do across packages, and how their findings and links are shown.

use serde_json::{Value as Json, json};

use crate::support::Dir;

const KPTFILE: &str = "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: package}}";
const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: farm}}";
const BROKER: &str = "{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: harvest, namespace: farm}}";
const TRIGGER: &str = "\
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: weigh, namespace: farm}
spec:
  broker: harvest
  filters: [{any: [{prefix: {type: crop.}}, {not: {exact: {field: fallow}}}]}]
  subscriber: {ref: {apiVersion: v1, kind: Service, name: silo, namespace: store}}
";
const BINDING: &str = "\
apiVersion: sources.knative.dev/v1
kind: SinkBinding
metadata: {name: tow, namespace: farm}
spec:
  subject: {apiVersion: apps/v1, kind: Deployment, selector: {matchLabels: {job: plough}}}
  sink: {uri: 'https://example.org'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tractor, namespace: farm, labels: {job: plough}}
";

fn packages(contents: &[(&str, &[&str])]) -> Dir {
    let dir = Dir::new();
    for (name, objects) in contents {
        dir.write(&format!("{name}/Kptfile"), KPTFILE);
        dir.write(&format!("{name}/all.yaml"), objects.join("\n---\n"));
    }
    dir
}

fn json_of(dir: &Dir, arguments: &str) -> Json {
    serde_json::from_str(&dir.run(&format!("resolve-sinks {arguments}")).stdout).unwrap()
}

#[test]
fn another_package_of_the_run_supplies_a_target() {
    let misspelt = BROKER.replace("harvest", "harvets");
    for (neighbour, code) in [(NAMESPACE, "target-missing"), (&misspelt, "near-miss")] {
        let dir = packages(&[("app", &[neighbour, TRIGGER]), ("platform", &[BROKER])]);
        dir.run("resolve-sinks check --strict app")
            .exits(1)
            .says(code);
        dir.ok("resolve-sinks check --strict .");
        dir.ok("resolve-sinks check --strict app platform");
    }
}

#[test]
fn a_package_with_the_same_holder_is_an_alternative_and_supplies_nothing() {
    let dir = packages(&[
        ("dev", &[NAMESPACE, TRIGGER]),
        ("prod", &[NAMESPACE, TRIGGER, BROKER]),
    ]);
    let findings = json_of(&dir, "check --output-format json")["findings"].take();
    assert_eq!(findings.as_array().unwrap().len(), 1);
    assert_eq!(findings[0]["code"], "target-missing");
    assert_eq!(findings[0]["location"]["file"], "dev/all.yaml");
}

#[test]
fn a_strict_render_goes_on_once_a_parent_supplies_the_target() {
    let mapping = "{apiVersion: fn.kpt.dev/v1alpha1, kind: SinkMapping, spec: {unmapped: address, strict: true},
  metadata: {name: sinks, annotations: {config.kubernetes.io/local-config: 'true'}}}";
    let silo = "{apiVersion: v1, kind: Service, metadata: {name: silo, namespace: store}}";
    let dir = packages(&[
        ("top", &[BROKER]),
        ("top/app", &[NAMESPACE, TRIGGER, silo, mapping]),
    ]);
    dir.run("resolve-sinks render top/app")
        .exits(1)
        .says("target-missing");
    dir.ok("resolve-sinks render top");
    assert!(
        dir.read("top/app/all.yaml")
            .contains("http://silo.store.svc.cluster.local")
    );
}

#[test]
fn a_skipped_template_supplies_what_it_names() {
    let template = "\
{{- if .Values.broker }}
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: harvest
  namespace: {{ .Release.Namespace }}
{{- end }}
";
    let dir = packages(&[("app", &[NAMESPACE, TRIGGER])]);
    dir.write("app/broker.yaml", template);
    dir.fails("resolve-sinks check")
        .says("not-checked")
        .says("0 errors and 1 warning;");
    dir.edit("app/broker.yaml", "harvest", "market");
    dir.fails("resolve-sinks check").says("target-missing");
}

#[test]
fn every_format_points_at_both_objects() {
    let dir = Dir::new();
    dir.write("broker.yaml", BROKER.replace("harvest", "harvets"));
    dir.write("trigger.yaml", TRIGGER);
    dir.fails("resolve-sinks check")
        .says("trigger.yaml:5:11")
        .says("broker.yaml:1:70");
    let related = json_of(&dir, "check --output-format json")["findings"][0]["related"].take();
    assert_eq!(related["object"]["name"], "harvets");
    assert_eq!(related["field"], "metadata.name");
    assert_eq!(
        related["location"],
        json!({"file": "broker.yaml", "line": 1, "column": 70})
    );
    let log = json_of(&dir, "check --output-format sarif");
    let place = &log["runs"][0]["results"][0]["relatedLocations"][0];
    assert_eq!(
        place["physicalLocation"]["artifactLocation"]["uri"],
        "broker.yaml"
    );
}

#[test]
fn a_url_in_a_config_file_is_found_at_its_own_line() {
    let dir = Dir::new();
    dir.write(
        "all.yaml",
        "{apiVersion: v1, kind: Service, metadata: {name: silo}, spec: {ports: [{port: 7000}]}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: wiring}
data:
  app.properties: |
    good=http://silo:7000
    bad=http://silo:7001
",
    );
    dir.fails("resolve-sinks check")
        .says("all.yaml:9:9")
        .says("0 errors and 1 warning");
}

#[test]
fn explain_lists_every_link_and_keeps_destinations_apart() {
    let dir = packages(&[("app", &[TRIGGER, BINDING]), ("platform", &[BROKER])]);
    let explained = json_of(&dir, "explain --output-format json");
    let column = |list: &str, key: &str| -> Json {
        let rows = explained[list].as_array().unwrap().iter();
        rows.map(|row| row[key].clone()).collect()
    };
    assert_eq!(
        column("destinations", "field"),
        json!(["spec.subscriber", "spec.sink"])
    );
    assert_eq!(
        column("links", "kind"),
        json!(["broker", "destination", "subject", "destination"])
    );
    assert_eq!(
        column("links", "absent"),
        json!([false, true, false, false])
    );
    assert_eq!(
        column("links", "filter")[0],
        "type starts with crop. or not (field = fallow)"
    );
    assert_eq!(column("links", "selected")[2][0]["name"], "tractor");
    let text = dir.ok("resolve-sinks explain").stdout;
    assert!(
        text.contains("Service store/silo (v1), which is not in the input"),
        "{text}"
    );
    assert!(
        text.contains("selects  Deployment with job=plough"),
        "{text}"
    );
}

#[test]
fn explain_says_that_there_are_no_links_only_if_it_could_look() {
    let dir = packages(&[("app", &[BROKER])]);
    dir.ok("resolve-sinks explain").says("no links were found");
    dir.write("app/broken.yaml", format!("{TRIGGER}oops: [\n"));
    let ran = dir.run("resolve-sinks explain");
    assert!(!ran.stderr.contains("no links"), "{}", ran.stderr);
    ran.exits(2).says("found 1 error");
}

#[test]
fn the_picture_invents_no_broker() {
    let dir = packages(&[("app", &[&TRIGGER.replace("  broker: harvest\n", "")])]);
    let chart = dir
        .ok("resolve-sinks explain --output-format mermaid")
        .stdout;
    assert!(
        chart.contains("<br>weigh") && !chart.contains("Broker"),
        "{chart}"
    );
}

/// Passes every event of one Broker on to another.
fn relay(from: &str, to: &str) -> String {
    format!(
        "{{apiVersion: eventing.knative.dev/v1, kind: Trigger, metadata: {{name: {from}-on, namespace: farm}}, \
         spec: {{broker: {from}, subscriber: {{ref: {{apiVersion: eventing.knative.dev/v1, kind: Broker, name: {to}}}}}}}}}"
    )
}

#[test]
fn a_loop_is_found_though_no_package_has_all_of_it() {
    let market = BROKER.replace("harvest", "market");
    let (out, back) = (relay("harvest", "market"), relay("market", "harvest"));
    let dir = packages(&[("field", &[BROKER, &out]), ("town", &[&market, &back])]);
    dir.ok("resolve-sinks check field; resolve-sinks check town");
    dir.fails("resolve-sinks check")
        .says("event-loop")
        .says("0 errors and 1 warning;");
}

#[test]
fn a_name_that_another_package_spells_otherwise_is_a_near_miss() {
    let dir = packages(&[
        ("app", &[&TRIGGER.replace("harvest", "harvets")]),
        ("platform", &[BROKER]),
    ]);
    dir.fails("resolve-sinks check")
        .says("near-miss")
        .says("platform/all.yaml:1");
}

#[test]
fn a_program_that_posts_to_a_broker_has_a_link() {
    let url = "http://broker-ingress.knative-eventing.svc.cluster.local/farm/harvest";
    let picker = format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: picker, namespace: farm}}, \
         spec: {{containers: [{{name: main, env: [{{name: TO, value: '{url}'}}]}}]}}}}"
    );
    let dir = packages(&[("app", &[NAMESPACE, BROKER, &picker])]);
    let link = json_of(&dir, "explain --output-format json")["links"][0].take();
    assert_eq!(
        [&link["holder"]["name"], &link["target"]["name"]],
        ["picker", "harvest"]
    );
    dir.ok("resolve-sinks check");
    dir.edit("app/all.yaml", BROKER, "");
    dir.fails("resolve-sinks check").says("target-missing");
}

#[test]
fn a_typo_is_found_in_each_of_many_namespaces_that_have_the_same_names() {
    let pair = format!("{BROKER}\n---\n{}", TRIGGER.replace("harvest", "harvets"));
    let farms: Vec<String> = (0..40)
        .map(|it| pair.replace("farm", &format!("farm-{it}")))
        .collect();
    let dir = Dir::new();
    dir.write("all.yaml", farms.join("\n---\n"));
    dir.fails("resolve-sinks check")
        .says("0 errors and 40 warnings");
}
