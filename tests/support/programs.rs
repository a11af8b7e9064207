//! Finding the programs that tests run, and skipping a test whose program is missing.

use std::env;
use std::io::Write;
use std::path::Path;

use super::files::repository;

/// PATH with the binary under test first, then the installed hosts.
pub fn search_path() -> std::ffi::OsString {
    let ours = Path::new(env!("CARGO_BIN_EXE_resolve-sinks"))
        .parent()
        .unwrap()
        .to_owned();
    let inherited = env::var_os("PATH").unwrap_or_default();
    env::join_paths(
        [ours, repository().join(".hosts/bin")]
            .into_iter()
            .chain(env::split_paths(&inherited)),
    )
    .unwrap()
}

/// False, loudly, if one of the programs is missing. In CI that is a failure.
pub fn has(programs: &[&str]) -> bool {
    let is_missing = |program: &&&str| {
        !env::split_paths(&search_path()).any(|directory| directory.join(program).is_file())
    };
    programs
        .iter()
        .find(is_missing)
        .is_none_or(|program| skip(&format!("{program} is not installed")))
}

pub fn skip(why: &str) -> bool {
    assert!(env::var_os("CI").is_none(), "{why}");
    // Not `eprintln!`, which the test runner would hide.
    let line = format!(
        "SKIPPED {}: {why}\n",
        std::thread::current().name().unwrap_or("a test")
    );
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}
