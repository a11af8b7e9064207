//! From the line that a finding would show for a field, to that field in the YAML of the line's file.

use super::texts::Text;
use crate::diagnostic::KnownPlace;
use crate::path::{FieldPath, Segment};
use crate::template::actions::blanked;
use crate::yaml::{Node, SyntaxError, Tree};

/// A field as its author wrote it.
pub(super) struct Written<'t> {
    /// The least that can be edited and checked by itself: a document, or an item of a List.
    pub(super) root: Node<'t>,
    pub(super) path: FieldPath,
    pub(super) node: Node<'t>,
}

/// `offset` is where `place` is in `tree`.
pub(super) fn find<'t>(tree: &'t Tree, offset: usize, place: &KnownPlace) -> Option<Written<'t>> {
    let document = tree.documents().find(|it| it.span().contains(&offset))?;
    let is_ambiguous = |it: &SyntaxError| document.span().contains(&it.offset);
    if tree.ambiguities().iter().any(is_ambiguous) {
        return None;
    }
    let mut path =
        through_aliases(document, offset, place).or_else(|| as_written(document, offset, place))?;
    let mut root = document;
    if let [Segment::Key(key), Segment::Index(_), _, ..] = &path.0[..]
        && key == "items"
        && !document.has_aliases()
    {
        root = document.at(&FieldPath(path.0.drain(..2).collect()))?;
    }
    let node = root.at(&path)?;
    Some(Written { root, path, node })
}

/// The line of a shared value is that of its anchor, which may be another field's.
fn through_aliases(document: Node<'_>, offset: usize, place: &KnownPlace) -> Option<FieldPath> {
    if !document.has_aliases() {
        return None;
    }
    let items = document.items_in(&["items"]).enumerate();
    let items = items.map(|(index, item)| (FieldPath::of(&["items"]).index(index), item));
    let objects = items.chain([(FieldPath::default(), document)]);
    let leads_here = |(_, object): &(FieldPath, Node<'_>)| {
        object.at(&place.field).is_some() && object.pointer(&place.field).contains(&offset)
    };
    let is_named_otherwise = |(_, object): &(FieldPath, Node<'_>)| {
        let name = object.get_in(&["metadata", "name"]).and_then(Node::as_str);
        name != place.object.as_ref().map(|it| it.name.as_str())
    };
    let (path, _) = objects.filter(leads_here).min_by_key(is_named_otherwise)?;
    Some(path.join(&place.field.0))
}

/// A patch may have the field at another path, and a generator inside a string.
fn as_written(document: Node<'_>, offset: usize, place: &KnownPlace) -> Option<FieldPath> {
    let mut fields = document.fields_around(offset);
    let starts_here = |path: &FieldPath| {
        let value = document.at(path).map(Node::span).unwrap_or_default();
        value.start == offset || document.pointer(path).start == offset
    };
    let is_it = |path: &FieldPath| is_same_field(path, &place.field) && starts_here(path);
    let at = fields.iter().position(is_it);
    at.map(|it| fields.swap_remove(it)).or(fields.pop())
}

/// True if they end alike, or the first is the value of an operation in a JSON patch.
pub(super) fn is_same_field(written: &FieldPath, field: &FieldPath) -> bool {
    match (&written.0[..], field.0.last()) {
        ([.., Segment::Index(_), Segment::Key(key)], _) if key == "value" => true,
        ([.., Segment::Index(_)], Some(Segment::Index(_))) => true,
        (written, last) => written.last() == last,
    }
}

/// The YAML that a string holds, such as a kustomization's `patch`, with its bytes where they are in the file.
pub(super) fn inside(text: &Text, string: Node<'_>) -> Option<Tree> {
    let span = string.span();
    let body = span.start + string.source().find(['\n', '\r'])?;
    let mut yaml: String = blanked(&text.content[..body], ' ').collect();
    yaml.push_str(&text.content[body..span.end]);
    Tree::parse(yaml).ok()
}
