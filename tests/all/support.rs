//! Scratch directories, running programs in them, and reading YAML with a parser other than ours.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use resolve_sinks::{File, FunctionOutput, Options, run_function};
use serde::Deserialize;
use serde_json::Value as Json;
use tempfile::TempDir;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// PATH with the binary under test first, then the installed hosts.
fn search_path() -> std::ffi::OsString {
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

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code, code,
            "stdout:\n{}\nstderr:\n{}",
            self.stdout, self.stderr
        );
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no `{words}` in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

pub type Snapshot = BTreeMap<String, Vec<u8>>;

/// The files below `root`, but for `.git`. With `tracked`, only those that `.gitignore` allows.
pub fn snapshot_of(root: &Path, tracked: bool) -> Snapshot {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false)
        .git_ignore(tracked)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != ".git");
    let files = walk
        .build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files
        .map(|entry| {
            (
                entry
                    .path()
                    .strip_prefix(root)
                    .unwrap()
                    .to_str()
                    .unwrap()
                    .to_owned(),
                fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

pub struct Dir {
    temporary: TempDir,
    variables: Vec<(String, String)>,
}

impl Dir {
    pub fn new() -> Self {
        Self {
            temporary: TempDir::new().unwrap(),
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

    /// `spec.sink.uri` of the first object in `file` that has one.
    #[track_caller]
    pub fn sink_uri(&self, file: &str) -> String {
        sink_uri(&self.read(file))
    }
}

/// Each document's value, with merge keys applied.
#[track_caller]
pub fn documents(text: &str) -> Vec<Json> {
    let parsed = serde_yaml::Deserializer::from_str(text).map(|document| {
        let mut value = serde_yaml::Value::deserialize(document)
            .unwrap_or_else(|error| panic!("{error} in:\n{text}"));
        // One pass leaves the merge keys of a merged map behind.
        (0..4).for_each(|_| value.apply_merge().unwrap());
        serde_json::to_value(value).unwrap()
    });
    parsed.filter(|value| !value.is_null()).collect()
}

#[track_caller]
pub fn sink_uri(text: &str) -> String {
    let uris = documents(text)
        .into_iter()
        .find_map(|object| object["spec"]["sink"]["uri"].as_str().map(str::to_owned));
    uris.unwrap_or_else(|| panic!("no sink uri in:\n{text}"))
}

pub fn mapping(spec: &Json) -> String {
    serde_json::json!({"apiVersion": "fn.kpt.dev/v1alpha1", "kind": "SinkMapping", "metadata": {"name": "sinks"}, "spec": spec}).to_string()
}

/// Runs the function in this process.
pub fn function(input: impl Into<Vec<u8>>, spec: &Json, observed: Option<&str>) -> FunctionOutput {
    let mut options = Options::default();
    options.config = Some(File::new("sinks.yaml", mapping(spec)));
    options.observed = observed.map(|text| File::new("observed.yaml", text));
    run_function(File::new("input.yaml", input), options)
}

pub fn stdout(output: &FunctionOutput) -> &str {
    std::str::from_utf8(&output.stdout).unwrap()
}

/// A PingSource `ping` whose sink is the Task `nightly`, and that Task.
pub const PING_AND_TASK: &str = "\
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: ping
  namespace: demo
spec:
  sink:
    ref: {apiVersion: example.com/v1, kind: Task, name: nightly}
---
apiVersion: example.com/v1
kind: Task
metadata: {name: nightly, namespace: demo}
spec: {queue: fast, tracked: true, ports: [{name: http, port: 80}, {port: 81}]}
";

pub fn task_rule(url: &str) -> Json {
    serde_json::json!({"onDeferred": "annotate", "rules": [{"match": {"kind": "Task"}, "url": url}]})
}
