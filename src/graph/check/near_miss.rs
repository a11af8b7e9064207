//! A link's target is absent, but something close is there.

use super::rivals;
use crate::check::{has_pod_template, lookalike};
use crate::diagnostic::{Anchor, Code, Diagnostic, Safety, Step};
use crate::graph::{Asker, Edge, Via};
use crate::knative::implied;
use crate::knative::links::{Notation, Role};
use crate::object::{GroupKind, Key, Object, ObjectId};
use crate::path::FieldPath;

/// How a link would reach the object that is near.
struct Way {
    help: String,
    safety: Safety,
    steps: Vec<(Anchor, Step)>,
}

impl Way {
    fn report(self, message: String, near: Anchor) -> Diagnostic {
        let help = format!("if you mean that one, {}", self.help);
        let warning = Diagnostic::new(Code::NearMiss, message, help);
        warning.fixed_by(self.safety, self.steps).also_at(near)
    }

    fn guessed(help: String, steps: impl IntoIterator<Item = (Anchor, Step)>) -> Self {
        Self {
            help,
            safety: Safety::Unsafe,
            steps: Vec::from_iter(steps),
        }
    }
}

pub(super) fn check<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let wanted = missed(asker, edge)?;
    let (near, mut way) = match closest(asker, edge, wanted) {
        Some((id, way)) => (asker.node.beside(id), way),
        // Other units hold much that has nothing to do with this link, so only a typo counts there.
        None => {
            let near = asker.misspelt(wanted)?;
            (near, way_to(asker, edge, wanted, asker.graph.key(near))?)
        }
    };
    let other = asker.graph.key(near);
    let is_namesake = other.kind == wanted.kind && other.name == wanted.name;
    // If an operator or a release may make the target, a namesake elsewhere is no evidence.
    if is_namesake && asker.pass.extent.is_complete && asker.may_exist(wanted) {
        return None;
    }
    if way.safety == Safety::Unsafe && !rivals::is_nearest(asker, wanted, near) {
        way.steps.clear();
    }
    let message = format!(
        "{wanted} ({}) is not in the input, but {other} ({}) is",
        wanted.kind, other.kind
    );
    Some(way.report(message, asker.graph.name_anchor(near)))
}

/// The target that Knative will look up in vain, unless the mapping calls it `external`.
pub(super) fn missed<'a>(asker: &Asker<'_, '_>, edge: &Edge<'a>) -> Option<Key<'a>> {
    let wanted = edge.looked_up()?.key;
    if !edge.is_target_absent() || edge.is_external() {
        return None;
    }
    // `stale-name` reports a name that was derived from an old one, and gives the new name.
    let is_stale = implied::maker(asker.index, wanted, asker.holder)
        .is_some_and(|it| it.made.name != it.object.name && it.made.name != wanted.name);
    (!is_stale).then_some(wanted)
}

/// An object that differs from the target in just one way, and how to reach it.
fn closest(asker: &Asker<'_, '_>, edge: &Edge<'_>, wanted: Key<'_>) -> Option<(ObjectId, Way)> {
    let Asker { index, holder, .. } = asker;
    let kinds = lookalike::of_other_kind(index, wanted).into_iter();
    let mut kinds = kinds.map(|id| index.object(id));
    let can_stand_in = |other: &&Object<'_>| {
        !is_bare_name(edge)
            && other.id != holder.id
            && (edge.role() != Some(Role::Subject) || has_pod_template(other))
            && edge
                .field()
                .is_none_or(|it| it.takes.is_empty() || it.takes.contains(&other.kind))
    };
    if let Some(other) = kinds.find(can_stand_in) {
        // No real kind starts in lower case, so there the object is what is wrong.
        if other.kind.kind.starts_with(char::is_lowercase) {
            let kind = wanted.kind.kind;
            let step = other.writing(&FieldPath::of(&["kind"]), kind);
            let mut way = Way::guessed(format!("give it `kind: {kind}`"), step);
            way.safety = Safety::safe_if(other.kind.group == wanted.kind.group);
            return Some((other.id, way));
        }
        return Some((other.id, write_kind(edge, wanted.kind, other)));
    }
    if let Some(id) = lookalike::with_like_name(index, wanted, holder) {
        return Some((id, write_name(edge, index.key(id))));
    }

    // What Knative installs is not expected in the input.
    let elsewhere = lookalike::in_other_namespace(index, wanted)
        .filter(|_| !asker.context.is_knatives_namespace(wanted.namespace));
    let id = lookalike::qualified(index, wanted).or(elsewhere)?;
    Some((id, way_to(asker, edge, wanted, index.key(id))?))
}

fn way_to(asker: &Asker<'_, '_>, edge: &Edge<'_>, wanted: Key<'_>, other: Key<'_>) -> Option<Way> {
    let (name, namespace) = (name(edge, other), other.namespace?);
    if other.namespace == wanted.namespace {
        return Some(write_name(edge, other));
    }
    if edge.field().is_some_and(|it| !it.may_leave_namespace()) {
        let holder = asker.key.kind.kind;
        let help = format!("put the {holder} in the namespace `{namespace}`, with {name}");
        return Some(Way::guessed(help, None));
    }
    let help = match other.name == wanted.name {
        true => format!("write `namespace: {namespace}`"),
        false => format!("write {name} and `namespace: {namespace}`"),
    };
    let keys = [("name", other.name), ("namespace", namespace)];
    Some(Way::guessed(help, writing(edge, &keys)))
}

/// The steps that give keys of the link these values.
pub(super) fn writing(edge: &Edge<'_>, keys: &[(&'static str, &str)]) -> Vec<(Anchor, Step)> {
    let step = |&(key, text): &(&'static str, &str)| match edge.via {
        Via::Destination(link) => link.writing(key, text),
        Via::Pointer(pointer) => pointer.writing(key, text),
        Via::Text(_) => None,
    };
    keys.iter().filter_map(step).collect()
}

fn is_bare_name(edge: &Edge<'_>) -> bool {
    let field = edge.field();
    field.is_some_and(|it| matches!(it.notation, Notation::Name(_)))
}

/// The line by which the link would name `other`.
fn name(edge: &Edge<'_>, other: Key<'_>) -> String {
    let field = edge.field().filter(|_| is_bare_name(edge));
    format!("`{}: {}`", field.map_or("name", |it| it.key()), other.name)
}

fn write_name(edge: &Edge<'_>, other: Key<'_>) -> Way {
    let help = format!("write {}", name(edge, other));
    Way::guessed(help, writing(edge, &[("name", other.name)]))
}

fn write_kind(edge: &Edge<'_>, wanted: GroupKind<'_>, other: &Object<'_>) -> Way {
    let (api_version, kind) = (other.api_version, other.kind.kind);
    let help = format!("write `apiVersion: {api_version}` and `kind: {kind}`");
    if wanted.group != other.kind.group {
        let keys = [("apiVersion", api_version), ("kind", kind)];
        return Way::guessed(help, writing(edge, &keys));
    }
    Way {
        help,
        safety: Safety::of_respelling(wanted.kind, kind),
        steps: writing(edge, &[("kind", kind)]),
    }
}

/// A subject's selector finds nothing, but would in another group.
pub(super) fn check_selector<'a>(asker: &Asker<'_, 'a>, edge: &Edge<'a>) -> Option<Diagnostic> {
    let subject = asker.selected(edge)?;
    if edge.role() != Some(Role::Subject) || !subject.objects.is_empty() {
        return None;
    }
    let (index, any_group) = (asker.index, (None, subject.kind.kind));
    let ids = subject.selector.select(index, any_group, subject.namespace);
    let mut objects = ids.iter().map(|&id| index.object(id));
    let other = objects.find(|object| has_pod_template(object))?;
    let message = format!(
        "no {} in the input has the labels `{}`, but {} ({}) does",
        subject.kind,
        subject.selector,
        index.key(other.id),
        other.kind
    );
    Some(write_kind(edge, subject.kind, other).report(message, other.name_anchor()))
}
