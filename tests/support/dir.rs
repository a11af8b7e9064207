//! A scratch directory, and running scripts in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::files::{Snapshot, repository, snapshot_of};
use super::programs::search_path;
use super::ran::Ran;
use super::yaml::sink_uri;

pub struct Dir {
    temporary: TempDir,
    /// In the place of the user's cache directory.
    cache: TempDir,
    variables: Vec<(String, String)>,
}

impl Dir {
    pub fn new() -> Self {
        Self {
            temporary: TempDir::new().unwrap(),
            cache: TempDir::new().unwrap(),
            variables: Vec::new(),
        }
    }

    /// A copy of an example, as a user would have it.
    pub fn example(name: &str) -> Self {
        let dir = Self::new();
        dir.add_example(name, ".");
        dir
    }

    pub fn add_example(&self, name: &str, to: &str) {
        for (file, bytes) in snapshot_of(&repository().join("examples").join(name), false) {
            self.write(
                &format!("{to}/{}", file.trim_end_matches(".example")),
                bytes,
            );
        }
    }

    /// Copies a directory of the repository, modes included.
    pub fn copy_in(&self, from: &str, to: &str) {
        let from = repository().join(from);
        for file in snapshot_of(&from, true).keys() {
            let target = self.path(to).join(file);
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(from.join(file), target).unwrap();
        }
    }

    pub fn set(&mut self, variable: &str, value: impl AsRef<Path>) {
        self.variables.push((
            variable.to_owned(),
            value.as_ref().to_str().unwrap().to_owned(),
        ));
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.temporary.path().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "no `{from}` in {file}:\n{text}");
        self.write(file, text.replace(from, to));
    }

    pub fn snapshot(&self) -> Snapshot {
        snapshot_of(self.temporary.path(), false)
    }

    pub fn run(&self, script: &str) -> Ran {
        let mut command = Command::new("bash");
        command
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(self.temporary.path())
            .stdin(Stdio::null());
        command
            .env("PATH", search_path())
            .env("XDG_CACHE_HOME", self.cache.path())
            .envs(self.variables.iter().cloned());
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> Ran {
        self.run(script).exits(0)
    }

    /// For a run that finds something wrong.
    #[track_caller]
    pub fn fails(&self, script: &str) -> Ran {
        self.run(script).exits(1)
    }

    /// `spec.sink.uri` of the first object in `file` that has one.
    #[track_caller]
    pub fn sink_uri(&self, file: &str) -> String {
        sink_uri(&self.read(file))
    }
}
