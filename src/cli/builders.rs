//! Runs kustomize and Helm, each on a private copy of what it is to build.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, io};

use resolve_sinks::{Builder, File};

use super::child;
use super::scratch::Scratch;

/// kustomize is not started again once it has hung this often, or each overlay would wait in turn.
const MAX_TIMEOUTS: usize = 3;

/// The value of `--kustomize` or `--helm`.
#[derive(Clone, Default)]
pub enum Program {
    #[default]
    Installed,
    /// A program and its arguments.
    Own(String, Vec<String>),
    Nothing,
}

impl Program {
    pub fn parse(command: &str) -> Result<Self, &'static str> {
        let words = shlex::split(command).ok_or("a quote is not closed")?;
        match words.split_first() {
            None => Err("give a command, or `none`"),
            Some((program, [])) if program == "none" => Ok(Self::Nothing),
            Some((program, arguments)) => Ok(Self::Own(program.clone(), arguments.to_vec())),
        }
    }
}

pub struct Builders {
    kustomize: Program,
    helm: Program,
    /// The user's command is meant from here, even while the run is in a base.
    here: PathBuf,
    timeout: Duration,
    timeouts: AtomicUsize,
}

impl Builders {
    pub fn new(kustomize: Program, helm: Program, timeout: Duration) -> Self {
        Self {
            kustomize,
            helm,
            here: env::current_dir().unwrap_or_else(|_| ".".into()),
            timeout,
            timeouts: AtomicUsize::new(0),
        }
    }

    pub fn build(&self, builder: Builder<'_>, files: &[File]) -> io::Result<Vec<u8>> {
        let (program, flag) = match builder {
            Builder::Kustomize => (&self.kustomize, "--kustomize"),
            Builder::Helm(_) => (&self.helm, "--helm"),
        };
        if matches!(program, Program::Nothing) {
            return Err(missing(format!("`{flag} none` was given")));
        }
        let scratch = Scratch::with(files).map_err(|error| {
            io::Error::other(format!(
                "nothing can be written in {}: {error}",
                env::temp_dir().display()
            ))
        })?;
        let printed = match builder {
            Builder::Kustomize => self.kustomize(scratch.path()),
            Builder::Helm(arguments) => self.helm(scratch.path(), arguments),
        };
        printed
            .map_err(|error| io::Error::new(error.kind(), scratch.unnamed_in(&error.to_string())))
    }

    fn kustomize(&self, directory: &Path) -> io::Result<Vec<u8>> {
        if self.timeouts.load(Ordering::Relaxed) >= MAX_TIMEOUTS {
            return Err(child::timed_out(self.timeout));
        }
        let run = |command: &mut Command| {
            let printed =
                child::output(command.arg(directory).current_dir(&self.here), self.timeout);
            let has_hung = printed
                .as_ref()
                .is_err_and(|it| it.kind() == io::ErrorKind::TimedOut);
            self.timeouts.fetch_add(has_hung.into(), Ordering::Relaxed);
            printed
        };
        if let Program::Own(program, arguments) = &self.kustomize {
            return or_missing(run(child::trusted(program).args(arguments)), || {
                not_found(program)
            });
        }
        or_missing(run(child::trusted("kustomize").arg("build")), || {
            or_missing(run(child::trusted("kubectl").arg("kustomize")), || {
                Err(missing("neither kustomize nor kubectl is installed"))
            })
        })
    }

    fn helm(&self, directory: &Path, arguments: &[String]) -> io::Result<Vec<u8>> {
        let run = |command: &mut Command| {
            child::output(command.args(arguments).current_dir(directory), self.timeout)
        };
        if let Program::Own(program, arguments) = &self.helm {
            // A path is meant from here, and the command runs in the copy.
            let found = fs::canonicalize(self.here.join(program))
                .ok()
                .filter(|_| program.contains('/'));
            let found = found.map_or(program.clone(), |it| it.to_string_lossy().into_owned());
            return or_missing(run(child::trusted(&found).args(arguments)), || {
                not_found(program)
            });
        }
        // With no environment and no home, Helm finds no kubeconfig, no plugin and no namespace.
        let mut helm = child::trusted("helm");
        for (name, _) in env::vars_os().filter(|(name, _)| name != "PATH") {
            helm.env_remove(name);
        }
        helm.env("HOME", directory.join("home"))
            .env("KUBECONFIG", directory.join("none"));
        or_missing(run(helm.arg("template")), || {
            Err(missing("helm is not installed"))
        })
    }

    pub fn path_in_place(&self, real_path: &str) -> Option<String> {
        if !matches!(self.kustomize, Program::Own(..)) {
            return None;
        }
        // kustomize refuses an absolute path to a base, so this one climbs to the root first.
        let depth = fs::canonicalize(env::temp_dir()).ok()?.components().count();
        Some("../".repeat(depth) + real_path.trim_start_matches('/'))
    }
}

fn or_missing(
    ran: io::Result<Vec<u8>>,
    instead: impl FnOnce() -> io::Result<Vec<u8>>,
) -> io::Result<Vec<u8>> {
    match ran {
        Err(error) if error.kind() == io::ErrorKind::NotFound => instead(),
        ran => ran,
    }
}

fn not_found(program: &str) -> io::Result<Vec<u8>> {
    Err(missing(format!("`{program}` was not found")))
}

fn missing(why: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, why.into())
}
