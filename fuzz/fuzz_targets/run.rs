//! Any bytes as the function's input, and as a file to restore.

#![no_main]

use resolve_sinks::{File, InMemory, Input, Options, Task, run};
use resolve_sinks_fuzz::{URL, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(bytes, URL);
    let files = Input::Files(vec![File::new("a.yaml", bytes)]);
    run(&InMemory, Task::Restore, vec![files], Options::default());
});
