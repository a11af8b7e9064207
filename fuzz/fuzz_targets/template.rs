//! Any text as a minijinja template, and as a Go template. Most texts are neither, and need no whole run.

#![no_main]

use resolve_sinks::{File, Options, fuzzing, run_function};
use resolve_sinks_fuzz::{check, ping};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|template: &str| {
    if fuzzing::jinja_template(template) && template.contains('{') {
        check(ping(&json!({})).as_bytes(), template);
    }
    if fuzzing::go_template(template) {
        let mut options = Options::default();
        let rule = ("Task.v1.example.com".to_owned(), template.to_owned());
        options.settings.push(rule);
        run_function(File::new("input", ping(&json!({}))), options);
    }
});
