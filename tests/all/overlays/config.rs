//! `kustomize-config`, as kustomize and Flux read it.

use serde_json::{Value as Json, json};

use super::shop::{NOTHING, append, overlay, places, shop};
use crate::support::{Dir, documents, has};

const MORE_LINKS: &str = "\
apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: {name: steps}
spec:
  steps:
  - ref: {apiVersion: v1, kind: Service, name: display}
    delivery: {deadLetterSink: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}}}
  - uri: https://example.com
  - ref: {apiVersion: v1, kind: Service, name: mail, namespace: office}
---
apiVersion: sources.knative.dev/v1
kind: SinkBinding
metadata: {name: jobs, namespace: shop}
spec:
  subject: {apiVersion: batch/v1, kind: Job, namespace: shop, selector: {matchLabels: {a: b}}}
  sink: {ref: {apiVersion: flows.knative.dev/v1, kind: Sequence, name: steps}}
---
apiVersion: sources.knative.dev/v1alpha1
kind: MailSource
metadata: {name: inbox}
spec:
  sink: {ref: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel, name: audit}}
---
apiVersion: eventing.knative.dev/v1alpha1
kind: EventPolicy
metadata: {name: guard}
spec:
  to: [{ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}}]
  from: [{sub: a}, {ref: {apiVersion: sources.knative.dev/v1alpha1, kind: MailSource, name: inbox}}]
---
apiVersion: sonataflow.org/v1alpha08
kind: SonataFlow
metadata: {name: flow}
spec:
  sources: [{eventType: a, ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}}]
  sink: {ref: {apiVersion: v1, kind: Service, name: display}}
---
apiVersion: camel.apache.org/v1
kind: Pipe
metadata: {name: log-sink}
spec:
  source: {ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}}
  sink: {ref: {apiVersion: camel.apache.org/v1, kind: Kamelet, name: log-sink}}
---
apiVersion: example.com/v1
kind: Pipe
metadata: {name: look-alike}
spec: {sink: stdout, steps: [trim]}
";

fn configured() -> Option<Dir> {
    let dir = shop()?;
    dir.write("base/notes.yaml", MORE_LINKS);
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
    append(
        &dir,
        "base/kustomization.yaml",
        "configurations: [links.yaml]\n",
    );
    dir.ok("resolve-sinks kustomize-config > base/links.yaml");
    overlay(&dir, "prod", "namePrefix: p-");
    Some(dir)
}

#[track_caller]
fn assert_links_follow(built: &str) {
    let objects = documents(built);
    let spec = |name: &str| -> &Json {
        &objects
            .iter()
            .find(|object| object["metadata"]["name"] == name)
            .unwrap()["spec"]
    };
    assert_eq!(spec("p-show")["broker"], "p-orders");
    assert_eq!(spec("p-show")["subscriber"]["ref"]["name"], "p-display");
    assert_eq!(spec("p-sales")["subject"]["name"], "p-till");
    assert_eq!(spec("p-sales")["sink"]["ref"]["name"], "p-orders");
    assert_eq!(spec("p-jobs")["subject"]["namespace"], "prod");
    assert_eq!(spec("p-jobs")["sink"]["ref"]["name"], "p-steps");
    assert_eq!(spec("p-inbox")["sink"]["ref"]["name"], "p-audit");
    assert!(
        spec("p-orders")["config"]["name"]
            .as_str()
            .unwrap()
            .starts_with("p-tuning-")
    );
    assert_eq!(spec("p-guard")["from"][1]["ref"]["name"], "p-inbox");
    assert_eq!(
        spec("p-guard")["to"][0]["ref"],
        json!({"apiVersion": "eventing.knative.dev/v1", "kind": "Broker", "name": "p-orders"})
    );
    assert_eq!(spec("p-log-sink")["source"]["ref"]["name"], "p-orders");
    assert_eq!(spec("p-log-sink")["sink"]["ref"]["name"], "log-sink");
    assert_eq!(spec("p-flow")["sources"][0]["ref"]["name"], "p-orders");
    assert_eq!(spec("p-flow")["sink"]["ref"]["name"], "p-display");
    let steps = &spec("p-steps")["steps"];
    assert_eq!(steps[0]["ref"]["name"], "p-display");
    assert_eq!(
        steps[0]["delivery"]["deadLetterSink"]["ref"]["name"],
        "p-orders"
    );
    assert_eq!(
        (&steps[2]["ref"]["name"], &steps[2]["ref"]["namespace"]),
        (&json!("mail"), &json!("office"))
    );
    // Knative refuses a namespace here.
    assert_eq!(
        spec("p-keep")["channel"],
        json!({"apiVersion": "messaging.knative.dev/v1", "kind": "InMemoryChannel", "name": "p-audit"})
    );
}

#[test]
fn kustomize_follows_every_link_with_it() {
    let Some(dir) = configured() else { return };
    assert_links_follow(&dir.ok("kustomize build prod").stdout);
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn flux_follows_every_link_with_it() {
    let Some(dir) = configured().filter(|_| has(&["flux"])) else {
        return;
    };
    dir.write(
        "flux.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
         metadata: {name: shop, namespace: flux-system}\n\
         spec: {interval: 1h, path: ./prod, prune: true, sourceRef: {kind: GitRepository, name: shop}}\n",
    );
    let build =
        "flux build kustomization shop --path prod --kustomization-file flux.yaml --dry-run";
    assert_links_follow(&dir.ok(build).stdout);
}

#[test]
fn a_ref_that_follows_an_object_of_another_kind_is_reported() {
    let Some(dir) = configured() else { return };
    dir.edit("base/trigger.yaml", "name: display", "name: audit");
    assert_eq!(places(&dir, "prod"), ["stale-name base/trigger.yaml:11"]);
    dir.run("resolve-sinks check prod").says("InMemoryChannel");
}

/// A PingSource that sends to an object of this kind.
fn add_sink(dir: &Dir, api_version: &str, kind: &str) {
    let (header, name) = (
        format!("apiVersion: {api_version}, kind: {kind}"),
        kind.to_lowercase(),
    );
    let objects = format!(
        "--- {{{header}, metadata: {{name: {name}}}}}\n\
         --- {{apiVersion: sources.knative.dev/v1, kind: PingSource, metadata: {{name: to-{name}}}, \
         spec: {{sink: {{ref: {{{header}, name: {name}}}}}}}}}\n"
    );
    append(dir, "base/notes.yaml", &objects.replace("--- ", "---\n"));
}

#[test]
fn it_covers_the_kinds_whose_address_cannot_be_predicted() {
    let Some(dir) = configured() else { return };
    add_sink(&dir, "triggers.tekton.dev/v1beta1", "EventListener");
    add_sink(&dir, "serving.kserve.io/v1beta1", "InferenceService");
    add_sink(
        &dir,
        "messaging.knative.dev/v1alpha1",
        "NatsJetStreamChannel",
    );
    add_sink(&dir, "targets.triggermesh.io/v1alpha1", "SlackTarget");
    assert_eq!(places(&dir, ""), NOTHING);
}

#[test]
fn the_help_knows_that_the_file_is_listed() {
    let Some(dir) = configured() else { return };
    add_sink(&dir, "sinks.knative.dev/v1", "MailSink");
    dir.run("resolve-sinks check")
        .exits(1)
        .says("does not cover this link");
}
