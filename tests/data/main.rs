//! The tests that are files in `testdata`. Each has a name, so that it can be run alone.

mod cases;
mod golden;
#[allow(dead_code, unused_imports, reason = "tests/all uses the rest")]
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    let mut trials = cases::trials();
    trials.extend(golden::trials());
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    for pair in trials.windows(2) {
        assert_ne!(pair[0].name(), pair[1].name(), "two tests share a name");
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
