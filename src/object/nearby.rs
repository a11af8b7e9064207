//! Finds the object that a wrong identity was probably meant for, in logarithmic time.

use super::identity::{GroupKind, Key};
use super::index::{Family, Index};
use crate::diagnostic::ObjectId;
use crate::wording::{self, NearNames};

impl Index<'_> {
    fn neighbours(&self, family: &Family, key: Key<'_>) -> Vec<ObjectId> {
        let name = |&id: &ObjectId| (self.object(id).name, self.namespace(id));
        let names = || NearNames::new(family.ids.clone(), name);
        let names = family.by_name.get_or_init(names);
        names.around((key.name, key.namespace), name)
    }

    /// Objects with names like `key`'s, of its kind or of one that differs only in group or letter case.
    pub(crate) fn alike(&self, key: Key<'_>) -> Vec<ObjectId> {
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
