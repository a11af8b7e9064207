//! Why a build failed, from the builder's stderr.
//!
//! kustomize leads up to the cause through every base, and quotes values, patches and whole objects.
//! Those may be a Secret's, so they are left out.

use regex_lite::{Captures, Regex};

use super::repository::Repository;
use crate::wording::clip;

/// Patterns with their replacements, in the order in which they are applied.
const REWORDINGS: [(&str, &str); 11] = [
    // A builtin's whole config comes before what is wrong with it.
    (
        r"(?s)trouble configuring builtin \w+ with config: `.*?\n`: ",
        "",
    ),
    (r"(?s)\n.*", ""),
    // Go structs, of which a kind and a name matter.
    (
        r#"merging from generator .*? Kind:"(\w+)".*? Name:"([^"]*)".*?\}"#,
        "the generated $1 $2",
    ),
    (r"var '\{(\S+) [^']*'", "var $1"),
    (r"fieldPath `([^`]*)`", "fieldPath '$1'"),
    (r"repeats the key `([^`]*)`", "repeats the key '$1'"),
    (r"literal sources \[.*", "a literal is not key=value"),
    // From here on it quotes the input.
    (
        r"( from)? \[patch: .*|: node contents.*| for value .*|( in object)?[ :]*[{`].*",
        "",
    ),
    // It tries a file that fails as a directory too, and names a patch a second time.
    (
        r"': must build at directory.*|(merge patch .*): no matches for Id.*",
        "$1",
    ),
    // The way through the bases. Only the last file on it is worth naming.
    (r"^.*(?:of|from|for) path '[^']*': ", ""),
    (r"^.*resources from '([^']*)': ", "$1: "),
];

pub(super) fn reason(stderr: &str, repository: &Repository) -> String {
    match cause(stderr).and_then(|it| with_real_names(&it, repository)) {
        Some(cause) => format!("kustomize says: {}", clip(&cause)),
        None => clip(stderr.trim_end().lines().next_back().unwrap_or_default()),
    }
}

/// True if a replacement reads a key that a Secret lacks.
pub(super) fn is_about_secret_key(reason: &str) -> bool {
    reason.contains("is missing for replacement source Secret.")
}

/// True if a patch names an object that the build lacks.
pub(super) fn is_about_patch_target(stderr: &str) -> bool {
    stderr.contains("no matches for Id")
}

fn cause(stderr: &str) -> Option<String> {
    let stderr = format!("\n{stderr}");
    let after = |start| stderr.split_once(start);
    let mut cause = after("\nError: ").or(after("\nerror: "))?.1.to_owned();
    for (pattern, replacement) in REWORDINGS {
        let pattern = Regex::new(pattern).ok()?;
        cause = pattern.replace(&cause, replacement).into_owned();
    }
    Some(cause)
}

fn with_real_names(text: &str, repository: &Repository) -> Option<String> {
    let in_copy = Regex::new(r"(?:\.\./|copy-d\d+x\d+/)?copy-([dm])(\d+x\d+)(?:\.yaml)?").ok()?;
    let (register, manifests) = (&repository.register, &repository.manifests);
    let place = |kind: &str, label: &str| {
        if kind == "m" {
            return Some(&manifests.get(register.manifests.labelled(label)?)?.place);
        }
        let number = register.directories.labelled(label)?;
        Some(&repository.kustomizations.get(number)?.directory)
    };
    let name = |found: &Captures<'_>| place(&found[1], &found[2]).map_or("", |it| &it.name);
    Some(in_copy.replace_all(text, name).into_owned())
}
