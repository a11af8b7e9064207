//! The edits that bring an object's record and its mutation annotation up to date.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::{Annotation, Line};
use crate::object::known::MUTATIONS;
use crate::object::{Object, is_text};
use crate::path::{FieldPath, Segment};
use crate::record::{self, Record, StoredAnnotation};
use crate::site::Changes;
use crate::yaml::{self, Change, Edit, Node, Remark, Spelling};

pub(super) struct AnnotationChange<'c> {
    pub(super) object: &'c Object<'c>,
    pub(super) old_record: &'c Record,
    pub(super) new_record: Record,
    pub(super) annotation: &'c Annotation,
    /// The entries that the mutation annotation is to have.
    pub(super) lines: &'c [Line],
}

/// What happens to the mutation annotation.
#[derive(Clone, PartialEq)]
enum Update {
    Stays,
    Becomes(String),
    Goes,
}

fn annotations_path() -> FieldPath {
    FieldPath::of(&["metadata", "annotations"])
}

fn annotation_path(key: &str) -> FieldPath {
    annotations_path().child(Segment::key(key))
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
            && self.new_record.is_stored_as(self.old_record)
        {
            return Ok(());
        }
        self.require_map(&["metadata"])?;
        self.require_map(&["metadata", "annotations"])?;
        self.keep_empty_fields(&mut changes.edits);
        if self.new_record.is_empty() {
            changes.spellings.extend(self.old_record.spellings.clone());
        } else {
            self.remember_spellings(&mutations, &changes.edits);
        }
        let stored = record::annotations(&self.new_record, self.object);
        if changes.kept_comments.is_empty() {
            changes.kept_comments = self.authors_comments();
        }
        changes.remarks.extend(self.remarks(&stored));
        changes.edits.extend(self.edits(mutations, stored));
        Ok(())
    }

    /// Anything but a map or nothing would be lost if we wrote an annotation there.
    fn require_map(&self, keys: &[&'static str]) -> Result<(), Diagnostic> {
        let node = self.object.node.get_in(keys);
        if node.is_none_or(|node| node.is_map() || node.is_null()) {
            return Ok(());
        }
        let message = format!("`{}` is not a map", keys.join("."));
        let help = "write it as `key: value` lines, with a space after each colon";
        let refusal = Diagnostic::new(Code::EditRefused, message, help);
        Err(self.object.flag(&FieldPath::of(keys), refusal))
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

    /// The comments in `metadata` that belong to no field of a ref.
    fn authors_comments(&self) -> Vec<Range<usize>> {
        let (Some(metadata), Some(annotations)) =
            (self.object.node.get("metadata"), self.object.annotations())
        else {
            return Vec::new();
        };
        let fields = annotations
            .entries()
            .into_iter()
            .filter(|(key, _)| record::is_field_of_ref(key));
        let of_refs: FxHashSet<_> = fields.flat_map(|(_, value)| value.comments()).collect();
        let comments = metadata.comments_to_next_node().iter();
        comments
            .filter(|it| !of_refs.contains(it))
            .cloned()
            .collect()
    }

    /// The comments that the record's annotations are to have, where they differ from today's.
    fn remarks(&self, stored: &[StoredAnnotation]) -> Vec<Remark> {
        let today = |key: &str| self.object.annotations()?.get(key)?.remark();
        let differing = stored.iter().filter(|it| {
            record::is_field_of_ref(&it.key) && it.comment.as_deref() != today(&it.key)
        });
        differing
            .map(|it| Remark {
                path: annotation_path(&it.key),
                comment: it.comment.clone(),
            })
            .collect()
    }

    /// Notes in the record how the author wrote the values whose form our edits change.
    fn remember_spellings(&mut self, mutations: &Update, edits: &[Edit]) {
        let root = self.object.node;
        let mut found = Vec::new();
        if root.has_aliases() {
            let with_record = self.edits(
                mutations.clone(),
                record::annotations(&self.new_record, self.object),
            );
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

    /// The key and the value of each that is to change, and the key that follows a new one. At the
    /// end of the map, the new ones of two Git branches would conflict.
    fn changed(&self, stored: Vec<StoredAnnotation>) -> Vec<(String, String, Option<String>)> {
        let (mut changed, mut next) = (Vec::new(), None);
        for StoredAnnotation { key, value, .. } in stored.into_iter().rev() {
            let today = self.object.annotation(&key);
            if today != Some(&value) {
                changed.push((key.clone(), value, next.clone()));
            }
            if today.is_some() {
                next = Some(key);
            }
        }
        changed.reverse();
        changed
    }

    /// If no annotation is left, `annotations` goes too, unless the author wrote it empty.
    fn edits(&self, mutations: Update, stored: Vec<StoredAnnotation>) -> Vec<Edit> {
        let (mut set, mut removed) = (Vec::new(), Vec::new());
        match mutations {
            Update::Stays => {}
            Update::Becomes(text) => set.push((MUTATIONS.to_owned(), text, None)),
            Update::Goes => removed.push(MUTATIONS),
        }
        let wanted: FxHashSet<&str> = stored.iter().map(|it| it.key.as_str()).collect();
        removed.extend(record::annotation_keys(self.object).filter(|key| !wanted.contains(key)));
        set.extend(self.changed(stored));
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
                .map(|key| Edit::remove(annotation_path(key)));
            return removals
                .chain(set.into_iter().map(|(key, text, next)| Edit {
                    path: annotation_path(&key),
                    change: match next {
                        Some(next) => Change::SetBefore(text.into(), next),
                        None => Change::Set(text.into()),
                    },
                }))
                .collect();
        }
        let annotations: Json = set.into_iter().map(|(key, text, _)| (key, text)).collect();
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
