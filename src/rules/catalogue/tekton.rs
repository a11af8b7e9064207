//! Tekton's EventListener.

use super::inquiry::{Field, Inquiry};
use super::parts::UrlParts;
use super::service;
use crate::diagnostic::Diagnostic;
use crate::knative::implied::listener_has_tls;
use crate::knative::service::{Endpoint, port_number};
use crate::template::{Blocked, Rendered};

const RESOURCE: &[&str] = &["spec", "resources", "kubernetesResource"];
const DEFAULT_PORT: u16 = 8080;
const DEFAULT_TLS_PORT: u16 = 8443;

/// There is none if a custom resource runs the listener, since that has an address of its own.
pub(super) fn predict(inquiry: &Inquiry<'_>) -> Result<Option<Rendered>, Blocked> {
    let listener = inquiry.target()?;
    if listener
        .at(&["spec", "resources", "customResource"])
        .exists()
    {
        return Ok(None);
    }
    let resource = listener.at(RESOURCE);
    let (mut port, mut why_port) = match resource.get("servicePort").text()? {
        Some(port) => (port_number(port, &listener.key)?, "its `servicePort`"),
        None => (DEFAULT_PORT, "Tekton's default port"),
    };
    let https = has_certificate(&listener)?;
    let mut why_scheme = "it is given no certificate";
    if https {
        why_scheme = "it is given `TLS_CERT` and `TLS_KEY`";
        if port == DEFAULT_PORT {
            (port, why_port) = (DEFAULT_TLS_PORT, "Tekton's default port for TLS");
        }
    }
    let url = UrlParts {
        endpoint: Endpoint {
            https,
            why_scheme,
            port,
            why_port: why_port.to_owned(),
        },
        endpoint_source: resource.source(),
        host: service::generated_host(inquiry, &format!("el-{}", listener.key.name))?,
        path: None,
    };
    Ok(Some(url.spell()))
}

/// Its status says `http` even when it serves only TLS.
pub(super) fn correct_published(inquiry: &Inquiry<'_>, url: String) -> Result<String, Diagnostic> {
    match (inquiry.object, url.strip_prefix("http://")) {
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
