//! Asks the user's `git` about a repository. None of these commands runs a hook, a filter or a monitor,
//! and none writes or fetches anything.

use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::child;

const PATIENCE: Duration = Duration::from_secs(60);
/// A hook sets these, and they may name another repository than the one that is asked about.
const OF_A_HOOK: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
];

/// The root of the repository that holds this real path.
pub fn root_of(real: &Path) -> Option<&Path> {
    real.ancestors().find(|above| above.join(".git").exists())
}

fn command(directory: &Path, arguments: &[&str]) -> Command {
    let mut git = child::trusted("git");
    for name in OF_A_HOOK {
        git.env_remove(name);
    }
    // A partial clone fetches what it lacks. Before 2.45, only the second of these stops that.
    git.env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "none")
        .args(["-c", "core.fsmonitor=false", "-C"]);
    git.arg(directory).args(arguments);
    git
}

fn ask(directory: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    child::output(&mut command(directory, arguments), PATIENCE)
}

/// Each field of an answer that `-z` has asked for. With no `git`, or no answer, there are none.
fn fields(directory: &Path, arguments: &[&str]) -> Vec<String> {
    let answer = ask(directory, arguments).unwrap_or_default();
    let answer = String::from_utf8_lossy(&answer);
    answer.split_terminator('\0').map(str::to_owned).collect()
}

pub fn remotes(root: &Path) -> Vec<String> {
    let entries = fields(
        root,
        &["config", "-z", "--get-regexp", r"^remote\..*\.url$"],
    );
    let urls = entries.iter().filter_map(|it| it.split_once('\n'));
    urls.map(|(_, url)| url.to_owned()).collect()
}

/// The files below `directory` that Git tracks, though a `.gitignore` names them.
pub fn tracked_but_ignored(directory: &Path) -> Vec<PathBuf> {
    let arguments = [
        "ls-files",
        "-z",
        "--cached",
        "--ignored",
        "--exclude-per-directory=.gitignore",
    ];
    let names = fields(directory, &arguments);
    names.iter().map(|name| directory.join(name)).collect()
}

/// An error if there is no `git`, or it refuses the repository.
pub fn is_shallow(root: &Path) -> io::Result<bool> {
    Ok(ask(root, &["rev-parse", "--is-shallow-repository"])?.starts_with(b"true"))
}

/// The id of the commit that a revision names.
pub fn commit(root: &Path, revision: &str) -> Option<String> {
    let verify = |name: &str| {
        let id = ask(root, &["rev-parse", "--verify", "--end-of-options", name]).ok()?;
        Some(String::from_utf8_lossy(id.trim_ascii()).into_owned())
    };
    // `^main` is verified too, but means "not main".
    let id = verify(revision).filter(|id| !id.starts_with('^'))?;
    verify(&format!("{id}^{{commit}}"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    File,
    Executable,
    Symlink,
    Submodule,
}

/// A path of a commit or of the index.
pub struct Entry {
    pub mode: Mode,
    pub id: String,
    pub path: String,
    /// In a commit: the size of its blob, if the clone has that.
    pub size: Option<u64>,
    /// In the index: a sparse checkout may leave it out.
    pub is_sparse: bool,
}

fn entry(mode: &str, id: &str, path: &str) -> Entry {
    Entry {
        mode: match mode {
            "100755" => Mode::Executable,
            "120000" => Mode::Symlink,
            "160000" => Mode::Submodule,
            _ => Mode::File,
        },
        id: id.to_owned(),
        path: path.to_owned(),
        size: None,
        is_sparse: false,
    }
}

/// Reads an answer whose records are four words, a tab and a path.
fn entries(answer: &[u8], read: impl Fn([&str; 4], &str) -> Entry) -> io::Result<Vec<Entry>> {
    let of_record = |record: &str| {
        let (words, path) = record.split_once('\t')?;
        let words: Vec<&str> = words.split_whitespace().collect();
        Some(read(words.try_into().ok()?, path))
    };
    let answer = String::from_utf8_lossy(answer);
    let entries: Option<_> = answer.split_terminator('\0').map(of_record).collect();
    entries.ok_or_else(unexpected)
}

fn unexpected() -> io::Error {
    io::Error::other("git's answer is not of the expected form")
}

pub fn tree(root: &Path, commit: &str) -> io::Result<Vec<Entry>> {
    let answer = ask(root, &["ls-tree", "-r", "-z", "-l", "--full-tree", commit])?;
    entries(&answer, |[mode, _, id, size], path| Entry {
        size: size.parse().ok(),
        ..entry(mode, id, path)
    })
}

pub fn index(root: &Path) -> io::Result<Vec<Entry>> {
    let answer = ask(root, &["ls-files", "-z", "-t", "--stage"])?;
    entries(&answer, |[tag, mode, id, _], path| Entry {
        is_sparse: tag == "S",
        ..entry(mode, id, path)
    })
}

/// Hands each entry to `take`, with its bytes as they are stored. All of them are in memory at once.
pub fn read_blobs(
    root: &Path,
    entries: &[&Entry],
    mut take: impl FnMut(&Entry, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut questions = tempfile::tempfile()?;
    let ids: String = entries.iter().flat_map(|it| [&it.id, "\n"]).collect();
    questions.write_all(ids.as_bytes())?;
    questions.rewind()?;
    let mut git = command(root, &["cat-file", "--batch", "--buffer"]);
    let answer = child::output(git.stdin(questions), PATIENCE)?;
    let mut rest = &answer[..];
    for entry in entries {
        let size = entry.size.ok_or_else(unexpected)?;
        let header = format!("{} blob {size}\n", entry.id);
        let body = rest.strip_prefix(header.as_bytes());
        let parts = body.and_then(|it| it.split_at_checked(size.try_into().ok()?));
        let (bytes, after) = parts.ok_or_else(unexpected)?;
        take(entry, bytes)?;
        rest = after.get(1..).unwrap_or_default();
    }
    Ok(())
}
