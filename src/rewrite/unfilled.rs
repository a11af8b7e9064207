//! Finds the tokens that are left in an object after their mutations have gone.

use rustc_hash::FxHashSet;

use crate::mutation::{Ledger, Line};
use crate::path::{FieldPath, Query};
use crate::record::Reason;
use crate::site::forgotten::strings_in;
use crate::yaml::Value;

/// Each with its field. `object` is as it will be applied.
pub(crate) fn unfilled_tokens<'l>(
    ledger: &'l Ledger,
    object: Value<'_>,
) -> Vec<(FieldPath, &'l str)> {
    if ledger.dropped.is_empty() {
        return Vec::new();
    }
    let mut strings = strings_in(object);
    // Tokens nearly always start alike, so this leaves few strings to search for each.
    let tokens = ledger.dropped.iter().filter_map(|line| line.entry.token());
    let initials: FxHashSet<char> = tokens.filter_map(|token| token.chars().next()).collect();
    strings.retain(|(_, text)| text.contains(|c| initials.contains(&c)));
    let fields_of = |line: &Line| {
        Query::parse(&line.entry.target_path)
            .map_or_else(|_| Vec::new(), |query| query.places_for_applier(object))
    };
    let mut unfilled = Vec::new();
    for dropped in &ledger.dropped {
        let Some(token) = dropped.entry.token() else {
            continue;
        };
        // A token that its author chose may be ordinary text in another field. Ours cannot be.
        let is_anywhere = dropped
            .record
            .as_ref()
            .is_some_and(|record| !matches!(record.from, Reason::Object(_)));
        for (field, _) in strings.iter().filter(|(_, text)| text.contains(token)) {
            let fills_it = |line: &Line| {
                line.entry.token().is_none_or(|other| other == token)
                    && fields_of(line).contains(field)
            };
            if (is_anywhere || fields_of(dropped).contains(field))
                && !ledger.lines.iter().any(fills_it)
            {
                unfilled.push((field.clone(), token));
            }
        }
    }
    unfilled
}
