//! A token waits for `status.address` of a kind that may never publish one.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::addressable::{self, Addressability};
use crate::resolve::Link;
use crate::rules::catalogue;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let (Some(rule), Some(target), Some(resolution)) = (link.rule, &link.target, link.resolution())
    else {
        return;
    };
    // A rule of the user's says that the kind has an address.
    if !context.rules.is_fallback(rule) {
        return;
    }
    let (kind, Some(field)) = (target.key.kind, resolution.uri.holes().next()) else {
        return;
    };
    let addressability = addressable::of(kind, &context.index.kinds);
    if matches!(addressability, Addressability::Unknown) && !catalogue::knows(kind) {
        let message = format!(
            "a token waits for `{}` of {}, but {kind} is not known to publish an address",
            field.path, target.key
        );
        let help = "add a rule for it: a `url`, or `action: address` if it does publish one";
        diagnostics.report(Code::UnknownAddressable, message, help);
    }
}
