//! A holder has no namespace, though all that it names is in one.

use crate::diagnostic::{Code, Diagnostic, Safety};
use crate::graph::{Asker, Edge, NodeId};
use crate::object::has_placeholder;
use crate::path::FieldPath;

pub(super) fn check(asker: &Asker<'_, '_>) -> Vec<Diagnostic> {
    Vec::from_iter(judge(asker))
}

fn judge(asker: &Asker<'_, '_>) -> Option<Diagnostic> {
    let (graph, node, holder) = (asker.graph, asker.node, asker.holder);
    if asker.key.namespace.is_some() || holder.is_local_config() {
        return None;
    }
    let is_sought_at_home = |edge: &&Edge<'_>| {
        edge.looked_up()
            .is_some_and(|it| it.reference.namespace.is_none())
    };
    let mut targets = Vec::new();
    for edge in graph.edges_of(node).iter().filter(is_sought_at_home) {
        if edge.is_target_absent() || edge.is_external() {
            return None;
        }
        targets.extend(edge.presence.nodes());
    }
    let namespace_of = |it: NodeId| graph.pass(it).settled(graph.key(it)).namespace;
    let &first = targets.first()?;
    let namespace = namespace_of(first).filter(|it| *it != "default" && !has_placeholder(it))?;
    // A whole unit with no namespace gets one from whoever applies it.
    let is_there = |node: NodeId| namespace_of(node) == Some(namespace);
    let is_meant_to_have_one =
        targets.iter().any(|it| it.pass == node.pass) || graph.of_pass(node.pass).any(is_there);
    if !is_meant_to_have_one || !targets.into_iter().all(is_there) {
        return None;
    }
    let message = format!(
        "this {} has no namespace, but all that it names is in `{namespace}`, such as {}",
        holder.kind.kind,
        graph.key(first)
    );
    let help = format!(
        "write `namespace: {namespace}`, or set `defaultNamespace` in the mapping if it is always applied there"
    );
    let step = holder.putting(&FieldPath::of(&["metadata"]), "namespace", namespace);
    let warning =
        Diagnostic::new(Code::LostNamespace, message, help).fixed_by(Safety::Unsafe, step);
    let warning = warning.anchored(holder.name_anchor());
    Some(warning.also_at(graph.name_anchor(first)))
}
