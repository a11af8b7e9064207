//! A ref to a workload's Service needs no mapping, if that listens where Knative sends.

use crate::diagnostic::{Anchor, Step};
use crate::knative::service::{self, Endpoint};
use crate::object::selectors::terms_of;
use crate::object::{Index, Object, pods};
use crate::resolve::Link;

/// The one Service that leads to the target and to no other workload, on the port that Knative dials.
pub(super) fn find<'a>(index: &Index<'a>, link: &Link<'_>) -> Option<&'a Object<'a>> {
    let workload = link.target.as_ref()?.object(index)?;
    let pod = workload.node.get_in(pods::pod_path(workload.kind)?)?;
    let labels = terms_of(pod.get_in(&["metadata", "labels"]));
    let namespace = index.namespace(workload.id);
    let selected = index.selectors().satisfied_by(namespace, &labels);
    let services = selected.iter().flat_map(|it| &it.with_cluster_ip);
    let port = Endpoint::by_default(link.destination.has_ca_certs())
        .port
        .to_string();
    let mut listening = services.map(|&id| index.object(id)).filter(|it| {
        let is_its_own = |selected: &pods::Selected| selected.workloads == [workload.id];
        let mut ports = service::ports(it).into_iter();
        index.selected_by(it).is_some_and(is_its_own)
            && ports.any(|it| it.may_be_tcp() && it.number == port)
    });
    listening.next().filter(|_| listening.next().is_none())
}

/// The steps that point the link's ref at that Service.
pub(super) fn steps(link: &Link<'_>, service: &Object<'_>) -> Vec<(Anchor, Step)> {
    let keys = [
        ("apiVersion", service.api_version),
        ("kind", service.kind.kind),
        ("name", service.name),
    ];
    let step = |(key, text)| link.writing(key, text);
    keys.into_iter().filter_map(step).collect()
}
