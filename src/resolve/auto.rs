//! `unmapped: auto`: an address is written only where Knative would fail.

use super::certainty;
use super::facts::Facts;
use super::target::Target;
use crate::knative::addressable::{self, Addressability};
use crate::knative::{implied, service};
use crate::object::Object;
use crate::object::known::SERVICE;
use crate::rules::catalogue;

/// What would come of a ref that is left to Knative.
#[derive(PartialEq, Eq)]
pub(super) enum Outlook {
    /// It would fail, and the catalogue knows a better way.
    NeedsAddress,
    Works,
    Unknown,
}

/// With `https`, the Destination has `CACerts`.
pub(super) fn outlook(
    facts: &Facts<'_>,
    holder: &Object<'_>,
    target: &Target<'_>,
    https: bool,
) -> Outlook {
    let kind = target.key.kind;
    if target.is_mapped_by_knative(facts.mapping, holder) {
        return Outlook::Unknown;
    }
    if kind == SERVICE {
        let port = if https { "443" } else { "80" };
        return match target.object(facts.index) {
            Some(service) => of_service(facts, service, port),
            None => of_absent_service(facts, target, port),
        };
    }
    match addressable::of(kind, &facts.index.kinds) {
        Addressability::Publishes => Outlook::Works,
        _ if catalogue::stands_in_for(kind) => Outlook::NeedsAddress,
        _ => Outlook::Unknown,
    }
}

fn of_service(facts: &Facts<'_>, service: &Object<'_>, port: &str) -> Outlook {
    if !service::lacks_port(facts.index, service, port) {
        return Outlook::Works;
    }
    // A mutation may yet give it the port.
    for (object, field) in service::inputs(facts.index, service) {
        if certainty::require(facts, object, &[field], "be judged").is_err() {
            return Outlook::Unknown;
        }
    }
    Outlook::NeedsAddress
}

/// An EventListener says which port its Service will have.
fn of_absent_service(facts: &Facts<'_>, target: &Target<'_>, port: &str) -> Outlook {
    match implied::sure_maker(facts.index, target.key).and_then(implied::listener_port) {
        Some(only) if only != port => Outlook::NeedsAddress,
        _ => Outlook::Unknown,
    }
}
