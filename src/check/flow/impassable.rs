//! The tests of a filter contradict each other, so no event can pass it.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::event::verdict;
use crate::object::Object;
use crate::path::FieldPath;
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, trigger: &Object<'_>) -> Option<Diagnostic> {
    let (field, filter) = verdict::impassable_part(trigger)?;
    let message = format!("no event can pass the filter `{}`", clip(&filter));
    let help = if field == FieldPath::of(&["spec", "filters"]) {
        "an event must pass every entry of `filters`; to take either, put them under one `any`"
    } else {
        "to take events that pass either test, use `any`, or `OR` in CESQL"
    };
    let warning = Diagnostic::new(Code::FilterNeverMatches, message, help);
    context.flag_as_written(trigger, &field, warning)
}
