//! Knative sends to port 80 or 443 of a core Service, whatever ports it has.

use super::kept;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::service;
use crate::object::known::SERVICE;
use crate::resolve::Link;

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
            .all(|&id| service::lacks_port(context.index, context.index.object(id), port))
    {
        let has = service::list_ports(context.index.object(first));
        let message = format!(
            "Knative will send to port {port} of {}, which has only {has}",
            target.key
        );
        let help = format!(
            "add port {port} to the Service, or resolve the ref with `unmapped: auto` or `action: address`"
        );
        diagnostics.report(Code::ServicePort, message, help);
    }
}
