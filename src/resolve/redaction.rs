//! What templates do not see: a Secret's data, encrypted values, and the annotations that are not the author's.

use std::fmt::Display;

use super::facts::Facts;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Object;
use crate::object::known::{MUTATIONS, SECRET};
use crate::path::FieldPath;
use crate::record;
use crate::yaml::Patch;

/// Appliers keep a copy of the whole object in these annotations.
const COPIES: [&str; 3] = [
    "kubectl.kubernetes.io/last-applied-configuration",
    "kapp.k14s.io/original",
    "objectset.rio.cattle.io/applied",
];

/// The fields of the object that hold a Secret's data.
pub(super) fn secret_fields(object: &Object<'_>) -> Vec<FieldPath> {
    if object.kind != SECRET {
        return Vec::new();
    }
    let copies = COPIES
        .into_iter()
        .filter(|copy| object.annotation(copy).is_some());
    let data = [FieldPath::of(&["data"]), FieldPath::of(&["stringData"])];
    data.into_iter()
        .chain(copies.map(FieldPath::annotation))
        .collect()
}

pub(super) fn secret_read(what: &dyn Display) -> Diagnostic {
    let message = format!("the data of {what} cannot be read, because the result goes to Git");
    Diagnostic::new(
        Code::SecretRead,
        message,
        "keep what the URL needs in a ConfigMap, a label or an annotation",
    )
}

pub(super) fn encrypted_read(field: &FieldPath, object: &dyn Display) -> Diagnostic {
    let message = format!("`{field}` of {object} is encrypted, so its value is not known");
    let help = "leave that field out of what SOPS encrypts, or make the URL from another";
    Diagnostic::new(Code::UnknownValue, message, help)
}

/// Makes `patch` remove all that is hidden in `object`.
pub(super) fn remove(facts: &Facts<'_>, object: &Object<'_>, patch: &mut Patch) {
    for field in secret_fields(object) {
        patch.put(&field, None);
    }
    let Some(annotations) = object.annotations() else {
        return;
    };
    let is_hidden = |key: &str| {
        (facts.package.is_host_annotation)(key)
            || key == MUTATIONS
            || record::is_annotation(key)
            || COPIES.contains(&key)
    };
    let path = FieldPath::of(&["metadata", "annotations"]);
    let entries = annotations.entries();
    // Whether an empty map is there depends on the host, and on whether we have run.
    if entries.iter().all(|(key, _)| is_hidden(key)) {
        return patch.put(&path, None);
    }
    for (key, _) in entries {
        if is_hidden(key) {
            patch.put(&path.named(key), None);
        }
    }
}
