//! A token waits for `status.address` of a kind that may never publish one.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::knative::addressable::{self, Addressability};
use crate::resolve::Link;
use crate::rules::catalogue;

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    // A rule of the user's says that the kind has an address.
    link.rule.filter(|it| context.rules.is_fallback(it))?;
    let (target, field) = (
        link.target.as_ref()?,
        link.resolution()?.uri.holes().next()?,
    );
    let kind = target.key.kind;
    let addressability = addressable::of(kind, &context.index.kinds);
    (matches!(addressability, Addressability::Unknown) && !catalogue::knows(kind)).then(|| {
        let message = format!(
            "a token waits for `{}` of {}, but {kind} is not known to publish an address",
            field.path, target.key
        );
        let help = "add a rule for it: a `url`, or `action: address` if it does publish one";
        Diagnostic::new(Code::UnknownAddressable, message, help)
    })
}
