//! The applier refuses objects that wait for each other.

use rustc_hash::FxHashSet;

use super::applier::{self, Need};
use super::setter;
use crate::check::context::Context;
use crate::check::cycles::{self, Cycle, Step};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::known::{DEPENDS_ON, MUTATIONS, NAMESPACE};
use crate::object::{Index, Object, ObjectId};
use crate::path::FieldPath;

/// Which of the edges that annotations make count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Counted {
    All,
    /// Not those that a setter has yet to fill.
    Final,
}

pub(super) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let as_written = found(context, Counted::All);
    if as_written.is_empty() {
        return;
    }
    let mut report = |cycle: &Cycle<ObjectId>, diagnostic: Diagnostic| {
        let start = context.index.object(cycle.start);
        diagnostics.push(diagnostic.anchored(start.name_anchor()));
    };
    let certain = found(context, Counted::Final);
    for cycle in &certain {
        report(cycle, describe(cycle));
    }
    if certain.is_empty() {
        for cycle in &as_written {
            report(cycle, setter::placeholder(&describe(cycle)));
        }
    }
}

fn found(context: &Context<'_>, counted: Counted) -> Vec<Cycle<ObjectId>> {
    let index = context.index;
    // Every cycle has an edge that an annotation made.
    let roots = index
        .objects
        .iter()
        .filter(|object| !declared_edges(context, object, counted).is_empty());
    let edges_of = |id| {
        let mut edges = declared_edges(context, index.object(id), counted);
        edges.extend(implied_edges(index, index.object(id)));
        edges
    };
    let name = |id| index.key(id).to_string();
    let mut starts = FxHashSet::default();
    let is_first = |_, start| starts.insert(start);
    cycles::find(roots.map(|object| object.id), edges_of, name, is_first)
}

fn describe(cycle: &Cycle<ObjectId>) -> Diagnostic {
    let what = if cycle.length == 1 {
        "this object refers to itself, which is a cycle"
    } else {
        "these objects form a cycle"
    };
    Diagnostic::new(
        Code::DependencyCycle,
        format!("{what}: {}", cycle.description),
        "remove one of these dependencies",
    )
}

fn declared_edges<'a>(
    context: &Context<'a>,
    object: &'a Object<'a>,
    counted: Counted,
) -> Vec<Step<ObjectId>> {
    let step = |need: Need<'_>| {
        let (annotation, verb) = match need.line {
            Some(_) => (MUTATIONS, "reads a field of"),
            None => (DEPENDS_ON, "depends on"),
        };
        let to = applier::find(need.key, context.index)?.id;
        let is_unfilled = || setter::is_unfilled(object, &FieldPath::annotation(annotation));
        (counted == Counted::All || !is_unfilled()).then_some(Step { to, verb })
    };
    let needs = applier::needs(context, object);
    needs.into_iter().filter_map(step).collect()
}

/// The applier also makes an object wait for its Namespace and for its CRD.
fn implied_edges(index: &Index<'_>, object: &Object<'_>) -> impl Iterator<Item = Step<ObjectId>> {
    let namespace = index.namespace(object.id);
    let namespace = namespace.and_then(|it| applier::find(NAMESPACE.named(None, it), index));
    let crd = index.kinds.crd(object.kind).map(|it| it.object);
    let crd = crd.filter(|it| !it.is_local_config());
    let step = |(to, verb): (Option<&Object<'_>>, _)| Some(Step { to: to?.id, verb });
    [(namespace, "is in"), (crd, "is defined by")]
        .map(step)
        .into_iter()
        .flatten()
}
