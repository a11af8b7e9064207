//! Some kinds may not have a ref into another namespace.

use super::schema::traits_of;
use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::knative::positions::OtherNamespace;
use crate::knative::webhook;
use crate::object::may_be_one_namespace;
use crate::resolve::Link;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    // The webhook does not look at a ref that has a `uri` beside it.
    let target = link
        .kept_target()
        .filter(|_| link.destination.uri.is_none())?;
    let home = context.index.namespace(link.holder.id);
    // It compares the namespace of a ref to a cluster-scoped kind too.
    if may_be_one_namespace(target.key.namespace.or(target.reference.namespace), home) {
        return None;
    }
    let because = match traits_of(link).other_namespace {
        OtherNamespace::Refused => "",
        OtherNamespace::ByBrokerDefaults if webhook::confines_brokers(context.cluster, home) => {
            ", since config-br-defaults sets `disallowDifferentNamespaceConfig`"
        }
        OtherNamespace::ByBrokerDefaults | OtherNamespace::Allowed => return None,
    };
    let message = format!(
        "Knative refuses a {}'s ref into another namespace, as this one to {}{because}",
        link.holder.kind.kind, target.key
    );
    let help = "resolve the ref with `action: address`, or move the target";
    Some(Diagnostic::new(Code::InvalidDestination, message, help))
}
