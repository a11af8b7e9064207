//! An entry of the mapping's `fields` matches no object.

use rustc_hash::FxHashSet;

use super::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::path::FieldPath;

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let Some(mapping) = context.mapping.origin else {
        return;
    };
    let mut used = FxHashSet::default();
    for object in context.index.objects {
        let entries = context.mapping.fields_of(object, context.index);
        used.extend(entries.into_iter().map(|(number, ..)| number));
    }
    for (number, entry, _) in context.mapping.fields() {
        if !used.contains(&number) {
            let message = format!(
                "the input has no {}, so this entry sets nothing",
                entry.matcher
            );
            let warning = Diagnostic::new(
                Code::UnusedField,
                message,
                "correct its `match`, or remove it",
            );
            diagnostics.push(
                mapping.flag(
                    &FieldPath::of(&["spec", "fields"])
                        .index(number)
                        .key("match"),
                    warning,
                ),
            );
        }
    }
}
