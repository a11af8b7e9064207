//! A SinkBinding's selector fits labels near its subject, but not those of the subject itself.

use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Asker, Edge, NodeId};
use crate::knative::links::Role;
use crate::object::{GroupKind, Object, has_placeholder};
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

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let subject = asker.selected(edge)?;
    if edge.role() != Some(Role::Subject) || !subject.objects.is_empty() {
        return None;
    }
    let mut nodes = asker.of_kind(subject.kind, subject.namespace);
    if subject.kind == JOB {
        nodes.extend(asker.of_kind(CRON_JOB, subject.namespace));
    }
    let candidate = |&node: &NodeId| candidate(node, asker.graph.object(node));
    let candidates: Vec<Candidate<'_>> = nodes.iter().map(candidate).collect();
    let fits = |labels: Option<Node<'_>>| subject.selector.fits(labels);
    let may_fit =
        |it: &Candidate<'_>| fits(it.own) || it.own.is_some_and(|it| has_placeholder(it.source()));
    if candidates.iter().any(may_fit) {
        return None;
    }
    let is_near = |it: &&Candidate<'_>| it.near.into_iter().any(|it| it.is_some() && fits(it));
    let meant = candidates.iter().find(is_near)?;
    let key = asker.graph.key(meant.node);
    let message = format!(
        "no {} has the labels `{}`; {key} has them, but not in `{}`, where a SinkBinding looks",
        subject.kind.kind, subject.selector, meant.place
    );
    let help = format!("add them to its `{}`", meant.place);
    Some(
        Diagnostic::new(Code::NearMiss, message, help).also_at(asker.graph.name_anchor(meant.node)),
    )
}

fn candidate<'a>(node: NodeId, object: &Object<'a>) -> Candidate<'a> {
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
