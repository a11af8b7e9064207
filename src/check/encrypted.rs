//! A value that SOPS has encrypted is unknown, so nothing is wrong with it.

use super::context::Context;
use crate::diagnostic::{Diagnostics, FieldAnchor};

/// `diagnostics`, but for those about such a value. They stay if its object has a URL of ours, which
/// they may keep from being written.
pub(crate) fn excuse_encrypted(context: &Context<'_>, mut diagnostics: Diagnostics) -> Diagnostics {
    let is_excused = |at: &FieldAnchor| {
        let mut links = context.wiring.of(at.object).iter();
        context.index.object(at.object).is_encrypted_at(&at.field)
            && links.all(|link| link.resolution().is_none())
    };
    diagnostics.retain(|it| !it.field().is_some_and(is_excused));
    diagnostics
}
