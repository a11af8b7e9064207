//! Keeps an edit from reaching other fields through aliases and merge keys.
//!
//! An alias stays if it and its anchor end up equal. Otherwise its own value is written out.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, Edit};
use super::compare::{Leniency, is_same};
use super::neighbours;
use super::spelling::Spelling;
use crate::path::{FieldPath, Segment};
use crate::yaml::patch::Patch;
use crate::yaml::tree::{MapEntry, Node};
use crate::yaml::value::Value;

/// The edits that can be made where they are written, and those that keep shared values apart.
pub(super) fn untangle<'e>(
    root: Node<'_>,
    edits: &'e [Edit],
    expected: Value<'_>,
) -> Cow<'e, [Edit]> {
    if !root.has_aliases() {
        return Cow::Borrowed(edits);
    }
    let mut untangler = Untangler::default();
    for edit in edits {
        if is_direct(root, edit) {
            untangler.overwritten.insert(&edit.path);
            untangler.written.insert(edit.written_path());
            untangler.edits.push(edit.clone());
        } else if matches!(edit.change, Change::Insert(..)) {
            untangler.insertions.entry(&edit.path).or_insert(edit);
        }
    }
    untangler.visit(root, &FieldPath::default(), expected);
    Cow::Owned(untangler.edits)
}

/// True if no alias or merge key lies on the way to the edit's field.
fn is_direct(root: Node<'_>, edit: &Edit) -> bool {
    let Some((last, parents)) = edit.path.0.split_last() else {
        return false;
    };
    let Some(parent) = root.written_at(parents) else {
        return false;
    };
    let Segment::Key(key) = last else {
        return true;
    };
    match parent.entry(key) {
        Some(entry) => entry.map.id == parent.id,
        // The merged map may be about to gain this key too.
        None => !parent.own_entries().any(MapEntry::is_merge),
    }
}

/// How the aliases and merged keys that `edits` force to be written out are written now.
pub(crate) fn shared_spellings(root: Node<'_>, edits: &[Edit]) -> Vec<(FieldPath, Spelling)> {
    let patch = Patch::new(edits);
    let mut spellings = neighbours::spellings(root, edits);
    for Edit { path, change } in untangle(root, edits, Value::new(root, &patch)).iter() {
        if !matches!(
            change,
            Change::Set(_) | Change::SetBefore(..) | Change::WriteOut
        ) {
            continue;
        }
        if let Some(spelling) = shared_spelling(root, edits, path) {
            spellings.push((path.clone(), spelling));
        }
    }
    spellings
}

/// The alias or the merge key that supplies the field at `path`, if one does.
fn shared_spelling(root: Node<'_>, edits: &[Edit], path: &FieldPath) -> Option<Spelling> {
    let (last, parents) = path.0.split_last()?;
    let parent = root.written_at(parents)?;
    let written = match last {
        Segment::Index(index) => parent.written_item(*index)?,
        Segment::Key(key) => {
            let entry = parent
                .entry(key)
                .or_else(|| parent.entry(replaced_by(edits, path)?))?;
            if entry.map.id != parent.id {
                return Some(Spelling(Spelling::MERGED.to_owned()));
            }
            entry.value
        }
    };
    // What becomes of an anchor outside `root` is out of sight here, so an alias to it counts only
    // if an edit goes through it.
    let is_forced = written.resolved().id >= root.id
        || edits.iter().any(|edit| edit.path.starts_with(path))
        || replaced_by(edits, path).is_some();
    if written.is_alias() && is_forced {
        Spelling::of(root, path)
    } else {
        None
    }
}

/// The key whose place the entry at `path` takes.
fn replaced_by<'e>(edits: &'e [Edit], path: &FieldPath) -> Option<&'e str> {
    let replacement = edits.iter().find(|edit| {
        matches!(edit.change, Change::Replace { .. }) && edit.written_path() == *path
    })?;
    match replacement.path.0.last()? {
        Segment::Key(old) => Some(old),
        Segment::Index(_) => None,
    }
}

/// Visits the nodes in document order, so that it meets each anchor before its aliases.
#[derive(Default)]
struct Untangler<'a> {
    /// The fields that direct edits change or remove, and those that they give a value.
    overwritten: FxHashSet<&'a FieldPath>,
    written: FxHashSet<FieldPath>,
    /// Insertions into maps that have a merge key. They are made only if the merge falls short.
    insertions: FxHashMap<&'a FieldPath, &'a Edit>,
    /// The value that each anchor will have, of those that will still be there.
    anchors: FxHashMap<u32, Value<'a>>,
    edits: Vec<Edit>,
}

impl<'a> Untangler<'a> {
    fn visit(&mut self, node: Node<'a>, path: &FieldPath, wanted: Value<'a>) {
        let is_overwritten = self.overwritten.contains(path);
        if node.is_alias() {
            let shared = self.anchors.get(&node.resolved().id).copied();
            if !is_overwritten && !supplies(shared, wanted) {
                self.write_out(path.clone());
            }
            return;
        }
        if is_overwritten && node.scalar().is_none() {
            return;
        }
        let items = node.written_children().zip(wanted.items());
        for (index, (item, wanted)) in items.enumerate() {
            self.visit(item, &path.index(index), wanted);
        }
        for entry in node.own_entries() {
            self.visit_entry(entry, path, wanted);
        }
        if node.has_anchor() {
            self.anchors.insert(node.id, wanted);
        }
    }

    /// `path` and `wanted` are those of the entry's map.
    fn visit_entry(&mut self, entry: MapEntry<'a>, path: &FieldPath, wanted: Value<'a>) {
        if entry.is_merge() {
            self.note_unedited(entry.value);
            self.override_merged(entry, path, wanted);
            return;
        }
        self.note_unedited(entry.key);
        if let Some(wanted) = wanted.get(entry.name()) {
            self.visit(entry.value, &path.child(Segment::key(entry.name())), wanted);
        }
    }

    /// Notes the anchors in a key, or in a map inside a merge key. No edit reaches them.
    fn note_unedited(&mut self, node: Node<'a>) {
        for anchor in node.anchors() {
            self.anchors
                .insert(anchor.node, node.with_id(anchor.node).into());
        }
    }

    /// Gives a map keys of its own where its merge key will no longer supply the right value.
    fn override_merged(&mut self, merge: MapEntry<'a>, path: &FieldPath, wanted: Value<'a>) {
        let future = |map: Node<'a>| self.anchors.get(&map.id).copied().unwrap_or(map.into());
        let merged: Vec<Value<'a>> = merge.merged_maps().into_iter().map(future).collect();
        for (key, wanted) in wanted.entries() {
            let field = path.child(Segment::key(key));
            let is_own = merge.map.own_entry(key).is_some() || self.written.contains(&field);
            if is_own || supplies(merged.iter().find_map(|map| map.get(key)), wanted) {
                continue;
            }
            match self.insertions.get(&field) {
                Some(&insertion) => self.edits.push(insertion.clone()),
                None => self.write_out(field),
            }
        }
    }

    fn write_out(&mut self, path: FieldPath) {
        let change = Change::WriteOut;
        self.edits.push(Edit { path, change });
    }
}

fn supplies(shared: Option<Value<'_>>, wanted: Value<'_>) -> bool {
    shared.is_some_and(|shared| is_same(shared, wanted, Leniency::Nowhere))
}
