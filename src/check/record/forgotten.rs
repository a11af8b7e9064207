//! The author has replaced a `uri` that we wrote, so its recorded ref is dropped.

use crate::check::context::Context;
use crate::diagnostic::Diagnostics;
use crate::resolve::{Decision, Link};

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    if matches!(link.decision, Decision::Released) {
        diagnostics.push(link.destination.forgotten());
    }
}
