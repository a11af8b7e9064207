//! Adds an item to the end of a list, and changes no other byte.

use serde_json::{Value as Json, json};

use crate::path::FieldPath;
use crate::yaml::{self, Edit, Node, Patch, Splice, Tree};

/// The list at `keys` is made if it is not there. There is no result if anything else would change too.
pub(super) fn appended(tree: &Tree, keys: &[&'static str], item: &Json) -> Option<String> {
    let (text, root) = (tree.text(), tree.documents().find(|it| it.is_map())?);
    let mut expected = root.typed();
    let mut splices = match root.get_in(keys).filter(|it| it.item_count() > 0) {
        Some(list) => {
            let items = expected.pointer_mut(&format!("/{}", keys.join("/")))?;
            items.as_array_mut()?.push(item.clone());
            vec![after_last(text, list, item)?]
        }
        None => {
            let has_map = |depth: &usize| root.get_in(&keys[..*depth]).is_some_and(Node::is_map);
            let depth = (1..keys.len()).take_while(has_map).count() + 1;
            let old = root.get_in(&keys[..depth]);
            if old.is_some_and(|it| !it.is_null() && !it.is_list()) {
                return None;
            }
            let nest = |inner, key: &&str| json!({ *key: inner });
            let value = keys[depth..].iter().rfold(json!([item]), nest);
            *keys[..depth]
                .iter()
                .fold(&mut expected, |it, key| &mut it[key]) = value.clone();
            let edits = [Edit::set(FieldPath::of(&keys[..depth]), value)];
            yaml::rewrite(root, &edits, &Patch::new(&edits), &[]).ok()?
        }
    };
    let new_text = yaml::apply_splices(text, 0..text.len(), &mut splices)?;
    let new_tree = Tree::parse_unambiguous(&new_text).ok()?;
    let new_root = new_tree.documents().find(|it| it.is_map())?;
    (new_root.typed() == expected).then_some(new_text)
}

fn after_last(text: &str, list: Node<'_>, item: &Json) -> Option<Splice> {
    if list.is_flow() {
        // A JSON file stays one.
        let written = match serde_json::from_str::<Json>(text) {
            Ok(_) => item.to_string(),
            Err(_) => yaml::flow(item),
        };
        let end = list.items().last()?.span().end;
        return Some(Splice::insert(end, format!(", {written}")));
    }
    let lines = list.item_lines(list.item_count() - 1)?;
    let last = &text[lines.clone()];
    let indent = &last[..last.len() - last.trim_start().len()];
    let eol = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let written = match item.as_object() {
        Some(map) => {
            let entries = map
                .iter()
                .map(|(key, value)| format!("{key}: {}", yaml::flow(value)));
            Vec::from_iter(entries).join(&format!("{eol}{indent}  "))
        }
        None => yaml::flow(item),
    };
    let line = match last.ends_with(['\n', '\r']) {
        true => format!("{indent}- {written}{eol}"),
        false => format!("{eol}{indent}- {written}"),
    };
    Some(Splice::insert(lines.end, line))
}
