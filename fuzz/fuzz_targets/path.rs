//! Any text as a JSONPath, in an annotation and in a template.

#![no_main]

use resolve_sinks_fuzz::{URL, check, ping};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|path: &str| {
    let source = json!({"group": "example.com", "kind": "Task", "name": "a", "namespace": "demo"});
    let entries = json!([{"sourceRef": source, "sourcePath": path, "targetPath": path}]);
    check(
        ping(&json!({"config.kubernetes.io/apply-time-mutation": entries.to_string()})).as_bytes(),
        URL,
    );
    let url = format!("http://h/{{{{ object | jsonpath({}) }}}}", json!(path));
    check(ping(&json!({})).as_bytes(), &url);
});
