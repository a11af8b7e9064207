//! A committed URL reads as it should, but the annotation would not fill its token as it should.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Following, Object};
use crate::path::Query;
use crate::resolve::Link;
use crate::yaml::Node;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let (Following::InThisRun, Some(help), Some(holder)) = (
        object.origin.renames.following,
        context.way_to_update(),
        &context.sites[object.id],
    ) else {
        return;
    };
    // The check of the URL itself reports that.
    if context.wiring.of(object.id).iter().any(has_moved) {
        return;
    }
    for line in context.mutations(object) {
        let committed = line.place.and_then(|at| holder.annotation.entries.get(at));
        if !line.is_for_sink() || committed.is_some_and(|it| it.does_the_same_as(&line.entry)) {
            continue;
        }
        let applied = context.edits.applied(object);
        let places = Query::parse(&line.entry.target_path).map(|it| it.places_for_applier(applied));
        for field in places.unwrap_or_default() {
            let written = object.node.at(&field).and_then(Node::as_str);
            if written == applied.at(&field).and_then(|it| it.as_str()) {
                let message = format!(
                    "the annotation that fills `{}` is out of date: it lacks the entry that the mapping gives",
                    line.entry.token().unwrap_or_default()
                );
                let error = Diagnostic::new(Code::OutdatedUrl, message, help);
                diagnostics.push(object.flag(&field, error));
            }
        }
    }
}

fn has_moved(link: &Link<'_>) -> bool {
    let ends = link.destination.recorded.as_ref().zip(link.target.as_ref());
    ends.is_some_and(|(recorded, target)| recorded.target.key() != target.key)
}
