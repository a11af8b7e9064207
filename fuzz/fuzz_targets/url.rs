#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| resolve_sinks::fuzzing::url(text));
