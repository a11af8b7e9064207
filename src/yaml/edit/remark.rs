//! The comment at the end of a scalar's line.

use super::splice::{Splice, apply_splices};
use crate::path::{FieldPath, Segment};
use crate::yaml::lines;
use crate::yaml::tree::{Node, Tree};

/// Gives a field of a block map this comment, from its `#`, or none.
#[derive(Debug, Clone)]
pub(crate) struct Remark {
    pub(crate) path: FieldPath,
    pub(crate) comment: Option<String>,
}

impl<'t> Node<'t> {
    /// The comment that follows this scalar on its line, from its `#`.
    pub(crate) fn remark(self) -> Option<&'t str> {
        let rest = self.rest_of_line()?;
        Some(rest.trim_matches([' ', '\t', ','])).filter(|rest| rest.starts_with('#'))
    }

    fn rest_of_line(self) -> Option<&'t str> {
        let end = self.span().end;
        let is_one_line =
            self.as_str().is_some() && !self.is_block() && !self.source().contains(['\n', '\r']);
        is_one_line.then(|| &self.text[end..lines::line_end(self.text, end)])
    }
}

/// `splices`, which are edits to `root`, and then the remarks. A field that cannot have one is left
/// as it is.
pub(crate) fn with_remarks(
    root: Node<'_>,
    mut splices: Vec<Splice>,
    remarks: &[Remark],
) -> Vec<Splice> {
    if remarks.is_empty() || root.is_flow() {
        return splices;
    }
    let end = splices
        .iter()
        .map(|splice| splice.range.end)
        .fold(root.span().end, usize::max);
    let range = root.span().start..lines::line_end(root.text, end);
    let indent = " ".repeat(root.column());
    let remarked = apply_splices(root.text, range.clone(), &mut splices)
        .and_then(|edited| remarked(&format!("{indent}{edited}"), remarks));
    match remarked {
        Some(text) => vec![Splice {
            range,
            text: text[indent.len()..].to_owned(),
        }],
        None => splices,
    }
}

/// A small text of one document, with the remarks.
pub(crate) fn remarked(text: &str, remarks: &[Remark]) -> Option<String> {
    let tree = Tree::parse_unambiguous(text).ok()?;
    let root = tree.documents().next()?;
    let mut splices = remarks
        .iter()
        .filter_map(|remark| splice(root, remark))
        .collect();
    apply_splices(text, 0..text.len(), &mut splices)
}

fn splice(root: Node<'_>, remark: &Remark) -> Option<Splice> {
    let (Segment::Key(key), parents) = remark.path.0.split_last()? else {
        return None;
    };
    let map = root.written_at(parents).filter(|map| !map.is_flow())?;
    let value = map.own_entries().find(|entry| entry.name() == key)?.value;
    if value.remark() == remark.comment.as_deref() {
        return None;
    }
    let start = value.span().end;
    Some(Splice {
        range: start..start + value.rest_of_line()?.len(),
        text: remark
            .comment
            .as_ref()
            .map(|comment| format!(" {comment}"))
            .unwrap_or_default(),
    })
}
