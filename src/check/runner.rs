//! Runs the checks that there is evidence for.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::context::{Context, Needs};
use crate::diagnostic::Diagnostics;
use crate::limits::MAX_FINDINGS;
use crate::object::Object;
use crate::parallel;
use crate::resolve::{Decision, Link};

pub(super) type Table = &'static [(Needs, Check)];

#[derive(Clone, Copy)]
pub(super) enum Check {
    /// What it reports points at the link, unless it says otherwise.
    EachLink(fn(&Context<'_>, &Link<'_>, &mut Diagnostics)),
    EachObject(fn(&Context<'_>, &Object<'_>, &mut Diagnostics)),
    Whole(fn(&Context<'_>, &mut Diagnostics)),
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
        if let Check::Whole(check) = check {
            check(context, &mut diagnostics);
        }
    }
    diagnostics
}

fn check_object(checks: &[Check], context: &Context<'_>, object: &Object<'_>) -> Diagnostics {
    let mut diagnostics = Diagnostics::default();
    for check in checks {
        if let Check::EachObject(check) = check {
            check(context, object, &mut diagnostics);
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
            if let Check::EachLink(check) = check {
                check(context, link, &mut of_link);
            }
        }
        diagnostics.extend_at(of_link, || link.anchor());
    }
    diagnostics
}
