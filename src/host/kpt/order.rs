//! Finds the steps that should come before ours, but come after: later in its Kptfile, or in a parent's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kptfile::{KPTFILE, OUR_NAME, mutators, our_mutators};
use super::packages::directory_of;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::host::paths::ancestors;
use crate::object::{Object, Owner, Package};

/// Catalog functions that can change what a URL was made from.
const MUST_RUN_FIRST: &[&str] = &[
    "set-namespace",
    "ensure-name-substring",
    "apply-setters",
    "apply-replacements",
    "search-replace",
];

/// For a run that may be the only one to see the package and its subpackages.
pub(crate) fn check(package: &Package<'_>) -> Diagnostics {
    let kptfiles: Vec<&Object<'_>> = kptfiles(package).collect();
    let mut diagnostics = in_own_kptfile(package);
    diagnostics.extend(in_parents(&kptfiles, &kptfiles));
    diagnostics
}

/// For a run whose subpackages have runs of their own. `above` has the Kptfiles of its parents.
pub(crate) fn check_below(package: &Package<'_>, above: &[Object<'_>]) -> Diagnostics {
    let own: Vec<&Object<'_>> = kptfiles(package).filter(|it| is_own(it)).collect();
    let known: Vec<&Object<'_>> = own.iter().copied().chain(above).collect();
    let mut diagnostics = in_own_kptfile(package);
    diagnostics.extend(in_parents(&own, &known));
    diagnostics
}

fn kptfiles<'p>(package: &'p Package<'p>) -> impl Iterator<Item = &'p Object<'p>> {
    package
        .objects
        .iter()
        .filter(|object| object.kind == KPTFILE)
}

fn is_own(kptfile: &Object<'_>) -> bool {
    kptfile.origin.owner == Owner::ThisPackage
}

fn in_own_kptfile(package: &Package<'_>) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    for kptfile in kptfiles(package).filter(|it| is_own(it)) {
        if let Some(last) = our_mutators(kptfile).pop() {
            let help = format!("move {OUR_NAME} to the end of `mutators`");
            diagnostics.extend(late_steps(kptfile, last.index + 1, OUR_NAME, &help));
        }
    }
    diagnostics
}

/// kpt runs a parent's steps after those of its subpackages. `known` has every Kptfile that we can see.
fn in_parents(children: &[&Object<'_>], known: &[&Object<'_>]) -> Diagnostics {
    let runs_us = |kptfile: &Object<'_>| !our_mutators(kptfile).is_empty();
    let by_directory: FxHashMap<&str, &Object<'_>> = known
        .iter()
        .map(|&kptfile| (directory_of(kptfile), kptfile))
        .collect();
    let (mut diagnostics, mut judged) = (Diagnostics::default(), FxHashSet::default());
    for child in children.iter().filter(|child| runs_us(child)) {
        let above = ancestors(directory_of(child)).skip(1);
        let parents: Vec<&Object<'_>> = above
            .filter_map(|it| by_directory.get(it).copied())
            .collect();
        // A later run follows what came before it, and answers for what comes after.
        if parents.iter().any(|parent| runs_us(parent)) {
            continue;
        }
        for parent in parents {
            if judged.insert(directory_of(parent)) {
                let run = format!("{OUR_NAME} has run in a subpackage");
                let help =
                    format!("add {OUR_NAME}, with a mapping, to the end of these `mutators`");
                diagnostics.extend(late_steps(parent, 0, &run, &help));
            }
        }
    }
    diagnostics
}

/// An error for each mutator from number `first` on that should have come before `our_run`.
fn late_steps(kptfile: &Object<'_>, first: usize, our_run: &str, help: &str) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    for step in mutators(kptfile).skip(first) {
        if let Some(function) = MUST_RUN_FIRST.iter().find(|function| step.runs(function)) {
            let message = format!(
                "`{function}` runs after {our_run}, so the URLs will not follow what it changes"
            );
            diagnostics.push(kptfile.flag(
                &step.path(),
                Diagnostic::new(Code::RunsTooEarly, message, help),
            ));
        }
    }
    diagnostics
}
