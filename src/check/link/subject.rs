//! A SinkBinding works only on a subject with a pod template at `spec.template`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::selected;
use crate::check::context::Context;
use crate::check::lookalike::{of_other_kind, possible_objects};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Mark};
use crate::knative::kinds::SERVING;
use crate::knative::links::Role;
use crate::object::{GroupKind, Object, ObjectId, has_placeholder, is_built_in};
use crate::path::FieldPath;
use crate::yaml::Node;

/// Kubernetes' own kinds with a pod template there.
const WORKLOADS: [&str; 6] = [
    "DaemonSet",
    "Deployment",
    "Job",
    "ReplicaSet",
    "ReplicationController",
    "StatefulSet",
];

/// What is wrong with the objects that a selector selects. Many bindings may have the same one.
type Verdicts = FxHashMap<String, Option<Diagnostic>>;

pub(super) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let mut verdicts = Verdicts::default();
    let index = context.index;
    let holders = index.objects.iter().filter(|it| !it.is_owned_below());
    for pointer in holders.flat_map(|it| context.wiring.pointers(it.id)) {
        let is_subject = pointer.site.field.role == Role::Subject && !pointer.is_unfilled;
        let Some(kind) = pointer.site.kind().filter(|_| is_subject) else {
            continue;
        };
        let selected = selected::by_labels(context, pointer);
        let ids: Arc<[ObjectId]> = match (&pointer.target, &selected) {
            (Some(target), _) => {
                let ids = possible_objects(index, target.key);
                let mut others = of_other_kind(index, target.key).into_iter();
                if ids.is_empty() && others.any(|id| has_pod_template(index.object(id))) {
                    // It is a near miss, which says more.
                    continue;
                }
                ids.into()
            }
            (None, Some(selected)) => Arc::clone(&selected.objects),
            (None, None) => Arc::default(),
        };
        let first_wrong = || {
            ids.iter()
                .find_map(|&id| wrong_object(context, index.object(id)))
        };
        let warning = match (wrong_kind(kind), &selected) {
            (Some(warning), _) => {
                let first = ids.first().map(|&id| index.object(id).name_anchor());
                Some(warning.also_at(first.unwrap_or_default()))
            }
            (None, Some(it)) => {
                let question = format!("{:?}", (kind, it.namespace, &it.selector));
                verdicts.entry(question).or_insert_with(first_wrong).clone()
            }
            (None, None) => first_wrong(),
        };
        diagnostics.extend(warning.map(|warning| warning.anchored(pointer.anchor())));
    }
}

pub(crate) fn has_pod_template(object: &Object<'_>) -> bool {
    is_workload(object.kind) || object.node.get_in(&["spec", "template", "spec"]).is_some()
}

fn is_workload(kind: GroupKind<'_>) -> bool {
    match kind.group {
        SERVING => ["Service", "Configuration"].contains(&kind.kind),
        _ => is_built_in(kind) && WORKLOADS.contains(&kind.kind),
    }
}

fn wrong_kind(kind: GroupKind<'_>) -> Option<Diagnostic> {
    if !is_built_in(kind) || is_workload(kind) {
        return None;
    }
    let message =
        format!("a {kind} has no pod template at `spec.template`, so it gets no `K_SINK`");
    let help = match kind.kind {
        "CronJob" => "write `kind: Job`, with a `selector` for the labels of its `jobTemplate`",
        _ => "name the workload that makes the pods, such as a Deployment",
    };
    Some(Diagnostic::new(Code::SubjectNotBindable, message, help))
}

fn wrong_object(context: &Context<'_>, object: &Object<'_>) -> Option<Diagnostic> {
    let key = context.index.key(object.id);
    if object.is_local_config() {
        return None;
    }
    if !has_pod_template(object) {
        let message =
            format!("{key} has no pod template at `spec.template`, so it gets no `K_SINK`");
        let help = "name the workload that its operator makes";
        return Some(
            Diagnostic::new(Code::SubjectNotBindable, message, help).also_at(object.name_anchor()),
        );
    }
    let field = FieldPath::of(&["spec", "template", "metadata", "name"]);
    let revision = object.node.at(&field).and_then(Node::as_str)?;
    if object.kind.group != SERVING || revision.is_empty() || has_placeholder(revision) {
        return None;
    }
    let message = format!(
        "{key} names its revision `{revision}`, so Knative Serving refuses the change that adds `K_SINK`"
    );
    let help = "remove its `spec.template.metadata.name`";
    let anchor = object.anchor(&field, Mark::Field);
    Some(Diagnostic::new(Code::SubjectNotBindable, message, help).also_at(anchor))
}
