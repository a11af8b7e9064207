//! Decides every holder: all at once, and then, in order, the few that read each other's results.

use super::decide::{WaitsFor, decide};
use super::views::Views;
use super::wiring::{Decision, Link};
use crate::diagnostic::Diagnostics;
use crate::object::{Object, ObjectId, PerObject};
use crate::parallel;
use crate::url::has_token;

struct Decided<'a> {
    links: Vec<Link<'a>>,
    diagnostics: Diagnostics,
}

pub(super) fn decide_all<'a>(
    views: &Views<'a>,
    diagnostics: &mut Diagnostics,
) -> PerObject<Vec<Link<'a>>> {
    let objects = views.facts.index.objects;
    let at_once = parallel::map(objects, |holder| decide_holder(views, holder).ok());
    let mut decided: PerObject<Option<Decided<'a>>> = at_once.into_iter().collect();
    if decided.values().iter().any(Option::is_none) {
        decide_in_order(views, &mut decided);
    }
    let mut links = Vec::with_capacity(objects.len());
    for decided in decided.into_values().flatten() {
        links.push(decided.links);
        diagnostics.extend(decided.diagnostics);
    }
    links.into_iter().collect()
}

/// Leaves no holder undecided.
fn decide_in_order<'a>(views: &Views<'a>, decided: &mut PerObject<Option<Decided<'a>>>) {
    let index = views.facts.index;
    // A stack, not recursion: a chain of holders may be very long.
    let mut waiting: Vec<ObjectId> = Vec::new();
    for holder in index.objects.iter().rev() {
        match &decided[holder.id] {
            Some(done) => settle(views, holder.id, &done.links),
            None => waiting.push(holder.id),
        }
    }
    while let Some(id) = waiting.pop() {
        if decided[id].is_some() {
            continue;
        }
        views.mark_waiting(id);
        match decide_holder(views, index.object(id)) {
            Ok(done) => settle(views, id, &decided[id].insert(done).links),
            Err(WaitsFor(other)) => waiting.extend([id, other]),
        }
    }
}

fn decide_holder<'a>(views: &Views<'a>, holder: &'a Object<'a>) -> Result<Decided<'a>, WaitsFor> {
    let destinations = views.facts.sites.destinations(holder.id);
    let mut decided = Decided {
        links: Vec::with_capacity(destinations.len()),
        diagnostics: Diagnostics::default(),
    };
    for destination in destinations {
        let link = decide(views, holder, destination, &mut decided.diagnostics)?;
        decided.links.push(link);
    }
    Ok(decided)
}

/// Tells later templates which of the holder's fields will hold tokens.
fn settle(views: &Views<'_>, holder: ObjectId, links: &[Link<'_>]) {
    let mut fields = Vec::new();
    for link in links {
        let destination = link.destination;
        let has_token = destination.recorded.iter().any(|it| has_token(&it.uri));
        match &link.decision {
            Decision::Resolved(resolution) => {
                let with_holes = resolution.texts().filter(|it| it.1.as_known().is_none());
                fields.extend(with_holes.map(|(key, _)| destination.field_of(key)));
            }
            Decision::Unmatched | Decision::LeftToSubpackage if has_token => {
                fields.push(destination.field_of("uri"));
            }
            _ => {}
        }
    }
    views.settle(holder, fields);
}
