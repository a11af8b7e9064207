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
    let mut spans = Vec::new();
    if may_hold_secret(tree.text()) {
        for document in tree.documents() {
            search(document, &mut spans);
        }
    }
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

/// A Secret may be at any depth, since other objects wrap whole manifests.
fn search(node: Node<'_>, spans: &mut Vec<Range<usize>>) {
    // A patch or a manifest that is written as a string.
    if node
        .as_str()
        .is_some_and(|text| text.contains("kind: Secret") || text.contains("stringData:"))
    {
        spans.push(node.span());
    }
    for values in own_values(node).into_iter().flatten() {
        cover(values, spans);
    }
    for item in node.items() {
        search(item, spans);
    }
    for (_, value) in node.entries() {
        search(value, spans);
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
    values
}

/// Through an alias, a value may be written anywhere in the file.
fn cover(node: Node<'_>, spans: &mut Vec<Range<usize>>) {
    if !node.is_null() {
        spans.push(node.span());
    }
    for item in node.items() {
        cover(item, spans);
    }
    for (_, value) in node.entries() {
        cover(value, spans);
    }
}
