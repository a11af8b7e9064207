//! A SinkBinding's selector fits labels near its subject, but not those of the subject itself.

use crate::check::selected_by_labels;
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Edge, Graph, NodeId, Via};
use crate::knative::links::Role;
use crate::object::{GroupKind, has_placeholder};
use crate::yaml::Node;

const JOB: GroupKind<'static> = GroupKind::new("batch", "Job");
const CRON_JOB: GroupKind<'static> = GroupKind::new("batch", "CronJob");

/// An object that is, or makes, one of the subject's kind.
struct Candidate<'a> {
    node: NodeId,
    /// The labels that the binding reads.
    own: Option<Node<'a>>,
    /// Those that an author may take for them.
    near: [Option<Node<'a>>; 2],
    /// Where `own` is written.
    place: &'static str,
}

pub(super) fn check(graph: &Graph<'_>, edge: &Edge<'_>) -> Option<Diagnostic> {
    let (Via::Pointer(pointer), Some(Role::Subject)) = (edge.via, edge.role()) else {
        return None;
    };
    let subject = selected_by_labels(graph.context(edge.holder), pointer)?;
    if !subject.objects.is_empty() {
        return None;
    }
    let kinds = [
        Some(subject.kind),
        (subject.kind == JOB).then_some(CRON_JOB),
    ];
    let nodes = kinds.into_iter().flatten();
    let nodes = nodes.flat_map(|kind| graph.of_kind(edge.holder, kind, subject.namespace));
    let candidates: Vec<Candidate<'_>> = nodes.map(|node| candidate(graph, node)).collect();
    let fits = |labels: Option<Node<'_>>| subject.selector.fits(labels);
    if candidates
        .iter()
        .any(|it| fits(it.own) || is_unfilled(it.own))
    {
        return None;
    }
    let is_near = |it: &&Candidate<'_>| it.near.into_iter().any(|it| it.is_some() && fits(it));
    let meant = candidates.iter().find(is_near)?;
    let key = graph.key(meant.node);
    let message = format!(
        "no {} has the labels `{}`; {key} has them, but not in `{}`, where a SinkBinding looks",
        subject.kind.kind, subject.selector, meant.place
    );
    let help = format!("add them to its `{}`", meant.place);
    Some(Diagnostic::new(Code::NearMiss, message, help).also_at(graph.name_anchor(meant.node)))
}

fn candidate<'a>(graph: &Graph<'a>, node: NodeId) -> Candidate<'a> {
    let object = graph.object(node);
    let (subject, place) = match object.kind == CRON_JOB {
        true => (
            object.node.get_in(&["spec", "jobTemplate"]),
            "spec.jobTemplate.metadata.labels",
        ),
        false => (Some(object.node), "metadata.labels"),
    };
    let mut own = subject.and_then(|it| it.get_in(&["metadata", "labels"]));
    let of_pods = subject.and_then(|it| it.get_in(&["spec", "template", "metadata", "labels"]));
    // The API server gives these kinds their pods' labels, if they have none.
    let inherits = object.kind.group == JOB.group || object.kind.kind == "ReplicationController";
    if inherits && own.is_none_or(|it| it.entries().is_empty()) {
        own = of_pods;
    }
    Candidate {
        node,
        own,
        near: [of_pods, object.labels()],
        place,
    }
}

fn is_unfilled(labels: Option<Node<'_>>) -> bool {
    labels.is_some_and(|it| has_placeholder(it.source()))
}
