//! Answers "is this target there?", for an object of any unit.

use std::ops::Deref;
use std::sync::OnceLock;

use super::alternatives::{Alternatives, is_dropped_part};
use super::nodes::{NodeId, Nodes};
use super::suppliers::{Supplier, Suppliers};
use super::unwritten::Unwritten;
use crate::check::lookalike::possible_objects;
use crate::host::helm::unknown;
use crate::object::known::NAMESPACE;
use crate::object::{GroupKind, Key, ObjectId, may_be_one_namespace};
use crate::unit::coverage::Coverage;
use crate::wording::distance;

/// More objects than this with one identity tell nothing more.
const NAMESAKES: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Presence {
    /// These objects are the target, or may be. Those of the asker's own pass hide any others.
    Present(Vec<NodeId>),
    /// A controller makes it for this object.
    Made(NodeId),
    /// Something that we cannot look into has it, or may well have.
    Hidden,
    Absent,
}

impl Presence {
    pub(crate) fn nodes(&self) -> &[NodeId] {
        match self {
            Self::Present(nodes) => nodes,
            _ => &[],
        }
    }
}

/// The nodes, with all else that will be on the cluster.
pub(crate) struct Objects<'a> {
    nodes: Nodes<'a>,
    coverage: &'a Coverage,
    alternatives: Alternatives,
    /// A run whose targets are all in their own units needs neither of these.
    suppliers: OnceLock<Suppliers<'a>>,
    unwritten: OnceLock<Unwritten<'a>>,
}

impl<'a> Deref for Objects<'a> {
    type Target = Nodes<'a>;

    fn deref(&self) -> &Nodes<'a> {
        &self.nodes
    }
}

impl<'a> Objects<'a> {
    pub(super) fn new(nodes: Nodes<'a>, coverage: &'a Coverage) -> Self {
        Self {
            nodes,
            coverage,
            alternatives: Alternatives::default(),
            suppliers: OnceLock::new(),
            unwritten: OnceLock::new(),
        }
    }

    pub(crate) fn presence(&self, asker: NodeId, wanted: Key<'_>) -> Presence {
        let own = possible_objects(self.context(asker).index, wanted);
        self.presence_beside(asker, wanted, &own)
    }

    /// `own` has what the asker's index gives for `wanted`.
    pub(super) fn presence_beside(
        &self,
        asker: NodeId,
        wanted: Key<'_>,
        own: &[ObjectId],
    ) -> Presence {
        let pass = self.pass(asker);
        let in_pass = own.iter().take(NAMESAKES).filter(|&&id| pass.is_node(id));
        let mut nodes: Vec<NodeId> = in_pass.map(|&id| asker.beside(id)).collect();
        if !nodes.is_empty() {
            return Presence::Present(nodes);
        }
        let (mut maker, mut is_hidden) = (None, !own.is_empty());
        for supplier in self.suppliers_for(asker, self.key(asker), wanted) {
            match supplier {
                Supplier::Node(node) => nodes.push(node),
                Supplier::Maker(node) => maker = maker.or(Some(node)),
                Supplier::Pass(other) => is_hidden |= other != asker.pass,
                Supplier::File => is_hidden = true,
            }
        }
        match maker {
            _ if !nodes.is_empty() => Presence::Present(nodes),
            Some(maker) => Presence::Made(maker),
            None if is_hidden || self.fits_some_release(asker, wanted) => Presence::Hidden,
            None => Presence::Absent,
        }
    }

    pub(crate) fn is_absent(&self, asker: NodeId, wanted: Key<'_>) -> bool {
        self.presence(asker, wanted) == Presence::Absent
    }

    /// True if another pass has `wanted`. One that also has `holder` does not count.
    pub(super) fn is_elsewhere(&self, asker: NodeId, holder: Key<'_>, wanted: Key<'_>) -> bool {
        self.suppliers_for(asker, holder, wanted)
            .any(|it| it.pass() != Some(asker.pass))
    }

    /// The nodes of other passes that are the same object on the cluster as `node`, for `asker`.
    pub(super) fn twins(&self, asker: NodeId, node: NodeId) -> Vec<NodeId> {
        let key = self.key(node);
        if self.passes.len() == 1 || key.namespace.is_none() {
            return Vec::new();
        }
        let twin = |supplier| match supplier {
            Supplier::Node(it) => (it.pass != node.pass && self.key(it) == key).then_some(it),
            _ => None,
        };
        let suppliers = self.suppliers_for(asker, self.key(asker), key);
        suppliers.filter_map(twin).collect()
    }

    /// True if an absent object may yet exist, under a name that the input gives only in part.
    pub(super) fn may_exist(&self, asker: NodeId, wanted: Key<'_>) -> bool {
        let unwritten = || Unwritten::new(&self.nodes, self.coverage);
        let unwritten = self.unwritten.get_or_init(unwritten);
        let wanted = self.pass(asker).settled(wanted);
        let mut with_more = unwritten.passes_with_more(wanted.namespace);
        !self.pass(asker).extent.is_complete
            || unwritten.may_be(wanted)
            || self
                .coverage
                .open_namespaces
                .iter()
                .any(|it| wanted.namespace.is_none_or(|own| own == it))
            || with_more.any(|pass| self.can_supply(pass, asker))
    }

    /// True if another pass has any object of this kind there.
    pub(super) fn has_any(&self, asker: NodeId, kind: GroupKind<'_>, at: Option<&str>) -> bool {
        let mut nodes = [at, None]
            .into_iter()
            .flat_map(|it| self.suppliers().of_kind(kind, it));
        nodes.any(|it| it.pass != asker.pass && self.can_supply(it.pass, asker))
    }

    /// The objects of a kind that may be in a namespace, in the asker's pass and those that can supply it.
    pub(super) fn of_kind(
        &self,
        asker: NodeId,
        kind: GroupKind<'_>,
        at: Option<&str>,
    ) -> Vec<NodeId> {
        let index = self.context(asker).index;
        let own = index
            .of_kind(kind)
            .filter(|it| may_be_one_namespace(index.namespace(it.id), at));
        let mut nodes: Vec<NodeId> = own.map(|it| asker.beside(it.id)).collect();
        let others = [at, None]
            .into_iter()
            .flat_map(|it| self.suppliers().of_kind(kind, it));
        nodes.extend(others.filter(|it| it.pass != asker.pass && self.can_supply(it.pass, asker)));
        nodes
    }

    /// An object of another pass whose name or namespace `wanted` misspells.
    pub(super) fn misspelt(&self, asker: NodeId, wanted: Key<'_>) -> Option<NodeId> {
        let near = self.all_misspelt(asker, wanted).into_iter();
        near.min_by_key(|&it| distance(wanted.name, self.key(it).name))
    }

    pub(super) fn all_misspelt(&self, asker: NodeId, wanted: Key<'_>) -> Vec<NodeId> {
        let namespace = NAMESPACE.named(None, wanted.namespace.unwrap_or_default());
        let is_created = self.suppliers().of(namespace).next().is_some();
        let mut near = self.suppliers().misspelt(self, wanted);
        near.retain(|&it| {
            it.pass != asker.pass
                && (!is_created || self.key(it).namespace == wanted.namespace)
                && self.can_supply(it.pass, asker)
        });
        near
    }

    /// A pass that would have `wanted` if it existed. One that only creates the namespace may leave it
    /// to others to fill, so it must have an object of that kind there too.
    pub(super) fn keeper(&self, asker: NodeId, wanted: Key<'_>) -> Option<usize> {
        let family = self.suppliers().of_kind(wanted.kind, wanted.namespace);
        let creators = self
            .suppliers()
            .of(NAMESPACE.named(None, wanted.namespace?));
        creators.filter_map(Supplier::pass).find(|&pass| {
            self.passes[pass].extent.holds_its_namespaces
                && family.iter().any(|it| it.pass == pass)
                && self.can_supply(pass, asker)
        })
    }

    /// The pass that has `wanted`, but seems to have been dropped from the asker's overlay.
    pub(super) fn dropped_part(&self, asker: NodeId, wanted: Key<'_>) -> Option<usize> {
        let mut passes = self.suppliers().of(wanted).filter_map(Supplier::pass);
        passes.find(|&it| is_dropped_part(self.pass(asker), &self.passes[it]))
    }

    fn suppliers(&self) -> &Suppliers<'a> {
        let suppliers = || Suppliers::new(&self.nodes, self.coverage);
        self.suppliers.get_or_init(suppliers)
    }

    fn suppliers_for<'s>(
        &'s self,
        asker: NodeId,
        holder: Key<'s>,
        wanted: Key<'_>,
    ) -> impl Iterator<Item = Supplier> + 's {
        let holder = self.pass(asker).settled(holder);
        let can_supply = move |pass| self.alternatives.can_supply(self, pass, asker.pass, holder);
        let all = self.suppliers().of(self.pass(asker).settled(wanted));
        all.filter(move |it| it.pass().is_none_or(can_supply))
            .take(NAMESAKES)
    }

    fn can_supply(&self, pass: usize, asker: NodeId) -> bool {
        let holder = self.pass(asker).settled(self.key(asker));
        self.alternatives.can_supply(self, pass, asker.pass, holder)
    }

    /// True if the asker's chart has `wanted` under some name and namespace of its release.
    fn fits_some_release(&self, asker: NodeId, wanted: Key<'_>) -> bool {
        let index = self.context(asker).index;
        self.pass(asker).extent.has_unknown_release
            && index
                .of_kind(wanted.kind)
                .any(|it| unknown::may_be_one_object(index.key(it.id), wanted))
    }
}
