//! The fields that have a mutation comment.

use crate::diagnostic::Diagnostics;
use crate::mutation::comment::Comment;
use crate::mutation::{Declared, Overwrite};
use crate::object::known::SECRET;
use crate::object::{Index, Object, is_text};
use crate::password;
use crate::path::FieldPath;
use crate::record::{MutationRecord, Reason, Record, fingerprint};
use crate::yaml::{self, Node, Spelling};

pub(crate) struct CommentSite {
    pub(crate) comment: Comment,
    /// What the field holds now.
    pub(crate) written: Option<String>,
    /// The value that the author had there, if the field now holds something of ours.
    pub(crate) replaced: Option<Spelling>,
}

impl CommentSite {
    pub(super) fn new(
        object: &Object<'_>,
        mut comment: Comment,
        record: &Record,
        index: &Index<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        Declared::complete_sources(&mut comment.declared, object, index, diagnostics);
        let written = object.node.at(&comment.path).and_then(Node::as_str);
        let replaced = replaced_value(object, record, &comment.path, written.unwrap_or_default());
        Self {
            comment,
            written: written.map(str::to_owned),
            replaced,
        }
    }

    /// What the record is to say that the author had in the field, once it holds `text`.
    pub(crate) fn original(&self, object: &Object<'_>, text: &str) -> Option<Spelling> {
        if self.replaced.is_some() || self.written.as_deref() == Some(text) {
            return self.replaced.clone();
        }
        // Annotations are shown where a Secret's data is not, and outlast a password.
        spelling_of(object, &self.comment.path)
            .filter(|it| object.kind != SECRET && password::spans(&it.0).is_empty())
    }

    /// The entries that leave the field to the applier.
    pub(super) fn declare(&self, object: &Object<'_>) -> Vec<Declared> {
        let mut declared = self.comment.declared.clone();
        if let (Some(first), Some(text)) = (declared.first_mut(), self.comment.with_tokens()) {
            first.was = self.original(object, &text);
        }
        declared
    }

    /// For a field that we fill ourselves, or leave as it is.
    pub(super) fn overwrite(&self) -> Option<Overwrite> {
        Some(Overwrite {
            field: self.comment.path.clone(),
            entry: self.comment.declared.first()?.entry.clone(),
            is_left_to_applier: false,
        })
    }
}

/// What we wrote tells which entry is the field's, even if the field has moved within a list.
fn replaced_value(
    object: &Object<'_>,
    record: &Record,
    path: &FieldPath,
    written: &str,
) -> Option<Spelling> {
    let spelt = path.to_string();
    let is_its = |mutation: &&MutationRecord| match &mutation.token {
        _ if mutation.from != Reason::Comment || mutation.was.is_none() => false,
        Some(token) if !written.contains(token) => false,
        // Another field may hold the same text by chance.
        Some(token) => mutation.path == spelt || !holds(object, &mutation.path, token),
        None => mutation.path == spelt,
    };
    if let Some(mutation) = record.mutations.iter().find(is_its) {
        return mutation.was.clone();
    }
    let print = fingerprint(written);
    let alike = record.filled.iter().filter(|it| it.written == print);
    alike.min_by_key(|it| it.path != *path)?.was.clone()
}

fn holds(object: &Object<'_>, path: &str, token: &str) -> bool {
    let path = FieldPath::try_from(path.to_owned()).ok();
    let text = path.and_then(|path| object.node.at(&path)?.as_str());
    text.is_some_and(|text| text.contains(token))
}

/// How the value at `path` is written, in a form that can be read without its object.
pub(crate) fn spelling_of(object: &Object<'_>, path: &FieldPath) -> Option<Spelling> {
    let spelling = Spelling::of(object.node, path)?;
    if spelling.value_at(path, is_text).is_some() {
        return Some(spelling);
    }
    Some(Spelling(yaml::flow(
        &object.node.at(path)?.to_json_at(path, is_text),
    )))
}
