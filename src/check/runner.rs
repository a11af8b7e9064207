//! Runs the checks that there is evidence for.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::context::{Context, Needs};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits::MAX_FINDINGS;
use crate::mutation::Line;
use crate::object::Object;
use crate::parallel;
use crate::resolve::{Decision, Link, Pointer};

pub(super) type Table = &'static [(Needs, Check)];

/// What a check looks at. An `Of` check finds one fault at most, and an `In` check may find several.
/// A fault in a link or a pointer is shown there, unless it says otherwise.
#[derive(Clone, Copy)]
pub(super) enum Check {
    OfLink(fn(&Context<'_>, &Link<'_>) -> Option<Diagnostic>),
    /// Only of those that are filled in, and whose holders are applied.
    OfPointer(fn(&Context<'_>, &Pointer<'_>) -> Option<Diagnostic>),
    OfMutation(fn(&Context<'_>, &Object<'_>, &Line) -> Option<Diagnostic>),
    OfObject(fn(&Context<'_>, &Object<'_>) -> Option<Diagnostic>),
    InLink(fn(&Context<'_>, &Link<'_>, &mut Diagnostics)),
    InObject(fn(&Context<'_>, &Object<'_>, &mut Diagnostics)),
    InPackage(fn(&Context<'_>, &mut Diagnostics)),
}

pub(super) fn run(table: &[(Needs, Check)], context: &Context<'_>) -> Diagnostics {
    let checks: Vec<Check> = table
        .iter()
        .filter(|(needs, _)| context.meets(*needs))
        .map(|(_, check)| *check)
        .collect();
    let count = AtomicUsize::new(0);
    let of_objects = parallel::map(context.index.objects, |object| {
        // There are too many already, so the run will be refused.
        if count.load(Ordering::Relaxed) > MAX_FINDINGS {
            return Diagnostics::default();
        }
        let found = check_object(&checks, context, object);
        if !found.is_empty() {
            count.fetch_add(found.len(), Ordering::Relaxed);
        }
        found
    });
    let mut diagnostics: Diagnostics = of_objects.into_iter().flatten().collect();
    for check in checks {
        if let Check::InPackage(check) = check {
            check(context, &mut diagnostics);
        }
    }
    diagnostics
}

fn check_object(checks: &[Check], context: &Context<'_>, object: &Object<'_>) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    let pointers = context.wiring.pointers(object.id).iter();
    let pointers = pointers.filter(|it| !it.is_unfilled && !object.is_local_config());
    let mutations = context.mutations(object);
    for check in checks {
        match check {
            Check::OfPointer(check) => {
                for pointer in pointers.clone() {
                    let fault = check(context, pointer);
                    diagnostics.extend(fault.map(|it| it.or_anchored(|| pointer.anchor())));
                }
            }
            Check::OfMutation(check) => {
                diagnostics.extend(mutations.iter().filter_map(|it| check(context, object, it)))
            }
            Check::OfObject(check) => diagnostics.extend(check(context, object)),
            Check::InObject(check) => check(context, object, &mut diagnostics),
            _ => {}
        }
    }
    if object.is_owned_below() {
        // The subpackage's own run has given its warnings, and knew its mapping.
        diagnostics.keep_only_errors();
    }
    for link in context.wiring.of(object.id) {
        if matches!(link.decision, Decision::LeftToSubpackage) {
            continue;
        }
        let mut of_link = Diagnostics::default();
        for check in checks {
            match check {
                Check::OfLink(check) => of_link.extend(check(context, link)),
                Check::InLink(check) => check(context, link, &mut of_link),
                _ => {}
            }
        }
        diagnostics.extend_at(of_link, || link.anchor());
    }
    diagnostics
}
