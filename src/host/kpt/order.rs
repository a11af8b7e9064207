//! Finds the steps that should come before ours, but come after: later in its Kptfile, or in that of
//! a package that kpt runs later.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kptfile::{
    KPTFILE, MUTATORS, OUR_NAME, PipelineStep, runs_parents_first, runs_us, steps,
};
use super::packages::directory_of;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::host::paths::ancestors;
use crate::object::{Object, Owner, Package};
use crate::resolve::{Facts, Wiring};

/// Catalog functions that can change what a URL was made from.
const MUST_RUN_FIRST: &[&str] = &[
    "set-namespace",
    "ensure-name-substring",
    "apply-setters",
    "apply-replacements",
    "search-replace",
];

/// These can only if they set a key that is read. Each has the map in which it sets its keys.
const KEY_SETTERS: &[(&str, &str)] =
    &[("set-labels", "labels"), ("set-annotations", "annotations")];

/// For a run that may be the only one to see the package and its subpackages.
pub(crate) fn check(facts: &Facts<'_>, wiring: &Wiring<'_>) -> Diagnostics {
    let kptfiles: Vec<&Object<'_>> = kptfiles(facts.package).collect();
    check_for(&kptfiles, &[], facts, wiring)
}

/// For a run whose subpackages have runs of their own. `above` has the Kptfiles of its parents.
pub(crate) fn check_below(
    facts: &Facts<'_>,
    wiring: &Wiring<'_>,
    above: &[Object<'_>],
) -> Diagnostics {
    let own: Vec<&Object<'_>> = kptfiles(facts.package).filter(|it| is_own(it)).collect();
    check_for(&own, above, facts, wiring)
}

fn check_for(
    kptfiles: &[&Object<'_>],
    above: &[Object<'_>],
    facts: &Facts<'_>,
    wiring: &Wiring<'_>,
) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    for kptfile in kptfiles.iter().filter(|it| is_own(it)) {
        if let Some(last) = steps(kptfile, MUTATORS)
            .iter()
            .rfind(|it| it.runs(OUR_NAME))
        {
            let help = format!("move {OUR_NAME} to the end of `mutators`");
            diagnostics.extend(late_steps(facts, kptfile, last.index + 1, OUR_NAME, &help));
        }
    }
    let known: Vec<&Object<'_>> = kptfiles.iter().copied().chain(above).collect();
    let outermost = known.iter().min_by_key(|it| directory_of(it).len());
    diagnostics.extend(match outermost.is_some_and(|it| runs_parents_first(it)) {
        true => in_subpackages(facts, wiring),
        false => in_parents(facts, kptfiles, &known),
    });
    diagnostics
}

fn kptfiles<'p>(package: &'p Package<'p>) -> impl Iterator<Item = &'p Object<'p>> {
    package.objects.iter().filter(|it| it.kind == KPTFILE)
}

fn is_own(kptfile: &Object<'_>) -> bool {
    kptfile.origin.owner == Owner::ThisPackage
}

/// By default kpt runs a parent's steps after those of its subpackages. `known` has every Kptfile that we can see.
fn in_parents(facts: &Facts<'_>, children: &[&Object<'_>], known: &[&Object<'_>]) -> Diagnostics {
    let by_directory: FxHashMap<_, _> = known.iter().map(|it| (directory_of(it), it)).collect();
    let run = format!("{OUR_NAME} has run in a subpackage");
    let help = format!("add {OUR_NAME}, with a mapping, to the end of these `mutators`");
    let (mut diagnostics, mut judged) = (Diagnostics::default(), FxHashSet::default());
    for child in children.iter().filter(|child| runs_us(child)) {
        let above = ancestors(directory_of(child)).skip(1);
        let parents: Vec<_> = above.filter_map(|it| by_directory.get(it)).collect();
        // A later run follows what came before it, and answers for what comes after.
        if !parents.iter().any(|parent| runs_us(parent)) {
            for parent in parents.iter().filter(|it| judged.insert(directory_of(it))) {
                diagnostics.extend(late_steps(facts, parent, 0, &run, &help));
            }
        }
    }
    diagnostics
}

/// Where parents run first, a subpackage's steps can change only the objects in it.
fn in_subpackages(facts: &Facts<'_>, wiring: &Wiring<'_>) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    if !kptfiles(facts.package).any(|it| is_own(it) && runs_us(it)) {
        return diagnostics;
    }
    let mut touched = FxHashSet::default();
    for holder in &facts.package.objects {
        let links = wiring.of(holder.id).iter();
        for link in links.filter(|it| it.resolution().is_some()) {
            let target = link.target.as_ref().and_then(|it| it.lookup.any());
            let target = target.map(|id| &facts.package.objects[id.position()]);
            let ends = target.into_iter().chain([holder]);
            touched.extend(ends.flat_map(|it| ancestors(directory_of(it))));
        }
    }
    let run = format!("{OUR_NAME} has run in a parent package, under `kpt.dev/bfs-rendering`");
    let help = format!("move this step into that parent's `mutators`, before {OUR_NAME}");
    for kptfile in kptfiles(facts.package).filter(|it| !is_own(it)) {
        if touched.contains(directory_of(kptfile)) {
            diagnostics.extend(late_steps(facts, kptfile, 0, &run, &help));
        }
    }
    diagnostics
}

/// An error for each mutator from number `first` on that should have come before `our_run`.
fn late_steps(
    facts: &Facts<'_>,
    kptfile: &Object<'_>,
    first: usize,
    our_run: &str,
    help: &str,
) -> Diagnostics {
    let error = |step: PipelineStep<'_>| {
        let function = interfering(facts, step)?;
        let message = format!(
            "`{function}` runs after {our_run}, so the URLs will not follow what it changes"
        );
        let error = Diagnostic::new(Code::RunsTooEarly, message, help);
        Some(kptfile.flag(&step.path(), error))
    };
    let later = steps(kptfile, MUTATORS).into_iter().skip(first);
    later.filter_map(error).collect()
}

/// The function that the step runs, if it can change what a URL was made from.
fn interfering(facts: &Facts<'_>, step: PipelineStep<'_>) -> Option<&'static str> {
    let spec = facts.mapping.origin.and_then(|it| it.node.get("spec"));
    let is_named = |word: &str| {
        let is_in_key = |c: char| c.is_alphanumeric() || "-_".contains(c);
        let mut words = spec.map_or("", |it| it.source()).split(|c| !is_in_key(c));
        words.any(|it| word.rsplit(['/', '.']).next() == Some(it))
    };
    let sets_what_is_read = |map: &str| match step.config_map() {
        Some(keys) => (keys.entries().iter())
            .any(|(key, _)| key.contains("knative.dev/") || (is_named(map) && is_named(key))),
        None => is_named(map),
    };
    let setters = KEY_SETTERS
        .iter()
        .filter(|(function, map)| step.runs(function) && sets_what_is_read(map));
    let others = MUST_RUN_FIRST.iter().filter(|function| step.runs(function));
    others.chain(setters.map(|it| &it.0)).next().copied()
}
