//! The author has replaced a `uri` that we wrote, so its recorded ref is dropped.

use crate::check::context::Context;
use crate::diagnostic::Diagnostic;
use crate::resolve::{Decision, Link};

pub(super) fn check(_: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    matches!(link.decision, Decision::Released).then(|| link.destination.forgotten())
}
