//! Finds the object that a wrong identity was probably meant for, in logarithmic time.

use std::cmp::Ordering;

use super::index::Family;
use super::{GroupKind, Index, Key};
use crate::wording;

/// How many names to try on each side of a name's place in a sorted list.
const NEIGHBOURS: usize = 3;
/// A kind with no more objects than this has all of them tried.
const FEW: usize = 24;

/// A kind's objects by name, and by name read backwards. A name with one mistake is next to the
/// right one in at least one of the two.
pub(super) struct NameOrders {
    forwards: Vec<usize>,
    backwards: Vec<usize>,
}

fn compare(a: Key<'_>, b: Key<'_>, backwards: bool) -> Ordering {
    let fold = |b: u8| b.to_ascii_lowercase();
    let by_name = match backwards {
        true => a
            .name
            .bytes()
            .rev()
            .map(fold)
            .cmp(b.name.bytes().rev().map(fold)),
        false => a.name.bytes().map(fold).cmp(b.name.bytes().map(fold)),
    };
    by_name.then_with(|| a.namespace.cmp(&b.namespace))
}

impl Index<'_> {
    fn neighbours(&self, family: &Family, key: Key<'_>) -> Vec<usize> {
        if family.ids.len() <= FEW {
            return family.ids.clone();
        }
        let orders = family.orders.get_or_init(|| {
            let sorted = |backwards| {
                let mut ids = family.ids.clone();
                ids.sort_by(|&a, &b| compare(self.key(a), self.key(b), backwards));
                ids
            };
            NameOrders {
                forwards: sorted(false),
                backwards: sorted(true),
            }
        });
        let around = |ids: &[usize], backwards| {
            let at = ids.partition_point(|&id| compare(self.key(id), key, backwards).is_lt());
            ids[at.saturating_sub(NEIGHBOURS)..ids.len().min(at + NEIGHBOURS)].to_vec()
        };
        [
            around(&orders.forwards, false),
            around(&orders.backwards, true),
        ]
        .concat()
    }

    /// Objects with names like `key`'s, of its kind or of one that differs only in group or letter case.
    pub(crate) fn alike(&self, key: Key<'_>) -> Vec<usize> {
        let is_alike = |kind: &GroupKind<'_>| kind.kind.eq_ignore_ascii_case(key.kind.kind);
        let families = self.families.iter().filter(|(kind, _)| is_alike(kind));
        let mut ids: Vec<usize> = families
            .flat_map(|(_, family)| self.neighbours(family, key))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids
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
