//! Each directory of `testdata/golden` has the files `before` a `command`, its `output`, and the files
//! that differ `after` it. `UPDATE_GOLDEN=1` writes the last two; read the diff before you commit it.

use std::path::Path;
use std::{env, fs};

use libtest_mimic::Trial;

use crate::support::files::Snapshot;
use crate::support::{Dir, repository, snapshot_of};

fn as_text(files: &Snapshot) -> Vec<(&String, String)> {
    files
        .iter()
        .map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).into_owned()))
        .collect()
}

fn update(case: &Path, output: &str, changed: &Snapshot) {
    fs::write(case.join("output"), output).unwrap();
    let after = case.join("after");
    if after.exists() {
        fs::remove_dir_all(&after).unwrap();
    }
    for (name, bytes) in changed {
        let path = after.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn gives_its_files_and_then_changes_nothing(case: &Path) {
    let dir = Dir::new();
    for (name, bytes) in snapshot_of(&case.join("before"), false) {
        dir.write(name.trim_end_matches(".example"), bytes);
    }
    let before = dir.snapshot();
    let command = fs::read_to_string(case.join("command")).unwrap();
    let ran = dir.run(&command);
    let output = format!("{}{}exit {}\n", ran.stdout, ran.stderr, ran.code);
    let after = dir.snapshot();
    let mut changed = after.clone();
    changed.retain(|name, bytes| before.get(name) != Some(bytes));

    if env::var_os("UPDATE_GOLDEN").is_some() {
        update(case, &output, &changed);
    }
    assert_eq!(output, fs::read_to_string(case.join("output")).unwrap());
    let expected = snapshot_of(&case.join("after"), false);
    assert_eq!(as_text(&changed), as_text(&expected));

    dir.run(&command).exits(ran.code);
    assert_eq!(as_text(&dir.snapshot()), as_text(&after), "the second run");
}

/// A test for each directory.
pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(repository().join("testdata/golden")).unwrap() {
        let case = entry.unwrap().path();
        let name = format!("golden::{}", case.file_name().unwrap().display());
        trials.push(Trial::test(name, move || {
            gives_its_files_and_then_changes_nothing(&case);
            Ok(())
        }));
    }
    assert!(!trials.is_empty(), "testdata/golden has no directories");
    trials
}
