//! A resolved Destination has gone, but its `uri` is still somewhere in the object.

use crate::check::context::Context;
use crate::diagnostic::Diagnostics;
use crate::object::Object;
use crate::site::forgotten;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if let Some(holder) = &context.sites[object.id] {
        diagnostics.extend(forgotten::of_removed(
            object,
            &holder.removed,
            &holder.destinations,
        ));
    }
}
