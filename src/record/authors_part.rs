//! The annotations that hold a resolved ref, one for each of its fields: `ref.fn.kpt.dev/sink.name`.
//!
//! They are ordinary YAML, so kpt merges them one by one and a setter comment goes on working.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::model::SinkRecord;
use super::ref_text::Field;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::names::{MAX_LABEL, hex};
use crate::object::Object;
use crate::path::{FieldPath, Query, Segment};
use crate::wording::clip;
use crate::yaml::Node;

pub(super) const PREFIX: &str = "ref.fn.kpt.dev/";
/// Starts the slot of a path that cannot be spelt in an annotation's key.
const HASHED: &str = "at-";
/// What Kubernetes allows after the prefix, less the longest field.
const MAX_SLOT: usize = MAX_LABEL - ".apiVersion".len();

/// True for the key of an annotation whose comment is that of a field of a ref. That of a
/// relative `uri` stays on the Destination.
pub(crate) fn is_field_of_ref(key: &str) -> bool {
    key.starts_with(PREFIX) && !key.ends_with(".uri")
}

/// The name of a Destination in the keys: `sink` for `$.spec.sink`, `steps.0` for `$.spec.steps[0]`.
pub(super) fn slot_of(path: &FieldPath) -> String {
    let spell = |segment: &Segment| match segment {
        Segment::Key(key) => key.to_string(),
        Segment::Index(index) => index.to_string(),
    };
    let slot = Vec::from_iter(path.0.iter().skip(1).map(spell)).join(".");
    let is_allowed = slot.starts_with(|c: char| c.is_ascii_alphanumeric())
        && slot
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if is_allowed && slot.len() <= MAX_SLOT && path_of(&slot).as_ref() == Some(path) {
        return slot;
    }
    hashed(&path.to_string())
}

fn hashed(text: &str) -> String {
    format!("{HASHED}{}", hex(&Sha256::digest(text)[..6]))
}

impl SinkRecord {
    pub(crate) fn slot_name(&self) -> String {
        self.slot.clone().unwrap_or_else(|| slot_of(&self.path))
    }

    /// Names the annotations that hold its ref, for a message.
    pub(crate) fn annotation(&self, field: &str) -> String {
        format!("{PREFIX}{}.{field}", self.slot_name())
    }

    /// A slot that none of `others` has.
    pub(crate) fn spare_slot(&self, others: &[Self]) -> Option<String> {
        let taken: FxHashSet<String> = others.iter().map(Self::slot_name).collect();
        spare_slots(slot_of(&self.path)).find(|slot| !taken.contains(slot))
    }

    /// Its `slot`, now that the Destination is at `path`. An item keeps its slot when it moves in
    /// its list. Otherwise a merge would mix the fields of two items' refs.
    pub(crate) fn slot_at(&self, path: &FieldPath) -> Option<String> {
        if *path == self.path {
            return self.slot.clone();
        }
        if self.authored().is_none() || Query::any_index(path) != Query::any_index(&self.path) {
            return None;
        }
        Some(self.slot_name()).filter(|kept| *kept != slot_of(path))
    }
}

/// Numbers the slot of each new item whose own is kept by one that has moved: `steps.0_2`.
pub(crate) fn separate_slots(sinks: &mut [SinkRecord]) {
    let mut taken: FxHashSet<String> = sinks.iter().filter_map(|it| it.slot.clone()).collect();
    if taken.is_empty() {
        return;
    }
    let is_open = |sink: &&mut SinkRecord| sink.slot.is_none() && sink.authored().is_some();
    for sink in sinks.iter_mut().filter(is_open) {
        let own = slot_of(&sink.path);
        if taken.contains(&own) {
            sink.slot = spare_slots(own).find(|slot| taken.insert(slot.clone()));
        }
    }
}

fn spare_slots(own: String) -> impl Iterator<Item = String> {
    (2..).map(move |number| match format!("{own}_{number}") {
        slot if slot.len() > MAX_SLOT => hashed(&slot),
        slot => slot,
    })
}

/// The path that a slot was named after.
pub(super) fn path_of(slot: &str) -> Option<FieldPath> {
    if slot.is_empty() || slot.starts_with(HASHED) {
        return None;
    }
    let slot = match slot.rsplit_once('_') {
        Some((own, number)) if number.parse::<usize>().is_ok() => own,
        _ => slot,
    };
    let mut path = FieldPath::of(&["spec"]);
    path.0.extend(slot.split('.').map(|part| {
        part.parse()
            .map_or_else(|_| Segment::key(part), Segment::Index)
    }));
    Some(path)
}

/// The fields in each slot.
pub(super) fn read<'a>(object: &Object<'a>) -> BTreeMap<&'a str, Vec<Field>> {
    let mut slots: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (key, node) in object.annotations().map(Node::entries).unwrap_or_default() {
        let (Some(name), Some(value)) = (key.strip_prefix(PREFIX), node.as_str()) else {
            continue;
        };
        let (slot, key) = name.rsplit_once('.').unwrap_or(("", name));
        let field = Field::new(key, value, node.remark().map(str::to_owned));
        slots.entry(slot).or_default().push(field);
    }
    // Hosts may sort annotations, so their order says nothing.
    for fields in slots.values_mut() {
        fields.sort_by_key(Field::rank);
    }
    slots
}

/// The annotations for the fields of a ref, and for the `uri` beside it.
pub(super) fn write(slot: &str, mut fields: Vec<Field>, relative: Option<&str>) -> Vec<Field> {
    fields.extend(relative.map(|uri| Field::new("uri", uri, None)));
    for field in &mut fields {
        field.key = format!("{PREFIX}{slot}.{}", field.key);
    }
    fields
}

/// False if the annotations are in braces, where an entry has no line of its own for a comment.
pub(super) fn has_room_for_comments(object: &Object<'_>) -> bool {
    has_room(object, object.node.get("metadata"), object.annotations())
}

/// The same, once the record is written. What an alias or a merge key supplies is then written out, with no braces.
pub(super) fn will_have_room_for_comments(object: &Object<'_>) -> bool {
    let written = |keys| object.node.written_at(&FieldPath::of(keys).0);
    let annotations = written(&["metadata", "annotations"]);
    has_room(object, written(&["metadata"]), annotations)
}

fn has_room(
    object: &Object<'_>,
    metadata: Option<Node<'_>>,
    annotations: Option<Node<'_>>,
) -> bool {
    let is_in_braces = |map: Node<'_>| map.is_flow() && !map.entries().is_empty();
    !object.node.is_flow()
        && !metadata.is_some_and(Node::is_flow)
        && !annotations.is_some_and(is_in_braces)
}

/// The error for annotations that belong to no Destination and make no whole ref.
pub(super) fn stray(object: &Object<'_>, slot: &str, fields: &[Field]) -> Diagnostic {
    let field = fields.first().map_or("", |field| &field.key);
    let name = format!("{slot}.{field}");
    let key = format!("{PREFIX}{}", name.trim_start_matches('.'));
    let message = format!(
        "the annotation `{}` belongs to no ref that resolve-sinks has replaced",
        clip(&key)
    );
    let help = "spell it like the others of its Destination, or remove it";
    let path = FieldPath::of(&["metadata", "annotations"]).named(&key);
    object.flag(&path, Diagnostic::new(Code::InvalidRecord, message, help))
}
