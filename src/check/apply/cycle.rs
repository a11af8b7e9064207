//! The applier refuses objects that wait for each other.

use super::applier;
use crate::check::context::Context;
use crate::check::graph::{self, Edge};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::known::NAMESPACE;
use crate::object::{Index, Object};
use crate::path::FieldPath;

pub(crate) fn check(context: &Context<'_>, diagnostics: &mut Diagnostics) {
    let index = context.index;
    // Every cycle has an edge that an annotation made.
    let roots = index
        .objects
        .iter()
        .filter(|object| !declared_edges(context, object).is_empty());
    let edges_of = |id| {
        let mut edges = declared_edges(context, index.object(id));
        edges.extend(implied_edges(index, index.object(id)));
        edges
    };
    for cycle in graph::cycles(index, roots.map(|object| object.id), edges_of) {
        let what = if cycle.length == 1 {
            "this object refers to itself, which is a cycle"
        } else {
            "these objects form a cycle"
        };
        let error = Diagnostic::new(
            Code::DependencyCycle,
            format!("{what}: {}", cycle.description),
            "remove one of these edges",
        );
        diagnostics.push(
            index
                .object(cycle.start)
                .flag(&FieldPath::of(&["metadata", "name"]), error),
        );
    }
}

fn declared_edges(context: &Context<'_>, object: &Object<'_>) -> Vec<Edge> {
    let sources = context
        .mutations(object)
        .iter()
        .map(|line| (line.entry.source_ref.key(), "reads a field of"));
    let dependencies = applier::dependencies(context, object)
        .flatten()
        .map(|key| (key, "depends on"));
    let edge = |(key, verb)| {
        Some(Edge {
            to: applier::find(key, context.index)?.id,
            verb,
        })
    };
    sources.chain(dependencies).filter_map(edge).collect()
}

/// The applier also makes an object wait for its Namespace and for its CRD.
fn implied_edges(index: &Index<'_>, object: &Object<'_>) -> Vec<Edge> {
    let mut edges = Vec::new();
    if let Some(name) = index.namespace(object.id)
        && let Some(namespace) = applier::find(NAMESPACE.named(None, name), index)
    {
        edges.push(Edge {
            to: namespace.id,
            verb: "is in",
        });
    }
    if let Some(crd) = index
        .kinds
        .crd(object.kind)
        .filter(|crd| !crd.object.is_local_config())
    {
        edges.push(Edge {
            to: crd.object.id,
            verb: "is defined by",
        });
    }
    edges
}
