//! Objects as templates see them: as their authors wrote them, with holes for what is not known yet.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;

use super::{Resolver, put_back};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Key, MUTATIONS, Object, RECORD, SECRET, SERVICE, is_host_annotation};
use crate::path::{FieldPath, Segment};
use crate::record::observed::Live;
use crate::template::{Content, Hole, ObjectView};
use crate::yaml::{self, Patch};

const SET_BY_SERVER: [&str; 4] = ["uid", "generation", "resourceVersion", "creationTimestamp"];
const SECRET_FIELDS: [&str; 2] = ["data", "stringData"];
/// Appliers keep a copy of the whole object in these.
const COPIES: [&str; 3] = [
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "objectset.rio.cattle.io/applied",
];

#[derive(Default)]
struct Slot {
    was_read: AtomicBool,
    /// Kept from the second read on: most objects are read once, and a copy of each would add up.
    subject: OnceLock<Arc<ObjectView>>,
    /// The fields in which its own Destinations leave tokens, once that is known.
    tokens: OnceLock<Vec<FieldPath>>,
    /// It waits for another holder, so one that waits for it closes a cycle.
    is_waiting: AtomicBool,
}

pub(crate) struct Views(Vec<Slot>);

impl Views {
    pub(crate) fn new(objects: usize) -> Self {
        Self(
            std::iter::repeat_with(Slot::default)
                .take(objects)
                .collect(),
        )
    }

    pub(super) fn settle(&self, holder: usize, tokens: Vec<FieldPath>) {
        self.0[holder].tokens.get_or_init(|| tokens);
    }

    pub(super) fn mark_waiting(&self, holder: usize) {
        self.0[holder].is_waiting.store(true, Ordering::Relaxed);
    }
}

pub(super) fn secret_read(what: &dyn std::fmt::Display) -> Diagnostic {
    let message = format!("the data of {what} cannot be read, because the result goes to Git");
    Diagnostic::new(
        Code::SecretRead,
        message,
        "keep what the URL needs in a ConfigMap, a label or an annotation",
    )
}

pub(super) fn no_namespace(key: Key<'_>, is_cluster_scoped: bool) -> Diagnostic {
    match is_cluster_scoped {
        true => Diagnostic::new(
            Code::MissingField,
            format!("{key} is cluster-scoped, so it has no namespace"),
            "print `holder.metadata.namespace` instead",
        ),
        false => Diagnostic::new(
            Code::UnknownNamespace,
            format!("the namespace of {key} is needed, and nothing gives one"),
            "set `defaultNamespace`, give the objects a namespace, or give the kind `scope: Cluster` under `kinds`",
        ),
    }
}

pub(super) fn name_not_final(key: Key<'_>) -> Diagnostic {
    let message = format!(
        "kustomize will add a hash to the name of {key}, so its final name is not known yet"
    );
    Diagnostic::new(
        Code::UnknownName,
        message,
        "set `disableNameSuffixHash: true` on its generator",
    )
}

impl Resolver<'_> {
    /// Object `id`, for a template that works for the holder `reader`.
    pub(super) fn subject(&self, id: usize, reader: Option<usize>) -> Arc<ObjectView> {
        let slot = &self.subjects.0[id];
        let has_refs = self.holders[id]
            .destinations
            .iter()
            .any(|destination| destination.reference.is_some());
        let build = || Arc::new(self.build(&self.index.objects[id], reader == Some(id)));
        let is_final = !has_refs || (reader != Some(id) && slot.tokens.get().is_some());
        if is_final && slot.was_read.swap(true, Ordering::Relaxed) {
            Arc::clone(slot.subject.get_or_init(build))
        } else {
            build()
        }
    }

    fn build(&self, object: &Object<'_>, is_reader: bool) -> ObjectView {
        let key = self.index.key(object.id);
        let mut edits = Vec::new();
        for destination in &self.holders[object.id].destinations {
            if destination.recorded.is_some() {
                edits.extend(put_back(destination).edits);
            }
        }
        let mut patch = Patch::new(&edits);
        let mut holes = Vec::new();
        let metadata = FieldPath::of(&["metadata"]);
        if object.kind == SECRET {
            let copies = COPIES
                .into_iter()
                .filter(|copy| object.annotation(copy).is_some())
                .map(FieldPath::annotation);
            let fields = SECRET_FIELDS
                .into_iter()
                .map(|field| FieldPath::of(&[field]))
                .chain(copies);
            holes.extend(fields.map(|field| (field, Hole::Forbidden(secret_read(&key)))));
        }
        for field in hidden_fields(object.node.into(), key) {
            patch.put(&field, None);
        }
        if key.namespace.is_none() || key.namespace != object.namespace {
            patch.put(&metadata.key("namespace"), key.namespace.map(Json::from));
        }
        let content = Content::of(object, patch);
        if key.namespace.is_none() {
            holes.push((
                metadata.key("namespace"),
                Hole::Absent(no_namespace(
                    key,
                    self.index.kinds.is_cluster_scoped(key.kind),
                )),
            ));
        }
        if object.awaits_hash_suffix() {
            holes.push((metadata.key("name"), Hole::Forbidden(name_not_final(key))));
        }
        let mut live = Live::NotAsked;
        if object.is_local_config() {
            // Nothing will ever fill these, and a comment's token is no value.
            let unfilled = self.holders[object.id]
                .overwritten
                .iter()
                .filter(|(_, entry)| entry.token().is_some());
            holes.extend(unfilled.map(|(field, _)| {
                let message = format!(
                    "`{field}` of {key} holds a token, but a local-config object is never applied"
                );
                (
                    field.clone(),
                    Hole::Forbidden(Diagnostic::new(
                        Code::UnknownValue,
                        message,
                        "remove the mutation, or the local-config annotation",
                    )),
                )
            }));
        } else {
            holes.extend(
                self.deferred_fields(object, content.root())
                    .into_iter()
                    .map(|field| (field, Hole::Deferred)),
            );
            if !is_reader {
                holes.extend(self.sink_holes(object.id));
            }
            live = self.live(key);
        }
        ObjectView {
            label: key.to_string(),
            object: Some((object.id, key.to_identity())),
            content,
            holes,
            live,
        }
    }

    fn deferred_fields(&self, object: &Object<'_>, data: yaml::Value<'_>) -> Vec<FieldPath> {
        let mut fields = vec![FieldPath::of(&["status"])];
        fields.extend(SET_BY_SERVER.map(|key| FieldPath::of(&["metadata", key])));
        if object.kind == SERVICE {
            let spec = FieldPath::of(&["spec"]);
            let ports = 0..data
                .at(&spec.key("ports"))
                .map_or(0, |ports| ports.items().count());
            let assigned = [spec.key("clusterIP"), spec.key("clusterIPs")]
                .into_iter()
                .chain(ports.map(|at| spec.key("ports").index(at).key("nodePort")));
            fields.extend(assigned.filter(|field| {
                data.at(field)
                    .is_none_or(|value| value.is_null() || matches!(value.as_str(), Some("" | "0")))
            }));
        }
        fields.extend(
            self.mapping
                .deferred_fields(object.kind)
                .flat_map(|query| query.places(data)),
        );
        fields.extend(
            self.holders[object.id]
                .overwritten
                .iter()
                .map(|(field, _)| field.clone()),
        );
        fields
    }

    /// A `uri` that we write with a token is overwritten at apply time too.
    fn sink_holes(&self, id: usize) -> Vec<(FieldPath, Hole)> {
        let slot = &self.subjects.0[id];
        if let Some(tokens) = slot.tokens.get() {
            return tokens
                .iter()
                .map(|field| (field.clone(), Hole::Deferred))
                .collect();
        }
        let hole = if slot.is_waiting.load(Ordering::Relaxed) {
            Hole::Deferred
        } else {
            Hole::Unsettled(id)
        };
        let with_refs = self.holders[id]
            .destinations
            .iter()
            .filter(|destination| destination.reference.is_some());
        let fields = with_refs.flat_map(|destination| {
            super::write::WRITTEN_KEYS.map(|key| destination.path.key(key))
        });
        fields.map(|field| (field, hole.clone())).collect()
    }

    /// Refuses a `purpose` that needs fields of object `id` which will change at apply time.
    pub(super) fn require_known(
        &self,
        id: usize,
        fields: &[FieldPath],
        purpose: &str,
    ) -> Result<(), Diagnostic> {
        let object = &self.index.objects[id];
        let declared: Vec<FieldPath> = self
            .mapping
            .deferred_fields(object.kind)
            .flat_map(|query| query.places(object.node))
            .collect();
        let is_deferred = |field: &&FieldPath| {
            self.holders[id].is_overwritten(field)
                || declared.iter().any(|other| other.overlaps(field))
        };
        let Some(field) = fields.iter().find(is_deferred) else {
            return Ok(());
        };
        let message = format!(
            "`{field}` of {} is filled at apply time, so it cannot {purpose}",
            self.index.key(id)
        );
        Err(Diagnostic::new(
            Code::UnknownValue,
            message,
            "give it its value in the package, or print it in a rule's `url`",
        ))
    }

    pub(super) fn require_known_labels<'k>(
        &self,
        id: usize,
        keys: impl Iterator<Item = &'k String>,
    ) -> Result<(), Diagnostic> {
        let fields: Vec<FieldPath> = keys
            .map(|key| FieldPath::of(&["metadata", "labels"]).child(Segment::key(key)))
            .collect();
        self.require_known(id, &fields, "select the object")
    }
}

/// What templates do not see: a Secret's data, and the annotations that are not the author's.
pub(super) fn hidden_fields(object: yaml::Value<'_>, key: Key<'_>) -> Vec<FieldPath> {
    let mut fields = Vec::new();
    if key.kind == SECRET {
        fields.extend(SECRET_FIELDS.map(|field| FieldPath::of(&[field])));
    }
    let Some(annotations) = object.get("metadata").and_then(|it| it.get("annotations")) else {
        return fields;
    };
    let is_hidden = |name: &str| {
        is_host_annotation(name) || [RECORD, MUTATIONS].contains(&name) || COPIES.contains(&name)
    };
    let (path, entries) = (
        FieldPath::of(&["metadata", "annotations"]),
        annotations.entries(),
    );
    // Whether an empty map is there depends on the host, and on whether we have run.
    if entries.iter().all(|(name, _)| is_hidden(name)) {
        fields.push(path);
        return fields;
    }
    for (name, _) in entries {
        if is_hidden(name) {
            fields.push(path.child(Segment::key(name)));
        }
    }
    fields
}
