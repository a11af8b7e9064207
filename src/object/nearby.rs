//! Finds the object that a wrong identity was probably meant for, in logarithmic time.

use std::cmp::Ordering;

use super::identity::{GroupKind, Key};
use super::index::{Family, Index};
use super::questions::Criterion;
use crate::diagnostic::ObjectId;
use crate::wording;

/// How many names to try on each side of a name's place in a sorted list.
const NEIGHBOURS: usize = 3;
/// A kind with no more objects than this has all of them tried.
const FEW: usize = 24;

/// A name with one mistake is next to the right one when sorted in at least one of these directions.
#[derive(Clone, Copy)]
enum Direction {
    Forwards,
    Backwards,
}

const DIRECTIONS: [Direction; 2] = [Direction::Forwards, Direction::Backwards];

impl Direction {
    fn compare(self, a: Key<'_>, b: Key<'_>) -> Ordering {
        let [a_name, b_name] =
            [a, b].map(|key| key.name.bytes().map(|byte| byte.to_ascii_lowercase()));
        let by_name = match self {
            Self::Forwards => a_name.cmp(b_name),
            Self::Backwards => a_name.rev().cmp(b_name.rev()),
        };
        by_name.then_with(|| a.namespace.cmp(&b.namespace))
    }
}

impl Index<'_> {
    fn neighbours(&self, family: &Family, key: Key<'_>) -> Vec<ObjectId> {
        if family.ids.len() <= FEW {
            return family.ids.clone();
        }
        let sorted = |direction: Direction| {
            let mut ids = family.ids.clone();
            ids.sort_by(|&a, &b| direction.compare(self.key(a), self.key(b)));
            ids
        };
        let orders = family.by_name.get_or_init(|| DIRECTIONS.map(sorted));
        let mut neighbours = Vec::new();
        for (ids, direction) in orders.iter().zip(DIRECTIONS) {
            let at = ids.partition_point(|&id| direction.compare(self.key(id), key).is_lt());
            neighbours.extend(&ids[at.saturating_sub(NEIGHBOURS)..ids.len().min(at + NEIGHBOURS)]);
        }
        neighbours
    }

    /// Objects with names like `key`'s, of its kind or of one that differs only in group or letter case.
    pub(crate) fn alike(&self, key: Key<'_>) -> Vec<ObjectId> {
        self.ask(key.kind.kind, None, Criterion::None);
        let is_alike = |kind: &GroupKind<'_>| kind.kind.eq_ignore_ascii_case(key.kind.kind);
        let families = self.families.iter().filter(|(kind, _)| is_alike(kind));
        let mut ids: Vec<ObjectId> = families
            .flat_map(|(_, family)| self.neighbours(family, key))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Says that `key` is absent, and what is nearest.
    pub(crate) fn absence(&self, key: Key<'_>) -> String {
        format!("{key} is not in the input ({})", self.nearest_advice(key))
    }

    /// Advice that names the object nearest to `key`, which is absent.
    pub(crate) fn nearest_advice(&self, key: Key<'_>) -> String {
        let nearest = self
            .alike(key)
            .into_iter()
            .map(|id| self.key(id))
            .min_by_key(|other| {
                (
                    wording::distance(key.name, other.name),
                    other.kind != key.kind,
                    other.namespace != key.namespace,
                    *other,
                )
            });
        match nearest {
            None => format!("the input has no {}", key.kind),
            Some(other) if other.kind.group.is_empty() && !key.kind.group.is_empty() => {
                format!("the nearest is {other}, whose `apiVersion` is `v1`")
            }
            Some(other) if other.kind != key.kind => {
                format!("the nearest is {other}, which is a {}", other.kind)
            }
            Some(other)
                if other.name == key.name
                    && other.namespace.is_some() != key.namespace.is_some() =>
            {
                format!(
                    "the nearest is {other}, but only one of the two has a namespace: set `defaultNamespace`, or the kind's `scope` under `kinds`"
                )
            }
            Some(other) => format!("the nearest is {other}"),
        }
    }
}
