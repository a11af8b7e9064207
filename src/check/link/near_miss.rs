//! A link's target is absent, but something close is there.

use super::sought::{self, Sought};
use super::{absent, subject};
use crate::check::context::Context;
use crate::check::inventory::{only_if, unless_supplied};
use crate::check::lookalike;
use crate::diagnostic::{Code, Condition, Diagnostic, Diagnostics};
use crate::knative::links::{Notation, Role};
use crate::object::Object;
use crate::parallel;

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let links = absent::links(context);
    let found = parallel::map(&links, |link| by_name(context, link));
    diagnostics.extend(found.into_iter().flatten());
}

fn by_name(context: &Context<'_>, link: &Sought<'_>) -> Option<Diagnostic> {
    let index = context.index;
    let Some((near, help)) = closest(context, link) else {
        return in_another_overlay(context, link);
    };
    let (wanted, other) = (link.target.key, index.key(near.id));
    let message = format!(
        "{wanted} ({}) is not in the input, but {other} ({}) is",
        wanted.kind, other.kind
    );
    let help = format!("if you mean that one, {help}");
    let warning = Diagnostic::new(Code::NearMiss, message, help)
        .anchored(link.anchor.clone())
        .also_at(near.name_anchor());
    Some(unless_supplied(warning, index.key(link.holder.id), wanted))
}

/// An overlay's link into another namespace is usually meant for what another overlay has. Only the
/// host can tell whether something close is there.
fn in_another_overlay(context: &Context<'_>, link: &Sought<'_>) -> Option<Diagnostic> {
    let (holder, wanted) = (context.index.key(link.holder.id), link.target.key);
    if !link.holder.is_built() || wanted.namespace == holder.namespace {
        return None;
    }
    let message = format!("{wanted} ({}) is not in the input", wanted.kind);
    let warning = Diagnostic::new(Code::NearMiss, message, "").anchored(link.anchor.clone());
    Some(only_if(Condition::Lookalike, warning, holder, wanted))
}

/// An object that differs from the target in just one way, and how to reach it.
pub(super) fn closest<'c>(
    context: &Context<'c>,
    link: &Sought<'_>,
) -> Option<(&'c Object<'c>, String)> {
    let (index, wanted) = (context.index, link.target.key);
    let notation = link
        .field
        .map_or(Notation::Reference, |field| field.notation);
    let name_key = match (link.field, notation) {
        (Some(field), Notation::Name(_)) => field.key,
        _ => "name",
    };
    let kinds = lookalike::of_other_kind(index, wanted).into_iter();
    let mut kinds = kinds.map(|id| index.object(id));
    let can_stand_in = |other: &&Object<'_>| match notation {
        Notation::Name(_) => false,
        _ => {
            other.id != link.holder.id
                && (link.role() != Some(Role::Subject) || subject::has_pod_template(other))
        }
    };
    if let Some(other) = kinds.find(can_stand_in) {
        // No real kind starts in lower case, so there the object is what is wrong.
        if other.kind.kind.starts_with(char::is_lowercase) {
            return Some((other, format!("give it `kind: {}`", wanted.kind.kind)));
        }
        return Some((other, write_kind(other)));
    }
    if let Some(id) = lookalike::with_like_name(index, wanted, link.holder) {
        let other = index.object(id);
        return Some((other, format!("write `{name_key}: {}`", other.name)));
    }

    // What Knative installs is not expected in the input.
    let elsewhere = lookalike::in_other_namespace(index, wanted)
        .filter(|_| !context.is_knatives_namespace(wanted.namespace));
    let id = lookalike::qualified(index, wanted).or(elsewhere)?;
    let (other, namespace) = (index.object(id), index.namespace(id)?);
    let name = format!("`{name_key}: {}`", other.name);
    let help = if Some(namespace) == wanted.namespace {
        format!("write {name}")
    } else if !matches!(link.role(), None | Some(Role::Config)) {
        let holder = link.holder.kind.kind;
        format!("put the {holder} in the namespace `{namespace}`, with {name}")
    } else if other.name == wanted.name {
        format!("write `namespace: {namespace}`")
    } else {
        format!("write {name} and `namespace: {namespace}`")
    };
    Some((other, help))
}

fn write_kind(other: &Object<'_>) -> String {
    format!(
        "write `apiVersion: {}` and `kind: {}`",
        other.api_version, other.kind.kind
    )
}

/// A subject's selector finds nothing, but would in another group.
pub(crate) fn check_selector(
    context: &Context<'_>,
    holder: &Object<'_>,
    diagnostics: &mut Diagnostics,
) {
    for pointer in context.wiring.pointers(holder.id) {
        let Some(subject) = sought::by_labels(context, pointer) else {
            continue;
        };
        let Some(other) = selected_in_other_group(context, &subject) else {
            continue;
        };
        let message = format!(
            "no {} in the input has the labels `{}`, but {} ({}) does",
            subject.kind,
            subject.selector,
            context.index.key(other.id),
            other.kind
        );
        let help = format!("if you mean that one, {}", write_kind(other));
        let warning = Diagnostic::new(Code::NearMiss, message, help);
        diagnostics.push(
            warning
                .anchored(pointer.anchor())
                .also_at(other.name_anchor()),
        );
    }
}

pub(super) fn selected_in_other_group<'c>(
    context: &Context<'c>,
    subject: &sought::Selected<'_>,
) -> Option<&'c Object<'c>> {
    if !subject.objects.is_empty() {
        return None;
    }
    let any_group = (None, subject.kind.kind);
    let ids = subject
        .selector
        .select(context.index, any_group, subject.namespace);
    let mut objects = ids.iter().map(|&id| context.index.object(id));
    objects.find(|object| subject::has_pod_template(object))
}
