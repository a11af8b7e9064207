//! The field that a mutation reads must be there when the applier reads it.

use super::{applier, setter};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{GroupKind, Kinds, Object, is_built_in};
use crate::wording::clip;

/// Built-in kinds that kpt waits for until their status is filled.
const AWAITED_KINDS: &[&str] = &[
    "CustomResourceDefinition",
    "DaemonSet",
    "Deployment",
    "Job",
    "PersistentVolumeClaim",
    "Pod",
    "ReplicaSet",
    "StatefulSet",
];

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let kinds = &context.index.kinds;
    for line in context.mutations(object) {
        let (path, key) = (&line.entry.source_path, line.entry.source_ref.key());
        let Ok(query) = applier::parse_path("sourcePath", path) else {
            continue;
        };
        if let Some(Err(impossible)) = kinds.crd(key.kind).map(|crd| crd.check(&query)) {
            diagnostics.push(setter::excused(line.flag(impossible), context.index));
        } else if query.starts_with_key("status") && !is_awaited(key.kind, kinds) {
            let message = format!("kpt will not wait for `{}` of {key}", clip(path));
            let help = "if the first apply fails, apply again once the field is set";
            diagnostics.push(line.flag(Diagnostic::new(Code::StatusNotAwaited, message, help)));
        }
    }
}

fn is_awaited(kind: GroupKind<'_>, kinds: &Kinds<'_>) -> bool {
    (is_built_in(kind) && AWAITED_KINDS.contains(&kind.kind))
        || kind.group.ends_with(".cnrm.cloud.google.com")
        || kinds.crd(kind).is_some_and(|crd| crd.starts_unready())
}
