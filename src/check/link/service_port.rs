//! Knative sends to port 80 or 443 of a core Service, whatever ports it has.

use super::kept;
use crate::check::context::Context;
use crate::check::inventory::only_if;
use crate::check::lookalike::possible_objects;
use crate::check::ports;
use crate::diagnostic::{Code, Condition, Diagnostic, Diagnostics};
use crate::knative::addressable::EVENT_LISTENER;
use crate::knative::implied::{self, LISTENER_PREFIX};
use crate::object::known::SERVICE;
use crate::resolve::Link;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    let Some(target) = kept::looked_up(context, link).filter(|target| target.key.kind == SERVICE)
    else {
        return;
    };
    let uri = link.destination.uri.as_deref().unwrap_or_default();
    let replaces_host = uri.starts_with("//");
    if replaces_host || (target.is_absent() && link.is_external()) {
        return;
    }
    let port = if link.destination.has_ca_certs() {
        443
    } else {
        80
    };
    let mut owners = possible_objects(index, target.key);
    if owners.is_empty()
        && let Some((source, ports)) = implied::event_source_ports(index, target.key)
    {
        if !ports.contains(&port.to_string().as_str()) {
            let message = format!(
                "Knative will send to port {port} of the Service of {}, which has only {}",
                index.key(source.id),
                ports.join(", ")
            );
            let help =
                "point the ref at the EventSource itself, and resolve it with `unmapped: auto`";
            let warning = Diagnostic::new(Code::ServicePort, message, help);
            diagnostics.push(warning.also_at(source.name_anchor()));
        }
        return;
    }
    let mut help = format!(
        "add port {port} to the Service, or resolve the ref with `unmapped: auto` or `action: address`"
    );
    if owners.is_empty()
        && link.holder.is_built()
        && !context.is_knatives_namespace(target.key.namespace)
    {
        let message = format!("Knative will send to port {port} of {}", target.key);
        let help = format!("add port {port} to the Service, or write its URL as the `uri`");
        let warning = Diagnostic::new(Code::ServicePort, message, help);
        let holder = index.key(link.holder.id);
        diagnostics.push(only_if(
            Condition::ClosedPort(port),
            warning,
            holder,
            target.key,
        ));
    }
    if owners.is_empty()
        && let Some(name) = target.key.name.strip_prefix(LISTENER_PREFIX)
    {
        owners = possible_objects(index, EVENT_LISTENER.named(target.key.namespace, name));
        help = format!(
            "write `apiVersion: {}/v1beta1`, `kind: EventListener` and `name: {name}`",
            EVENT_LISTENER.group
        );
    }
    if let Some(lack) = ports::lack(index, &owners, port) {
        let message = format!(
            "Knative will send to port {port} of {}, which has only {}",
            lack.service, lack.has
        );
        diagnostics.push(Diagnostic::new(Code::ServicePort, message, help).also_at(lack.anchor));
    }
}
