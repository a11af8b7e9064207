//! Swaps new files for old ones, all or none.
//!
//! An editor can save between any check and the write after it. So we swap first, look at the file
//! that came out, and put everything back if it is not the one that we read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use resolve_sinks::Change;
use tempfile::TempPath;

use super::temporary::{beside, swap};

const CHANGED_MEANWHILE: &str = "something else changed it during this run; run again";

pub struct Replacement<'a> {
    change: &'a Change,
    path: PathBuf,
    /// The new file before the swap, and the old one after it.
    aside: TempPath,
}

impl<'a> Replacement<'a> {
    pub fn prepare(change: &'a Change, path: &Path) -> Result<Self> {
        // A symlink that was named on the command line stays one.
        let path = fs::canonicalize(path)?;
        if fs::metadata(&path)?.permissions().readonly() {
            bail!("it is read-only; make it writable");
        }
        if fs::read(&path)? != change.old_bytes() {
            bail!(CHANGED_MEANWHILE);
        }
        let aside = beside(&path, &change.new_bytes())?;
        Ok(Self {
            change,
            path,
            aside,
        })
    }

    fn cannot_be_replaced(&self) -> String {
        format!("{} cannot be replaced", self.change.name)
    }

    fn swap(&mut self) -> Result<()> {
        swap(&mut self.aside, &self.path).with_context(|| self.cannot_be_replaced())
    }

    fn confirm(&self) -> Result<()> {
        if !holds(&self.aside, &self.change.old_bytes()) {
            bail!("{}: {CHANGED_MEANWHILE}", self.cannot_be_replaced());
        }
        Ok(())
    }

    /// Puts the old file back, unless the new one has been saved over. An error says what is left.
    fn undo(mut self) -> Result<(), String> {
        let (old, new) = (self.change.old_bytes(), self.change.new_bytes());
        let is_back = holds(&self.path, &new) && self.swap().is_ok();
        let name = &self.change.name;
        if !holds(&self.aside, &old) && !holds(&self.aside, &new) {
            // Two saves, and only one can have the name. The next run must not delete the other.
            let kept = self.aside.with_extension("saved");
            self.aside.disable_cleanup(true);
            drop(fs::rename(&self.aside, &kept));
            return Err(format!(
                "another version of {name} is in {}",
                kept.display()
            ));
        }
        if !is_back {
            return Err(format!("{name} was not put back"));
        }
        Ok(())
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|found| found == bytes)
}

pub fn commit(prepared: Vec<Replacement<'_>>) -> Result<()> {
    let mut swapped = Vec::new();
    let outcome = swap_all(prepared, &mut swapped);
    finish(swapped, outcome)
}

fn swap_all<'a>(prepared: Vec<Replacement<'a>>, swapped: &mut Vec<Replacement<'a>>) -> Result<()> {
    for mut replacement in prepared {
        replacement.swap()?;
        let confirmed = replacement.confirm();
        swapped.push(replacement);
        confirmed?;
    }
    Ok(())
}

fn finish(swapped: Vec<Replacement<'_>>, outcome: Result<()>) -> Result<()> {
    // A program that had a file open before the swap writes to the old one, so look once more.
    let outcome = outcome.and_then(|()| swapped.par_iter().try_for_each(Replacement::confirm));
    let Err(cause) = outcome else {
        return Ok(());
    };
    let undone = swapped.into_iter().rev().map(Replacement::undo);
    let left: Vec<String> = undone.filter_map(Result::err).collect();
    if left.is_empty() {
        return Err(cause.context("no file was changed"));
    }
    Err(cause.context(left.join("; ")))
}

#[cfg(test)]
mod tests {
    use resolve_sinks::{File, InMemory, Input, Options, Task, run};
    use tempfile::TempDir;

    use super::*;

    const SOURCE: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata: {name: NAME, namespace: shop}
spec:
  sink:
    ref: {apiVersion: v1, kind: Service, name: NAME}
---
{apiVersion: v1, kind: Service, metadata: {name: NAME, namespace: shop}}
";

    /// The files `a.yaml` and `b.yaml`, and a change to each.
    struct Pending {
        directory: TempDir,
        changes: Vec<Change>,
    }

    impl Pending {
        fn new() -> Self {
            let directory = TempDir::new().unwrap();
            let mut files = Vec::new();
            for name in ["a.yaml", "b.yaml"] {
                let text = SOURCE.replace("NAME", name.trim_end_matches(".yaml"));
                fs::write(directory.path().join(name), &text).unwrap();
                files.push(File::new(name, text.into_bytes()));
            }
            let options = Options {
                settings: vec![("unmapped".to_owned(), "address".to_owned())],
                ..Options::default()
            };
            let inputs = vec![Input::Files(files)];
            let changes = run(&InMemory, Task::Render, inputs, options).changes;
            assert_eq!(changes.len(), 2);
            Self { directory, changes }
        }

        fn path(&self, name: &str) -> PathBuf {
            self.directory.path().join(name)
        }

        fn prepare(&self) -> Vec<Replacement<'_>> {
            let prepare = |change| Replacement::prepare(change, &self.path(&change.name)).unwrap();
            self.changes.iter().map(prepare).collect()
        }

        /// The text of every file, hidden ones too, in order of name.
        fn texts(&self) -> Vec<String> {
            let entries = fs::read_dir(&self.directory).unwrap();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
            paths.sort();
            paths.iter().flat_map(fs::read_to_string).collect()
        }
    }

    #[test]
    fn a_save_just_before_the_swap_stays_and_the_other_files_go_back() {
        for is_by_rename in [false, true] {
            let pending = Pending::new();
            let prepared = pending.prepare();
            if is_by_rename {
                fs::write(pending.path("b.yaml~"), "mine").unwrap();
                fs::rename(pending.path("b.yaml~"), pending.path("b.yaml")).unwrap();
            } else {
                fs::write(pending.path("b.yaml"), "mine").unwrap();
            }
            assert_eq!(
                format!("{:#}", commit(prepared).unwrap_err()),
                format!("no file was changed: b.yaml cannot be replaced: {CHANGED_MEANWHILE}")
            );
            assert_eq!(pending.texts(), [&pending.changes[0].old_text, "mine"]);
        }
    }

    #[test]
    fn a_file_that_is_deleted_just_before_the_swap_stays_deleted() {
        let pending = Pending::new();
        let prepared = pending.prepare();
        fs::remove_file(pending.path("b.yaml")).unwrap();
        commit(prepared).unwrap_err();
        assert_eq!(pending.texts(), [pending.changes[0].old_text.as_str()]);
    }

    #[test]
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    fn a_write_to_a_file_that_was_open_during_the_swap_stays() {
        use std::io::Write;

        let pending = Pending::new();
        let path = pending.path("a.yaml");
        let mut open = fs::File::options().append(true).open(path).unwrap();
        let mut swapped = Vec::new();
        swap_all(pending.prepare(), &mut swapped).unwrap();
        open.write_all(b"# mine").unwrap();
        finish(swapped, Ok(())).unwrap_err();
        let edited = format!("{}# mine", pending.changes[0].old_text);
        assert_eq!(pending.texts(), [&*edited, &pending.changes[1].old_text]);
    }

    #[test]
    fn putting_files_back_overwrites_no_save() {
        let pending = Pending::new();
        let prepared = pending.prepare();
        fs::write(pending.path("b.yaml"), "first b").unwrap();
        let mut swapped = Vec::new();
        let outcome = swap_all(prepared, &mut swapped);
        fs::write(pending.path("a.yaml"), "a").unwrap();
        fs::write(pending.path("b.yaml"), "second b").unwrap();

        let message = finish(swapped, outcome).unwrap_err().to_string();
        assert!(message.starts_with("another version of b.yaml is in "));
        assert!(message.ends_with(".saved; a.yaml was not put back"));
        assert_eq!(pending.texts(), ["first b", "a", "second b"]);
    }
}
