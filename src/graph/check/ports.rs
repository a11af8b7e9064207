//! Whether anything listens on a port of a Service, be it written out or made by a controller.

use crate::diagnostic::{Anchor, Mark};
use crate::graph::{Graph, NodeId};
use crate::knative::addressable::EVENT_LISTENER;
use crate::knative::implied::{self, LISTENER_PREFIX};
use crate::knative::kinds::SERVING;
use crate::knative::service;
use crate::object::known::SERVICE;
use crate::object::{Index, Object, has_placeholder};
use crate::path::FieldPath;

/// A Service that lacks a port.
pub(super) struct Lack {
    pub(super) service: String,
    /// Its ports, in words.
    pub(super) has: String,
    /// The port to use, if there is no doubt.
    pub(super) only_port: Option<u16>,
    /// The scheme that that port speaks, if its number or its marks tell.
    pub(super) scheme: Option<&'static str>,
    pub(super) anchor: Anchor,
}

/// There is one only if each of `owners`, any of which may be the one that is applied, lacks the port.
pub(super) fn lack(graph: &Graph<'_>, owners: &[NodeId], port: u16) -> Option<Lack> {
    let port = port.to_string();
    let of_owner = |&it: &NodeId| lack_of(graph.context(it).index, graph.object(it), &port);
    let lacks: Option<Vec<Lack>> = owners.iter().map(of_owner).collect();
    lacks?.into_iter().next()
}

fn lack_of(index: &Index<'_>, owner: &Object<'_>, port: &str) -> Option<Lack> {
    let key = index.key(owner.id);
    if owner.kind == SERVICE {
        if !service::lacks_port(index, owner, port) {
            return None;
        }
        let only = match service::ports(owner)[..] {
            [only] if only.may_be_tcp() => Some(only),
            _ => None,
        };
        let only_port = only.and_then(|it| service::dialled_number(index, owner, &it).ok());
        return Some(Lack {
            service: key.to_string(),
            has: service::list_ports(owner),
            only_port,
            scheme: only.and_then(|it| it.scheme()),
            anchor: owner.located(&FieldPath::of(&["spec", "ports"]), &Mark::Field),
        });
    }
    let (service, number, other) = if owner.kind == EVENT_LISTENER {
        let service = format!("the Service `{LISTENER_PREFIX}{}` of {key}", key.name);
        // The other is for metrics.
        (service, implied::listener_port(owner)?, "9000")
    } else if owner.kind.group == SERVING {
        // The container's own port is behind Knative's gateway.
        (format!("Knative {key}"), "80", "443")
    } else {
        return None;
    };
    (port != number && port != other && !has_placeholder(number)).then(|| Lack {
        service,
        has: number.to_owned(),
        only_port: number.parse().ok(),
        scheme: Some(if implied::listener_has_tls(owner) {
            "https"
        } else {
            "http"
        }),
        anchor: owner.located(&FieldPath::of(&["metadata", "name"]), &Mark::Field),
    })
}
