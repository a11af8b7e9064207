//! A value that SOPS has encrypted is unknown, so nothing is wrong with it.

use super::context::Context;
use crate::diagnostic::{Diagnostic, Diagnostics};

/// `diagnostics`, but for those about such a value. They stay if its object has a URL of ours, which
/// they may keep from being written.
pub(crate) fn excuse_encrypted(context: &Context<'_>, diagnostics: Diagnostics) -> Diagnostics {
    let is_excused = |diagnostic: &Diagnostic| {
        diagnostic.field().is_some_and(|anchor| {
            let mut links = context.wiring.of(anchor.object).iter();
            context
                .index
                .object(anchor.object)
                .is_encrypted_at(&anchor.field)
                && links.all(|link| link.resolution().is_none())
        })
    };
    diagnostics
        .into_iter()
        .filter(|it| !is_excused(it))
        .collect()
}
