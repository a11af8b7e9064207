//! Any bytes as the function's input, and as a file to restore.

#![no_main]

use resolve_sinks::{File, Input, Options, Task, run_files};
use resolve_sinks_fuzz::{URL, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes, URL);
    let files = Input::Files(vec![File::new("a.yaml", bytes)]);
    run_files(Task::Restore, vec![files], Options::default(), &|_| {
        Ok(Vec::new())
    });
});
