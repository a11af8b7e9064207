//! A source or dependency that is not in the input. It is reported once, however many objects name it.

use rustc_hash::FxHashSet;

use super::{applier, source};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Key, Lookup};

pub(super) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    let mut reported: FxHashSet<Key<'_>> = FxHashSet::default();
    let mut texts = context.package.sources.iter().map(|it| it.tree.text());
    let may_have_comment = texts.any(|it| it.contains(Code::SourceNotFound.as_str()));
    // A subpackage's own run has given its warnings.
    for object in index
        .objects
        .iter()
        .filter(|object| !object.is_owned_below())
    {
        for need in applier::needs(context, object) {
            let key = need.key;
            if reported.contains(&key)
                || index.find_unrenamed(key) != Lookup::Absent
                || source::misnamed(key, index).is_some()
            {
                continue;
            }
            let message = format!("{need} is not in the input ({})", index.nearest_advice(key));
            let help = "correct it, unless it is in a parent package that is applied with this one";
            let warning = need.flag(Diagnostic::new(Code::SourceNotFound, message, help));
            // To ignore it for one object does not ignore it for the next.
            if !may_have_comment && context.mapping.ignore_entries(&warning, index).is_empty() {
                reported.insert(key);
            }
            diagnostics.push(warning);
        }
    }
}
