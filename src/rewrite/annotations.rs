//! The edits that bring an object's record and its mutation annotation up to date.

use serde_json::{Value as Json, json};

use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::{Annotation, Line};
use crate::object::known::{MUTATIONS, RECORD};
use crate::object::{Object, is_text};
use crate::path::{FieldPath, Segment};
use crate::record::Record;
use crate::site::Changes;
use crate::yaml::{self, Change, Edit, Node, Spelling};

pub(super) struct AnnotationChange<'c> {
    pub(super) object: &'c Object<'c>,
    pub(super) old_record: &'c Record,
    pub(super) new_record: Record,
    pub(super) annotation: &'c Annotation,
    /// The entries that the mutation annotation is to have.
    pub(super) lines: &'c [Line],
}

/// What happens to one annotation.
#[derive(Clone, PartialEq)]
enum Update {
    Stays,
    Becomes(String),
    Goes,
}

fn annotations_path() -> FieldPath {
    FieldPath::of(&["metadata", "annotations"])
}

/// True if `edit` fills an `audience` or a `CACerts` that the author wrote empty.
fn fills_empty_detail(root: Node<'_>, edit: &Edit) -> bool {
    let Some(Segment::Key(key)) = edit.path.0.last() else {
        return false;
    };
    let is_empty = |node: Node<'_>| node.is_null() || node.as_str() == Some("");
    (key == "audience" || key == "CACerts") && root.at(&edit.path).is_some_and(is_empty)
}

impl AnnotationChange<'_> {
    /// Adds to `changes`, which holds the object's other edits.
    pub(super) fn write(mut self, changes: &mut Changes) -> Result<(), Diagnostic> {
        let mutations = self.mutations_update();
        if mutations == Update::Stays
            && changes.edits.is_empty()
            && self.new_record == *self.old_record
        {
            return Ok(());
        }
        if self
            .object
            .annotations()
            .is_some_and(|node| !node.is_map() && !node.is_null())
        {
            let refusal = Diagnostic::new(
                Code::EditRefused,
                "`annotations` is not a map",
                "write it as `key: value` lines",
            );
            return Err(self.object.flag(&annotations_path(), refusal));
        }
        self.keep_empty_fields(&mut changes.edits);
        if self.new_record.is_empty() {
            changes.spellings.extend(self.old_record.spellings.clone());
        } else {
            self.remember_spellings(&mutations, &changes.edits);
        }
        let updates = vec![(MUTATIONS, mutations), (RECORD, self.record_update())];
        changes.edits.extend(self.edits(updates));
        Ok(())
    }

    /// The value that the author had at `path`, before we changed its form.
    fn authors_value(&self, path: &FieldPath) -> Option<Json> {
        self.old_record.spellings.get(path)?.value_at(path, is_text)
    }

    /// A field that the author left empty, and that we filled, becomes empty again.
    fn keep_empty_fields(&self, edits: &mut [Edit]) {
        for edit in edits {
            if matches!(edit.change, Change::Remove)
                && let Some(empty) = self.authors_value(&edit.path)
                && (empty.is_null() || empty == "")
            {
                edit.change = Change::Set(empty);
            }
        }
    }

    fn mutations_update(&self) -> Update {
        let is_wanted = |annotation: &Annotation| {
            self.lines
                .iter()
                .map(|line| &line.entry)
                .eq(&annotation.entries)
        };
        if is_wanted(self.annotation) {
            return Update::Stays;
        }
        if let Some(Json::String(authors)) = self.authors_value(&FieldPath::annotation(MUTATIONS))
            && Annotation::parse(&authors).is_ok_and(|authors| is_wanted(&authors))
        {
            return Update::Becomes(authors);
        }
        if self.lines.is_empty() {
            Update::Goes
        } else {
            Update::Becomes(self.annotation.with(self.lines))
        }
    }

    fn record_update(&self) -> Update {
        if self.new_record.is_empty() {
            return if self.object.annotation(RECORD).is_some() {
                Update::Goes
            } else {
                Update::Stays
            };
        }
        if self.new_record == *self.old_record {
            Update::Stays
        } else {
            Update::Becomes(self.new_record.to_text())
        }
    }

    /// Notes in the record how the author wrote the values whose form our edits change.
    fn remember_spellings(&mut self, mutations: &Update, edits: &[Edit]) {
        let root = self.object.node;
        let mut found = Vec::new();
        if root.has_aliases() {
            let with_record = self.edits(vec![
                (MUTATIONS, mutations.clone()),
                (RECORD, Update::Becomes(String::new())),
            ]);
            found = yaml::shared_spellings(root, &[edits, &with_record].concat());
        }
        let mut remember = |path: FieldPath| {
            found.extend(Spelling::of(root, &path).map(|spelling| (path, spelling)))
        };
        for edit in edits.iter().filter(|edit| fills_empty_detail(root, edit)) {
            remember(edit.path.clone());
        }
        let annotations = self.object.annotations();
        if annotations.is_some_and(|node| node.entries().is_empty()) {
            remember(annotations_path());
        }
        let is_undone_exactly =
            |node: Node<'_>| node.is_literal_block() && self.annotation.is_block_list();
        if *mutations != Update::Stays
            && self.old_record.mutations.is_empty()
            && annotations
                .and_then(|node| node.get(MUTATIONS))
                .is_some_and(|node| !is_undone_exactly(node))
        {
            remember(FieldPath::annotation(MUTATIONS));
        }
        for (path, spelling) in found {
            self.new_record.spellings.entry(path).or_insert(spelling);
        }
    }

    /// If no annotation is left, `annotations` goes too, unless the author wrote it empty.
    fn edits(&self, updates: Vec<(&'static str, Update)>) -> Vec<Edit> {
        let (mut set, mut removed) = (Vec::new(), Vec::new());
        for (key, update) in updates {
            match update {
                Update::Stays => {}
                Update::Becomes(text) => set.push((key, text)),
                Update::Goes => removed.push(key),
            }
        }
        if set.is_empty() && removed.is_empty() {
            return Vec::new();
        }
        let present = self
            .object
            .annotations()
            .map(Node::entries)
            .unwrap_or_default();
        if set.is_empty() && present.iter().all(|(key, _)| removed.contains(key)) {
            return match self.authors_value(&annotations_path()) {
                Some(empty) => vec![Edit::set(annotations_path(), empty)],
                None => vec![Edit::remove(annotations_path())],
            };
        }
        if !present.is_empty() {
            let removals = removed
                .into_iter()
                .map(|key| Edit::remove(FieldPath::annotation(key)));
            return removals
                .chain(
                    set.into_iter()
                        .map(|(key, text)| Edit::set(FieldPath::annotation(key), text)),
                )
                .collect();
        }
        let annotations: Json = set.into_iter().collect();
        if self.object.node.get("metadata").is_some_and(Node::is_map) {
            vec![Edit::set(annotations_path(), annotations)]
        } else {
            vec![Edit::set(
                FieldPath::of(&["metadata"]),
                json!({"annotations": annotations}),
            )]
        }
    }
}
