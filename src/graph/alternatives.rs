//! Which units never meet on one cluster. Being alternatives is not transitive.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::nodes::Nodes;
use crate::check::lookalike::possible_objects;
use crate::host::paths::ancestors;
use crate::limits::MAX_COMBINATIONS;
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

/// Passes that can all be deployed together.
pub(crate) type Combination = BTreeSet<usize>;

/// The largest combinations of `passes`, and whether those are all. Each pass is in at least one.
pub(super) fn combinations(
    nodes: &Nodes<'_>,
    passes: &BTreeSet<usize>,
) -> (Vec<Combination>, bool) {
    let (mut all, mut are_all) = (vec![Combination::new()], true);
    for &pass in passes {
        let earlier = passes.range(..pass).copied();
        let rivals: Combination = earlier.filter(|&it| are_rivals(nodes, it, pass)).collect();
        let joined = |others: &Combination| {
            Combination::from_iter(others.difference(&rivals).copied().chain([pass]))
        };
        let mut barred = Vec::new();
        for (number, combination) in all.iter_mut().enumerate() {
            match combination.is_disjoint(&rivals) {
                true => drop(combination.insert(pass)),
                false => barred.push(number),
            }
        }
        let mut variants: Vec<Combination> = barred.iter().map(|&it| joined(&all[it])).collect();
        variants.sort_by_key(|it| Reverse(it.len()));
        for variant in variants {
            if all.iter().any(|it| it.is_superset(&variant)) {
                continue;
            }
            if all.len() < MAX_COMBINATIONS {
                all.push(variant);
                continue;
            }
            are_all = false;
            if all.iter().any(|it| it.contains(&pass)) {
                break;
            }
            // The pass takes the place of its rivals in the last, if they are in others too.
            let last = all.pop().unwrap_or_default();
            let is_spare = |rival| all.iter().any(|it| it.contains(rival));
            let keeps_last = !last.intersection(&rivals).all(is_spare);
            let changed = joined(&last);
            all.extend(keeps_last.then_some(last).into_iter().chain([changed]));
        }
    }
    (all, are_all)
}

/// As [`combinations`], of the passes that are `touched` and of those that may be deployed in their
/// place. Each has the pass `own`.
pub(crate) fn around(
    nodes: &Nodes<'_>,
    own: Option<usize>,
    touched: &BTreeSet<usize>,
) -> (Vec<Combination>, bool) {
    let suits_own = |&pass: &usize| own.is_none_or(|own| !are_rivals(nodes, own, pass));
    let mut passes: BTreeSet<usize> = touched.iter().copied().filter(suits_own).collect();
    let stands_in = |pass: &usize| {
        !touched.contains(pass)
            && passes
                .iter()
                .any(|&it| Some(it) != own && are_rivals(nodes, it, *pass))
    };
    let others: Vec<usize> = (0..nodes.passes.len())
        .filter(stands_in)
        .filter(suits_own)
        .collect();
    passes.extend(others);
    combinations(nodes, &passes)
}

fn are_rivals(nodes: &Nodes<'_>, one: usize, other: usize) -> bool {
    one != other && !can_run_together(&nodes.passes[one], &nodes.passes[other])
}

/// True if events may flow through both. Two units that apply the same sender would overwrite each other.
fn can_run_together(one: &Pass<'_>, other: &Pass<'_>) -> bool {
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
    one.unit.number != other.unit.number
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
