//! Knative sends to port 80 or 443 of a core Service, whatever ports it has.

use super::kept;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::service;
use crate::object::known::SERVICE;
use crate::object::{Object, has_placeholder};
use crate::resolve::Link;
use crate::yaml::Node;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let Some(target) = kept::looked_up(context, link).filter(|target| target.key.kind == SERVICE)
    else {
        return;
    };
    if target.is_absent() && link.is_external() {
        return;
    }
    let port = if link.destination.has_ca_certs() {
        "443"
    } else {
        "80"
    };
    let services = kept::possible_objects(context.index, target);
    if let Some(&first) = services.first()
        && services
            .iter()
            .all(|&id| lacks(context.index.object(id), port))
    {
        let has = service::list_ports(&service::ports(context.index.object(first)));
        let message = format!(
            "Knative will send to port {port} of {}, which has only {has}",
            target.key
        );
        let help =
            format!("add port {port} to the Service, or resolve the ref with `action: address`");
        diagnostics.report(Code::ServicePort, message, help);
    }
}

fn lacks(service: &Object<'_>, number: &str) -> bool {
    let ports = service::ports(service);
    let is_alias = service
        .node
        .get_in(&["spec", "type"])
        .and_then(Node::as_str)
        == Some("ExternalName");
    !is_alias
        && !ports.is_empty()
        && ports
            .iter()
            .all(|port| port.number != number && !has_placeholder(port.number))
}
