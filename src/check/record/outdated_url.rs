//! A URL that an earlier run wrote is not the one that this run would write.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostics};
use crate::object::Following;
use crate::resolve::{Decision, KeptBecause, Link};
use crate::site::WRITTEN_KEYS;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>, diagnostics: &mut Diagnostics) {
    let help = match link.holder.origin.renames.following {
        Following::InThisRun => "run `resolve-sinks render`",
        Following::Never => {
            "the overlay changes what the URL was made from, so list the mapping under the overlay's `transformers`"
        }
        // The build writes it afresh.
        Following::Until(_) => return,
    };
    if let Some(message) = difference(context, link) {
        diagnostics.report(Code::OutdatedUrl, message, help);
    }
}

fn difference(context: &Context<'_>, link: &Link<'_>) -> Option<String> {
    let (destination, target) = (link.destination, link.target.as_ref()?);
    let recorded = destination.recorded.as_ref()?;
    let committed = clip(destination.written_uri()?);
    if matches!(link.decision, Decision::Kept(KeptBecause::Mapping)) {
        return Some(format!(
            "`{committed}` is out of date: the mapping now keeps the ref"
        ));
    }
    let resolution = link.resolution()?;
    let applied = context.edits.applied(link.holder).at(&destination.path)?;
    for key in WRITTEN_KEYS {
        let now = applied.get(key).and_then(|value| value.as_str());
        if now != destination.node.get_str(key) {
            return Some(match now.filter(|_| key == "uri") {
                Some(now) => format!(
                    "`{committed}` is out of date: the mapping now gives `{}`",
                    clip(now)
                ),
                None => format!("the `{key}` beside `{committed}` is out of date"),
            });
        }
    }
    // A token reads the same whichever object fills it.
    let has_moved = recorded.target.key() != target.key && resolution.holes().next().is_some();
    has_moved.then(|| {
        format!(
            "`{committed}` is out of date: it was made for {}, which is now {}",
            recorded.target.key(),
            target.key
        )
    })
}
