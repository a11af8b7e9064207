//! Tekton's EventListener.

use super::inquiry::{Field, Inquiry};
use super::parts::UrlParts;
use super::service;
use crate::diagnostic::Diagnostic;
use crate::knative::addressable::EVENT_LISTENER;
use crate::knative::implied::{
    LISTENER_PORT, LISTENER_PREFIX, LISTENER_TLS_PORT, listener_has_tls,
};
use crate::knative::service::{Endpoint, port_number};
use crate::template::{Blocked, Rendered};

const RESOURCE: &[&str] = &["spec", "resources", "kubernetesResource"];

/// The address that the target will publish, if it is an EventListener.
pub(crate) fn predict(inquiry: &Inquiry<'_>) -> Result<Option<Rendered>, Blocked> {
    if inquiry.key.kind != EVENT_LISTENER {
        return Ok(None);
    }
    let listener = inquiry.target()?;
    // A custom resource that runs the listener has an address of its own.
    if listener
        .at(&["spec", "resources", "customResource"])
        .exists()
    {
        return Ok(None);
    }
    let resource = listener.at(RESOURCE);
    let number = |port| port_number(port, &listener.key);
    let (mut port, mut why_port) = match resource.get("servicePort").text()? {
        Some(port) => (number(port)?, "its `servicePort`"),
        None => (number(LISTENER_PORT)?, "Tekton's default port"),
    };
    let https = has_certificate(&listener)?;
    let mut why_scheme = "it is given no certificate";
    if https {
        why_scheme = "it is given `TLS_CERT` and `TLS_KEY`";
        if port == number(LISTENER_PORT)? {
            (port, why_port) = (number(LISTENER_TLS_PORT)?, "Tekton's default port for TLS");
        }
    }
    let name = format!("{LISTENER_PREFIX}{}", listener.key.name);
    let url = UrlParts {
        endpoint: Endpoint {
            https,
            why_scheme,
            port,
            why_port: why_port.to_owned(),
        },
        endpoint_source: resource.source(),
        host: service::generated_host(inquiry, &name)?,
        path: None,
    };
    Ok(Some(url.spell()))
}

/// The URL that works, given the published one. A listener's says `http` even when it serves only TLS.
pub(crate) fn correct_published(inquiry: &Inquiry<'_>, url: String) -> Result<String, Diagnostic> {
    let listener = inquiry
        .object
        .filter(|_| inquiry.key.kind == EVENT_LISTENER);
    match (listener, url.strip_prefix("http://")) {
        (Some(listener), Some(rest)) if has_certificate(&inquiry.read(listener))? => {
            Ok(format!("https://{rest}"))
        }
        _ => Ok(url),
    }
}

/// Refuses to tell while the name of a variable is not final.
fn has_certificate(listener: &Field<'_>) -> Result<bool, Diagnostic> {
    let pod = listener.at(RESOURCE).at(&["spec", "template", "spec"]);
    if let Some(container) = pod.get("containers").items().first() {
        for variable in container.get("env").items() {
            variable.get("name").text()?;
        }
    }
    Ok(listener_has_tls(listener.object))
}
