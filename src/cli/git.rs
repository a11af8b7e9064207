//! Asks the user's `git` about a repository. None of these commands runs a hook, a filter or a monitor.

use std::io;
use std::path::{Path, PathBuf};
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

fn ask(directory: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    let mut git = child::trusted("git");
    for name in OF_A_HOOK {
        git.env_remove(name);
    }
    git.env("GIT_NO_LAZY_FETCH", "1")
        .args(["-c", "core.fsmonitor=false", "-C"]);
    child::output(git.arg(directory).args(arguments), PATIENCE)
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
