//! The list item that a Destination is in, and what tells it from another with the same URL.

use crate::object::Object;
use crate::path::FieldPath;
use crate::record::{Marks, innermost_index, short_fingerprint};
use crate::yaml::{Node, Value};

/// The innermost list on `path`.
pub(super) fn list<'a>(object: &Object<'a>, path: &FieldPath) -> Option<Node<'a>> {
    let (depth, _) = innermost_index(path)?;
    object.node.at(&FieldPath(path.0[..depth].to_vec()))
}

/// How many items the innermost list on `path` has.
pub(crate) fn list_length(object: &Object<'_>, path: &FieldPath) -> Option<usize> {
    innermost_index(path).map(|_| list(object, path).map_or(0, Node::item_count))
}

/// The marks of the item on `path`. `content` is the object, as it is or as it will be.
pub(crate) fn marks(object: &Object<'_>, content: Value<'_>, path: &FieldPath) -> Marks {
    let Some((depth, index)) = innermost_index(path) else {
        return Marks::default();
    };
    let mut text = String::new();
    if let Some(item) = content.at(&FieldPath(path.0[..=depth].to_vec())) {
        spell(item, &mut text);
    }
    let mut comments = list(object, path)
        .map(|list| list.comments_of_item(index))
        .unwrap_or_default();
    // Those of a ref leave the item with it.
    if let Some(written) = object.node.at(&path.key("ref")).filter(|it| !it.is_flow()) {
        let leaving = written.comments();
        comments.retain(|comment| !leaving.contains(comment));
    }
    let source = object.source.tree.text();
    Marks {
        content: Some(short_fingerprint([text.as_str()])),
        comments: (!comments.is_empty())
            .then(|| short_fingerprint(comments.into_iter().map(|it| source[it].trim_end()))),
    }
}

/// Hosts sort keys and change quotes, so neither counts.
fn spell(value: Value<'_>, text: &mut String) {
    let mut entries = value.entries();
    entries.sort_by_key(|(key, _)| *key);
    text.push('(');
    text.push_str(&value.text().unwrap_or_default());
    for (key, value) in entries {
        text.push_str(key);
        spell(value, text);
    }
    value.items().for_each(|item| spell(item, text));
    text.push(')');
}
