//! The consumers that lose or gain a producer. Only the part of the flow around a change is walked.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::filters::Filters;
use super::model::{ConsumerChange, RouteChange};
use super::pairing::{SharedUnits, drop_common_ends, take_pairs};
use super::reach::{Place, Places, Reach, Step, steps};
use crate::diagnostic::{ObjectKey, ObjectRef};
use crate::explain::FlowNode;
use crate::report::Report;

/// With many producers and many consumers on one Broker, the pairs are too many to walk or to read.
const MAX_HOPS: usize = 200_000;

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
) -> (Vec<usize>, [Vec<Step<'r>>; 2]) {
    let mut places = Places::default();
    let mut sides = reports.map(|it| steps(it, &mut places));
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    let (mut forward, mut backward) = (Vec::new(), Vec::new());
    for (report, steps) in reports.iter().zip(&sides) {
        for &(from, to, hop) in steps {
            let holder = hop.route.map(|it| report.routes[it].holder.key());
            if holder.is_some_and(|it| holders.contains(&it)) {
                starts.push(from);
                ends.push(to);
            }
            forward.push((from, to));
            backward.push((to, from));
        }
    }
    forward.sort_unstable();
    backward.sort_unstable();
    let mut upstream = Vec::from_iter(closure(starts, &backward));
    upstream.sort_unstable();
    let on_the_way = closure(closure(ends, &forward), &backward);
    for steps in &mut sides {
        steps.retain(|(_, to, _)| on_the_way.contains(to));
    }
    (upstream, sides)
}

/// The places, and all that the sorted arrows lead to from there.
fn closure(places: impl IntoIterator<Item = usize>, arrows: &[(usize, usize)]) -> FxHashSet<usize> {
    let (mut found, mut waiting) = (FxHashSet::default(), Vec::from_iter(places));
    while let Some(place) = waiting.pop() {
        if found.insert(place) {
            let rest = arrows[arrows.partition_point(|it| it.0 < place)..].iter();
            waiting.extend(rest.take_while(|it| it.0 == place).map(|it| it.1));
        }
    }
    found
}
