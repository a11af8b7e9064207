//! A URL that an earlier run wrote is not the one that this run would write.

use crate::check::context::Context;
use crate::check::link::renamed_stand_in;
use crate::diagnostic::{Code, Diagnostic, Safety, Step};
use crate::object::{Following, Object, Whereabouts};
use crate::resolve::{Decision, KeptBecause, Link, Target};
use crate::site::WRITTEN_KEYS;
use crate::wording::clip;

pub(crate) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let help = match link.holder.origin.renames.following {
        // The URL is written afresh.
        Following::Until(_) => return None,
        Following::InThisRun => context.way_to_update()?,
        Following::Never => context.way_to_update().and(Some(
            "the build changes what the URL was made from: list the mapping under the overlay's `transformers`, \
             or render the objects with the names and the namespace that they are deployed with"
        ))?,
    };
    if let Some(message) = difference(context, link) {
        return Some(outdated(context, link, &message, help));
    }
    let way = context
        .way_to_render()
        .filter(|_| is_unset(context, link))?;
    let message = "the mapping's `fields` has a URL for this, but nothing runs the mapping";
    Some(outdated(context, link, message, way))
}

/// Its fix is what `render` does to the holder, since a URL and its record change together.
fn outdated(context: &Context<'_>, link: &Link<'_>, message: &str, help: &str) -> Diagnostic {
    let holder = link.holder;
    let is_as_on_disk = matches!(holder.origin.whereabouts, Whereabouts::InSource);
    let splices = is_as_on_disk.then(|| context.edits.splices(holder));
    let step = splices.flatten().map(|splices| {
        let splices = splices.into_iter().map(|it| (it.range, it.text));
        (holder.name_anchor(), Step::Splice(splices.collect()))
    });
    Diagnostic::new(Code::OutdatedUrl, message, help).fixed_by(Safety::Safe, step)
}

/// True for a field that has never been given its URL.
fn is_unset(context: &Context<'_>, link: &Link<'_>) -> bool {
    let destination = link.destination;
    let applied = || context.edits.applied(link.holder).at(&destination.path);
    destination.is_field()
        && destination.recorded.is_none()
        && link.resolution().is_some()
        && applied().and_then(|it| it.as_str()) != destination.node.as_str()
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
    let was_made_for_ref = recorded.target.key() == target.asked;
    if link.holder.is_built() && was_made_for_ref && has_renamed_stand_in(context, link, target) {
        return None;
    }
    let applied = context.edits.applied(link.holder).at(&destination.path)?;
    for key in WRITTEN_KEYS {
        let (now, written) = if destination.is_field() {
            (applied.as_str(), destination.node.as_str())
        } else {
            let now = applied.get(key).and_then(|value| value.as_str());
            (now, destination.node.get_str(key))
        };
        if now != written {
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

/// The overlay renames only our copy of an object, so the URL from before still holds.
fn has_renamed_stand_in(context: &Context<'_>, link: &Link<'_>, target: &Target<'_>) -> bool {
    let is_stand_in = target
        .object(context.index)
        .is_some_and(Object::is_stand_in);
    (is_stand_in && target.is_renamed())
        || renamed_stand_in::within_url(context.index, link).is_some()
}
