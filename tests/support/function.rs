//! Running the function in this process, and small inputs for it.

use resolve_sinks::{File, FunctionOutput, Options, run_function};
use serde_json::Value as Json;

pub fn mapping(spec: &Json) -> String {
    serde_json::json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "SinkMapping", "metadata": {"name": "sinks"}, "spec": spec}).to_string()
}

/// Runs the function in this process.
pub fn function(input: impl Into<Vec<u8>>, spec: &Json, observed: Option<&str>) -> FunctionOutput {
    let options = Options {
        config: Some(File::new("sinks.yaml", mapping(spec))),
        observed: observed.map(|text| File::new("observed.yaml", text)),
        ..Options::default()
    };
    run_function(File::new("input.yaml", input), options)
}

pub fn stdout(output: &FunctionOutput) -> &str {
    std::str::from_utf8(&output.stdout).unwrap()
}

/// A PingSource `ping` whose sink is the Task `nightly`, and that Task.
pub const PING_AND_TASK: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  namespace: demo
spec:
  sink:
    ref: {apiVersion: example.com/v1, kind: Task, name: nightly}
---
apiVersion: example.com/v1
kind: Task
metadata: {name: nightly, namespace: demo}
spec: {queue: fast, tracked: true, ports: [{name: http, port: 80}, {port: 81}]}
";

pub fn task_rule(url: &str) -> Json {
    serde_json::json!({"onDeferred": "annotate", "rules": [{"match": {"kind": "Task"}, "url": url}]})
}
