//! Where a text holds the values of Secrets, which no message or diff may show.

use std::ops::Range;

use crate::yaml::{Node, Tree};

/// It repeats the whole object.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// For a text that may not parse.
pub(crate) fn may_hold_secret(text: &str) -> bool {
    ["Secret", "secretGenerator", "stringData"]
        .iter()
        .any(|word| text.contains(word))
}

/// The bytes that hold such values, in order and with no overlap.
pub(crate) fn secret_spans(tree: &Tree) -> Vec<Range<usize>> {
    let mut spans: Vec<_> = secret_nodes(tree).into_iter().map(Node::span).collect();
    spans.sort_by_key(|span| span.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}

pub(crate) fn secret_values(tree: &Tree) -> Vec<&str> {
    let texts = secret_nodes(tree).into_iter().filter_map(Node::as_str);
    texts.map(str::trim).filter(|it| !it.is_empty()).collect()
}

/// The text, with a line break in place of each such value.
pub(crate) fn without_secrets(tree: &Tree) -> String {
    let (mut open, mut at) = (String::new(), 0);
    for span in secret_spans(tree) {
        open.extend([&tree.text()[at..span.start], "\n"]);
        at = span.end;
    }
    open + &tree.text()[at..]
}

/// The scalars that are no such values.
pub(crate) fn open_scalars(tree: &Tree) -> Vec<Node<'_>> {
    let (spans, mut nodes) = (secret_spans(tree), Vec::new());
    tree.documents().for_each(|it| cover(it, &mut nodes));
    nodes.retain(|node| node.as_str().is_some() && !overlaps_any(&spans, &node.span()));
    nodes
}

/// `sorted` has no overlaps of its own.
pub(crate) fn overlaps_any(sorted: &[Range<usize>], range: &Range<usize>) -> bool {
    sorted
        .get(sorted.partition_point(|other| other.end <= range.start))
        .is_some_and(|other| other.start < range.end)
}

fn secret_nodes(tree: &Tree) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    if may_hold_secret(tree.text()) {
        tree.documents().for_each(|it| search(it, &mut nodes));
    }
    nodes
}

/// A Secret may be at any depth, since other objects wrap whole manifests.
fn search<'t>(node: Node<'t>, nodes: &mut Vec<Node<'t>>) {
    // A patch or a manifest that is written as a string.
    if node.as_str().is_some_and(|text| {
        text.contains("kind: Secret")
            || text.contains("stringData:")
            || text.contains("/stringData")
    }) {
        nodes.push(node);
    }
    for values in own_values(node).into_iter().flatten() {
        cover(values, nodes);
    }
    for item in node.items() {
        search(item, nodes);
    }
    for (_, value) in node.entries() {
        search(value, nodes);
    }
}

/// The fields of this map that hold values, if it is a Secret or makes one.
fn own_values(map: Node<'_>) -> Vec<Option<Node<'_>>> {
    let of_secret = |secret| {
        let last_applied = Node::get_in(secret, &["metadata", "annotations", LAST_APPLIED]);
        [secret.get("data"), last_applied]
    };
    let mut values = vec![map.get("stringData")];
    match map.get_str("kind") {
        Some("Secret") => values.extend(of_secret(map)),
        Some("SecretList") => values.extend(map.items_in(&["items"]).flat_map(of_secret)),
        Some("SecretGenerator") => values.push(map.get("literals")),
        _ => {}
    }
    values.extend(
        map.items_in(&["secretGenerator"])
            .map(|generator| generator.get("literals")),
    );
    if map.get_in(&["target", "kind"]).and_then(Node::as_str) == Some("Secret") {
        values.push(map.get("patch"));
    }
    if map
        .get_str("path")
        .is_some_and(|path| path.starts_with("/stringData"))
    {
        values.push(map.get("value"));
    }
    values
}

/// Through an alias, a value may be written anywhere in the file.
fn cover<'t>(node: Node<'t>, nodes: &mut Vec<Node<'t>>) {
    if !node.is_null() {
        nodes.push(node);
    }
    for item in node.items() {
        cover(item, nodes);
    }
    for (_, value) in node.entries() {
        cover(value, nodes);
    }
}
