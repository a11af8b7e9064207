//! Refuses to overwrite what the author wrote, if it could not be brought back.

use super::wiring::{Decision, Link};
use crate::diagnostic::Diagnostic;
use crate::object::is_text;
use crate::password;
use crate::record::Original;
use crate::site::edited;

pub(super) fn refusal(link: &Link<'_>) -> Option<Diagnostic> {
    let destination = link.destination;
    let Some(sink) = destination.recorded.as_deref() else {
        let has_password = |text| !password::spans(text).is_empty();
        let is_overwritten = destination.is_field() && link.resolution().is_some();
        return (is_overwritten && destination.node.as_str().is_some_and(has_password))
            .then(edited::password);
    };
    let written = destination.written_uri().unwrap_or_default();
    match (&link.decision, &sink.original) {
        (Decision::Resolved(now), Original::Value(old)) => {
            let is_old_value = || {
                old.value_at(&sink.path, is_text)
                    == Some(destination.node.to_json_at(&sink.path, is_text))
            };
            let is_edited = !destination.has_our_uri() || destination.is_replaced();
            (is_edited && !now.uri.is_written_as(written) && !is_old_value())
                .then(|| edited::field(destination, &old.0))
        }
        (Decision::Resolved(now), _) if destination.is_replaced() => {
            let audiences = now.audience.as_ref().zip(sink.audience.as_deref());
            let agrees = now.uri.is_written_as(written)
                && audiences.is_none_or(|(now, then)| now.is_written_as(then));
            (!agrees).then(|| edited::by_replace(destination))
        }
        (Decision::Kept(_), Original::Ref(_)) if destination.is_replaced() => {
            Some(edited::by_replace(destination))
        }
        _ => None,
    }
}
