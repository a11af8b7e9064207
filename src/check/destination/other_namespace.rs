//! Some kinds may not have a ref into another namespace.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::positions;
use crate::object::may_be_one_namespace;
use crate::resolve::Link;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let Some(target) = link.kept_target() else {
        return;
    };
    let stays_inside = may_be_one_namespace(
        target.key.namespace,
        context.index.namespace(link.holder.id),
    );
    if !stays_inside && positions::of(link.holder.kind).traits.same_namespace {
        let message = format!(
            "Knative refuses a {}'s ref into another namespace, as this one to {}",
            link.holder.kind.kind, target.key
        );
        diagnostics.report(
            Code::InvalidDestination,
            message,
            "move the target, or resolve the ref with `action: address`",
        );
    }
}
