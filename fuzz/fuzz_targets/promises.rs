//! What the targets that make a whole run check, besides the absence of panics and hangs.

use resolve_sinks::{File, Options, run_function};
use serde_json::{Value as Json, json};

pub const URL: &str =
    "http://h/{{ ref.name }}/{% if ref.name == 'b' %}{{ holder.metadata.name }}{% endif %}";

pub const TASK: &str = "
---
apiVersion: example.com/v1
kind: Task
metadata: {name: a, namespace: demo, labels: {x: y}}
spec: {queue: fast, n: 1, none: null, ports: [{name: http, port: 80}, {port: 81}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: demo}, data: {key: qzx7qzx7}}
";

pub fn ping(annotations: &Json) -> String {
    let reference = json!({"apiVersion": "example.com/v1", "kind": "Task", "name": "a"});
    let metadata = json!({"name": "ping", "namespace": "demo", "annotations": annotations});
    json!({"apiVersion": "a.io/v1", "kind": "Ping", "metadata": metadata, "spec": {"sink": {"ref": reference}}}).to_string() + TASK
}

/// Checks that a run which succeeds gives output, that this is final, and that no Secret is in a finding.
pub fn check(input: &[u8], url: &str) {
    let siblings = json!({"secret": {"kind": "Secret", "name": "s"}});
    let rule =
        json!({"match": {"kind": "Task"}, "url": url, "external": true, "siblings": siblings});
    let spec = json!({"defaultNamespace": "demo", "unmapped": "address", "rules": [rule]});
    let mapping = json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "SinkMapping", "spec": spec});
    let options = Options {
        config: Some(File::new("sinks", mapping.to_string())),
        ..Options::default()
    };

    let first = run_function(File::new("input", input), options.clone());
    assert!(
        url == URL || url.contains("qzx7") || !format!("{:?}", first.findings).contains("qzx7")
    );
    if first.exit_code == 0 {
        assert!(!first.stdout.is_empty());
        let text = String::from_utf8_lossy(&first.stdout);
        assert!(url == URL || url.contains("qzx7") || text.matches("qzx7qzx7").count() == 1);
        let second = run_function(File::new("input", first.stdout.clone()), options);
        assert_eq!(second.exit_code, 0, "{:?} in:\n{text}", second.findings);
        // `results` may differ: some warnings are given only the first time.
        assert!(
            text.contains("ResourceList") || second.stdout == first.stdout,
            "a second run changed:\n{text}"
        );
    }
}
