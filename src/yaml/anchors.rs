//! Which nodes are shared through anchors and aliases.

use std::ops::Range;

use super::tree::{Anchor, Node};
use crate::path::Segment;

impl<'t> Node<'t> {
    /// The anchors that are written inside this node.
    pub(super) fn anchors(self) -> &'t [Anchor] {
        let (all, ids) = (&self.parsed.anchors, self.ids());
        &all[all.partition_point(|anchor| anchor.node < ids.start)
            ..all.partition_point(|anchor| anchor.node < ids.end)]
    }

    pub(crate) fn has_anchor(self) -> bool {
        let first = self.anchors().first();
        first.is_some_and(|anchor| anchor.node == self.id)
    }

    fn aliases(self) -> impl Iterator<Item = Self> {
        let ids = if self.parsed.anchors.is_empty() {
            0..0
        } else {
            self.ids()
        };
        ids.map(move |id| self.with_id(id))
            .filter(|node| node.is_alias())
    }

    pub(super) fn first_alias(self) -> Option<Range<usize>> {
        self.aliases().next().map(Node::span)
    }

    /// True if an alias is written in this node, or leads into it.
    pub(crate) fn has_aliases(self) -> bool {
        self.first_alias().is_some() || self.anchors().iter().any(|anchor| !anchor.uses.is_empty())
    }

    /// True if no alias leads into this node or out of it, so that it can be edited alone.
    pub(crate) fn is_self_contained(self) -> bool {
        let ids = self.ids();
        self.anchors()
            .iter()
            .all(|anchor| anchor.uses.last().is_none_or(|&last| last < ids.end))
            && self.aliases().all(|alias| alias.resolved().id >= ids.start)
    }

    /// The node at `path`, if no alias or merge key is on the way.
    pub(crate) fn written_at(self, path: &[Segment]) -> Option<Self> {
        path.iter().try_fold(self, |node, segment| {
            let child = match segment {
                Segment::Key(key) => node.own_entry(key)?.value,
                Segment::Index(index) => node.written_item(*index)?,
            };
            (!child.is_alias()).then_some(child)
        })
    }
}
