//! Answers one package's links with the inventories of the others in its run.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::{ANY_KIND, ANY_NAME, Inventory};
use super::unwritten::Unwritten;
use crate::diagnostic::{Absence, Condition, Finding};
use crate::object::known::NAMESPACE;
use crate::object::{Identity, Key};
use crate::wording::is_typo;

/// How many names on each side of a wrong one's place in a sorted list are tried.
const NEIGHBOURS: usize = 64;

/// Which of a run's inventories have each object.
#[derive(Default)]
pub(crate) struct Suppliers<'i> {
    inventories: &'i [Inventory],
    exactly: FxHashMap<Key<'i>, FxHashSet<usize>>,
    /// Its keys have no namespace.
    anywhere: FxHashMap<Key<'i>, FxHashSet<usize>>,
    /// Those of each kind in each namespace.
    names: FxHashMap<Key<'i>, BTreeSet<&'i str>>,
    /// Those that have something in them.
    namespaces: BTreeSet<&'i str>,
    /// By the number of the inventory, the Service and the port.
    closed_ports: FxHashMap<(usize, Key<'i>, u16), &'i str>,
    unwritten: Unwritten<'i>,
    /// The answers of [`Self::is_variant`].
    variants: RefCell<FxHashMap<(usize, usize), bool>>,
}

impl<'i> Suppliers<'i> {
    pub(crate) fn new(inventories: &'i [Inventory]) -> Self {
        let mut suppliers = Self {
            inventories,
            ..Self::default()
        };
        // One package alone has nobody to supply.
        if inventories.len() > 1 {
            for (number, inventory) in inventories.iter().enumerate() {
                suppliers.add(number, inventory);
            }
        }
        suppliers
    }

    fn add(&mut self, number: usize, inventory: &'i Inventory) {
        for own in inventory.keys() {
            let any = own.kind.named(own.namespace, ANY_NAME);
            self.names.entry(any).or_default().insert(own.name);
            self.namespaces.extend(own.namespace);
            self.unwritten.unseen.note(own);
            for key in [own, any] {
                self.exactly.entry(key).or_default().insert(number);
                let bare = without_namespace(key);
                self.anywhere.entry(bare).or_default().insert(number);
            }
        }
        let facts = &inventory.overlay;
        for closed in &facts.closed_ports {
            let key = (number, closed.service.key(), closed.port);
            self.closed_ports.insert(key, &closed.has);
        }
        let Unwritten { brokers, stems, .. } = &mut self.unwritten;
        brokers.extend(facts.sugared_brokers.iter().map(Identity::key));
        stems.extend(facts.stems.iter().map(Identity::key));
    }

    /// True if the finding misses an object that another package has.
    pub(crate) fn refute(&self, finding: &Finding) -> bool {
        let absence = finding.absence.as_ref();
        absence.is_some_and(|absence| self.supply(absence) || self.may_supply_unseen(absence))
    }

    /// True if the finding needs the target to be nowhere, and a package may make it out of our sight.
    pub(crate) fn may_supply_unseen(&self, absence: &Absence) -> bool {
        let (Condition::Nowhere | Condition::WholeNamespace, Some(wanted)) =
            (absence.condition, Key::parse(&absence.target))
        else {
            return false;
        };
        let with_parts = self.having(ANY_KIND.named(wanted.namespace, ANY_NAME));
        let mut numbers = with_parts.into_iter().flatten().flatten();
        self.unwritten.may_exist(wanted) || numbers.any(|&it| !self.is_alternative(it, absence))
    }

    pub(crate) fn supply(&self, absence: &Absence) -> bool {
        self.of(absence).next().is_some()
    }

    /// The numbers of the inventories that have the target, but for alternatives to the holder's.
    pub(crate) fn of<'s>(&'s self, absence: &'s Absence) -> impl Iterator<Item = usize> + 's {
        let candidates = Key::parse(&absence.target).map(|key| self.having(key));
        let numbers = candidates
            .into_iter()
            .flatten()
            .flatten()
            .flatten()
            .copied();
        numbers.filter(|&number| !self.is_alternative(number, absence))
    }

    /// True if that package has the holder too, or is a variant of the holder's overlay.
    fn is_alternative(&self, number: usize, absence: &Absence) -> bool {
        Key::parse(&absence.holder).is_some_and(|holder| is_among(number, self.having(holder)))
            || absence
                .overlay
                .is_some_and(|own| own == number || self.is_variant(own, number))
    }

    /// True if the overlays share a file, and a sender. Two parts of one system may share a Namespace
    /// or a Broker, but would not both apply the same source, Trigger or Subscription.
    fn is_variant(&self, own: usize, other: usize) -> bool {
        let (Some(ours), Some(theirs)) = (self.inventories.get(own), self.inventories.get(other))
        else {
            return false;
        };
        let is_shared = |file| theirs.overlay.manifests.binary_search(file).is_ok();
        let is_repeated = |sender: &Identity| is_among(other, self.having(sender.key()));
        let mut variants = self.variants.borrow_mut();
        *variants.entry((own, other)).or_insert_with(|| {
            ours.overlay.manifests.iter().any(is_shared)
                && ours.overlay.senders.iter().any(is_repeated)
        })
    }

    /// An object of that kind, whose name or namespace `wanted` misspells.
    pub(crate) fn misspelt<'s>(&'s self, wanted: Key<'s>) -> Option<Key<'s>> {
        let any = wanted.kind.named(wanted.namespace, ANY_NAME);
        if let Some(names) = self.names.get(&any) {
            let name = names.iter().find(|name| is_typo(wanted.name, name))?;
            return Some(Key { name, ..wanted });
        }
        let written = wanted.namespace?;
        let is_created = self.exactly.contains_key(&NAMESPACE.named(None, written));
        if is_created || self.namespaces.contains(written) {
            return None;
        }
        let before = self.namespaces.range(..written).rev().take(NEIGHBOURS);
        let after = self.namespaces.range(written..).take(NEIGHBOURS);
        let mut others = before.chain(after).filter_map(|&namespace| {
            let key = wanted.kind.named(Some(namespace), wanted.name);
            (self.exactly.contains_key(&key) && is_typo(written, namespace)).then_some(key)
        });
        others.next()
    }

    /// The number of an overlay that would have the target if it existed. One that only creates the
    /// namespace may leave it to others to fill, so it must have an object of that kind there too.
    pub(crate) fn keeper(&self, absence: &Absence) -> Option<usize> {
        let wanted = Key::parse(&absence.target)?;
        if self.exactly.contains_key(&wanted) {
            return None;
        }
        let creators = self
            .exactly
            .get(&NAMESPACE.named(None, wanted.namespace?))?;
        let with_kind = self
            .exactly
            .get(&wanted.kind.named(wanted.namespace, ANY_NAME))?;
        let mut numbers = creators.intersection(with_kind).copied();
        numbers
            .find(|&it| self.inventories[it].overlay.is_whole && !self.is_alternative(it, absence))
    }

    /// The ports of that inventory's Service, in words, if it lacks this one.
    pub(crate) fn ports_instead<'s>(
        &'s self,
        number: usize,
        service: Key<'s>,
        port: u16,
    ) -> Option<&'s str> {
        self.closed_ports.get(&(number, service, port)).copied()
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

fn is_among(number: usize, sets: [Option<&FxHashSet<usize>>; 2]) -> bool {
    sets.iter().flatten().any(|set| set.contains(&number))
}

fn without_namespace(key: Key<'_>) -> Key<'_> {
    key.kind.named(None, key.name)
}
