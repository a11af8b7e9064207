//! Keeps an edit from reaching other fields through aliases and merge keys.
//!
//! An alias stays if it and its anchor end up equal. Otherwise its own value is written out.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::compare::{Leniency, is_same};
use super::edit::{Change, Edit, Spelling};
use super::patch::Patch;
use super::tree::{Anchor, Entry, Kind, Node};
use super::value::Value;
use crate::path::{FieldPath, Segment};

impl<'t> Node<'t> {
    /// The anchors that are written inside this node.
    pub(super) fn anchors(self) -> &'t [Anchor] {
        let (all, ids) = (&self.parsed.anchors, self.ids());
        &all[all.partition_point(|anchor| anchor.node < ids.start)
            ..all.partition_point(|anchor| anchor.node < ids.end)]
    }

    fn aliases(self) -> impl Iterator<Item = Self> {
        let ids = if self.parsed.anchors.is_empty() {
            0..0
        } else {
            self.ids()
        };
        ids.map(move |id| self.with_id(id))
            .filter(|node| node.kind() == Kind::Alias)
    }

    pub(super) fn first_alias(self) -> Option<Range<usize>> {
        self.aliases().next().map(Node::span)
    }

    pub(crate) fn has_aliases(self) -> bool {
        self.first_alias().is_some()
    }

    /// True if no alias leads into this node or out of it, so that it can be edited alone.
    pub(crate) fn is_self_contained(self) -> bool {
        let ids = self.ids();
        self.anchors()
            .iter()
            .all(|anchor| anchor.last_use < ids.end)
            && self.aliases().all(|alias| alias.resolved().id >= ids.start)
    }

    /// The node at `path`, if no alias or merge key is on the way.
    pub(super) fn written_at(self, path: &[Segment]) -> Option<Self> {
        path.iter().try_fold(self, |node, segment| {
            let child = match segment {
                Segment::Key(key) => node.own_entries().find(|entry| entry.name() == key)?.value,
                Segment::Index(index) => node
                    .written_children()
                    .nth(*index)
                    .filter(|_| node.is_list())?,
            };
            (child.kind() != Kind::Alias).then_some(child)
        })
    }
}

/// The edits that can be made where they are written, and those that keep shared values apart.
pub(super) fn untangle<'e>(
    root: Node<'_>,
    edits: &'e [Edit],
    expected: Value<'_>,
) -> Cow<'e, [Edit]> {
    if !root.has_aliases() {
        return Cow::Borrowed(edits);
    }
    let is_direct = |edit: &&Edit| {
        let Some((last, parents)) = edit.path.0.split_last() else {
            return false;
        };
        root.written_at(parents).is_some_and(|parent| match last {
            Segment::Key(key) => match parent.entry(key) {
                Some(entry) => entry.map.id == parent.id,
                // The merged map may be about to gain this key too.
                None => !parent.own_entries().any(Entry::is_merge),
            },
            Segment::Index(_) => true,
        })
    };
    let mut direct: Vec<Edit> = edits.iter().filter(is_direct).cloned().collect();
    let mut walk = Walk {
        edits,
        direct: &direct,
        anchors: FxHashMap::default(),
        extra: Vec::new(),
    };
    walk.visit(root, &FieldPath::default(), expected);
    let extra = walk.extra;
    direct.extend(extra);
    Cow::Owned(direct)
}

/// How the aliases and merged keys that `edits` force to be written out are written now.
pub(crate) fn shared_spellings(root: Node<'_>, edits: &[Edit]) -> Vec<(FieldPath, Spelling)> {
    let patch = Patch::new(edits);
    let untangled = untangle(root, edits, Value::new(root, &patch));
    // An anchor outside `root` is out of sight here, so an alias to it counts only if an edit goes through it.
    let is_self_contained = root.is_self_contained();
    let is_forced = |set: &&Edit| {
        is_self_contained
            || edits.iter().any(|edit| edit.path.starts_with(&set.path))
            || replaced_by(edits, &set.path).is_some()
    };
    let spellings = untangled
        .iter()
        .filter(|edit| matches!(edit.change, Change::Set(_)))
        .filter(is_forced)
        .filter_map(|edit| {
            let (last, parents) = edit.path.0.split_last()?;
            let parent = root.written_at(parents)?;
            let written = match last {
                Segment::Key(key) => {
                    let entry = parent
                        .entry(key)
                        .or_else(|| parent.entry(replaced_by(edits, &edit.path)?))?;
                    (entry.map.id == parent.id).then_some(entry.value)
                }
                Segment::Index(index) => parent.written_children().nth(*index),
            };
            let spelling = match written {
                Some(node) if node.kind() == Kind::Alias => Spelling::of(root, &edit.path)?,
                Some(_) => return None,
                None => Spelling(Spelling::MERGED.to_owned()),
            };
            Some((edit.path.clone(), spelling))
        });
    spellings.collect()
}

/// The key whose place the entry at `path` takes.
fn replaced_by<'e>(edits: &'e [Edit], path: &FieldPath) -> Option<&'e str> {
    let (Segment::Key(new), parents) = path.0.split_last()? else {
        return None;
    };
    edits
        .iter()
        .find_map(|edit| match (&edit.change, edit.path.0.split_last()?) {
            (Change::Replace { key, .. }, (Segment::Key(old), at))
                if key == new && at == parents =>
            {
                Some(old.as_ref())
            }
            _ => None,
        })
}

fn is_still(shared: Option<Value<'_>>, want: Value<'_>) -> bool {
    shared.is_some_and(|shared| is_same(shared, want, Leniency::Nowhere))
}

struct Walk<'a> {
    edits: &'a [Edit],
    direct: &'a [Edit],
    /// The value that each anchor will have, of those that will still be there.
    anchors: FxHashMap<u32, Value<'a>>,
    extra: Vec<Edit>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: Node<'a>, path: &FieldPath, want: Value<'a>) {
        let is_overwritten = self.direct.iter().any(|edit| edit.path == *path);
        if node.kind() == Kind::Alias {
            if !is_overwritten && !is_still(self.future(node.resolved()), want) {
                self.extra.push(Edit::set(path.clone(), want.typed()));
            }
            return;
        }
        if is_overwritten && node.scalar().is_none() {
            return;
        }
        for (index, (item, want)) in node.written_children().zip(want.items()).enumerate() {
            self.visit(item, &path.index(index), want);
        }
        for entry in node.own_entries() {
            if entry.is_merge() {
                self.note_unedited(entry.value);
                self.override_merged(node, &entry.merged_maps(), path, want);
            } else {
                self.note_unedited(entry.key);
                if let Some(want) = want.get(entry.name()) {
                    self.visit(entry.value, &path.child(Segment::key(entry.name())), want);
                }
            }
        }
        if node
            .anchors()
            .first()
            .is_some_and(|anchor| anchor.node == node.id)
        {
            self.anchors.insert(node.id, want);
        }
    }

    /// Trace the anchors in a key, or in a map that is written inside a merge key. No edit reaches them.
    fn note_unedited(&mut self, node: Node<'a>) {
        for anchor in node.anchors() {
            self.anchors
                .insert(anchor.node, node.with_id(anchor.node).into());
        }
    }

    fn future(&self, anchored: Node<'_>) -> Option<Value<'a>> {
        self.anchors.get(&anchored.id).copied()
    }

    /// Gives `map` keys of its own where the merged maps will no longer supply the right value.
    fn override_merged(
        &mut self,
        map: Node<'_>,
        merged: &[Node<'a>],
        path: &FieldPath,
        want: Value<'a>,
    ) {
        let value_of = |source: &Node<'a>| self.future(*source).unwrap_or((*source).into());
        let merged: Vec<Value<'a>> = merged.iter().map(value_of).collect();
        for (key, value) in want.entries() {
            let at = path.child(Segment::key(key));
            let is_written_by = |edit: &Edit| match edit.change {
                Change::Replace { key: new_key, .. } => {
                    new_key == key
                        && edit
                            .path
                            .0
                            .split_last()
                            .is_some_and(|(_, parents)| parents == path.0)
                }
                _ => edit.path == at,
            };
            let is_own = map.own_entries().any(|entry| entry.name() == key)
                || self.direct.iter().any(is_written_by);
            if !is_own && !is_still(merged.iter().find_map(|source| source.get(key)), value) {
                let asked = self
                    .edits
                    .iter()
                    .find(|edit| edit.path == at && matches!(edit.change, Change::Insert(..)));
                self.extra.push(
                    asked
                        .cloned()
                        .unwrap_or_else(|| Edit::set(at, value.typed())),
                );
            }
        }
    }
}
