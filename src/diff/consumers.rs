//! The consumers that lose or gain a producer. Only the part of the flow around a change is walked.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::filters::Filters;
use super::model::{ConsumerChange, RouteChange};
use super::pairing::{SharedUnits, drop_common_ends, take_pairs};
use super::reach::{Place, Reach, Step, steps};
use crate::diagnostic::{ObjectKey, ObjectRef};
use crate::explain::FlowNode;
use crate::report::Report;

/// With many producers and many consumers on one Broker, the pairs are too many to walk or to read.
const MAX_HOPS: usize = 200_000;

type Places<'r> = FxHashSet<Place<'r>>;

/// With them comes `false` if there were too many to find them all.
pub(super) fn changes<'r>(
    base: &'r Report,
    now: &'r Report,
    routes: &[RouteChange],
) -> (Vec<ConsumerChange<'r>>, bool) {
    let shared = SharedUnits::new(base, now);
    let numbers = [shared.numbers(base), shared.numbers(now)];
    let mut holders: FxHashSet<ObjectKey<'_>> =
        routes.iter().map(|it| it.route().holder.key()).collect();
    // A filter that only one side has is a changed route.
    if base.event_facts.has_filters() && now.event_facts.has_filters() {
        holders.extend(with_other_events(base, now, &numbers));
    }
    if holders.is_empty() {
        return (Vec::new(), true);
    }
    let (producers, [old_steps, new_steps]) = around([base, now], &holders);
    let mut filters = Filters::default();
    for (report, steps) in [(base, &old_steps), (now, &new_steps)] {
        steps.iter().for_each(|(.., hop)| filters.add(report, hop));
    }
    let mut reaches = [
        Reach::new(base, &old_steps, now, &filters),
        Reach::new(now, &new_steps, base, &filters),
    ];

    let mut changes = BTreeMap::new();
    for producer in producers {
        if reaches.iter().any(|it| it.work > MAX_HOPS) {
            return (changes.into_values().collect(), false);
        }
        let [mut old, mut new] = [0, 1].map(|side| {
            let found = reaches[side].of(producer).into_iter();
            found
                .map(|it| (numbers[side][it.1], it))
                .collect::<Vec<_>>()
        });
        old.sort_by_key(|(_, (_, unit, _))| *unit);
        new.sort_by_key(|(_, (_, unit, _))| *unit);
        take_pairs(&mut old, &mut new, |(number, (.., consumer))| {
            (number, Place::of(consumer))
        });
        for (is_gained, found) in [(false, old), (true, new)] {
            for (_, found) in found {
                add(&mut changes, found, is_gained);
            }
        }
    }
    (changes.into_values().collect(), true)
}

fn add<'r>(
    changes: &mut BTreeMap<(Option<Place<'r>>, bool, ObjectKey<'r>), ConsumerChange<'r>>,
    (producer, unit, consumer): (&'r ObjectRef, usize, &'r FlowNode),
    is_gained: bool,
) {
    let change = changes.entry((Place::of(consumer), is_gained, producer.key()));
    let change = change.or_insert(ConsumerChange {
        consumer,
        producer,
        is_gained,
        units: Vec::new(),
    });
    change.units.push(unit);
}

/// The producers whose events have other attributes now, and so may pass other filters.
fn with_other_events<'r>(
    base: &'r Report,
    now: &'r Report,
    numbers: &[Vec<Option<usize>>; 2],
) -> Vec<ObjectKey<'r>> {
    let [mut old, mut new] = [(base, &numbers[0]), (now, &numbers[1])].map(|(report, numbers)| {
        let events = report.event_facts.events.iter();
        let events =
            events.map(|((unit, producer), event)| (numbers[*unit], producer.key(), event));
        events.collect::<Vec<_>>()
    });
    drop_common_ends(&mut old, &mut new, PartialEq::eq);
    take_pairs(&mut old, &mut new, |it| it);
    old.into_iter()
        .chain(new)
        .map(|(_, producer, _)| producer)
        .collect()
}

/// What is upstream of the holders' links, and each side's steps that lead to what is downstream of them.
fn around<'r>(
    reports: [&'r Report; 2],
    holders: &FxHashSet<ObjectKey<'_>>,
) -> (BTreeSet<Place<'r>>, [Vec<Step<'r>>; 2]) {
    let mut sides = reports.map(steps);
    let (mut starts, mut ends) = (Places::default(), Places::default());
    for (report, steps) in reports.iter().zip(&sides) {
        for &(from, to, hop) in steps {
            let holder = hop.route.map(|it| report.routes[it].holder.key());
            if holder.is_some_and(|it| holders.contains(&it)) {
                starts.insert(from);
                ends.insert(to);
            }
        }
    }
    let forward = || sides.iter().flatten().map(|&(from, to, _)| (from, to));
    let backward = || forward().map(|(from, to)| (to, from));
    let upstream = closure(starts, backward());
    let on_the_way = closure(closure(ends, forward()), backward());
    for steps in &mut sides {
        steps.retain(|(_, to, _)| on_the_way.contains(to));
    }
    (upstream.into_iter().collect(), sides)
}

/// The places, and all that the arrows lead to from there.
fn closure<'r>(
    mut places: Places<'r>,
    arrows: impl Iterator<Item = (Place<'r>, Place<'r>)>,
) -> Places<'r> {
    let mut next: FxHashMap<Place<'r>, Vec<Place<'r>>> = FxHashMap::default();
    for (from, to) in arrows {
        next.entry(from).or_default().push(to);
    }
    let mut waiting: Vec<Place<'r>> = places.iter().copied().collect();
    while let Some(place) = waiting.pop() {
        let found = next.remove(&place).unwrap_or_default().into_iter();
        waiting.extend(found.filter(|it| places.insert(*it)));
    }
    places
}
