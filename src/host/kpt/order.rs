//! Finds the steps that should come before ours, but come after: later in its Kptfile, or in that of
//! a package that kpt runs later.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kptfile::{KPTFILE, OUR_NAME, mutators, our_mutators, runs_parents_first};
use super::packages::directory_of;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::host::paths::ancestors;
use crate::object::{Object, Owner, Package};
use crate::resolve::Wiring;

/// Catalog functions that can change what a URL was made from.
const MUST_RUN_FIRST: &[&str] = &[
    "set-namespace",
    "ensure-name-substring",
    "apply-setters",
    "apply-replacements",
    "search-replace",
];

/// For a run that may be the only one to see the package and its subpackages.
pub(crate) fn check(package: &Package<'_>, wiring: &Wiring<'_>) -> Diagnostics {
    let kptfiles: Vec<&Object<'_>> = kptfiles(package).collect();
    judge(package, wiring, &kptfiles, &kptfiles)
}

/// For a run whose subpackages have runs of their own. `above` has the Kptfiles of its parents.
pub(crate) fn check_below(
    package: &Package<'_>,
    wiring: &Wiring<'_>,
    above: &[Object<'_>],
) -> Diagnostics {
    let own: Vec<&Object<'_>> = kptfiles(package).filter(|it| is_own(it)).collect();
    let known: Vec<&Object<'_>> = own.iter().copied().chain(above).collect();
    judge(package, wiring, &own, &known)
}

/// `known` has the Kptfiles that it answers for, and those of their parents.
fn judge(
    package: &Package<'_>,
    wiring: &Wiring<'_>,
    answered_for: &[&Object<'_>],
    known: &[&Object<'_>],
) -> Diagnostics {
    let mut diagnostics = in_own_kptfile(package);
    let outermost = known.iter().min_by_key(|it| directory_of(it).len());
    diagnostics.extend(match outermost.is_some_and(|it| runs_parents_first(it)) {
        true => in_subpackages(package, wiring),
        false => in_parents(answered_for, known),
    });
    diagnostics
}

fn runs_us(kptfile: &Object<'_>) -> bool {
    !our_mutators(kptfile).is_empty()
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

/// By default kpt runs a parent's steps after those of its subpackages. `known` has every Kptfile that we can see.
fn in_parents(children: &[&Object<'_>], known: &[&Object<'_>]) -> Diagnostics {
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

/// Where parents run first, a subpackage's steps can change only the objects in it.
fn in_subpackages(package: &Package<'_>, wiring: &Wiring<'_>) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    if !kptfiles(package).any(|it| is_own(it) && runs_us(it)) {
        return diagnostics;
    }
    let mut touched = FxHashSet::default();
    for holder in &package.objects {
        for link in wiring
            .of(holder.id)
            .iter()
            .filter(|it| it.resolution().is_some())
        {
            let target = link.target.as_ref().and_then(|it| it.lookup.any());
            let target = target.map(|id| &package.objects[id.position()]);
            let ends = target.into_iter().chain([holder]);
            touched.extend(ends.flat_map(|it| ancestors(directory_of(it))));
        }
    }
    let run = format!("{OUR_NAME} has run in a parent package, under `kpt.dev/bfs-rendering`");
    let help = format!("move this step into that parent's `mutators`, before {OUR_NAME}");
    for kptfile in kptfiles(package).filter(|it| !is_own(it)) {
        if touched.contains(directory_of(kptfile)) {
            diagnostics.extend(late_steps(kptfile, 0, &run, &help));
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
