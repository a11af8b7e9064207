//! Answers "is this target there?", for an object of any unit.

use super::alternatives::is_dropped_part;
use super::edge::{Edge, Presence};
use super::model::Graph;
use super::name_patterns::NamePatterns;
use super::nodes::NodeId;
use super::suppliers::{Supplier, Suppliers};
use crate::check::lookalike::possible_objects;
use crate::check::{Context, Selected, selected_by_labels};
use crate::host::helm::unknown;
use crate::object::known::NAMESPACE;
use crate::object::{GroupKind, Index, Key, Object, ObjectId, may_be_one_namespace};
use crate::unit::Pass;
use crate::wording::distance;

/// More objects than this with one identity tell nothing more.
const NAMESAKES: usize = 64;

/// The holder of a link, and all that it can see on its cluster.
pub(super) struct Asker<'g, 'a> {
    pub(super) graph: &'g Graph<'a>,
    pub(super) node: NodeId,
    pub(super) pass: &'g Pass<'a>,
    pub(super) context: &'g Context<'a>,
    pub(super) index: &'a Index<'a>,
    pub(super) holder: &'a Object<'a>,
    pub(super) key: Key<'a>,
}

impl<'a> Graph<'a> {
    pub(super) fn asker(&self, node: NodeId) -> Asker<'_, 'a> {
        Asker {
            graph: self,
            node,
            pass: self.pass(node),
            context: self.context(node),
            index: self.context(node).index,
            holder: self.object(node),
            key: self.key(node),
        }
    }
}

impl<'g, 'a> Asker<'g, 'a> {
    pub(super) fn presence(&self, wanted: Key<'_>) -> Presence {
        self.presence_beside(wanted, &possible_objects(self.index, wanted))
    }

    /// `own` has what the asker's index gives for `wanted`.
    pub(super) fn presence_beside(&self, wanted: Key<'_>, own: &[ObjectId]) -> Presence {
        let in_pass = own
            .iter()
            .take(NAMESAKES)
            .filter(|&&id| self.pass.is_node(id));
        let mut nodes: Vec<NodeId> = in_pass.map(|&id| self.node.beside(id)).collect();
        if !nodes.is_empty() {
            return Presence::Present(nodes);
        }
        let (mut maker, mut is_hidden) = (None, !own.is_empty());
        for supplier in self.suppliers_for(self.key, wanted) {
            match supplier {
                Supplier::Node(node) => nodes.push(node),
                Supplier::Maker(node) => maker = maker.or(Some(node)),
                Supplier::Pass(other) => is_hidden |= other != self.node.pass,
                Supplier::File => is_hidden = true,
            }
        }
        match maker {
            _ if !nodes.is_empty() => Presence::Present(nodes),
            Some(maker) => Presence::Made(maker),
            None if is_hidden || self.fits_some_release(wanted) => Presence::Hidden,
            None => Presence::Absent,
        }
    }

    /// True if a URL that names `wanted` leads nowhere. An overlay that renames a local-config copy
    /// does not rename what the copy stands for.
    pub(super) fn lacks(&self, wanted: Key<'_>) -> bool {
        self.presence(wanted) == Presence::Absent
            && self.index.stand_in_once(wanted, self.holder).is_none()
    }

    /// What a link that selects by labels finds in the asker's pass.
    pub(super) fn selected(&self, edge: &Edge<'a>) -> Option<Selected<'a>> {
        selected_by_labels(self.context, edge.pointer()?)
    }

    /// Those, and what it finds in the passes that can supply the asker's.
    pub(super) fn all_selected(&self, selected: &Selected<'a>) -> Vec<NodeId> {
        let mut nodes = Vec::from_iter(selected.objects.iter().map(|&it| self.node.beside(it)));
        if self.graph.passes.len() > 1 {
            let others = self.of_kind_elsewhere(selected.kind, selected.namespace);
            nodes.extend(others.filter(|&it| selected.selector.matches(self.graph.object(it))));
        }
        nodes
    }

    /// True if another pass has `wanted`. One that also has `holder` does not count.
    pub(super) fn is_elsewhere(&self, holder: Key<'_>, wanted: Key<'_>) -> bool {
        self.suppliers_for(holder, wanted)
            .any(|it| it.pass() != Some(self.node.pass))
    }

    /// The nodes of other passes that are the same object on the cluster as `node`.
    pub(super) fn twins(&self, node: NodeId) -> Vec<NodeId> {
        let (graph, key) = (self.graph, self.graph.key(node));
        if graph.passes.len() == 1 || key.namespace.is_none() {
            return Vec::new();
        }
        let twin = |supplier| match supplier {
            Supplier::Node(it) => (it.pass != node.pass && graph.key(it) == key).then_some(it),
            _ => None,
        };
        self.suppliers_for(self.key, key).filter_map(twin).collect()
    }

    /// True if an absent object may yet exist, under a name that the input gives only in part.
    pub(super) fn may_exist(&self, wanted: Key<'_>) -> bool {
        let (graph, wanted) = (self.graph, self.pass.settled(wanted));
        let patterns = || NamePatterns::new(graph, graph.coverage);
        let patterns = graph.patterns.get_or_init(patterns);
        let mut open = graph.coverage.open_namespaces.iter();
        let mut with_more = patterns.passes_with_more(wanted.namespace);
        !self.pass.extent.is_complete
            || patterns.fit(wanted)
            || open.any(|it| wanted.namespace.is_none_or(|own| own == it))
            || with_more.any(|pass| self.can_supply(pass, self.key))
    }

    /// The objects of a kind that may be in a namespace, in the asker's pass and those that can supply it.
    pub(super) fn of_kind(&self, kind: GroupKind<'a>, at: Option<&'a str>) -> Vec<NodeId> {
        let own = self.index.of_kind(kind).map(|it| self.node.beside(it.id));
        let own = own.filter(|&it| may_be_one_namespace(self.graph.key(it).namespace, at));
        own.chain(self.of_kind_elsewhere(kind, at)).collect()
    }

    /// Only those of other passes.
    pub(super) fn of_kind_elsewhere(
        &self,
        kind: GroupKind<'a>,
        at: Option<&'a str>,
    ) -> impl Iterator<Item = NodeId> {
        let families = [at, None].map(|it| self.suppliers().of_kind(kind, it));
        let nodes = families.into_iter().flatten().copied();
        nodes.filter(|&it| self.is_neighbour(it))
    }

    /// An object of another pass whose name or namespace `wanted` misspells.
    pub(super) fn misspelt(&self, wanted: Key<'_>) -> Option<NodeId> {
        let near = self.all_misspelt(wanted).into_iter();
        near.min_by_key(|&it| distance(wanted.name, self.graph.key(it).name))
    }

    pub(super) fn all_misspelt(&self, wanted: Key<'_>) -> Vec<NodeId> {
        let namespace = NAMESPACE.named(None, wanted.namespace.unwrap_or_default());
        let is_created = self.suppliers().of(namespace).next().is_some();
        let mut near = self.suppliers().misspelt(self.graph, wanted);
        near.retain(|&it| !is_created || self.graph.key(it).namespace == wanted.namespace);
        near.retain(|&it| self.is_neighbour(it));
        near
    }

    /// A pass that would have `wanted` if it existed. One that only creates the namespace may leave it
    /// to others to fill, so it must have an object of that kind there too.
    pub(super) fn keeper(&self, wanted: Key<'_>) -> Option<&'g Pass<'a>> {
        let (passes, suppliers) = (&self.graph.passes, self.suppliers());
        let family = suppliers.of_kind(wanted.kind, wanted.namespace);
        let creators = suppliers.of(NAMESPACE.named(None, wanted.namespace?));
        let keeper = creators.filter_map(Supplier::pass).find(|&pass| {
            passes[pass].extent.holds_its_namespaces
                && family.iter().any(|it| it.pass == pass)
                && self.can_supply(pass, self.key)
        });
        Some(&passes[keeper?])
    }

    /// The pass that has `wanted`, but seems to have been dropped from the asker's overlay.
    pub(super) fn dropped_part(&self, wanted: Key<'_>) -> Option<&'g Pass<'a>> {
        let passes = self.suppliers().of(wanted).filter_map(Supplier::pass);
        let mut passes = passes.map(|it| &self.graph.passes[it]);
        passes.find(|it| is_dropped_part(self.pass, it))
    }

    fn suppliers(&self) -> &'g Suppliers<'a> {
        let suppliers = || Suppliers::new(self.graph, self.graph.coverage);
        self.graph.suppliers.get_or_init(suppliers)
    }

    fn suppliers_for(&self, holder: Key<'_>, wanted: Key<'_>) -> impl Iterator<Item = Supplier> {
        let all = self.suppliers().of(self.pass.settled(wanted));
        all.filter(move |it| it.pass().is_none_or(|pass| self.can_supply(pass, holder)))
            .take(NAMESAKES)
    }

    /// True for a node of another pass that can complete the asker's links.
    fn is_neighbour(&self, node: NodeId) -> bool {
        node.pass != self.node.pass && self.can_supply(node.pass, self.key)
    }

    fn can_supply(&self, pass: usize, holder: Key<'_>) -> bool {
        let (graph, holder) = (self.graph, self.pass.settled(holder));
        graph
            .alternatives
            .can_supply(graph, pass, self.node.pass, holder)
    }

    /// True if the asker's chart has `wanted` under some name and namespace of its release.
    fn fits_some_release(&self, wanted: Key<'_>) -> bool {
        let fits = |it: &Object<'_>| unknown::may_be_one_object(self.index.key(it.id), wanted);
        self.pass.extent.has_unknown_release && self.index.of_kind(wanted.kind).any(fits)
    }
}
