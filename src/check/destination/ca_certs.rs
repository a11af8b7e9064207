//! The `CACerts` that an author wrote must be a certificate, and must be allowed.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::{positions, webhook};
use crate::object::has_placeholder;
use crate::resolve::Link;

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let destination = link.destination;
    let Some(pem) = destination.ca_certs else {
        return;
    };
    let traits = positions::of(link.holder.kind).traits;
    if traits.refuses_ca_certs {
        let message = format!(
            "Knative refuses `CACerts` on the sink of this {}",
            link.holder.kind.kind
        );
        return diagnostics.report(
            Code::InvalidDestination,
            message,
            "remove it, and trust the CA through a trust bundle",
        );
    }
    // The webhook looks at it only where there is a `uri`.
    let will_have_uri = link.literal_uri().is_some()
        || link.rule.is_some_and(|rule| rule.writes_url())
        || (link.kept_target().is_some() && destination.uri.is_some());
    if traits.validated
        && will_have_uri
        && !destination.is_overwritten("CACerts")
        && !has_placeholder(pem)
    {
        diagnostics.ok(webhook::check_certificate(pem));
    }
}
