//! Decides every Destination: all at once, and then, in order, the few that read each other's results.

use super::Resolver;
use super::decide::{Case, Decision, Outcome};
use crate::object::Object;
use crate::parallel;
use crate::path::FieldPath;
use crate::url::has_token;

/// The outcomes of each object's Destinations.
pub(crate) fn decide_all<'a>(resolver: &'a Resolver<'a>) -> Vec<Vec<Outcome>> {
    let objects = resolver.index.objects;
    let mut outcomes = parallel::map(objects, |holder| decide_holder(resolver, holder).ok());
    if outcomes.iter().any(Option::is_none) {
        for (holder, decided) in objects.iter().zip(&outcomes) {
            decided
                .iter()
                .for_each(|decided| settle(resolver, holder, decided));
        }
        // A stack, not recursion: a chain of holders may be very long.
        let mut waiting: Vec<usize> = (0..objects.len())
            .rev()
            .filter(|&id| outcomes[id].is_none())
            .collect();
        while let Some(&id) = waiting.last() {
            if outcomes[id].is_some() {
                waiting.pop();
                continue;
            }
            resolver.subjects.mark_waiting(id);
            match decide_holder(resolver, &objects[id]) {
                Ok(decided) => settle(resolver, &objects[id], outcomes[id].insert(decided)),
                Err(other) => waiting.push(other),
            }
        }
    }
    outcomes
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect()
}

fn decide_holder<'a>(
    resolver: &'a Resolver<'a>,
    holder: &'a Object<'a>,
) -> Result<Vec<Outcome>, usize> {
    resolver.holders[holder.id]
        .destinations
        .iter()
        .map(|destination| Case::decide(resolver, holder, destination))
        .collect()
}

/// Tells later templates which of the holder's fields hold tokens.
fn settle(resolver: &Resolver<'_>, holder: &Object<'_>, outcomes: &[Outcome]) {
    let mut fields: Vec<FieldPath> = Vec::new();
    for (destination, outcome) in resolver.holders[holder.id]
        .destinations
        .iter()
        .zip(outcomes)
    {
        match (&outcome.decision, &destination.recorded) {
            (Decision::Resolved(resolution), _) => {
                let with_holes = resolution
                    .texts()
                    .filter(|(_, text)| text.as_known().is_none());
                fields.extend(with_holes.map(|(key, _)| destination.path.key(key)));
            }
            (Decision::Untouched, Some(sink)) if has_token(&sink.uri) => {
                fields.push(destination.path.key("uri"))
            }
            _ => {}
        }
    }
    resolver.subjects.settle(holder.id, fields);
}
