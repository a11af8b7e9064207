//! A `uri` must be absolute if it stands alone, and relative beside a `ref`.

use crate::check::context::Context;
use crate::diagnostic::Diagnostic;
use crate::knative::webhook;
use crate::object::has_placeholder;
use crate::resolve::{Decision, KeptBecause, Link};

pub(super) fn check(_: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    match link.decision {
        Decision::Literal | Decision::Released => {
            webhook::check_lone_uri(link.literal_uri().filter(|uri| !has_placeholder(uri))?).err()
        }
        Decision::Kept(KeptBecause::Placeholder) if link.rule.is_none() => None,
        _ => link.destination.relative_uri().err(),
    }
}
