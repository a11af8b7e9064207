//! The `CACerts` that an author wrote must be a certificate, and must be allowed.

use crate::check::context::Context;
use crate::diagnostic::Code;
use crate::diagnostic::Diagnostic;
use crate::knative::{positions, webhook};
use crate::object::has_placeholder;
use crate::resolve::Link;

pub(super) fn check(_: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let destination = link.destination;
    let pem = destination.ca_certs?;
    let traits = positions::of(link.holder.kind).traits;
    if traits.refuses_ca_certs {
        let message = format!(
            "Knative refuses `CACerts` on the sink of this {}",
            link.holder.kind.kind
        );
        let help = "remove it, and trust the CA through a trust bundle";
        return Some(Diagnostic::new(Code::InvalidDestination, message, help));
    }
    // The webhook looks at it only where there is a `uri`.
    let will_have_uri = link.literal_uri().is_some()
        || link.rule.is_some_and(|rule| rule.writes_url())
        || (link.kept_target().is_some() && destination.uri.is_some());
    let is_final = !destination.is_overwritten("CACerts") && !has_placeholder(pem);
    (traits.validated && will_have_uri && is_final)
        .then(|| webhook::check_certificate(pem).err())?
}
