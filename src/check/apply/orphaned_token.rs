//! A token that no mutation fills would reach the cluster as text.

use rustc_hash::FxHashSet;

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::Object;
use crate::path::{FieldPath, Query};
use crate::resolve::Decision;
use crate::rewrite::unfilled_tokens;
use crate::site::forgotten::strings_in;
use crate::url::{Url, resembles_token, tokens_in};
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let reported = left_behind(context, object, diagnostics);
    let is_broken = context.sites[object.id]
        .as_ref()
        .is_some_and(|it| it.is_broken);
    if resembles_token(object.node.source()) && !object.is_local_config() && !is_broken {
        copied(context, object, &reported, diagnostics);
    }
}

/// The tokens of the mutations that we drop. Returns their fields.
fn left_behind(
    context: &Context<'_>,
    object: &Object<'_>,
    diagnostics: &mut Diagnostics,
) -> FxHashSet<FieldPath> {
    let mut fields = FxHashSet::default();
    let (Some(edits), Some(holder)) = (&context.edits[object.id], &context.sites[object.id]) else {
        return fields;
    };
    if !edits.is_changed || edits.ledger.dropped.is_empty() {
        return fields;
    }
    for (field, token) in unfilled_tokens(&edits.ledger, context.edits.applied(object)) {
        let mut message = format!(
            "nothing fills `{}` any more, but it is still in the field",
            clip(token)
        );
        if let Some(sink) = holder.removed.iter().find(|sink| sink.uri.contains(token)) {
            message += &format!(" (it was written for the ref to {})", sink.target.key());
        }
        let help = "take the token out of the value, or bring back the ref, comment or ApplyTimeMutation that it came from";
        diagnostics.push(object.flag(&field, Diagnostic::new(Code::OrphanedToken, message, help)));
        fields.insert(field);
    }
    fields
}

/// Our tokens in a Destination or in another URL that was copied without its mutation.
fn copied(
    context: &Context<'_>,
    object: &Object<'_>,
    reported: &FxHashSet<FieldPath>,
    diagnostics: &mut Diagnostics,
) {
    let applied = context.edits.applied(object);
    let mut filled = FxHashSet::default();
    for line in context.mutations(object) {
        let Ok(query) = Query::parse(&line.entry.target_path) else {
            return;
        };
        let places = query.places_for_applier(applied);
        if places.is_empty() {
            // The check of its path reports it, or only the applier can tell.
            return;
        }
        filled.extend(places.into_iter().map(|field| (field, line.entry.token())));
    }
    let links = context.wiring.of(object.id);
    for (field, text) in strings_in(applied) {
        let is_open = |token| {
            !filled.contains(&(field.clone(), Some(token)))
                && !filled.contains(&(field.clone(), None))
        };
        let Some(token) = tokens_in(text).find(|token| is_open(*token)) else {
            continue;
        };
        let link = links
            .iter()
            .find(|link| field.starts_with(&link.destination.path));
        let is_url = Url::split(text).scheme.is_some() && !text.contains(char::is_whitespace);
        let has_failed = link.is_some_and(|link| matches!(link.decision, Decision::Failed));
        if (link.is_none() && !is_url) || has_failed || reported.contains(&field) {
            continue;
        }
        let message =
            format!("resolve-sinks wrote `{token}` elsewhere, and no mutation fills it here");
        let help = match link {
            Some(_) => "write the `ref` in place of this `uri`",
            None => "set this value with an entry of the mapping's `fields`, or take the token out",
        };
        diagnostics.push(object.flag(&field, Diagnostic::new(Code::OrphanedToken, message, help)));
    }
}
