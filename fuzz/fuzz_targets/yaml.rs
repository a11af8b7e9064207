#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| resolve_sinks::fuzzing::yaml(bytes));
