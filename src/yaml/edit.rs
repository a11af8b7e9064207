//! Edits as data, and their translation into splices that are checked by parsing the result.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::compare::{Leniency, is_same};
use super::patch::Patch;
use super::splice::{Fidelity, Splice, Splicer, apply_splices};
use super::tree::{Kind, Node, Tree};
use super::value::{IsText, Value};
use super::{Excerpt, lines, shared};
use crate::path::{Data, FieldPath, Segment};

#[derive(Debug, Clone)]
pub(crate) struct Edit {
    pub(crate) path: FieldPath,
    pub(crate) change: Change,
}

#[derive(Debug, Clone)]
pub(crate) enum Change {
    /// Gives the field a value. A new key goes last in its map, which must exist.
    Set(Json),
    Remove,
    /// Puts the entry `key` in the place of this one.
    Replace {
        key: &'static str,
        value: Json,
        saved: Option<Excerpt>,
    },
    /// Like `Set`, but a new key goes where it was cut from.
    Insert(Json, Excerpt),
    /// Writes this text for the value. It comes from a [`Spelling`].
    Respell(String),
}

impl Edit {
    pub(crate) fn set(path: FieldPath, value: impl Into<Json>) -> Self {
        Self {
            path,
            change: Change::Set(value.into()),
        }
    }

    /// The field that has the new value. It is `path`, unless another key takes its place.
    pub(super) fn written_path(&self) -> FieldPath {
        let mut path = self.path.clone();
        if let Change::Replace { key, .. } = self.change {
            path.0.pop();
            path.0.push(Segment::Key(key.into()));
        }
        path
    }

    pub(crate) fn remove(path: FieldPath) -> Self {
        Self {
            path,
            change: Change::Remove,
        }
    }
}

/// How the author wrote a value that we overwrite.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Spelling(pub(crate) String);

impl Spelling {
    /// Stands for a value that was not written at all, because a merge key supplied it.
    pub(super) const MERGED: &str = "<<";

    pub(crate) fn of(root: Node<'_>, path: &FieldPath) -> Option<Self> {
        let (last, parents) = path.0.split_last()?;
        let parent = parents.iter().try_fold(root, Node::child)?;
        let raw = match last {
            Segment::Index(index) => parent.written_children().nth(*index)?.source(),
            Segment::Key(key) => match parent.entry(key)? {
                entry if entry.map.is_flow() => entry.value.source(),
                entry => {
                    let raw = root.text.get(entry.after_colon()..entry.value.span().end)?;
                    raw.strip_prefix(' ')
                        .filter(|rest| !rest.starts_with(char::is_whitespace))
                        .unwrap_or(raw)
                }
            },
        };
        Some(Self(raw.to_owned()))
    }

    /// The value that it spells at `path`, if that needs no anchor.
    pub(crate) fn value_at(&self, path: &FieldPath, is_text: IsText) -> Option<Json> {
        self.read(|node| node.to_json_at(path, is_text))
    }

    fn read<T>(&self, reader: impl FnOnce(Node<'_>) -> T) -> Option<T> {
        if self.0 == Self::MERGED {
            return None;
        }
        let tree = Tree::parse_unambiguous(&format!("value: {}\n", self.0)).ok()?;
        let node = tree.documents().next()?.get("value")?;
        Some(reader(node))
    }
}

/// Splices that make the edits and change nothing else of `root`, or the place that prevents it.
///
/// `root` must not share nodes with the text around it. Each of `spellings` is put back if the
/// result stays the same.
pub(crate) fn rewrite(
    root: Node<'_>,
    edits: &[Edit],
    spellings: &[(FieldPath, Spelling)],
) -> Result<Vec<Splice>, Range<usize>> {
    let patch = Patch::new(edits);
    let expected = Value::new(root, &patch);
    let edits = shared::untangle(root, edits, expected);
    for care in [
        Fidelity::Respelt,
        Fidelity::Saved,
        Fidelity::Styled,
        Fidelity::Plain,
    ] {
        let edits = match care {
            Fidelity::Respelt if spellings.is_empty() => continue,
            Fidelity::Respelt => Cow::Owned(respelt(&edits, spellings, expected)),
            _ => Cow::Borrowed(&*edits),
        };
        let mut splices = splices(root, &edits, care);
        let put_back = put_back(&edits, care);
        if gives(root, &mut splices, expected, Leniency::Within(&put_back)) {
            return Ok(splices);
        }
    }
    let first_edit = || {
        edits
            .first()
            .map_or(root.span(), |edit| root.pointer(&edit.path))
    };
    Err(root.first_alias().unwrap_or_else(first_edit))
}

/// Splices for edits to a node that is too large to parse again, and that has no aliases in the way.
pub(crate) fn unchecked_splices(root: Node<'_>, edits: &[Edit]) -> Vec<Splice> {
    splices(root, edits, Fidelity::Plain)
}

/// Makes edits to a small text of one document.
pub(crate) fn edit_text(text: &str, edits: &[Edit]) -> Option<String> {
    let tree = Tree::parse_unambiguous(text).ok()?;
    let root = tree.documents().next()?;
    apply_splices(text, 0..text.len(), &mut rewrite(root, edits, &[]).ok()?)
}

/// Marks the fields that get saved text of the author's.
fn put_back(edits: &[Edit], care: Fidelity) -> Patch {
    let mut fields = Patch::default();
    for edit in edits {
        let has_saved_text = match &edit.change {
            Change::Insert(..) | Change::Respell(_) => true,
            Change::Replace { saved, .. } => saved.is_some(),
            Change::Set(_) | Change::Remove => false,
        };
        if has_saved_text && care >= Fidelity::Saved {
            fields.put(&edit.written_path(), Some(Json::Null));
        }
    }
    fields
}

fn respelt(edits: &[Edit], spellings: &[(FieldPath, Spelling)], expected: Value<'_>) -> Vec<Edit> {
    let still_true = |(path, spelling): &&(FieldPath, Spelling)| match expected.at(path) {
        Some(wanted) => spelling
            .read(|spelt| is_same(spelt.into(), wanted, Leniency::Everywhere))
            .unwrap_or(true),
        None => spelling.0 == Spelling::MERGED,
    };
    let mut edits = edits.to_vec();
    // Outer spellings come last, and replace the edits inside them.
    let mut spellings: Vec<_> = spellings.iter().filter(still_true).collect();
    spellings.sort_by_key(|(path, _)| std::cmp::Reverse(path.0.len()));
    for (path, Spelling(raw)) in spellings {
        edits.retain(|edit| !edit.path.starts_with(path));
        let change = if raw == Spelling::MERGED {
            Change::Remove
        } else {
            Change::Respell(raw.clone())
        };
        edits.push(Edit {
            path: path.clone(),
            change,
        });
    }
    edits
}

fn splices(root: Node<'_>, edits: &[Edit], care: Fidelity) -> Vec<Splice> {
    let mut splicer = Splicer {
        root,
        step: root.indent_step(),
        care,
        splices: Vec::new(),
    };
    let mut maps: Vec<(Node<'_>, Vec<(&str, &Change)>)> = Vec::new();
    for Edit { path, change } in edits {
        let Some((last, parents)) = path.0.split_last() else {
            continue;
        };
        let Some(parent) = root.written_at(parents) else {
            continue;
        };
        match last {
            Segment::Index(index) => {
                parent
                    .written_children()
                    .nth(*index)
                    .into_iter()
                    .for_each(|item| splicer.change_item(parent, item, change));
            }
            Segment::Key(key) => match maps.iter_mut().rfind(|(map, _)| map.id == parent.id) {
                Some((_, changes)) => changes.push((key, change)),
                None if parent.is_map() => maps.push((parent, vec![(Cow::as_ref(key), change)])),
                None => {}
            },
        }
    }
    // Where two maps end at one place, the inner one's new entries must come first.
    maps.sort_by_key(|(map, _)| std::cmp::Reverse(map.id));
    for (map, changes) in maps {
        splicer.change_map(map, &changes);
    }
    splicer.splices
}

/// Parses `root`'s text with the splices made, and compares it with `expected`.
fn gives(
    root: Node<'_>,
    splices: &mut Vec<Splice>,
    expected: Value<'_>,
    leniency: Leniency<'_>,
) -> bool {
    let text = root.text;
    let mut within = root.span();
    within.end = splices
        .iter()
        .map(|splice| splice.range.end)
        .fold(within.end, usize::max);
    let mut indent = 0;
    if !root.is_flow() {
        indent = root.column();
        // Blank lines and comments that follow could become part of a block scalar.
        within.end = lines::line_end(text, within.end);
        while let Some(next) = lines::next_line(text, within.end) {
            within.end = next;
            if !lines::is_blank_or_comment(text, next) {
                break;
            }
            within.end = lines::line_end(text, next);
        }
    }
    let Some(edited) = apply_splices(text, within, splices) else {
        return false;
    };
    let Ok(tree) = Tree::parse(format!("{:indent$}{edited}", "")) else {
        return false;
    };
    let mut documents = tree.documents();
    let same = documents.next().is_some_and(|document| {
        document.kind() != Kind::Omitted && is_same(document.into(), expected, leniency)
    });
    same && documents.next().is_none() && tree.ambiguities().is_empty()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::path::Query;

    fn path(text: &str) -> FieldPath {
        Query::parse(text).unwrap().as_field().unwrap()
    }

    #[test]
    fn a_set_touches_only_its_value() {
        for (before, value, after) in [
            ("a:   'x' # c\n", json!("z"), "a:   'z' # c\n"),
            ("a: # c\nb: 1\n", json!("z"), "a: z # c\nb: 1\n"),
            (
                "a: {} # c\r\nb: 1",
                json!({"k": "1\n2\n"}),
                "a: # c\r\n  k: |\r\n    1\r\n    2\r\nb: 1",
            ),
            (
                "a: | # c\n     1\n\nb: 1\n",
                json!("1\n2\n"),
                "a: | # c\n     1\n     2\n\nb: 1\n",
            ),
            ("b: 1", json!("1\n2\n"), "b: 1\na: \"1\\n2\\n\""),
            ("b: |\n  open", json!("z"), "a: z\nb: |\n  open"),
            (
                "b: 1\n     \n",
                json!("1\n2\n"),
                "b: 1\na: \"1\\n2\\n\"\n     \n",
            ),
            ("{\"b\":1}", json!("z"), "{\"b\":1,\"a\":\"z\"}"),
            (
                "{\n  \"b\": 1\n}",
                json!({"k": 1}),
                "{\n  \"b\": 1,\n  \"a\": {\n    \"k\": 1\n  }\n}",
            ),
        ] {
            assert_eq!(
                edit_text(before, &[Edit::set(path("$.a"), value)]).unwrap(),
                after
            );
        }
    }

    #[test]
    fn a_removed_entry_comes_back_byte_for_byte() {
        for text in [
            "m:\n  # above\n  r:\n    n: 1 # in\n  # between\n\n  u: 2\n",
            "m:\n  u: 2 # after\n\n  # above\n  r: {n: 1} # in",
            "m:\r\n  r:\n    n: 1\r\n  u: 2\r\n",
            "m: {r: {n: 1},u: 2}",
            "m: { u: 2, r: {n: 1} }",
        ] {
            let tree = Tree::parse_unambiguous(text).unwrap();
            let saved =
                Excerpt::removed(tree.documents().next().unwrap().get("m").unwrap(), "r").unwrap();
            assert_eq!(
                saved.value_at(None, &path("$.m.r"), |_| false),
                Some(json!({"n": 1}))
            );
            let cut = edit_text(text, &[Edit::remove(path("$.m.r"))]).unwrap();
            let insert = Edit {
                path: path("$.m.r"),
                change: Change::Insert(json!({"n": 1}), saved),
            };
            assert_eq!(edit_text(&cut, &[insert]).unwrap(), text);
        }
    }

    #[test]
    fn an_edit_to_a_shared_node_changes_nothing_else() {
        let text = "a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n";
        let edit = |at| edit_text(text, &[Edit::set(path(at), 2)]).unwrap();
        assert_eq!(edit("$.b.k"), "a: &x {k: 1}\nb:\n  k: 2\nc:\n  <<: *x\n");
        assert_eq!(edit("$.c.k"), "a: &x {k: 1}\nb: *x\nc:\n  <<: *x\n  k: 2\n");
        assert_eq!(
            edit("$.a.k"),
            "a: &x {k: 2}\nb:\n  k: 1\nc:\n  <<: *x\n  k: 1\n"
        );
        assert_eq!(edit_text(text, &[Edit::remove(path("$.c.k"))]), None);
    }
}
