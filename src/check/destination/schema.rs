//! What the holder's CRD does with a key of a ref, before any webhook sees it.

use crate::check::context::Context;
use crate::knative::positions::{self, RefSchema, Traits};
use crate::path::{Query, Segment};
use crate::resolve::Link;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyFate {
    Kept,
    Dropped,
    Unknown,
}

/// A CRD in the input comes before what we know of the kind.
pub(super) fn fate_of(context: &Context<'_>, link: &Link<'_>, key: &str) -> KeyFate {
    if matches!(key, "apiVersion" | "kind" | "name" | "namespace") {
        return KeyFate::Kept;
    }
    let (holder, path) = (link.holder.kind, &link.destination.path);
    if let Some(crd) = context.index.kinds.crd(holder) {
        let field = Query::any_index(&path.key("ref").child(Segment::key(key)));
        if crd.declares(&field) {
            return KeyFate::Kept;
        }
        if crd.rules_out(&field) {
            return KeyFate::Dropped;
        }
    }
    match traits_of(link).ref_schema {
        RefSchema::Keeps(keys) if keys.contains(&key) => KeyFate::Kept,
        RefSchema::Keeps(_) => KeyFate::Dropped,
        RefSchema::KeepsAll => KeyFate::Kept,
        RefSchema::Unknown => KeyFate::Unknown,
    }
}

pub(super) fn traits_of(link: &Link<'_>) -> Traits {
    positions::traits_at(link.holder.kind, &link.destination.path)
}
