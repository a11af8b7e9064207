//! Each directory of `testdata/golden` has the files `before` a `command`, its `output`, and the files
//! that differ `after` it. `UPDATE_GOLDEN=1` writes the last two; read the diff before you commit it.

use std::{env, fs};

use crate::support::{Dir, Snapshot, repository, snapshot_of};

fn as_text(files: &Snapshot) -> Vec<(&String, String)> {
    files
        .iter()
        .map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).into_owned()))
        .collect()
}

#[test]
fn every_directory_gives_its_files_and_then_changes_nothing() {
    let cases: Vec<_> = fs::read_dir(repository().join("testdata/golden"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!cases.is_empty());
    for case in cases {
        let dir = Dir::new();
        for (name, bytes) in snapshot_of(&case.join("before"), false) {
            dir.write(name.trim_end_matches(".example"), bytes);
        }
        let (before, command) = (
            dir.snapshot(),
            fs::read_to_string(case.join("command")).unwrap(),
        );
        let ran = dir.run(&command);
        let output = format!("{}{}exit {}\n", ran.stdout, ran.stderr, ran.code);
        let after = dir.snapshot();
        let changed: Snapshot = after
            .clone()
            .into_iter()
            .filter(|(name, bytes)| before.get(name) != Some(bytes))
            .collect();
        if env::var_os("UPDATE_GOLDEN").is_some() {
            drop(fs::remove_dir_all(case.join("after")));
            fs::write(case.join("output"), &output).unwrap();
            for (name, bytes) in &changed {
                let path = case.join("after").join(name);
                fs::create_dir_all(path.parent().unwrap())
                    .and_then(|()| fs::write(path, bytes))
                    .unwrap();
            }
        }
        assert_eq!(
            output,
            fs::read_to_string(case.join("output")).unwrap(),
            "{case:?}"
        );
        assert_eq!(
            as_text(&changed),
            as_text(&snapshot_of(&case.join("after"), false)),
            "{case:?}"
        );
        dir.run(&command).exits(ran.code);
        assert_eq!(
            as_text(&dir.snapshot()),
            as_text(&after),
            "the second run of {case:?}"
        );
    }
}
