//! Links that the cluster admits, and that can never work.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::kinds::SERVING;
use crate::knative::links::{Notation, Role};
use crate::object::{GroupKind, is_built_in};
use crate::resolve::Pointer;
use crate::wording::clip;

pub(super) fn check(context: &Context<'_>, pointer: &Pointer<'_>) -> Option<Diagnostic> {
    let kind = pointer.site.kind()?;
    wrong_kind(pointer, kind)
        .or_else(|| no_identity(pointer, kind))
        .or_else(|| wrong_camel_end(context, pointer, kind))
}

fn wrong_kind(pointer: &Pointer<'_>, kind: GroupKind<'_>) -> Option<Diagnostic> {
    let (field, holder) = (pointer.site.field, pointer.holder.kind);
    // Knative's own kinds have a webhook, which refuses it.
    if field.takes.is_empty()
        || field.takes.contains(&kind)
        || holder.group.ends_with(".knative.dev")
    {
        return None;
    }
    let message = format!("a {} cannot use a {kind} here", holder.kind);
    let mut alike = field.takes.iter();
    let meant = alike.find(|it| it.kind.eq_ignore_ascii_case(kind.kind));
    let help = match (meant, field.takes) {
        (Some(meant), _) => format!("correct the `apiVersion` or the `kind`, to name a {meant}"),
        (None, [only]) => format!("name a {}", only.kind),
        _ => "name a Broker, a channel, a Service or a Kamelet, or give its URL as the `uri`"
            .to_owned(),
    };
    Some(Diagnostic::new(Code::UnusableLink, message, help))
}

fn no_identity(pointer: &Pointer<'_>, kind: GroupKind<'_>) -> Option<Diagnostic> {
    let is_program = is_built_in(kind) || kind.group == SERVING;
    (pointer.site.field.role == Role::Sender && is_program).then(|| {
        let message = format!("a {kind} has no `status.auth`, so this policy is never ready");
        let help = "name the SinkBinding that gives it its sink, or write `sub: system:serviceaccount:NAMESPACE:NAME`";
        Diagnostic::new(Code::UnusableLink, message, help)
    })
}

fn wrong_camel_end(
    context: &Context<'_>,
    pointer: &Pointer<'_>,
    kind: GroupKind<'_>,
) -> Option<Diagnostic> {
    let site = pointer.site;
    if site.field.notation != Notation::CamelReference {
        return None;
    }
    let uri = pointer.holder.node.at(&site.entry().key("uri"));
    if uri.is_some_and(|it| !it.is_null()) {
        let message = "Camel K takes a `ref` or a `uri` here, and fails on both";
        return Some(Diagnostic::new(
            Code::UnusableLink,
            message,
            "remove one of them",
        ));
    }
    let other = pointer.other_namespace(context.index)?;
    kind.group.ends_with(".knative.dev").then(|| {
        let message = format!(
            "Camel K cannot use a {} in another namespace, `{}`",
            kind.kind,
            clip(other)
        );
        let help = format!("put the {} in that namespace", pointer.holder.kind.kind);
        Diagnostic::new(Code::UnusableLink, message, help)
    })
}
