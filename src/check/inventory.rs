//! What a package puts on the cluster, so that it can answer the links of the others in a run.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Absence, Diagnostic, Finding};
use crate::knative::implied;
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Index, Key, group_of};
use crate::wording::is_typo;

/// As the name of a target, it stands for any object of the kind. No real object has it.
pub(super) const ANY_NAME: &str = "*";

/// The objects of one package or overlay, with those that their controllers make.
#[derive(Default)]
pub(crate) struct Inventory {
    /// All their names end to end. Most runs never read them, so they must be cheap to keep.
    text: String,
    /// For each object, where its group, kind, namespace and name are in `text`.
    parts: Vec<[Range<usize>; 4]>,
}

impl Inventory {
    /// A subpackage that has had a run of its own has an inventory of its own.
    pub(crate) fn of(index: &Index<'_>) -> Self {
        let mut inventory = Self::default();
        for object in index.objects.iter().filter(|it| !it.is_owned_below()) {
            let key = index.key(object.id);
            inventory.add(key);
            if key.kind == KNATIVE_SERVICE {
                inventory.add(SERVICE.named(key.namespace, key.name));
            }
            for implied in implied::objects(object, index.namespace(object.id)) {
                inventory.add(implied.key());
            }
        }
        inventory
    }

    /// The objects that a template, which does not parse, seems to make. Their namespaces are unknown.
    pub(crate) fn of_template(text: &str) -> Self {
        let keys = text.split("\n---").filter_map(|document| {
            let value = |key: &str| {
                let rest = document.lines().find_map(|line| line.strip_prefix(key))?;
                Some(rest.split_whitespace().next()?.trim_matches(['"', '\'']))
            };
            let kind = GroupKind::new(group_of(value("apiVersion:")?), value("kind:")?);
            Some(kind.named(None, value("  name:")?))
        });
        let mut inventory = Self::default();
        for key in keys {
            inventory.add(key);
        }
        inventory
    }

    fn add(&mut self, key: Key<'_>) {
        let namespace = key.namespace.unwrap_or_default();
        let parts = [key.kind.group, key.kind.kind, namespace, key.name].map(|part| {
            let start = self.text.len();
            self.text.push_str(part);
            start..self.text.len()
        });
        self.parts.push(parts);
    }

    fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        self.parts.iter().cloned().map(|parts| {
            let [group, kind, namespace, name] = parts.map(|part| &self.text[part]);
            GroupKind::new(group, kind).named(Some(namespace).filter(|it| !it.is_empty()), name)
        })
    }
}

/// Says that `diagnostic` holds only if no other package of the run has `target`.
pub(super) fn unless_supplied(
    diagnostic: Diagnostic,
    holder: Key<'_>,
    target: Key<'_>,
) -> Diagnostic {
    diagnostic.resting_on(absence(holder, target))
}

pub(crate) fn absence(holder: Key<'_>, target: Key<'_>) -> Absence {
    Absence {
        holder: holder.to_identity().into(),
        target: target.to_identity().into(),
        needs_lookalike: false,
    }
}

/// Which of a run's inventories have each object.
pub(crate) struct Suppliers<'i> {
    exactly: FxHashMap<Key<'i>, FxHashSet<usize>>,
    /// Its keys have no namespace.
    anywhere: FxHashMap<Key<'i>, FxHashSet<usize>>,
    /// Those of each kind in each namespace.
    names: FxHashMap<Key<'i>, BTreeSet<&'i str>>,
}

impl<'i> Suppliers<'i> {
    pub(crate) fn new(inventories: &'i [Inventory]) -> Self {
        let mut suppliers = Self {
            exactly: FxHashMap::default(),
            anywhere: FxHashMap::default(),
            names: FxHashMap::default(),
        };
        // One package alone has nobody to supply.
        if inventories.len() < 2 {
            return suppliers;
        }
        for (number, inventory) in inventories.iter().enumerate() {
            for own in inventory.keys() {
                let any = own.kind.named(own.namespace, ANY_NAME);
                suppliers.names.entry(any).or_default().insert(own.name);
                for key in [own, any] {
                    suppliers.exactly.entry(key).or_default().insert(number);
                    let bare = without_namespace(key);
                    suppliers.anywhere.entry(bare).or_default().insert(number);
                }
            }
        }
        suppliers
    }

    /// True if the finding misses an object that another package has.
    pub(crate) fn refute(&self, finding: &Finding) -> bool {
        let absence = finding.absence.as_ref();
        absence.is_some_and(|absence| self.supply(absence))
    }

    pub(crate) fn supply(&self, absence: &Absence) -> bool {
        self.of(absence).next().is_some()
    }

    /// The numbers of the inventories that have the target. A package that has the holder too is an
    /// alternative to the holder's, so it does not count.
    pub(crate) fn of<'s>(&'s self, absence: &'s Absence) -> impl Iterator<Item = usize> + 's {
        let having = |identity| {
            Key::parse(identity)
                .map(|key| self.having(key))
                .unwrap_or_default()
        };
        let (alternatives, candidates) = (having(&absence.holder), having(&absence.target));
        let numbers = candidates.into_iter().flatten().flatten().copied();
        numbers.filter(move |number| {
            !alternatives
                .iter()
                .flatten()
                .any(|its| its.contains(number))
        })
    }

    /// An object of that kind and namespace, whose name `wanted` misspells.
    pub(crate) fn misspelt<'s>(&'s self, wanted: Key<'s>) -> Option<Key<'s>> {
        let names = self
            .names
            .get(&wanted.kind.named(wanted.namespace, ANY_NAME))?;
        let name = names.iter().find(|name| is_typo(wanted.name, name))?;
        Some(Key { name, ..wanted })
    }

    /// An object with no namespace may end up in any.
    fn having<'s>(&'s self, key: Key<'s>) -> [Option<&'s FxHashSet<usize>>; 2] {
        match key.namespace {
            Some(_) => [
                self.exactly.get(&key),
                self.exactly.get(&without_namespace(key)),
            ],
            None => [self.anywhere.get(&key), None],
        }
    }
}

fn without_namespace(key: Key<'_>) -> Key<'_> {
    key.kind.named(None, key.name)
}
