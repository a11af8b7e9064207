//! An entry of the mapping's `fields` matches no object.
//!
//! One mapping may serve several overlays. So the inventory of each lists the entries that it uses,
//! as if they were objects, and supplies them to the others.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::inventory::{Inventory, unless_supplied};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Finding};
use crate::object::{GroupKind, Key, Object};
use crate::path::FieldPath;
use crate::record::fingerprint;

const USED_ENTRY: GroupKind<'static> = GroupKind::new("fn.kpt.dev", "UsedFieldsEntry");

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let Some(mapping) = context.mapping.origin else {
        return;
    };
    let used = used_entries(context);
    for (number, entry, _) in context.mapping.fields() {
        if used.contains(&number) {
            continue;
        }
        let message = format!(
            "the input has no {}, so this entry sets nothing",
            entry.matcher
        );
        let help = "correct its `match`, or remove it";
        let field = FieldPath::of(&["spec", "fields"])
            .index(number)
            .key("match");
        let warning = mapping.flag(&field, Diagnostic::new(Code::UnusedField, message, help));
        let name = name_of(mapping, number);
        let (nobody, entry) = (
            USED_ENTRY.named(None, "none"),
            USED_ENTRY.named(None, &name),
        );
        diagnostics.push(unless_supplied(warning, nobody, entry));
    }
}

pub(super) fn list_used_entries(context: &Context<'_>, inventory: &mut Inventory) {
    if let Some(mapping) = context.mapping.origin {
        for number in used_entries(context) {
            inventory.add(USED_ENTRY.named(None, &name_of(mapping, number)));
        }
    }
}

/// True for a finding that any overlay with that mapping could refute.
pub(crate) fn awaits_overlays(finding: &Finding) -> bool {
    let target = finding
        .absence
        .as_ref()
        .and_then(|it| Key::parse(&it.target));
    target.is_some_and(|target| target.kind == USED_ENTRY)
}

fn used_entries(context: &Context<'_>) -> FxHashSet<usize> {
    let mut used = FxHashSet::default();
    for object in context.index.objects {
        let entries = context.mapping.fields_of(object, context.index);
        used.extend(entries.into_iter().map(|(number, ..)| number));
    }
    used
}

fn name_of(mapping: &Object<'_>, number: usize) -> String {
    format!("{}-{number}", fingerprint(&mapping.source.name))
}
