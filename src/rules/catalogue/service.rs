//! The URL of a core Service, which workloads and some routes lead to.

use super::inquiry::{Field, Inquiry};
use super::parts::{Reasoned, UrlParts};
use crate::diagnostic::Diagnostic;
use crate::knative::implied;
use crate::knative::service::{self, Endpoint, Port};
use crate::object::{Key, Object};
use crate::template::{Blocked, Rendered};

/// The target is the Service itself, which need not be in the input.
pub(super) fn address(inquiry: &mut Inquiry<'_>) -> Result<Rendered, Blocked> {
    const WHY: &str = "the Service's DNS name";
    if inquiry.object.is_some() {
        return Ok(url(inquiry, &inquiry.target()?, WHY)?.spell());
    }
    require_default_port(inquiry)?;
    let parts = UrlParts {
        endpoint: Endpoint::by_default(inquiry.has_ca_certs),
        endpoint_source: inquiry.key.to_string(),
        host: host(inquiry, inquiry.key, None, WHY)?,
        path: None,
    };
    Ok(parts.spell())
}

/// Refuses the target, an absent Service, if an EventSource has it made without the default port.
fn require_default_port(inquiry: &Inquiry<'_>) -> Result<(), Blocked> {
    let Some((source, ports)) = implied::event_source_ports(inquiry.index, inquiry.key) else {
        return Ok(());
    };
    let default = Endpoint::by_default(inquiry.has_ca_certs).port.to_string();
    if ports.contains(&default.as_str()) {
        return Ok(());
    }
    let source = inquiry.index.key(source.id);
    let why = format!("it is made for {source}, and has no port {default}");
    Err(inquiry.no_address(&why, "point the ref at the EventSource itself"))
}

/// `why` says how the Service was chosen.
pub(super) fn url(
    inquiry: &Inquiry<'_>,
    service: &Field<'_>,
    why: &str,
) -> Result<UrlParts, Diagnostic> {
    url_among(inquiry, service, &ports(inquiry, service)?, why)
}

/// As [`url`], with a choice of only some of its [`ports`].
pub(super) fn url_among(
    inquiry: &Inquiry<'_>,
    service: &Field<'_>,
    ports: &[Port<'_>],
    why: &str,
) -> Result<UrlParts, Diagnostic> {
    Ok(UrlParts {
        endpoint: service::endpoint(inquiry.index, service.object, ports, inquiry.has_ca_certs)?,
        endpoint_source: service.at(&["spec", "ports"]).source(),
        host: host(inquiry, service.key, Some(service.object), why)?,
        path: None,
    })
}

/// The ports of the Service, unless a mutation will change them.
pub(super) fn ports<'q>(
    inquiry: &Inquiry<'_>,
    service: &Field<'q>,
) -> Result<Vec<Port<'q>>, Diagnostic> {
    for (object, field) in service::inputs(inquiry.index, service.object) {
        inquiry.certainty.require_field(object, &field)?;
    }
    Ok(service::ports(service.object))
}

pub(super) fn host(
    inquiry: &Inquiry<'_>,
    service: Key<'_>,
    object: Option<&Object<'_>>,
    why: &str,
) -> Result<Reasoned, Diagnostic> {
    let namespace = inquiry.certainty.require_name(service, object)?;
    let host = inquiry.cluster.host(service.name, namespace);
    Ok(Reasoned::text(host, why, service.to_string()))
}

/// The host of the Service that a controller makes for the target, and names after it.
pub(super) fn generated_host(inquiry: &Inquiry<'_>, name: &str) -> Result<Reasoned, Diagnostic> {
    let namespace = inquiry
        .certainty
        .require_name(inquiry.key, inquiry.object)?;
    Ok(Reasoned::text(
        inquiry.cluster.host(name, namespace),
        "the Service that its controller makes",
        inquiry.key.to_string(),
    ))
}
