//! The applier refuses objects that wait for each other.

use super::{applier, setter};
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

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let as_written = found(context, Counted::All);
    if as_written.is_empty() {
        return;
    }
    let mut report = |cycle: &Cycle<ObjectId>, diagnostic| {
        let start = context.index.object(cycle.start);
        diagnostics.push(start.flag(&FieldPath::of(&["metadata", "name"]), diagnostic));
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
    cycles::find(roots.map(|object| object.id), edges_of, name)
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
    let mut edges = Vec::new();
    for need in applier::needs(context, object) {
        let (annotation, verb) = match need.line {
            Some(_) => (MUTATIONS, "reads a field of"),
            None => (DEPENDS_ON, "depends on"),
        };
        if counted == Counted::Final
            && setter::is_unfilled(object, &FieldPath::annotation(annotation))
        {
            continue;
        }
        if let Some(source) = applier::find(need.key, context.index) {
            edges.push(Step {
                to: source.id,
                verb,
            });
        }
    }
    edges
}

/// The applier also makes an object wait for its Namespace and for its CRD.
fn implied_edges(index: &Index<'_>, object: &Object<'_>) -> Vec<Step<ObjectId>> {
    let mut edges = Vec::new();
    if let Some(name) = index.namespace(object.id)
        && let Some(namespace) = applier::find(NAMESPACE.named(None, name), index)
    {
        edges.push(Step {
            to: namespace.id,
            verb: "is in",
        });
    }
    if let Some(crd) = index
        .kinds
        .crd(object.kind)
        .filter(|crd| !crd.object.is_local_config())
    {
        edges.push(Step {
            to: crd.object.id,
            verb: "is defined by",
        });
    }
    edges
}
