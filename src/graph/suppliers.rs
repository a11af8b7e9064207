//! Who puts each object on the cluster.

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{NodeId, Nodes};
use crate::knative::implied;
use crate::knative::kinds::KNATIVE_SERVICE;
use crate::object::known::SERVICE;
use crate::object::{GroupKind, Identity, Key};
use crate::unit::coverage::Coverage;
use crate::wording::{NearNames, is_typo};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Supplier {
    /// It is the object.
    Node(NodeId),
    /// A controller makes the object for it.
    Maker(NodeId),
    /// This pass has the object, but not as a node.
    Pass(usize),
    /// A file that no unit reads seems to hold the object.
    File,
}

impl Supplier {
    pub(super) fn pass(self) -> Option<usize> {
        match self {
            Self::Node(node) | Self::Maker(node) => Some(node.pass),
            Self::Pass(pass) => Some(pass),
            Self::File => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Suppliers<'a> {
    exactly: FxHashMap<Identity, Vec<Supplier>>,
    /// Its keys have no namespace.
    anywhere: FxHashMap<Identity, Vec<Supplier>>,
    /// The nodes of each kind in each namespace.
    families: FxHashMap<(GroupKind<'a>, Option<&'a str>), NearNames<NodeId>>,
    namespaces: FxHashSet<&'a str>,
}

impl<'a> Suppliers<'a> {
    pub(super) fn new(nodes: &Nodes<'a>, coverage: &Coverage) -> Self {
        let mut suppliers = Self::default();
        let mut families: FxHashMap<_, Vec<NodeId>> = FxHashMap::default();
        for node in nodes.all() {
            let (pass, object) = (nodes.pass(node), nodes.object(node));
            if object.is_dropped_by_build() {
                continue;
            }
            let key = pass.settled(nodes.key(node));
            for made in implied::objects(object, key.namespace) {
                suppliers.add(made.key(), Supplier::Maker(node));
            }
            // A pass alone finds its objects through its own index.
            if nodes.passes.len() == 1 || !pass.supplies(node.object) {
                continue;
            }
            suppliers.add(key, Supplier::Node(node));
            if key.kind == KNATIVE_SERVICE {
                let service = SERVICE.named(key.namespace, key.name);
                suppliers.add(service, Supplier::Pass(node.pass));
            }
            suppliers.namespaces.extend(key.namespace);
            let family = families.entry((key.kind, key.namespace));
            family.or_default().push(node);
        }
        for (number, pass) in nodes.passes.iter().enumerate() {
            for object in &pass.extent.unread {
                suppliers.add(object.key(), Supplier::Pass(number));
            }
        }
        for object in &coverage.unread_objects {
            suppliers.add(object.key(), Supplier::File);
        }
        for (family, members) in families {
            let names = NearNames::new(members, |&it| (nodes.key(it).name, None));
            suppliers.families.insert(family, names);
        }
        suppliers
    }

    fn add(&mut self, key: Key<'_>, supplier: Supplier) {
        let exactly = self.exactly.entry(key.to_identity());
        exactly.or_default().push(supplier);
        let anywhere = self.anywhere.entry(without_namespace(key));
        anywhere.or_default().push(supplier);
    }

    /// An object with no namespace may end up in any.
    pub(super) fn of(&self, key: Key<'_>) -> impl Iterator<Item = Supplier> + use<'_> {
        let bare = without_namespace(key);
        let lists = match key.namespace {
            Some(_) => [&key.to_identity(), &bare].map(|it| self.exactly.get(it)),
            None => [self.anywhere.get(&bare), None],
        };
        lists.into_iter().flatten().flatten().copied()
    }

    pub(super) fn of_kind<'s>(
        &'s self,
        kind: GroupKind<'s>,
        namespace: Option<&'s str>,
    ) -> &'s [NodeId] {
        let family = self.families.get(&(kind, namespace));
        family.map_or(&[], NearNames::all)
    }

    /// The nodes whose name or namespace `wanted` misspells.
    pub(super) fn misspelt(&self, nodes: &Nodes<'a>, wanted: Key<'_>) -> Vec<NodeId> {
        let Some(written) = wanted.namespace else {
            return Vec::new();
        };
        if let Some(family) = self.families.get(&(wanted.kind, wanted.namespace)) {
            let mut near = family.around((wanted.name, None), |&it| (nodes.key(it).name, None));
            near.retain(|&it| is_typo(wanted.name, nodes.key(it).name));
            return near;
        }
        if self.namespaces.contains(written) {
            return Vec::new();
        }
        let in_like_namespace = |supplier: Supplier| match supplier {
            Supplier::Node(node) => is_typo(written, nodes.key(node).namespace?).then_some(node),
            _ => None,
        };
        let namesakes = self.of(wanted.kind.named(None, wanted.name));
        namesakes.filter_map(in_like_namespace).collect()
    }
}

fn without_namespace(key: Key<'_>) -> Identity {
    key.kind.named(None, key.name).to_identity()
}
