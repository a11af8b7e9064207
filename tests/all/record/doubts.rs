//! A URL that is in doubt is neither written nor passed, and the way out gives the right one.

use serde_json::{Value as Json, json};

use crate::support::{Dir, PING_AND_TASK, function, mapping, task_rule};

const RENDER: &str = "resolve-sinks render";
const STEP: &str = "{exec: resolve-sinks, configPath: sinks.json}";

fn package(spec: &Json) -> Dir {
    let dir = Dir::new();
    let mut config: Json = serde_json::from_str(&mapping(spec)).unwrap();
    config["metadata"]["annotations"] = json!({"config.kubernetes.io/local-config": "true"});
    dir.write("sinks.json", config.to_string());
    dir.write("ping.yaml", PING_AND_TASK);
    dir
}

fn set_pipeline(dir: &Dir, pipeline: &str) {
    let start = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: a}";
    dir.write("Kptfile", format!("{start}\npipeline: {{{pipeline}}}\n"));
}

#[test]
fn a_late_step_that_sets_a_label_counts_only_if_that_is_read() {
    let dir = package(&task_rule(
        "http://{{ object.metadata.labels.tier | default('h') }}",
    ));
    let late = |config| format!("mutators: [{STEP}, {{image: set-labels, {config}}}]");
    for config in ["configMap: {tier: a}", "configPath: labels.yaml"] {
        set_pipeline(&dir, &late(config));
        dir.fails(RENDER).says("runs-too-early");
    }
    set_pipeline(&dir, &late("configMap: {team: a}"));
    dir.ok(RENDER);
}

#[test]
fn a_validator_does_not_pass_a_url_that_is_out_of_date() {
    let dir = package(&task_rule("http://old"));
    dir.ok(RENDER);
    set_pipeline(&dir, &format!("validators: [{STEP}]"));
    dir.ok(RENDER);
    dir.edit("sinks.json", "//old", "//new");
    for command in [RENDER, "resolve-sinks check"] {
        dir.fails(command).says("outdated-url").says("`mutators`");
    }
}

#[test]
fn check_fails_if_a_token_would_be_filled_from_another_field_or_not_at_all() {
    let dir = package(&task_rule("http://h/{{ object.status.id }}"));
    for (file, from, to) in [
        ("sinks.json", "status.id", "metadata.uid"),
        (
            "ping.yaml",
            "config.kubernetes.io/apply-time-mutation",
            "note",
        ),
    ] {
        dir.ok(RENDER);
        dir.ok("resolve-sinks check");
        dir.edit(file, from, to);
        dir.fails("resolve-sinks check").says("outdated-url");
    }
}

#[test]
fn a_template_may_hold_an_optional_sibling() {
    let mut spec = task_rule("http://{{ route.data.host if route else 'fallback' }}");
    spec["rules"][0]["siblings"] =
        json!({"route": {"kind": "ConfigMap", "name": "route", "optional": true}});
    for file in ["route.yaml", "route.yaml.j2"] {
        let dir = package(&spec);
        dir.write(
            file,
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: route}\ndata:\n  host: {{ host }}\n",
        );
        dir.fails(RENDER).says(file);
        dir.edit(file, "ConfigMap", "Service");
        dir.ok(RENDER);
        assert_eq!(dir.sink_uri("ping.yaml"), "http://fallback");
    }
}

#[test]
fn a_service_may_be_shared_with_a_job() {
    let input = PING_AND_TASK.replace("example.com/v1, kind: Task", "v1, kind: Pod") + "---
{apiVersion: v1, kind: Pod, metadata: {name: nightly, namespace: demo, labels: {app: a}}}
---
{apiVersion: v1, kind: Service, metadata: {name: a, namespace: demo}, spec: {selector: {app: a}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: demo}, spec: {template: {metadata: {labels: {app: a}}}}}
";
    let dir = package(&json!({"unmapped": "auto"}));
    dir.write("ping.yaml", input);
    dir.fails(RENDER)
        .says("shared-service")
        .says("Job demo/migrate");
    dir.edit("ping.yaml", "{metadata: {labels: {app: a}}}", "{}");
    dir.ok(RENDER);
}

#[test]
fn a_replaced_password_does_not_reach_the_record() {
    let settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: demo\ndata:\n  url: http://me:hunter2@old";
    let mut spec = task_rule("http://h");
    let dir = package(&spec);
    let comment = "# apply-time-mutation: http://${example.com/Task/nightly:$.status.host}";
    dir.write("a.yaml", format!("{settings} {comment}\n"));
    dir.ok(RENDER);
    assert!(!dir.read("a.yaml").contains("hunter2"));

    let target = json!({"apiVersion": "example.com/v1", "kind": "Task", "name": "nightly"});
    spec["fields"] = json!([{"match": {"kind": "ConfigMap"}, "path": "$.data.url", "ref": target}]);
    let dir = package(&spec);
    dir.write("a.yaml", settings);
    assert!(
        !dir.fails(RENDER)
            .says("secret-read")
            .stderr
            .contains("hunter2")
    );
    dir.edit("a.yaml", "me:hunter2@", "");
    dir.ok(RENDER);
}

#[test]
fn an_observed_url_with_a_key_is_refused() {
    for (url, exit_code) in [
        ("https://key@h", 1),
        ("https://h/?code=key", 1),
        ("https://h/@a?zipcode=1", 0),
    ] {
        let live = json!({"apiVersion": "example.com/v1", "kind": "Task", "metadata": {"name": "nightly", "namespace": "demo"}, "status": {"url": url}});
        let output = function(
            PING_AND_TASK,
            &task_rule("{{ object.status.url }}"),
            Some(&live.to_string()),
        );
        assert_eq!(output.exit_code, exit_code, "{url}");
    }
}

#[test]
fn settings_that_only_another_package_has_are_a_doubt() {
    let spec = json!({"unmapped": "address", "knative": {"brokerClass": "Kafka"}});
    let dir = package(&spec);
    let to_broker = PING_AND_TASK.replace("example.com/v1", "eventing.knative.dev/v1");
    dir.write(
        "ping.yaml",
        to_broker
            .replace("Task", "Broker")
            .replace("spec: {queue", "# "),
    );
    dir.ok("mkdir app && mv ping.yaml sinks.json app");
    let operator = "apiVersion: operator.knative.dev/v1beta1
kind: KnativeEventing
metadata: {name: eventing, namespace: knative-eventing}
spec: {config: {features: {transport-encryption: disabled}}}";
    dir.write("platform/eventing.yaml", operator);
    dir.ok(RENDER);
    dir.edit("platform/eventing.yaml", "disabled", "strict");
    for command in [RENDER, "resolve-sinks check"] {
        dir.fails(command)
            .says("shipped-default")
            .says("https://kafka-broker-ingress");
    }
    dir.edit(
        "app/sinks.json",
        r#""Kafka""#,
        r#""Kafka", "transportEncryption": "strict""#,
    );
    dir.ok(RENDER);
    assert!(dir.sink_uri("app/ping.yaml").starts_with("https://"));
}
