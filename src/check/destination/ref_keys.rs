//! Knative skips a key of a kept ref that it does not know.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::knative::reference;
use crate::resolve::Link;

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    if link.kept_target().is_some()
        && let Some(written) = &link.destination.reference
    {
        diagnostics.extend(reference::unknown_key(written, Code::UnknownKey));
    }
}
