//! Any text as a minijinja template, and as a Go template.

#![no_main]

use resolve_sinks::{File, Options, run_function};
use resolve_sinks_fuzz::{check, ping};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|template: &str| {
    let input = ping(&json!({}));
    check(input.as_bytes(), template);
    let mut options = Options::default();
    options
        .settings
        .push(("Task.v1.example.com".to_owned(), template.to_owned()));
    run_function(File::new("input", input), options);
});
