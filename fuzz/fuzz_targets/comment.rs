//! Any text as a mutation comment.

#![no_main]

use resolve_sinks_fuzz::{TASK, URL, check};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let object =
        "apiVersion: v1\nkind: A\nmetadata:\n  name: a\nspec:\n  field: x # apply-time-mutation:";
    check(format!("{object} {text}{TASK}").as_bytes(), URL);
});
