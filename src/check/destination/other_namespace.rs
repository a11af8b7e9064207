//! Some kinds may not have a ref into another namespace.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::positions::{self, OtherNamespace};
use crate::knative::webhook;
use crate::object::may_be_one_namespace;
use crate::resolve::Link;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let Some(target) = link.kept_target() else {
        return;
    };
    // The webhook does not look at a ref that has a `uri` beside it.
    if link.destination.uri.is_some() {
        return;
    }
    let home = context.index.namespace(link.holder.id);
    // It compares the namespace of a ref to a cluster-scoped kind too.
    if may_be_one_namespace(target.key.namespace.or(target.reference.namespace), home) {
        return;
    }
    let because = match positions::traits_at(link.holder.kind, &link.destination.path)
        .other_namespace
    {
        OtherNamespace::Refused => "",
        OtherNamespace::ByBrokerDefaults if webhook::confines_brokers(context.cluster, home) => {
            ", since config-br-defaults sets `disallowDifferentNamespaceConfig`"
        }
        OtherNamespace::ByBrokerDefaults | OtherNamespace::Allowed => return,
    };
    let message = format!(
        "Knative refuses a {}'s ref into another namespace, as this one to {}{because}",
        link.holder.kind.kind, target.key
    );
    diagnostics.report(
        Code::InvalidDestination,
        message,
        "resolve the ref with `action: address`, or move the target",
    );
}
