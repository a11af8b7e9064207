//! Version 1 of the JSON output. Keys may be added, but none may go or change its meaning.

use serde_json::{Value as Json, json};

use crate::support::{Dir, mapping, task_rule};

const TRIGGER: &str = "\
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: {name: orders, namespace: shop}
spec:
  broker: main
  subscriber:
    ref: {apiVersion: example.com/v1, kind: Task, name: pack}
---
{apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: {name: main, namespace: shop}}
---
{apiVersion: example.com/v1, kind: Task, metadata: {name: pack, namespace: shop}}
";

/// Stands for a text whose wording is free to change.
const ANY_TEXT: &str = "any text";

fn output(command: &str, url: &str) -> Json {
    let dir = Dir::new();
    dir.write("app.yaml", TRIGGER);
    dir.write("sinks.txt", mapping(&task_rule(url)));
    let script = format!("resolve-sinks {command} --config sinks.txt --output-format json");
    serde_json::from_str(&dir.run(&script).stdout).unwrap()
}

/// `found` may have more keys than `expected`, and more items at the end of a list.
#[track_caller]
fn assert_holds(found: Option<&Json>, expected: &Json, path: &str) {
    let Some(found) = found else {
        panic!("{path} is gone")
    };
    match expected {
        Json::Object(entries) => {
            for (key, value) in entries {
                assert_holds(found.get(key), value, &format!("{path}.{key}"));
            }
        }
        Json::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                assert_holds(found.get(index), item, &format!("{path}[{index}]"));
            }
        }
        _ if expected == ANY_TEXT => assert!(found.is_string(), "{path} is {found}"),
        _ => assert_eq!(found, expected, "{path}"),
    }
}

fn object(api_version: &str, kind: &str, name: &str) -> Json {
    json!({"apiVersion": api_version, "kind": kind, "namespace": "shop", "name": name})
}

#[test]
fn findings_keep_their_keys() {
    let expected = json!({
        "version": 1,
        "findings": [{
            "code": "missing-field",
            "severity": "error",
            "message": ANY_TEXT,
            "help": ANY_TEXT,
            "object": object("eventing.knative.dev/v1", "Trigger", "orders"),
            "field": "spec.subscriber",
            "location": {"file": "app.yaml", "line": 7, "column": 5},
            "template": {"file": "sinks.txt", "line": 1, "column": 174},
        }],
    });
    let found = output("check", "http://jobs/{{ object.spec.queue }}");
    assert_holds(Some(&found), &expected, "$");
}

#[test]
fn destinations_keep_their_keys() {
    let task = object("example.com/v1", "Task", "pack");
    let expected = json!({
        "version": 1,
        "destinations": [{
            "holder": object("eventing.knative.dev/v1", "Trigger", "orders"),
            "field": "spec.subscriber",
            "location": {"file": "app.yaml", "line": 6, "column": 3},
            "upstream": object("eventing.knative.dev/v1", "Broker", "main"),
            "target": task,
            "fate": "resolved",
            "rule": "spec.rules[0]",
            "uri": "http://jobs/${sink0}",
            "parts": [
                {"text": "http://jobs/", "expression": null},
                {"text": "${sink0}", "expression": "object.metadata.uid", "fields": [ANY_TEXT]},
            ],
            "reads": [ANY_TEXT],
            "deferred": [{"token": "${sink0}", "source": task, "path": "$.metadata.uid"}],
        }],
    });
    let found = output("explain", "http://jobs/{{ object.metadata.uid }}");
    assert_holds(Some(&found), &expected, "$");
}
