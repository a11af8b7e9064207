//! Runs kustomize and Helm, each on a private copy of what it is to build.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, io};

use resolve_sinks::{Builder, File};

use super::cache::{Cache, Key};
use super::scratch::Scratch;
use super::{child, progress};

/// kustomize is not started again once it has hung this often, or each overlay would wait in turn.
const MAX_TIMEOUTS: usize = 3;
const VERSION_TIMEOUT: Duration = Duration::from_secs(5);
/// Go collects garbage so eagerly that this takes a third of a short build. The limit is a soft one.
const LAZY_COLLECTION: [(&str, &str); 2] = [("GOGC", "off"), ("GOMEMLIMIT", "400MiB")];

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
    /// It is opened by the first build.
    cache: OnceLock<Option<Cache>>,
    /// What tells the installed program from any other, if that can be found out.
    kustomize_version: OnceLock<Option<Vec<u8>>>,
    helm_version: OnceLock<Option<Vec<u8>>>,
}

impl Builders {
    pub fn new(kustomize: Program, helm: Program, timeout: Duration, no_cache: bool) -> Self {
        Self {
            kustomize,
            helm,
            here: env::current_dir().unwrap_or_else(|_| ".".into()),
            timeout,
            timeouts: AtomicUsize::new(0),
            cache: if no_cache {
                OnceLock::from(None)
            } else {
                OnceLock::new()
            },
            kustomize_version: OnceLock::new(),
            helm_version: OnceLock::new(),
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
        // The user's own command may read anything.
        let is_installed = matches!(program, Program::Installed);
        let cached = is_installed.then(|| self.place_in_cache(builder, files));
        let printed = match cached.flatten() {
            // A failure is not kept, since the machine may have caused it.
            Some((cache, key)) => cache.get(&key).map(Ok).unwrap_or_else(|| {
                self.run(builder, files)
                    .inspect(|printed| cache.put(&key, printed))
            }),
            None => self.run(builder, files),
        };
        progress::count_build();
        printed
    }

    fn place_in_cache(&self, builder: Builder<'_>, files: &[File]) -> Option<(&Cache, Key)> {
        let cache = self.cache.get_or_init(Cache::of_user).as_ref()?;
        let (version, arguments) = match builder {
            Builder::Kustomize => (&self.kustomize_version, &[][..]),
            Builder::Helm(arguments) => (&self.helm_version, arguments),
        };
        let version = version.get_or_init(|| self.version(builder)).as_deref()?;
        let count = arguments.len().to_le_bytes();
        let arguments = arguments.iter().map(String::as_bytes);
        let files = files.iter().flat_map(|it| [it.name.as_bytes(), &it.bytes]);
        let parts = [version, &count].into_iter().chain(arguments).chain(files);
        Some((cache, Key::of(parts)))
    }

    /// A version manager's shim stays the same file, and a builder's own build may keep its version.
    /// So both count.
    fn version(&self, builder: Builder<'_>) -> Option<Vec<u8>> {
        let empty = Scratch::with(&[]).ok()?;
        let (program, mut command) = match builder {
            Builder::Helm(_) => ("helm", installed_helm(empty.path())),
            _ if child::candidates("kustomize").is_empty() => {
                ("kubectl", child::trusted("kubectl"))
            }
            _ => ("kustomize", child::trusted("kustomize")),
        };
        command.arg("version");
        // Or it would ask the cluster.
        command.args((program == "kubectl").then_some("--client"));
        command.current_dir(if program == "helm" {
            empty.path()
        } else {
            &self.here
        });
        let mut version = child::output(&mut command, self.timeout.min(VERSION_TIMEOUT)).ok()?;
        for path in child::candidates(program) {
            let file = fs::metadata(&path).ok()?;
            version.extend(format!("{:?}", (path, file.len(), file.modified().ok()?)).bytes());
        }
        let settings =
            env::vars_os().filter(|it| it.0.as_encoded_bytes().starts_with(b"KUSTOMIZE_"));
        version.extend(settings.flat_map(|it| format!("{it:?}").into_bytes()));
        Some(version)
    }

    fn run(&self, builder: Builder<'_>, files: &[File]) -> io::Result<Vec<u8>> {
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
        or_missing(
            run(child::trusted("kustomize")
                .envs(LAZY_COLLECTION)
                .arg("build")),
            || {
                or_missing(
                    run(child::trusted("kubectl")
                        .envs(LAZY_COLLECTION)
                        .arg("kustomize")),
                    || Err(missing("neither kustomize nor kubectl is installed")),
                )
            },
        )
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
        or_missing(run(installed_helm(directory).arg("template")), || {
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

/// With no environment and no home, Helm finds no kubeconfig, no plugin and no namespace.
fn installed_helm(directory: &Path) -> Command {
    let mut helm = child::trusted("helm");
    for (name, _) in env::vars_os().filter(|(name, _)| name != "PATH") {
        helm.env_remove(name);
    }
    helm.env("HOME", directory.join("home"))
        .env("KUBECONFIG", directory.join("none"))
        .envs(LAZY_COLLECTION);
    helm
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
