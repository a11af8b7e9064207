//! The field that a mutation reads must be there when the applier reads it.

use super::setter;
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::Line;
use crate::object::{GroupKind, Kinds, Object, is_built_in};
use crate::path::Query;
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

pub(super) fn check(context: &Context<'_>, _: &Object<'_>, line: &Line) -> Option<Diagnostic> {
    let (path, key) = (&line.entry.source_path, line.entry.source_ref.key());
    let (query, kinds) = (Query::parse_for_applier(path).ok()?, &context.index.kinds);
    if let Some(Err(impossible)) = kinds.crd(key.kind).map(|crd| crd.check(&query)) {
        return Some(setter::excused(line.flag(impossible), context.index));
    }
    (query.starts_with_key("status") && !is_awaited(key.kind, kinds)).then(|| {
        let message = format!("kpt will not wait for `{}` of {key}", clip(path));
        let help = "if the first apply fails, apply again once the field is set";
        line.flag(Diagnostic::new(Code::StatusNotAwaited, message, help))
    })
}

fn is_awaited(kind: GroupKind<'_>, kinds: &Kinds<'_>) -> bool {
    (is_built_in(kind) && AWAITED_KINDS.contains(&kind.kind))
        || kind.group.ends_with(".cnrm.cloud.google.com")
        || kinds.crd(kind).is_some_and(|crd| crd.starts_unready())
}
