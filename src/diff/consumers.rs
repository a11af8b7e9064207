//! The consumers that lose or gain a producer. Only the part of the flow around a change is walked.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::model::ConsumerChange;
use super::net::{Net, Place, PlaceId, Places, Step};
use super::pairing::{drop_common_ends, take_pairs};
use super::reach::Reach;
use super::sketch::Sketched;
use crate::diagnostic::ObjectKey;
use crate::event::attributes::Event;
use crate::graph::closure::closure;
use crate::knative::replies::forwards;

/// With many producers and many consumers on one Broker, the pairs are too many to walk or to read.
const MAX_HOPS: usize = 200_000;

type Holders<'h> = FxHashSet<ObjectKey<'h>>;

/// `holders` are those of the routes that have changed. With the changes comes `false` if there were
/// too many to find them all.
pub(super) fn changes<'s>(
    base: &'s Sketched<'s, '_>,
    now: &'s Sketched<'s, '_>,
    holders: &Holders<'s>,
) -> (Vec<ConsumerChange>, bool) {
    let mut holders = holders.clone();
    holders.extend(with_other_events(base, now));
    if holders.is_empty() {
        return (Vec::new(), true);
    }
    let mut places = Places::default();
    let (mut old, mut new) = (Net::of(base, &mut places), Net::of(now, &mut places));
    let producers = cut_down(&mut old, &mut new, &holders);
    let (mut of_old, mut of_new) = (
        Reach::new(&old, &new, &places),
        Reach::new(&new, &old, &places),
    );

    let mut changes = BTreeMap::new();
    for producer in producers {
        if of_old.work.max(of_new.work) > MAX_HOPS {
            return (changes.into_values().collect(), false);
        }
        let with_shared = |found: Vec<(usize, PlaceId)>, shared: &[Option<usize>]| {
            Vec::from_iter(found.into_iter().map(|it| (shared[it.0], it)))
        };
        let mut lost = with_shared(of_old.of(producer), &base.shared_units);
        let mut gained = with_shared(of_new.of(producer), &now.shared_units);
        take_pairs(&mut lost, &mut gained, |(shared, (_, consumer))| {
            (shared, consumer)
        });
        for (is_gained, found) in [(false, lost), (true, gained)] {
            let name = |place| {
                if is_gained {
                    new.name(place)
                } else {
                    old.name(place)
                }
            };
            for (_, (unit, consumer)) in found {
                let Some(sender) = name(producer) else {
                    continue;
                };
                let change = changes.entry((places[consumer], is_gained, places[producer]));
                let change = change.or_insert_with(|| ConsumerChange {
                    consumer: name(consumer),
                    uri: match places[consumer] {
                        Place::Url(uri) => Some(uri.to_owned()),
                        Place::Object(_) => None,
                    },
                    producer: sender,
                    is_gained,
                    units: Vec::new(),
                });
                change.units.push(unit);
            }
        }
    }
    (changes.into_values().collect(), true)
}

/// The producers whose events have other attributes now, and so may pass other filters.
fn with_other_events<'s>(
    base: &'s Sketched<'s, '_>,
    now: &'s Sketched<'s, '_>,
) -> Vec<ObjectKey<'s>> {
    // A filter that only one side has is a changed route.
    let mut of_sides = [&base.details, &now.details].into_iter();
    if !of_sides.all(|it| it.iter().flatten().any(|it| it.filter.is_some())) {
        return Vec::new();
    }
    let (old, new) = (events(base), events(now));
    let (mut old, mut new) = (Vec::from_iter(&old), Vec::from_iter(&new));
    drop_common_ends(&mut old, &mut new, PartialEq::eq);
    take_pairs(&mut old, &mut new, |it| it);
    old.into_iter().chain(new).map(|it| it.1).collect()
}

/// What each producer is known to send, after the number of its shared unit and its name.
fn events<'s>(side: &'s Sketched<'s, '_>) -> Vec<(Option<usize>, ObjectKey<'s>, Event)> {
    let graph = &side.wired.graph;
    let mut senders = Vec::from_iter(
        graph
            .edges
            .iter()
            .filter(|it| it.sends())
            .map(|it| it.holder),
    );
    senders.retain(|&it| !forwards(graph.object(it).kind));
    senders.dedup();
    let with_event = |node| (side.shared_unit(node), side.key(node), side.event(node));
    senders.into_iter().map(with_event).collect()
}

/// Keeps the steps that lead to what is downstream of the holders' links, and gives what is upstream of them.
fn cut_down(old: &mut Net<'_, '_>, new: &mut Net<'_, '_>, holders: &Holders<'_>) -> Vec<PlaceId> {
    let changed = [steps_of(old, holders), steps_of(new, holders)].concat();
    let steps = || old.steps.iter().chain(&new.steps);
    let mut forward = Vec::from_iter(steps().map(|it| (it.from, it.to)));
    let mut backward = Vec::from_iter(steps().map(|it| (it.to, it.from)));
    forward.sort_unstable();
    backward.sort_unstable();
    let mut upstream = Vec::from_iter(along(changed.iter().map(|it| it.from), &backward));
    upstream.sort_unstable();
    let downstream = along(changed.iter().map(|it| it.to), &forward);
    let on_the_way = along(downstream, &backward);
    for steps in [&mut old.steps, &mut new.steps] {
        steps.retain(|it| on_the_way.contains(&it.to));
    }
    upstream
}

fn steps_of(net: &Net<'_, '_>, holders: &Holders<'_>) -> Vec<Step> {
    let is_theirs = |step: &Step| holders.contains(&net.side.key(net.hop(*step).holder));
    net.steps.iter().copied().filter(is_theirs).collect()
}

/// The places, and all that the sorted arrows lead to from there.
fn along(places: impl IntoIterator<Item = usize>, arrows: &[(usize, usize)]) -> FxHashSet<usize> {
    closure(places, |place| {
        let rest = arrows[arrows.partition_point(|it| it.0 < place)..].iter();
        rest.take_while(move |it| it.0 == place).map(|it| it.1)
    })
}
