//! The links whose targets Knative will look up, whether they are kept refs or not Destinations at all.

use std::sync::Arc;

use super::kept;
use crate::check::context::Context;
use crate::diagnostic::Anchor;
use crate::knative::links::{PointerField, Role};
use crate::object::{GroupKind, LabelSelector, Object, ObjectId};
use crate::resolve::{Pointer, Target};

pub(super) struct Sought<'s> {
    pub(super) holder: &'s Object<'s>,
    pub(super) anchor: Anchor,
    pub(super) target: &'s Target<'s>,
    /// There is none for the ref of a Destination.
    pub(super) field: Option<&'static PointerField>,
    pub(super) is_external: bool,
}

impl Sought<'_> {
    pub(super) fn role(&self) -> Option<Role> {
        self.field.map(|field| field.role)
    }
}

/// Links that hold a placeholder are left out.
pub(super) fn by_name<'s>(context: &Context<'s>, holder: &'s Object<'s>) -> Vec<Sought<'s>> {
    let mut all = Vec::new();
    for link in context.wiring.of(holder.id) {
        if let Some(target) = kept::looked_up(context, link) {
            all.push(Sought {
                holder,
                anchor: link.anchor(),
                target,
                field: None,
                is_external: link.is_external(),
            });
        }
    }
    for pointer in context.wiring.pointers(holder.id) {
        if let Some(target) = pointer.target.as_ref().filter(|_| !pointer.is_unfilled) {
            all.push(Sought {
                holder,
                anchor: pointer.anchor(),
                target,
                field: Some(pointer.site.field),
                is_external: pointer.is_external,
            });
        }
    }
    all
}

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
    let selector = LabelSelector::read(pointer.site.selector()?)?;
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
