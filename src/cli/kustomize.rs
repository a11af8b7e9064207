//! Runs kustomize for the library, and tells it what is on the disk.

use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, io};

use resolve_sinks::{File, Workspace};

use super::child;
use super::input::{Reader, display_name};
use super::scratch::Scratch;

/// A builder that has hung this often is not started again, or each overlay would wait in turn.
const MAX_TIMEOUTS: usize = 3;

/// The value of `--kustomize`.
#[derive(Clone)]
pub enum Builder {
    /// `kustomize build`, else `kubectl kustomize`.
    Installed,
    /// A program and its arguments.
    Own(String, Vec<String>),
    Nothing,
}

impl Builder {
    pub fn parse(command: &str) -> Result<Self, &'static str> {
        let words = shlex::split(command).ok_or("a quote is not closed")?;
        match words.split_first() {
            None => Err("give a command, or `none`"),
            Some((program, [])) if program == "none" => Ok(Self::Nothing),
            Some((program, arguments)) => Ok(Self::Own(program.clone(), arguments.to_vec())),
        }
    }
}

pub struct Machine<'r> {
    builder: Builder,
    timeout: Duration,
    timeouts: AtomicUsize,
    reader: &'r Reader,
}

impl<'r> Machine<'r> {
    pub fn new(builder: Builder, timeout: Duration, reader: &'r Reader) -> Self {
        Self {
            builder,
            timeout,
            timeouts: AtomicUsize::new(0),
            reader,
        }
    }

    fn run_builder(&self, directory: &Path) -> io::Result<Vec<u8>> {
        let run = |command: &mut Command| child::output(command.arg(directory), self.timeout);
        let is_missing = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        if let Builder::Own(program, arguments) = &self.builder {
            return match run(child::trusted(program).args(arguments)) {
                Err(error) if is_missing(&error) => {
                    Err(io::Error::other(format!("`{program}` was not found")))
                }
                ran => ran,
            };
        }
        for (program, verb) in [("kustomize", "build"), ("kubectl", "kustomize")] {
            match run(child::trusted(program).arg(verb)) {
                Err(error) if is_missing(&error) => {}
                ran => return ran,
            }
        }
        Err(io::Error::other(
            "neither kustomize nor kubectl is installed",
        ))
    }
}

impl Workspace for Machine<'_> {
    fn real_path(&self, name: &str) -> io::Result<String> {
        let real = fs::canonicalize(Path::new(".").join(name))?;
        self.reader.note_visit(name);
        // Reading a pipe or a device might never end.
        if real.is_file() || real.is_dir() {
            Ok(display_name(&real))
        } else {
            Err(io::Error::other("it is not a regular file"))
        }
    }

    fn files_above(&self, directory: &str) -> Vec<File> {
        let mut files = Vec::new();
        for above in directories_above(directory) {
            let entries = fs::read_dir(Path::new(".").join(above))
                .into_iter()
                .flatten()
                .flatten();
            for entry in entries {
                if entry.file_type().is_ok_and(|kind| kind.is_file())
                    && resolve_sinks::is_input_file(&entry.file_name().to_string_lossy())
                    && let Ok(file) = self.reader.file(&entry.path())
                {
                    files.push(file);
                }
            }
        }
        files
    }

    fn build(&self, files: &[File]) -> io::Result<Vec<u8>> {
        if matches!(self.builder, Builder::Nothing) {
            return Err(io::Error::other("`--kustomize none` was given"));
        }
        if self.timeouts.load(Ordering::Relaxed) >= MAX_TIMEOUTS {
            return Err(child::timed_out(self.timeout));
        }
        let scratch = Scratch::with(files)?;
        self.run_builder(scratch.path()).map_err(|error| {
            if error.kind() == io::ErrorKind::TimedOut {
                self.timeouts.fetch_add(1, Ordering::Relaxed);
            }
            io::Error::other(scratch.unnamed_in(&error.to_string()))
        })
    }

    fn path_in_place(&self, real_path: &str) -> Option<String> {
        if !matches!(self.builder, Builder::Own(..)) {
            return None;
        }
        // kustomize refuses an absolute path to a base, so this one climbs to the root first.
        let depth = fs::canonicalize(env::temp_dir()).ok()?.components().count();
        Some("../".repeat(depth) + real_path.trim_start_matches('/'))
    }
}

/// Those up to the root of the Git repository. Outside one, those that the path passes through.
fn directories_above(directory: &str) -> Vec<PathBuf> {
    let mut path = PathBuf::from(directory);
    let real = fs::canonicalize(Path::new(".").join(&path)).unwrap_or_default();
    let is_downward = path
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    let levels = match real
        .ancestors()
        .position(|above| above.join(".git").exists())
    {
        Some(levels) => levels,
        None if is_downward => path.components().count(),
        None => 0,
    };
    let mut directories = Vec::new();
    for _ in 0..levels {
        if path.file_name().is_some() {
            path.pop();
        } else {
            path.push("..");
        }
        directories.push(path.clone());
    }
    directories
}
