//! The text of a value that we overwrite, kept so that it can be put back.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::compare::{Leniency, is_same};
use crate::path::{Data, FieldPath, Segment};
use crate::yaml::tree::{MapEntry, Node, Tree};
use crate::yaml::value::{IsText, Value};

/// How the author wrote a value.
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
            Segment::Index(index) => parent.written_item(*index)?.source(),
            Segment::Key(key) => value_text(parent.entry(key)?)?,
        };
        Some(Self(raw.to_owned()))
    }

    /// The value that it spells at `path`, if that needs no anchor.
    pub(crate) fn value_at(&self, path: &FieldPath, is_text: IsText) -> Option<Json> {
        self.read("\n", |node| node.to_json_at(path, is_text))
    }

    /// False if it plainly spells something other than `wanted`. An alias can only be tried.
    pub(super) fn may_spell(&self, wanted: Option<Value<'_>>) -> bool {
        let Some(wanted) = wanted else {
            return self.0 == Self::MERGED;
        };
        // A block scalar's value depends on whether it ends the file.
        ["\n", ""].into_iter().any(|end| {
            self.read(end, |spelt| {
                is_same(spelt.into(), wanted, Leniency::Everywhere)
            })
            .unwrap_or(true)
        })
    }

    fn read<T>(&self, end: &str, reader: impl FnOnce(Node<'_>) -> T) -> Option<T> {
        if self.0 == Self::MERGED {
            return None;
        }
        let tree = Tree::parse_unambiguous(&format!("value: {}{end}", self.0)).ok()?;
        let node = tree.documents().next()?.get("value")?;
        Some(reader(node))
    }
}

/// In a block map this takes in an anchor, a tag and any spacing other than one space.
fn value_text(entry: MapEntry<'_>) -> Option<&str> {
    if entry.map.is_flow() {
        return Some(entry.value.source());
    }
    let text = entry.map.text;
    let raw = text.get(entry.after_colon()..entry.value.span().end)?;
    match raw.strip_prefix(' ') {
        Some(rest) if !rest.starts_with(char::is_whitespace) => Some(rest),
        _ => Some(raw),
    }
}
