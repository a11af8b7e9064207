//! A repository with one link of each sort, and ways to read what `check` finds in it.

use serde_json::Value as Json;

use crate::support::{Dir, has};

const BASE: [(&str, &str); 8] = [
    (
        "broker",
        "apiVersion: eventing.knative.dev/v1\nkind: Broker\nmetadata:\n  name: orders\n",
    ),
    (
        "channel",
        "apiVersion: messaging.knative.dev/v1\nkind: InMemoryChannel\nmetadata:\n  name: audit\n",
    ),
    (
        "service",
        "\
apiVersion: v1
kind: Service
metadata:
  name: display
spec:
  ports:
  - {name: http, port: 80}
",
    ),
    (
        "deployment",
        "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: till
spec:
  template:
    spec:
      containers:
      - {name: till, image: till}
",
    ),
    (
        "trigger",
        "\
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: show
spec:
  broker: orders
  subscriber:
    ref:
      apiVersion: v1
      kind: Service
      name: display
",
    ),
    (
        "subscription",
        "\
apiVersion: messaging.knative.dev/v1
kind: Subscription
metadata:
  name: keep
spec:
  channel: {apiVersion: messaging.knative.dev/v1, kind: InMemoryChannel, name: audit}
  subscriber:
    uri: https://archive.example.com
",
    ),
    (
        "binding",
        "\
apiVersion: sources.knative.dev/v1
kind: SinkBinding
metadata:
  name: sales
spec:
  subject: {apiVersion: apps/v1, kind: Deployment, name: till}
  sink:
    ref: {apiVersion: eventing.knative.dev/v1, kind: Broker, name: orders}
",
    ),
    ("notes", "# Nothing here yet.\n"),
];

/// `base`, and the overlays `prod` and `test` that only set a namespace. `None` without kustomize.
pub fn shop() -> Option<Dir> {
    if !has(&["kustomize"]) {
        return None;
    }
    let dir = Dir::new();
    let mut kustomization = "resources:\n".to_owned();
    for (name, text) in BASE {
        dir.write(&format!("base/{name}.yaml"), text);
        kustomization.push_str(&format!("- {name}.yaml\n"));
    }
    dir.write("base/kustomization.yaml", kustomization);
    overlay(&dir, "prod", "");
    overlay(&dir, "test", "");
    Some(dir)
}

/// `more` starts at line 3.
pub fn overlay(dir: &Dir, name: &str, more: &str) {
    let text = format!("namespace: {name}\nresources: [../base]\n{more}");
    dir.write(&format!("{name}/kustomization.yaml"), text);
}

pub fn append(dir: &Dir, file: &str, text: &str) {
    dir.write(file, dir.read(file) + text);
}

pub fn findings(dir: &Dir, arguments: &str) -> Vec<Json> {
    let ran = dir.run(&format!(
        "resolve-sinks check --output-format json {arguments}"
    ));
    let report: Json =
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));
    report["findings"].as_array().unwrap().clone()
}

/// Each finding as `CODE FILE:LINE`.
pub fn places(dir: &Dir, arguments: &str) -> Vec<String> {
    let place = |finding: &Json| {
        let location = &finding["location"];
        format!(
            "{} {}:{}",
            finding["code"], location["file"], location["line"]
        )
        .replace('"', "")
    };
    findings(dir, arguments).iter().map(place).collect()
}

pub const NOTHING: [&str; 0] = [];
