//! What a link that selects by labels finds.

use std::sync::Arc;

use crate::check::context::Context;
use crate::object::{GroupKind, LabelSelector, ObjectId};
use crate::resolve::Pointer;

/// A subject that is chosen by labels.
pub(crate) struct Selected<'s> {
    pub(crate) kind: GroupKind<'s>,
    pub(crate) namespace: Option<&'s str>,
    pub(crate) selector: LabelSelector,
    pub(crate) objects: Arc<[ObjectId]>,
}

pub(crate) fn by_labels<'s>(context: &Context<'s>, pointer: &Pointer<'s>) -> Option<Selected<'s>> {
    if pointer.target.is_some() || pointer.is_unfilled {
        return None;
    }
    let index = context.index;
    let selector = pointer.site.labels()?;
    let kind = pointer.site.kind()?;
    // Knative allows no other namespace, and one that is written may be from before a move.
    let namespace = index
        .namespace(pointer.holder.id)
        .or(pointer.site.text("namespace"));
    let objects = selector.select_kind(index, kind, namespace);
    Some(Selected {
        kind,
        namespace,
        selector,
        objects,
    })
}
