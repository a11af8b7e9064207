//! An entry of the mapping's `fields` matches no object, in any unit that has that mapping.

use rustc_hash::FxHashSet;

use crate::check::Needs;
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::Graph;
use crate::path::FieldPath;

pub(super) fn check(graph: &Graph<'_>) -> Vec<(usize, Diagnostic)> {
    let with_fields = graph.passes.iter().enumerate().filter_map(|(place, pass)| {
        let mapping = pass.context.mapping;
        Some((place, pass, mapping.fields().next().and(mapping.origin)?))
    });
    // Each entry, by the file of its mapping and its number there.
    let mut used: FxHashSet<(&str, usize)> = FxHashSet::default();
    for (_, pass, origin) in with_fields.clone() {
        let (index, mapping) = (pass.context.index, pass.context.mapping);
        for object in index.objects {
            let entries = mapping.fields_of(object, index).into_iter();
            used.extend(entries.map(|(number, ..)| (&*origin.source.name, number)));
        }
    }
    let mut found = Vec::new();
    for (place, pass, origin) in with_fields {
        if !pass.context.meets(Needs::Both) || pass.extent.shares_mapping_with_unread {
            continue;
        }
        for (number, entry, _) in pass.context.mapping.fields() {
            if !used.insert((&*origin.source.name, number)) {
                continue;
            }
            let message = format!(
                "the input has no {}, so this entry sets nothing",
                entry.matcher
            );
            let help = "correct its `match`, or remove it";
            let warning = Diagnostic::new(Code::UnusedField, message, help);
            let field = FieldPath::of(&["spec", "fields"]).index(number);
            found.push((place, origin.flag(&field.key("match"), warning)));
        }
    }
    found
}
