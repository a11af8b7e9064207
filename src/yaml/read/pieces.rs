//! Parses a large text in pieces, on all cores.
//!
//! It cuts at document markers, or between the items of a top-level `items:` list. A cut that
//! falls inside a quoted scalar or a flow collection, or between an anchor and its alias, makes a
//! piece fail to parse. The caller then parses the text whole, so a bad guess only costs time.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use memchr::memmem;

use super::budget::{Allowance, NodeBudget};
use super::build::parse_range;
use crate::parallel;
use crate::yaml::lines;
use crate::yaml::tree::{NodeKind, Nodes};

const PIECE_BYTES: usize = 128 << 10;

pub(super) fn parse(text: &str, budget: &NodeBudget) -> Option<Nodes> {
    parse_in_pieces(text, PIECE_BYTES, budget)
}

fn parse_in_pieces(text: &str, piece_bytes: usize, budget: &NodeBudget) -> Option<Nodes> {
    if text.len() < 2 * piece_bytes {
        return None;
    }
    [documents, items].into_iter().find_map(|cut| {
        let parse = |allowance: &Allowance<'_>| cut(text, piece_bytes, allowance).ok_or(());
        budget.attempt(parse).ok()
    })
}

/// Parses `range` in pieces that start at a line beginning with `marker` and white space.
fn pieces(
    text: &str,
    range: Range<usize>,
    marker: &str,
    first_cut: usize,
    piece_bytes: usize,
    allowance: &Allowance<'_>,
) -> Option<Vec<Nodes>> {
    let needle = format!("\n{marker}");
    let bytes = &text.as_bytes()[..range.end];
    let next_cut = |from: usize| {
        let mut found = memmem::find_iter(bytes.get(from..)?, &needle).map(|at| from + at + 1);
        found.find(|at| {
            bytes
                .get(at + marker.len())
                .is_some_and(u8::is_ascii_whitespace)
        })
    };
    let mut cuts = vec![range.start];
    cuts.extend(std::iter::successors(next_cut(first_cut), |cut| {
        next_cut(cut + piece_bytes)
    }));
    cuts.push(range.end);
    if cuts.len() < 4 {
        return None;
    }
    let has_failed = AtomicBool::new(false);
    let parse = |cut: &[usize]| {
        if has_failed.load(Ordering::Relaxed) {
            return None;
        }
        let piece = parse_range(text, cut[0]..cut[1], allowance).ok();
        has_failed.fetch_or(piece.is_none(), Ordering::Relaxed);
        piece
    };
    let pieces = parallel::map_slow(cuts.windows(2), parse).into_iter();
    let pieces: Vec<Nodes> = pieces.collect::<Option<_>>()?;
    // Each piece has a budget for aliases of its own, and together they must not exceed one.
    let from_aliases: usize = pieces.iter().map(|piece| piece.from_aliases).sum();
    (from_aliases <= Nodes::alias_budget(pieces.iter().map(|piece| piece.nodes.len()).sum()))
        .then_some(pieces)
}

fn documents(text: &str, piece_bytes: usize, allowance: &Allowance<'_>) -> Option<Nodes> {
    let pieces = pieces(
        text,
        0..text.len(),
        "---",
        piece_bytes,
        piece_bytes,
        allowance,
    )?;
    let mut whole = Nodes::default();
    whole
        .nodes
        .reserve_exact(pieces.iter().map(|piece| piece.nodes.len()).sum());
    for piece in pieces {
        let first = whole.nodes.len() as u32;
        whole
            .documents
            .extend(piece.documents.iter().map(|id| first + id));
        whole.append(piece, 0);
    }
    Some(whole)
}

fn items(text: &str, piece_bytes: usize, allowance: &Allowance<'_>) -> Option<Nodes> {
    let key = memmem::find(text.as_bytes(), b"\nitems:")? + 1;
    let first_item = lines::next_line(text, key)?;
    let indent = text[first_item..]
        .bytes()
        .take_while(|&b| b == b' ')
        .count();
    let marker = text
        .get(first_item..=first_item + indent)
        .filter(|marker| marker.ends_with('-'))?;
    let mut line_starts =
        memchr::memchr_iter(b'\n', &text.as_bytes()[first_item..]).map(|at| first_item + at + 1);
    let starts_key = |at: &usize| {
        text.as_bytes()
            .get(*at)
            .is_some_and(u8::is_ascii_alphabetic)
    };
    let end = line_starts.find(starts_key).unwrap_or(text.len());

    let pieces = pieces(text, 0..end, marker, first_item, piece_bytes, allowance)?;
    let total: usize = pieces.iter().map(|piece| piece.nodes.len()).sum();
    let mut pieces = pieces.into_iter();
    let mut whole = pieces
        .next()
        .filter(|head| head.is_one(NodeKind::BlockMap))?;
    let last = whole.node(text, 0).own_entries().last()?;
    let list = last.value.id;
    if last.key.span().start != key
        || last.value.kind() != NodeKind::BlockList
        || !whole.anchors.iter().all(|a| a.node > list)
    {
        return None;
    }
    let rest = parse_range(text, end..text.len(), allowance).ok()?;
    whole.nodes.reserve_exact(total + rest.nodes.len());
    for piece in pieces {
        whole.extend_collection(&[0, list], piece, NodeKind::BlockList)?;
    }
    if end < text.len() {
        whole.extend_collection(&[0], rest, NodeKind::BlockMap)?;
        whole.check_keys(text, 0);
    }
    Some(whole)
}

impl Nodes {
    fn is_one(&self, kind: NodeKind) -> bool {
        self.documents == [0] && self.nodes[0].kind == kind
    }

    /// Adds the children of `piece`'s one collection to the last of `open`, which nest.
    fn extend_collection(&mut self, open: &[u32], piece: Self, kind: NodeKind) -> Option<()> {
        let root = piece.is_one(kind).then(|| piece.nodes[0])?;
        for &id in open {
            let node = &mut self.nodes[id as usize];
            (node.link, node.end) = (node.link + root.link, root.end);
        }
        self.append(piece, 1);
        Some(())
    }

    fn append(&mut self, piece: Self, skipped_nodes: u32) {
        let shift = self.nodes.len() as u32 - skipped_nodes;
        let decoded = self.decoded.len() as u32;
        let nodes = piece.nodes.into_iter().skip(skipped_nodes as usize);
        for mut node in nodes {
            if node.decoded {
                node.link += decoded;
            }
            self.nodes.push(node);
        }
        for mut anchor in piece.anchors {
            anchor.node += shift;
            for alias in &mut anchor.uses {
                *alias += shift;
            }
            self.anchors.push(anchor);
        }
        self.decoded.extend(piece.decoded);
        self.comments.extend(piece.comments);
        self.ambiguities.extend(piece.ambiguities);
        self.has_collection_keys |= piece.has_collection_keys;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_same_as_whole(text: &str) {
        let pieces = parse_in_pieces(text, 16, &NodeBudget::default()).expect("the text is cut");
        let whole = NodeBudget::default()
            .attempt(|allowance| parse_range(text, 0..text.len(), allowance))
            .unwrap();
        assert_eq!(format!("{:?}", pieces.nodes), format!("{:?}", whole.nodes));
        assert_eq!(
            format!("{:?}", pieces.anchors),
            format!("{:?}", whole.anchors)
        );
        assert_eq!(
            (pieces.decoded, pieces.documents, pieces.comments),
            (whole.decoded, whole.documents, whole.comments)
        );
    }

    #[test]
    fn pieces_give_the_nodes_of_the_whole() {
        assert_same_as_whole(&"---\na: &x \"1\\n\" # c\nb: *x\n".repeat(9));
        let items = "- a: &x |\n    t\n  # c\n  b: *x\n".repeat(9);
        assert_same_as_whole(&format!(
            "kind: L\nitems:\n{items}functionConfig:\n  k: v\n"
        ));
        assert_same_as_whole(&format!(
            "kind: L\nitems:\n{}",
            "  - a: 1\n    b: [2]\n".repeat(9)
        ));
    }

    #[test]
    fn texts_share_a_budget_and_pieces_that_were_given_up_do_not_count() {
        let budget = NodeBudget::default();
        let spend = |nodes| budget.attempt(|allowance| allowance.spend(nodes));
        spend(crate::limits::MAX_NODES - 100).unwrap();
        let aliased = format!("kind: L\nitems:\n- &a x\n{}- *a\n", "- b\n".repeat(40));
        for _ in 0..100 {
            assert!(parse_in_pieces(&aliased, 16, &budget).is_none());
        }
        let documents = "---\na: b\n".repeat(20);
        assert!(parse_in_pieces(&documents, 16, &budget).is_some());
        assert!(parse_in_pieces(&documents, 16, &budget).is_none());
        assert!(spend(0).unwrap_err().is_over_limit());
    }

    #[test]
    fn a_cut_through_a_scalar_or_an_alias_is_given_up() {
        let quoted = format!("kind: L\nitems:\n- a: \"{}\"\n", "x\n- y\n".repeat(20));
        assert!(parse_in_pieces(&quoted, 16, &NodeBudget::default()).is_none());
        let aliased = format!("kind: L\nitems:\n- &a x\n{}", "- *a\n".repeat(20));
        assert!(parse_in_pieces(&aliased, 16, &NodeBudget::default()).is_none());
    }
}
