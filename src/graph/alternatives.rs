//! Which units never meet on one cluster. Being alternatives is not transitive.

use std::collections::BTreeSet;

use super::nodes::Nodes;
use crate::check::lookalike::possible_objects;
use crate::host::paths::ancestors;
use crate::object::{Key, Object};
use crate::parallel::Memo;
use crate::unit::Pass;

/// The answers for pairs of passes.
#[derive(Default)]
pub(super) struct Alternatives(Memo<(usize, usize), bool>);

impl Alternatives {
    /// True if what the pass `other` has can complete a link that `holder` has in the pass `own`.
    pub(super) fn can_supply(
        &self,
        nodes: &Nodes<'_>,
        other: usize,
        own: usize,
        holder: Key<'_>,
    ) -> bool {
        let (ours, theirs) = (&nodes.passes[own], &nodes.passes[other]);
        let are_apart = || are_alternatives(ours, theirs) || is_dropped_part(ours, theirs);
        own == other || !(may_have(theirs, holder) || self.0.answer((own, other), are_apart))
    }
}

/// Sets of passes that can all be deployed together. Each pass is in at least one.
pub(super) fn clusters(nodes: &Nodes<'_>, passes: &BTreeSet<usize>) -> Vec<BTreeSet<usize>> {
    let mut clusters: Vec<BTreeSet<usize>> = Vec::new();
    for &first in passes {
        if clusters.iter().any(|cluster| cluster.contains(&first)) {
            continue;
        }
        let mut cluster = BTreeSet::from([first]);
        for &other in passes {
            let suits = |&it: &usize| can_run_together(&nodes.passes[other], &nodes.passes[it]);
            if cluster.iter().all(suits) {
                cluster.insert(other);
            }
        }
        clusters.push(cluster);
    }
    clusters
}

/// True if events may flow through both. Two units that apply the same sender would overwrite each other.
pub(super) fn can_run_together(one: &Pass<'_>, other: &Pass<'_>) -> bool {
    let is_repeated = |key: Key<'_>| {
        let found = other.context.index.find_unrenamed(key);
        key.namespace.is_some() && found.ids().iter().any(|&id| other.is_node(id))
    };
    !are_alternatives(one, other) && !senders(one).any(is_repeated)
}

fn are_alternatives(one: &Pass<'_>, other: &Pass<'_>) -> bool {
    one.unit.excludes(other.unit) || are_variants(one, other)
}

/// True if they share a file, and a sender. Two parts of one system may share a Namespace or a
/// Broker, but would not both apply the same source, Trigger or Subscription.
fn are_variants(one: &Pass<'_>, other: &Pass<'_>) -> bool {
    !std::ptr::eq(one.unit, other.unit)
        && !one.extent.files.is_disjoint(&other.extent.files)
        && senders(one).any(|sender| may_have(other, sender))
}

/// A kustomization inside one of an overlay's own directories counts as an overlay once it is dropped
/// from `resources`. That is the very mistake to find, so it supplies nothing there.
pub(super) fn is_dropped_part(overlay: &Pass<'_>, part: &Pass<'_>) -> bool {
    part.extent.loose_directory.as_deref().is_some_and(|it| {
        let mut above = ancestors(it).skip(1);
        above.any(|it| overlay.extent.directories.contains(it))
    })
}

fn senders<'p, 'a>(pass: &'p Pass<'a>) -> impl Iterator<Item = Key<'a>> + 'p {
    let is_sender = |object: &&Object<'_>| {
        let has = |key: &&str| object.node.get_in(&["spec", key]).is_some();
        ["sink", "subscriber"].iter().any(has) && !object.is_local_config()
    };
    let senders = pass.nodes().filter(is_sender);
    senders.map(|it| pass.context.index.key(it.id))
}

fn may_have(pass: &Pass<'_>, key: Key<'_>) -> bool {
    let ids = possible_objects(pass.context.index, pass.settled(key));
    ids.iter().any(|&id| pass.is_node(id))
}
