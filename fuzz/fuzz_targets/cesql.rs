#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| resolve_sinks::fuzz_cesql(text));
