//! A `uri` must be absolute if it stands alone, and relative beside a `ref`.

use crate::check::context::Context;
use crate::diagnostic::Diagnostics;
use crate::knative::webhook;
use crate::object::has_placeholder;
use crate::resolve::{Decision, KeptBecause, Link};

pub(crate) fn check(_: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    match link.decision {
        Decision::Literal | Decision::Released => {
            if let Some(uri) = link.literal_uri().filter(|uri| !has_placeholder(uri)) {
                diagnostics.ok(webhook::check_lone_uri(uri));
            }
        }
        Decision::Kept(KeptBecause::Placeholder) if link.rule.is_none() => {}
        _ => drop(diagnostics.ok(link.destination.relative_uri())),
    }
}
