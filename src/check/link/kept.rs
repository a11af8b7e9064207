//! What the checks on a kept ref have in common.

use crate::check::context::Context;
use crate::object::{Index, ObjectId, may_be_one_namespace};
use crate::resolve::{Link, Target};

/// The target of a kept ref, if Knative will look that object up.
pub(super) fn looked_up<'l>(context: &Context<'_>, link: &'l Link<'l>) -> Option<&'l Target<'l>> {
    link.kept_target()
        .filter(|target| !target.is_mapped_by_knative(context.mapping, link.holder))
}

/// The objects that the target may be. Where it or an object has no namespace, the two may well
/// end up in the same one.
pub(super) fn possible_objects(index: &Index<'_>, target: &Target<'_>) -> Vec<ObjectId> {
    let mut ids = if target.is_absent() {
        index.alike(target.key)
    } else {
        target.lookup.ids().to_vec()
    };
    ids.retain(|&id| {
        let other = index.key(id);
        other.kind == target.key.kind
            && other.name == target.key.name
            && may_be_one_namespace(other.namespace, target.key.namespace)
    });
    ids
}
