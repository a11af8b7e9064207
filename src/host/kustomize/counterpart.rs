//! Finds a field of a built object in what it was made from. A patch can shift or reorder a list.

use std::cmp::Reverse;

use crate::path::{FieldPath, Segment};
use crate::yaml::Node;

/// The place in `other` that `path` names in `built`.
pub(super) fn counterpart<'o>(
    built: Node<'_>,
    mut other: Node<'o>,
    path: &[Segment],
) -> Option<(FieldPath, Node<'o>)> {
    let (mut built, mut found) = (Some(built), FieldPath::default());
    for segment in path {
        let in_other = match (segment, built) {
            (Segment::Index(index), Some(list)) => Segment::Index(item_in(other, list, *index)?),
            _ => segment.clone(),
        };
        built = built.and_then(|node| node.at(&FieldPath(vec![segment.clone()])));
        other = other.at(&FieldPath(vec![in_other.clone()]))?;
        found.0.push(in_other);
    }
    Some((found, other))
}

/// Which item of `other` became the one at `index` of `built`: the one with its name, or else the
/// one that is most like it.
fn item_in(other: Node<'_>, built: Node<'_>, index: usize) -> Option<usize> {
    let Some(item) = built.items().nth(index) else {
        return Some(index);
    };
    if let Some(name) = item.get_str("name") {
        return other
            .items()
            .position(|it| it.get_str("name") == Some(name));
    }
    if same(Some(item), other.items().nth(index)) {
        return Some(index);
    }
    // An item that is still in its own place has not moved here.
    let mut in_place = built.items();
    let candidates = other.items().enumerate();
    let moved = candidates.filter(|(_, it)| !same(Some(*it), in_place.next()));
    moved
        .max_by_key(|(at, it)| (likeness(*it, Some(item)), Reverse(at.abs_diff(index))))
        .map(|(at, _)| at)
}

/// Goes down for each value that the build lacks, and a little for one with a prefix or a suffix.
fn likeness(written: Node<'_>, built: Option<Node<'_>>) -> isize {
    if written.is_map() {
        let of_entry = |(key, value)| likeness(value, built.and_then(|it| it.get(key)));
        return written.entries().into_iter().map(of_entry).sum();
    }
    match (written.as_str(), built.and_then(Node::as_str)) {
        _ if same(Some(written), built) => 0,
        (Some(written), Some(built)) if built.contains(written) => -1,
        _ => -4,
    }
}

pub(super) fn same(a: Option<Node<'_>>, b: Option<Node<'_>>) -> bool {
    let (Some(a), Some(b)) = (a, b) else {
        return a.is_none() && b.is_none();
    };
    if a.is_map() {
        let entries = a.entries();
        let is_kept = |(key, value)| same(Some(value), b.get(key));
        entries.len() == b.entries().len() && entries.into_iter().all(is_kept)
    } else if a.is_list() {
        let mut pairs = a.items().zip(b.items());
        a.items().count() == b.items().count() && pairs.all(|(a, b)| same(Some(a), Some(b)))
    } else {
        a.as_str() == b.as_str()
    }
}
