//! Links that the cluster admits, and that can never work.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::kinds::SERVING;
use crate::knative::links::{Notation, Role};
use crate::object::{GroupKind, Object, is_built_in};
use crate::resolve::Pointer;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if object.is_local_config() {
        return;
    }
    for pointer in context.wiring.pointers(object.id) {
        let Some(kind) = pointer.site.kind().filter(|_| !pointer.is_unfilled) else {
            continue;
        };
        let fault = wrong_kind(pointer, kind)
            .or_else(|| no_identity(pointer, kind))
            .or_else(|| wrong_camel_end(context, pointer, kind));
        if let Some((message, help)) = fault {
            let warning = Diagnostic::new(Code::UnusableLink, message, help);
            diagnostics.push(warning.anchored(pointer.anchor()));
        }
    }
}

fn wrong_kind(pointer: &Pointer<'_>, kind: GroupKind<'_>) -> Option<(String, String)> {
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
    let help = match (
        alike.find(|it| it.kind.eq_ignore_ascii_case(kind.kind)),
        field.takes,
    ) {
        (Some(meant), _) => format!("correct the `apiVersion` or the `kind`, to name a {meant}"),
        (None, [only]) => format!("name a {}", only.kind),
        _ => "name a Broker, a channel, a Service or a Kamelet, or give its URL as the `uri`"
            .to_owned(),
    };
    Some((message, help))
}

fn no_identity(pointer: &Pointer<'_>, kind: GroupKind<'_>) -> Option<(String, String)> {
    let is_program = is_built_in(kind) || kind.group == SERVING;
    (pointer.site.field.role == Role::Sender && is_program).then(|| {
        let message = format!("a {kind} has no `status.auth`, so this policy is never ready");
        let help = "name the SinkBinding that gives it its sink, or write `sub: system:serviceaccount:NAMESPACE:NAME`";
        (message, help.to_owned())
    })
}

fn wrong_camel_end(
    context: &Context<'_>,
    pointer: &Pointer<'_>,
    kind: GroupKind<'_>,
) -> Option<(String, String)> {
    let site = pointer.site;
    if site.field.notation != Notation::CamelReference {
        return None;
    }
    let uri = pointer.holder.node.at(&site.entry().key("uri"));
    if uri.is_some_and(|it| !it.is_null()) {
        let message = "Camel K takes a `ref` or a `uri` here, and fails on both";
        return Some((message.to_owned(), "remove one of them".to_owned()));
    }
    let other = pointer.other_namespace(context.index)?;
    kind.group.ends_with(".knative.dev").then(|| {
        let message = format!(
            "Camel K cannot use a {} in another namespace, `{}`",
            kind.kind,
            clip(other)
        );
        let help = format!("put the {} in that namespace", pointer.holder.kind.kind);
        (message, help)
    })
}
