//! Which fields are known now, which only at apply time, and which never.

use super::facts::Facts;
use super::redaction;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::known::SERVICE;
use crate::object::{Key, Kinds, Object, ObjectId};
use crate::path::{FieldPath, Query, Step};
use crate::template::Hole;
use crate::url::DeferredField;
use crate::wording::clip;
use crate::yaml::Value;

const SET_BY_SERVER: [&str; 4] = ["uid", "generation", "resourceVersion", "creationTimestamp"];

/// The fields of `object` that exist only after creation. `content` is the object as templates see it.
pub(super) fn deferred_fields(
    facts: &Facts<'_>,
    object: &Object<'_>,
    content: Value<'_>,
) -> Vec<FieldPath> {
    let mut fields = vec![FieldPath::of(&["status"])];
    fields.extend(SET_BY_SERVER.map(|key| FieldPath::of(&["metadata", key])));
    if object.kind == SERVICE {
        let spec = FieldPath::of(&["spec"]);
        let ports = 0..object.node.items_in(&["spec", "ports"]).count();
        let node_ports = ports.map(|at| spec.key("ports").index(at).key("nodePort"));
        let is_unset = |field: &FieldPath| {
            content
                .at(field)
                .is_none_or(|value| value.is_null() || matches!(value.as_str(), Some("" | "0")))
        };
        let addresses = ["clusterIP", "clusterIPs"].map(|key| spec.key(key));
        fields.extend(addresses.into_iter().chain(node_ports).filter(is_unset));
    }
    let declared = facts.mapping.deferred_fields(object.kind);
    fields.extend(declared.flat_map(|query| query.places(content)));
    let overwrites = facts.sites.overwrites(object.id);
    fields.extend(overwrites.iter().map(|it| it.field.clone()));
    fields
}

/// The holes for a namespace that nothing gives, and for a name that is not final, in the map `at`.
pub(super) fn identity_holes(
    at: &[&'static str],
    key: Key<'_>,
    object: Option<&Object<'_>>,
    kinds: &Kinds<'_>,
) -> Vec<(FieldPath, Hole)> {
    let field = |name| FieldPath::of(at).key(name);
    let mut holes = Vec::new();
    if key.namespace.is_none() {
        holes.push((field("namespace"), Hole::Absent(no_namespace(key, kinds))));
    }
    if object.is_some_and(Object::awaits_hash_suffix) {
        holes.push((field("name"), Hole::Forbidden(name_not_final(key))));
    }
    holes
}

/// True for a deferred field that is sure to be a map or a list, which the applier would paste as
/// JSON, and for a part of one that is sure to be a string.
fn is_unprintable(source: Key<'_>, path: &Query) -> bool {
    let starts_with = |keys: &[&str]| {
        keys.iter()
            .enumerate()
            .all(|(at, key)| matches!(path.0.get(at), Some(Step::Key(step)) if step == key))
    };
    match path.0.len() {
        1 => starts_with(&["status"]),
        2 => source.kind == SERVICE && starts_with(&["spec", "clusterIPs"]),
        _ => {
            starts_with(&["metadata", "uid"])
                || (source.kind == SERVICE && starts_with(&["spec", "clusterIP"]))
        }
    }
}

/// Refuses a deferred field that the applier could not supply to `holder`.
pub(super) fn require_readable_at_apply(
    facts: &Facts<'_>,
    holder: &Object<'_>,
    field: &DeferredField,
) -> Result<(), Diagnostic> {
    let (index, path) = (facts.index, &field.path);
    let key = index.key(field.object);
    if field.object == holder.id {
        let message = format!(
            "`{path}` of `holder`, the object that gets the URL, exists only after creation, and an object cannot wait for itself"
        );
        return Err(Diagnostic::new(
            Code::DeferredMisuse,
            message,
            "print a field of another object",
        ));
    }
    if index.object(field.object).awaits_hash_suffix() {
        return Err(name_not_final(key));
    }
    if key.namespace.is_none() && !index.kinds.is_cluster_scoped(key.kind) {
        return Err(no_namespace(key, &index.kinds));
    }
    if is_unprintable(key, path) {
        let message = format!(
            "`{}` of {key} will not be a string, a number or a boolean, so it cannot be printed",
            clip(&path.to_string())
        );
        return Err(Diagnostic::new(
            Code::TemplateFailed,
            message,
            "print one field inside it",
        ));
    }
    index
        .kinds
        .crd(key.kind)
        .map_or(Ok(()), |crd| crd.check(path))
}

/// Refuses a `purpose` that needs fields of the object which will change at apply time.
pub(super) fn require(
    facts: &Facts<'_>,
    id: ObjectId,
    fields: &[FieldPath],
    purpose: &str,
) -> Result<(), Diagnostic> {
    let object = facts.index.object(id);
    let queries = facts.mapping.deferred_fields(object.kind);
    let declared: Vec<FieldPath> = queries.flat_map(|it| it.places(object.node)).collect();
    let encrypted = object.encrypted_fields();
    for field in fields {
        if let Some(part) = encrypted.iter().find(|other| other.overlaps(field)) {
            return Err(redaction::encrypted_read(part, &facts.index.key(id)));
        }
        if facts.sites.is_overwritten(id, field)
            || declared.iter().any(|other| other.overlaps(field))
        {
            let message = format!(
                "`{field}` of {} is filled at apply time, so it cannot {purpose}",
                facts.index.key(id)
            );
            return Err(Diagnostic::new(
                Code::UnknownValue,
                message,
                "give it its value in the package, or print it in a rule's `url`",
            ));
        }
    }
    Ok(())
}

pub(super) fn require_labels<'k>(
    facts: &Facts<'_>,
    id: ObjectId,
    keys: impl Iterator<Item = &'k String>,
) -> Result<(), Diagnostic> {
    let fields: Vec<FieldPath> = keys
        .map(|key| FieldPath::of(&["metadata", "labels"]).named(key))
        .collect();
    require(facts, id, &fields, "select the object")
}

fn no_namespace(key: Key<'_>, kinds: &Kinds<'_>) -> Diagnostic {
    if kinds.is_cluster_scoped(key.kind) {
        let message = format!("{key} is cluster-scoped, so it has no namespace");
        return Diagnostic::new(
            Code::MissingField,
            message,
            "print `holder.metadata.namespace` instead",
        );
    }
    let message = format!("the namespace of {key} is needed, and nothing gives one");
    let help = "set `defaultNamespace`, give the objects a namespace, or give the kind `scope: Cluster` under `kinds`";
    Diagnostic::new(Code::UnknownNamespace, message, help)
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
