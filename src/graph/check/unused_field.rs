//! An entry of the mapping's `fields` matches no object, in any unit that has that mapping.

use rustc_hash::FxHashSet;

use crate::check::Needs;
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::Graph;
use crate::path::FieldPath;
use crate::unit::Pass;

pub(super) fn check(graph: &Graph<'_>) -> Vec<(usize, Diagnostic)> {
    let mut used: FxHashSet<(&str, usize)> = FxHashSet::default();
    for (file, pass) in with_fields(graph).map(|(_, file, pass)| (file, pass)) {
        let (index, mapping) = (pass.context.index, pass.context.mapping);
        for object in index.objects {
            let entries = mapping.fields_of(object, index).into_iter();
            used.extend(entries.map(|(number, ..)| (file, number)));
        }
    }
    let mut found = Vec::new();
    for (place, file, pass) in with_fields(graph) {
        let mapping = pass.context.mapping;
        if !pass.context.meets(Needs::Both) || pass.extent.shares_mapping_with_unread {
            continue;
        }
        for (number, entry, _) in mapping.fields() {
            if !used.insert((file, number)) {
                continue;
            }
            let message = format!(
                "the input has no {}, so this entry sets nothing",
                entry.matcher
            );
            let warning = Diagnostic::new(
                Code::UnusedField,
                message,
                "correct its `match`, or remove it",
            );
            let field = FieldPath::of(&["spec", "fields"]).index(number);
            let warning = mapping
                .origin
                .map(|it| it.flag(&field.key("match"), warning));
            found.extend(warning.map(|it| (place, it)));
        }
    }
    found
}

/// The passes whose mapping has `fields`, each with its number and the mapping's file.
fn with_fields<'g, 'a>(
    graph: &'g Graph<'a>,
) -> impl Iterator<Item = (usize, &'a str, &'g Pass<'a>)> {
    graph
        .passes
        .iter()
        .enumerate()
        .filter_map(|(number, pass)| {
            let mapping = pass.context.mapping;
            mapping.fields().next()?;
            Some((number, mapping.origin?.source.name.as_str(), pass))
        })
}
