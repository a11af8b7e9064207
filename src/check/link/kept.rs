//! What the checks on a kept ref have in common.

use crate::check::context::Context;
use crate::resolve::{Link, Target};

/// The target of a kept ref, if Knative will look that object up.
pub(super) fn looked_up<'l>(context: &Context<'_>, link: &'l Link<'l>) -> Option<&'l Target<'l>> {
    link.kept_target()
        .filter(|target| !target.is_mapped_by_knative(context.mapping, link.holder))
}
