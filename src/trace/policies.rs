//! An object that an EventPolicy protects takes events only from the senders that some policy admits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::gates::Gate;
use crate::graph::flow::{Flow, Hop, HopKind, nodes_at};
use crate::graph::{Graph, NodeId};
use crate::knative::links::{EVENT_POLICY, Role};
use crate::knative::replies::{forwards, never_replies};

/// What a policy protects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope<'a> {
    Object(NodeId),
    Namespace(Option<&'a str>),
}

#[derive(Default)]
pub(super) struct Policies<'a> {
    first: FxHashMap<Scope<'a>, NodeId>,
    /// The senders that a policy with no filter names by a ref. Who has a `sub` is not known here.
    admitted: FxHashSet<(Scope<'a>, NodeId)>,
    /// Nothing that a policy protects is ready while one of its senders is absent.
    unready: FxHashMap<Scope<'a>, NodeId>,
}

impl<'a> Policies<'a> {
    pub(super) fn of(graph: &Graph<'a>) -> Self {
        let mut policies = Self::default();
        for policy in graph.all() {
            let object = graph.object(policy);
            if object.kind != EVENT_POLICY || object.is_local_config() {
                continue;
            }
            let edges = |role| {
                graph
                    .edges_of(policy)
                    .iter()
                    .filter(move |it| it.role() == Some(role))
            };
            let named = |role| edges(role).flat_map(|it| nodes_at(graph, it));
            let is_ready = edges(Role::Sender).all(|it| !nodes_at(graph, it).is_empty());
            let lacks = |key| object.node.items_in(&["spec", key]).next().is_none();
            let whole = lacks("to").then(|| Scope::Namespace(graph.key(policy).namespace));
            for scope in named(Role::Protected).map(Scope::Object).chain(whole) {
                policies.first.entry(scope).or_insert(policy);
                policies
                    .unready
                    .extend((!is_ready).then_some((scope, policy)));
                let senders = named(Role::Sender).filter(|_| lacks("filters"));
                policies.admitted.extend(senders.map(|it| (scope, it)));
            }
        }
        policies
    }

    pub(super) fn gate(&self, flow: &Flow<'_, 'a>, hop: &Hop) -> Gate {
        self.in_the_way(flow, hop).map_or(Gate::OPEN, |policy| {
            Gate::maybe(format!(
                "depends on whether {} admits it",
                flow.graph.key(policy)
            ))
        })
    }

    /// Only Knative Eventing's own receivers ask the policies.
    fn in_the_way(&self, flow: &Flow<'_, 'a>, hop: &Hop) -> Option<NodeId> {
        if self.first.is_empty() || matches!(hop.kind, HopKind::Feed | HopKind::Binding) {
            return None;
        }
        let receiver = flow.node(hop.to)?;
        let key = Some(flow.graph.key(receiver));
        let key = key.filter(|it| forwards(it.kind) || never_replies(it.kind))?;
        let scopes = [Scope::Object(receiver), Scope::Namespace(key.namespace)];
        let admits = |&scope: &Scope<'a>| self.admitted.contains(&(scope, hop.holder));
        let policy = scopes.iter().find_map(|it| self.first.get(it));
        let unready = scopes.iter().find_map(|it| self.unready.get(it));
        unready
            .or(policy.filter(|_| !scopes.iter().any(admits)))
            .copied()
    }
}
