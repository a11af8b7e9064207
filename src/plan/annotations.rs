//! The edits that bring an object's two annotations up to date.

use serde_json::{Value as Json, json};

use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::{Annotation, Line};
use crate::object::{MUTATIONS, Object, RECORD};
use crate::path::FieldPath;
use crate::record::Record;
use crate::yaml::{self, Edit, Node, Spelling};

pub(super) struct Change<'c> {
    pub(super) old_record: &'c Record,
    pub(super) new_record: Record,
    pub(super) annotation: &'c Annotation,
    /// The entries that the mutation annotation is to have.
    pub(super) lines: &'c [Line],
}

fn annotations_path() -> FieldPath {
    FieldPath::of(&["metadata", "annotations"])
}

impl Change<'_> {
    /// Adds to `edits`, which holds the object's other edits, and to the `spellings` to put back.
    pub(super) fn write(
        mut self,
        object: &Object<'_>,
        edits: &mut Vec<Edit>,
        spellings: &mut Vec<(FieldPath, Spelling)>,
    ) -> Result<(), Diagnostic> {
        let mutations = self.mutations_text();
        if mutations.is_none() && edits.is_empty() && self.new_record == *self.old_record {
            return Ok(());
        }
        if object
            .annotations()
            .is_some_and(|node| !node.is_map() && !node.is_null())
        {
            return Err(object.flag(
                &annotations_path(),
                Diagnostic::new(
                    Code::EditRefused,
                    "`annotations` is not a map",
                    "write it as `key: value` lines",
                ),
            ));
        }
        if self.new_record.is_empty() {
            spellings.extend(self.old_record.spellings.clone());
        } else {
            self.remember_spellings(object, mutations.as_ref(), edits);
        }
        let record = match self.new_record.is_empty() {
            true => object.annotation(RECORD).map(|_| None),
            false => (self.new_record != *self.old_record).then(|| Some(self.new_record.to_text())),
        };
        let changes: Vec<_> = [(MUTATIONS, mutations), (RECORD, record)]
            .into_iter()
            .filter_map(|(key, text)| Some((key, text?)))
            .collect();
        let when_empty = self
            .old_record
            .spellings
            .get(&annotations_path())
            .and_then(|spelling| spelling.value(&annotations_path()));
        edits.extend(annotation_edits(object, changes, when_empty));
        Ok(())
    }

    /// Nothing if the annotation stays as it is. Else its new text, or nothing if it goes.
    fn mutations_text(&self) -> Option<Option<String>> {
        let entries = || self.lines.iter().map(|line| &line.entry);
        if entries().eq(&self.annotation.entries) {
            return None;
        }
        let path = FieldPath::annotation(MUTATIONS);
        let authors = self
            .old_record
            .spellings
            .get(&path)
            .and_then(|spelling| spelling.value(&path));
        let authors = authors
            .as_ref()
            .and_then(Json::as_str)
            .and_then(|text| Annotation::parse(text).ok());
        Some(
            match authors.filter(|authors| entries().eq(&authors.entries)) {
                Some(authors) => Some(authors.text),
                None => (!self.lines.is_empty()).then(|| self.annotation.with(self.lines)),
            },
        )
    }

    /// Trace in the record how the author wrote the values whose form our edits change.
    fn remember_spellings(
        &mut self,
        object: &Object<'_>,
        mutations: Option<&Option<String>>,
        edits: &[Edit],
    ) {
        let mut paths = Vec::new();
        if object
            .annotations()
            .is_some_and(|node| node.entries().is_empty())
        {
            paths.push(annotations_path());
        }
        let old_mutations = object.annotations().and_then(|node| node.get(MUTATIONS));
        let is_undone_exactly =
            |node: Node<'_>| node.is_literal_block() && self.annotation.is_block_list();
        if mutations.is_some()
            && self.old_record.mutations.is_empty()
            && old_mutations.is_some_and(|node| !is_undone_exactly(node))
        {
            paths.push(FieldPath::annotation(MUTATIONS));
        }
        let mut found: Vec<_> = paths
            .into_iter()
            .filter_map(|path| Some((path.clone(), Spelling::of(object.node, &path)?)))
            .collect();
        if object.node.has_aliases() {
            let with_record = annotation_edits(object, vec![(RECORD, Some(String::new()))], None);
            found.splice(
                0..0,
                yaml::shared_spellings(object.node, &[edits, &with_record].concat()),
            );
        }
        for (path, spelling) in found {
            self.new_record.spellings.entry(path).or_insert(spelling);
        }
    }
}

/// Sets or removes annotations. If that leaves none, `annotations` becomes `when_empty`, or goes.
fn annotation_edits(
    object: &Object<'_>,
    changes: Vec<(&'static str, Option<String>)>,
    when_empty: Option<Json>,
) -> Vec<Edit> {
    let present = object.annotations().map(Node::entries).unwrap_or_default();
    let is_removed = |name: &str| {
        changes
            .iter()
            .any(|(key, text)| *key == name && text.is_none())
    };
    if changes.is_empty() {
        return Vec::new();
    }
    if changes.iter().all(|(_, text)| text.is_none())
        && present.iter().all(|(name, _)| is_removed(name))
    {
        return vec![Edit {
            path: annotations_path(),
            change: when_empty.map_or(yaml::Change::Remove, yaml::Change::Set),
        }];
    }
    if !present.is_empty() {
        let edit = |(key, text): (&'static str, Option<String>)| match text {
            Some(text) => Edit::set(FieldPath::annotation(key), text),
            None => Edit::remove(FieldPath::annotation(key)),
        };
        return changes.into_iter().map(edit).collect();
    }
    let map: Json = changes
        .into_iter()
        .filter_map(|(key, text)| Some((key, text?)))
        .collect();
    match object.node.get("metadata").is_some_and(Node::is_map) {
        true => vec![Edit::set(annotations_path(), map)],
        false => vec![Edit::set(
            FieldPath::of(&["metadata"]),
            json!({"annotations": map}),
        )],
    }
}
