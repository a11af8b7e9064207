//! Spellings of fields that lie outside the edited node, in another item of the same list.
//!
//! An edit to an anchored value forces its aliases to be written out, wherever they are. The item
//! that holds the anchor keeps their spellings, since it may be the only one that is edited.

use super::change::Edit;
use super::spelling::Spelling;
use crate::path::{FieldPath, Segment};
use crate::yaml::tree::Node;

/// A path that has this key leads from the document's root, with the keys that follow it.
const DOCUMENT: &str = "^";
/// More would crowd the annotation in which they are kept.
const MAX_ALIASES: usize = 100;

/// How the fields outside `root` are written that share a value which `edits` change.
pub(super) fn spellings(root: Node<'_>, edits: &[Edit]) -> Vec<(FieldPath, Spelling)> {
    let document = root.document();
    let is_edited = |path: &FieldPath| edits.iter().any(|edit| edit.path.overlaps(path));
    let mut found = Vec::new();
    for anchor in root.anchors() {
        let inside = anchor.uses.partition_point(|&id| id < root.ids().end);
        let outside = &anchor.uses[inside..];
        if outside.is_empty() || found.len() + outside.len() > MAX_ALIASES {
            continue;
        }
        let Some(shared) = root.path_to(root.with_id(anchor.node)).filter(is_edited) else {
            continue;
        };
        let is_key_edited = |key: &str| is_edited(&shared.child(Segment::key(key)));
        for &alias in outside {
            let fields = supplied_by(document, root.with_id(alias), is_key_edited);
            for (path, spelling) in fields.unwrap_or_default() {
                found.push((FieldPath::of(&[DOCUMENT]).join(&path.0), spelling));
            }
        }
    }
    found
}

/// The field whose value `alias` is or, in a merge key, the edited keys that it brings in.
fn supplied_by(
    document: Node<'_>,
    alias: Node<'_>,
    is_key_edited: impl Fn(&str) -> bool,
) -> Option<Vec<(FieldPath, Spelling)>> {
    let path = document.path_to(alias)?;
    let Some(map) = document.written_at(&path.0) else {
        let spelling = Spelling::of(document, &path)?;
        return Some(vec![(path, spelling)]);
    };
    let mut fields = Vec::new();
    for (key, _) in alias.resolved().entries() {
        if is_key_edited(key) && map.own_entry(key).is_none() {
            let merged = Spelling(Spelling::MERGED.to_owned());
            fields.push((path.child(Segment::key(key)), merged));
        }
    }
    Some(fields)
}

/// The part of `path` that leads from the document's root, if it is a neighbour's.
pub(super) fn in_document(path: &FieldPath) -> Option<&[Segment]> {
    let is_mark = |segment: &Segment| matches!(segment, Segment::Key(key) if key == DOCUMENT);
    let mark = path.0.iter().position(is_mark)?;
    Some(&path.0[mark + 1..])
}
