//! Finds out which thing of one side is which of the other.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::report::{Report, UnitReport};
use crate::unit::UnitKind;

/// Numbers the units that both sides have. What is in one of them is compared only within it.
///
/// Plain files and all other units have no number and are compared as one, so a directory can be moved.
pub(super) struct SharedUnits(FxHashMap<String, usize>);

impl SharedUnits {
    pub(super) fn new(one: &Report, other: &Report) -> Self {
        let names = |report: &Report| report.units.iter().filter_map(name).collect::<Vec<_>>();
        let mut of_one: FxHashMap<String, usize> = names(one).into_iter().zip(0..).collect();
        let shared = names(other).into_iter();
        Self(shared.filter_map(|it| of_one.remove_entry(&it)).collect())
    }

    pub(super) fn by_label(&self, label: Option<&str>) -> Option<usize> {
        self.0.get(label?).copied()
    }

    /// One for each of the report's units.
    pub(super) fn numbers(&self, report: &Report) -> Vec<Option<usize>> {
        let units = report.units.iter();
        units.map(|it| self.by_label(name(it).as_deref())).collect()
    }
}

fn name(unit: &UnitReport) -> Option<String> {
    let package = || (unit.kind == UnitKind::Kpt).then(|| format!("package {}", unit.path));
    unit.label().or_else(package)
}

/// Takes the items with equal keys out of both lists, each once, and gives them as pairs.
pub(super) fn take_pairs<T: Copy, K: Hash + Eq>(
    one: &mut Vec<T>,
    other: &mut Vec<T>,
    key: impl Fn(T) -> K,
) -> Vec<(T, T)> {
    let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
    waiting.reserve(one.len());
    for (place, &item) in one.iter().enumerate() {
        waiting.entry(key(item)).or_default().push_back(place);
    }
    let (mut pairs, mut is_taken) = (Vec::new(), vec![false; one.len()]);
    other.retain(|&item| {
        let place = waiting.get_mut(&key(item)).and_then(VecDeque::pop_front);
        if let Some(place) = place {
            is_taken[place] = true;
            pairs.push((one[place], item));
        }
        place.is_none()
    });
    let mut is_taken = is_taken.into_iter();
    one.retain(|_| is_taken.next() == Some(false));
    pairs
}

/// Drops the items with which both lists start and end. After most changes, few are left to pair.
pub(super) fn drop_common_ends<T>(
    one: &mut Vec<T>,
    other: &mut Vec<T>,
    are_alike: impl Fn(&T, &T) -> bool,
) {
    let is_pair = |(a, b): &(&T, &T)| are_alike(a, b);
    let start = one.iter().zip(&*other).take_while(is_pair).count();
    let backwards = one[start..].iter().rev().zip(other[start..].iter().rev());
    let end = backwards.take_while(is_pair).count();
    for list in [one, other] {
        list.truncate(list.len() - end);
        list.drain(..start);
    }
}

/// `spec.from[2].ref` becomes `spec.from[].ref`, so that a list may be reordered.
pub(super) fn without_indexes(field: &str) -> String {
    let parts = field.split('[');
    let parts = parts.map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
    parts.collect::<Vec<_>>().join("[")
}
