//! Any text as the record.

#![no_main]

use resolve_sinks::{File, Input, Options, Task, run_files};
use resolve_sinks_fuzz::{URL, check, ping};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|record: &str| {
    let unresolved = ping(&json!({"fn.kpt.dev/resolved-sinks": record}));
    let reference = r#""ref":{"apiVersion":"example.com/v1","kind":"Task","name":"a"}"#;
    for input in [
        unresolved.replace(reference, r#""uri":"http://jobs/a/""#),
        unresolved,
    ] {
        check(input.as_bytes(), URL);
        let files = Input::Files(vec![File::new("a.yaml", input)]);
        run_files(Task::Restore, vec![files], Options::default(), &|_| {
            Ok(Vec::new())
        });
    }
});
