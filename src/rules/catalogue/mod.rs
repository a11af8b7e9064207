//! The addresses of kinds that are not Knative's: Services, workloads, routes, operators and cloud functions.
//!
//! What is unknown or ambiguous is an error, and each part of a URL says why it was chosen.

mod argo_events;
mod functions;
mod hosts;
mod http_route;
mod ingress;
mod inquiry;
mod late;
mod listeners;
mod openshift;
mod parts;
mod paths;
mod route_rules;
mod selecting;
mod service;
mod tekton;
mod workloads;

pub(crate) use inquiry::{Certainty, Inquiry, UnsettledSelectors};
pub(crate) use tekton::{correct_published, predict};

use crate::knative::addressable::INFERENCE_SERVICE;
use crate::knative::implied::EVENT_SOURCE;
use crate::object::known::SERVICE;
use crate::object::{GroupKind, pods};
use crate::template::{Blocked, Rendered};

type Method = fn(&mut Inquiry<'_>) -> Result<Rendered, Blocked>;

/// The kinds that are neither workloads nor cloud functions.
#[rustfmt::skip]
const METHODS: &[(GroupKind<'static>, Method)] = &[
    (SERVICE, service::address),
    (GroupKind::new("networking.k8s.io", "Ingress"), ingress::address),
    (GroupKind::new("gateway.networking.k8s.io", "HTTPRoute"), http_route::address),
    (GroupKind::new("route.openshift.io", "Route"), openshift::address),
    (EVENT_SOURCE, argo_events::address),
];

fn method(kind: GroupKind<'_>) -> Option<Method> {
    if pods::pod_path(kind).is_some() {
        return Some(workloads::address);
    }
    let row = METHODS.iter().find(|(known, _)| *known == kind);
    row.map(|(_, method)| *method)
}

/// True if [`address`] gives the kind's address.
pub(crate) fn knows(kind: GroupKind<'_>) -> bool {
    method(kind).is_some() || functions::find(kind).is_some()
}

/// True for a kind that Knative finds no address for, but the catalogue does.
pub(crate) fn stands_in_for(kind: GroupKind<'_>) -> bool {
    kind != SERVICE && knows(kind)
}

/// The address of a kind that publishes none in `status.address`, if the catalogue knows the kind.
pub(crate) fn address(inquiry: &mut Inquiry<'_>) -> Result<Option<Rendered>, Blocked> {
    if let Some(method) = method(inquiry.key.kind) {
        return method(inquiry).map(Some);
    }
    let function = functions::find(inquiry.key.kind);
    function.map(|it| it.address(inquiry)).transpose()
}

/// True if the kind's published address ends with its host, so that a path can follow it.
pub(crate) fn publishes_no_path(kind: GroupKind<'_>) -> bool {
    kind == INFERENCE_SERVICE
}

/// True if the kind's address ends in `/`, even while it is deferred.
pub(crate) fn ends_in_slash(kind: GroupKind<'_>) -> bool {
    functions::find(kind).is_some_and(functions::Function::ends_in_slash)
}
