//! Which patch gave a field of a built object its value.

use std::ops::Range;

use regex_lite::Regex;

use super::counterpart::counterpart;
use super::parts::Patch;
use crate::diagnostic::Location;
use crate::object::Object;
use crate::path::{FieldPath, Segment};
use crate::yaml::Node;

/// How the list indexes in a JSON patch are compared with those of the build.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Indexes {
    Equal,
    /// Items were added or removed, so only the value tells.
    Any,
}

/// Of `patches`, the one with the last word comes first.
pub(super) fn setting(
    patches: &[&Patch],
    object: &Object<'_>,
    field: &FieldPath,
) -> Option<Location> {
    let names = names_of(object);
    let applied: Vec<_> = documents_for(patches, object.kind.kind, &names).collect();
    let find = |indexes| {
        applied.iter().find_map(|(patch, document)| {
            let span = span_in(*document, object.node, field, indexes)?;
            Some(locate(patch, span))
        })
    };
    let mut operations = applied.iter().flat_map(|(_, document)| document.items());
    find(Indexes::Equal).or_else(|| operations.any(shifts_items).then(|| find(Indexes::Any))?)
}

/// The start of each patch that picks the object by its name.
pub(super) fn naming(patches: &[&Patch], object: &Object<'_>) -> Vec<Location> {
    documents_for(patches, object.kind.kind, &names_of(object))
        .filter(|(patch, _)| patch.target.as_ref().is_none_or(|it| it.name.is_some()))
        .map(|(patch, document)| locate(patch, document.span()))
        .collect()
}

fn names_of<'a>(object: &Object<'a>) -> Vec<&'a str> {
    let earlier = object.origin.renames.earlier.iter().map(|then| then.name);
    earlier.chain([object.name]).collect()
}

/// The `$patch: delete` for an object of this kind and name, with the `apiVersion` that it gives.
pub(super) fn deleting<'p>(
    patches: &[&'p Patch],
    kind: &str,
    name: &str,
) -> Option<(Location, &'p str)> {
    documents_for(patches, kind, &[name]).find_map(|(patch, document)| {
        let (directive, version) = (document.get("$patch")?, document.get_str("apiVersion")?);
        (directive.as_str()? == "delete").then(|| (locate(patch, directive.span()), version))
    })
}

fn locate(patch: &Patch, span: Range<usize>) -> Location {
    let in_source = || patch.source.locate(span);
    patch.location.clone().unwrap_or_else(in_source)
}

/// Those that apply to an object of this kind that has had these names.
fn documents_for<'p>(
    patches: &[&'p Patch],
    kind: &str,
    names: &[&str],
) -> impl Iterator<Item = (&'p Patch, Node<'p>)> {
    let documents = |&patch: &&'p Patch| patch.source.tree.documents().map(move |it| (patch, it));
    let all = patches.iter().flat_map(documents);
    all.filter(move |(patch, document)| applies(patch, *document, kind, names))
}

/// Label selectors are not evaluated: that the value agrees is evidence enough.
fn applies(patch: &Patch, document: Node<'_>, kind: &str, names: &[&str]) -> bool {
    let Some(target) = &patch.target else {
        let name = document.get("metadata").and_then(|it| it.get_str("name"));
        return document.get_str("kind") == Some(kind)
            && name.is_some_and(|name| names.contains(&name));
    };
    let matches = |pattern: &Option<String>, texts: &[&str]| match pattern {
        Some(pattern) => Regex::new(&format!("^(?:{pattern})$"))
            .is_ok_and(|regex| texts.iter().any(|text| regex.is_match(text))),
        None => true,
    };
    matches(&target.kind, &[kind]) && matches(&target.name, names)
}

fn shifts_items(operation: Node<'_>) -> bool {
    let [verb, path] = ["op", "path"].map(|key| operation.get_str(key).unwrap_or_default());
    let last = path.rsplit('/').next().unwrap_or(path);
    matches!(verb, "add" | "remove" | "move" | "copy") && last.parse::<usize>().is_ok()
}

/// Where a patch gives the field the value that it has in the build.
fn span_in(
    document: Node<'_>,
    object: Node<'_>,
    field: &FieldPath,
    indexes: Indexes,
) -> Option<Range<usize>> {
    if document.is_list() {
        let operations = document
            .items()
            .filter(|it| it.get_str("op") != Some("test"));
        return operations
            .filter_map(|it| span_in_operation(it, object, field, indexes))
            .last();
    }
    let (path, value) = counterpart(object, document, &field.0)?;
    explains(value, object.at(field)).then(|| document.pointer(&path))
}

/// For one operation of a JSON patch.
fn span_in_operation(
    operation: Node<'_>,
    object: Node<'_>,
    field: &FieldPath,
    indexes: Indexes,
) -> Option<Range<usize>> {
    let pointer = operation.get("path")?;
    let unescaped = |token: &str| token.replace("~1", "/").replace("~0", "~");
    let tokens = pointer.as_str()?.split('/').skip(1);
    let tokens: Vec<String> = tokens.map(unescaped).collect();
    let names = |(token, segment): (&String, &Segment)| match segment {
        Segment::Key(key) => token == key.as_ref(),
        Segment::Index(index) => {
            indexes == Indexes::Any || token == "-" || token.parse() == Ok(*index)
        }
    };
    if !tokens.iter().zip(&field.0).all(names) {
        return None;
    }
    let built = object.at(field);
    let below = tokens.get(field.0.len()..).unwrap_or_default();
    let Some(value) = operation.get("value") else {
        // Where an item was removed, the next one has taken its place.
        let is_elsewhere =
            operation.get_str("op") == Some("remove") && below.is_empty() && built.is_some();
        return (indexes == Indexes::Equal && !is_elsewhere).then(|| pointer.span());
    };
    // The items of a list are much alike, so only all of a value tells them apart.
    let is_in_item = field.0.iter().any(|it| matches!(it, Segment::Index(_)));
    let agrees = if is_in_item { is_all_there } else { explains };
    if !below.is_empty() {
        let set = below
            .iter()
            .try_fold(built?, |node, token| child(node, token));
        return agrees(value, set).then(|| value.span());
    }
    let inside = FieldPath(field.0[tokens.len()..].to_vec());
    let is_explained = match value.at(&inside) {
        Some(set) => agrees(set, built),
        None => built.is_none() && indexes == Indexes::Equal,
    };
    is_explained.then(|| value.pointer(&inside))
}

/// What one token of a JSON pointer names.
fn child<'t>(node: Node<'t>, token: &str) -> Option<Node<'t>> {
    match token {
        _ if !node.is_list() => node.get(token),
        "-" => node.items().last(),
        _ => node.items().nth(token.parse().ok()?),
    }
}

/// True if some of what a patch sets is in the build. A name may have got a prefix or a suffix since.
fn explains(set: Node<'_>, built: Option<Node<'_>>) -> bool {
    let Some(built) = built else {
        return set.is_null();
    };
    let is_explained = |(key, value)| explains(value, built.get(key));
    match (set.as_str(), built.as_str()) {
        (Some(set), Some(built)) => built.contains(set),
        _ if set.is_list() => built.is_list(),
        _ => set.entries().into_iter().any(is_explained),
    }
}

/// As [`explains`], for all of it. A namespace may have been replaced since.
fn is_all_there(set: Node<'_>, built: Option<Node<'_>>) -> bool {
    if !set.is_map() {
        return explains(set, built);
    }
    let is_there =
        |(key, value)| key == "namespace" || is_all_there(value, built.and_then(|it| it.get(key)));
    set.entries().into_iter().all(is_there)
}
