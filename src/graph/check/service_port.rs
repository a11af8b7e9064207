//! Knative sends to port 80 or 443 of a core Service, whatever ports it has.

use super::{near_miss, ports};
use crate::diagnostic::{Code, Diagnostic, Safety};
use crate::graph::{Asker, Edge, Presence};
use crate::knative::addressable::EVENT_LISTENER;
use crate::knative::implied;
use crate::knative::service::Endpoint;
use crate::object::known::SERVICE;
use crate::object::{Index, Key};

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let (context, link) = (asker.context, edge.link()?);
    let target = edge.looked_up().filter(|it| it.key.kind == SERVICE)?;
    let uri = link.destination.uri.as_deref().unwrap_or_default();
    let replaces_host = uri.starts_with("//");
    if replaces_host || (target.is_absent() && link.is_external()) {
        return None;
    }
    let port = Endpoint::by_default(link.destination.has_ca_certs()).port;
    let mut steps = Vec::new();
    let (owners, help) = match &edge.presence {
        Presence::Present(services) => {
            let way_out = match context.way_to_render() {
                Some(way) if context.is_unrendered(link) => way,
                _ if target.is_absent() => "write its URL as the `uri`",
                _ => "resolve the ref with `unmapped: auto` or `action: address`",
            };
            let help = format!("add port {port} to the Service, or {way_out}");
            (&services[..], help)
        }
        Presence::Made(listener) => {
            let api_version = format!("{}/v1beta1", EVENT_LISTENER.group);
            let (kind, name) = (EVENT_LISTENER.kind, asker.graph.key(*listener).name);
            let keys = [
                ("apiVersion", &*api_version),
                ("kind", kind),
                ("name", name),
            ];
            steps = near_miss::writing(edge, &keys);
            let help =
                format!("write `apiVersion: {api_version}`, `kind: {kind}` and `name: {name}`");
            (std::slice::from_ref(listener), help)
        }
        _ => return of_event_source(context.index, target.key, port),
    };
    let lack = ports::lack(asker.graph, owners, port)?;
    let message = format!(
        "Knative will send to port {port} of {}, which has only {}",
        lack.service, lack.has
    );
    let warning = Diagnostic::new(Code::ServicePort, message, help).fixed_by(Safety::Unsafe, steps);
    Some(warning.also_at(lack.anchor))
}

fn of_event_source(index: &Index<'_>, service: Key<'_>, port: u16) -> Option<Diagnostic> {
    let (source, ports) = implied::event_source_ports(index, service)?;
    if ports.contains(&port.to_string().as_str()) {
        return None;
    }
    let message = format!(
        "Knative will send to port {port} of the Service of {}, which has only {}",
        index.key(source.id),
        ports.join(", ")
    );
    let help = "point the ref at the EventSource itself, and resolve it with `unmapped: auto`";
    Some(Diagnostic::new(Code::ServicePort, message, help).also_at(source.name_anchor()))
}
