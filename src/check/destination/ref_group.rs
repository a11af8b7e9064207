//! `ref.group` may stand for `apiVersion` in a ref that we resolve. Knative seldom allows that.

use super::schema::{KeyFate, fate_of, traits_of};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Safety, Step};
use crate::knative::webhook;
use crate::object::group_of;
use crate::resolve::Link;

const FLAG_IS_OFF: &str =
    "Knative refuses `ref.group`, since config-features has `kreference-group` off";

pub(super) fn check(context: &Context<'_>, link: &Link<'_>) -> Option<Diagnostic> {
    let reference = link.target.as_ref()?.reference;
    if link.kept_target().is_none() {
        let writes_url = link.rule.is_some_and(|rule| rule.writes_url());
        return (writes_url && reference.group? != reference.kind.group).then(disagreement);
    }
    match reference.api_version {
        None => in_place_of_api_version(context, link, reference.kind.group),
        Some(api_version) => beside_api_version(context, link, api_version, reference.group?),
    }
}

fn in_place_of_api_version(
    context: &Context<'_>,
    link: &Link<'_>,
    group: &str,
) -> Option<Diagnostic> {
    let holder = link.holder.kind;
    let fate = fate_of(context, link, "group");
    let (code, message) = if group.is_empty() {
        let message = "`ref` has no `apiVersion`, and Knative takes an empty `group` for none";
        (Code::InvalidDestination, message.to_owned())
    } else if fate == KeyFate::Dropped {
        let message = format!(
            "the CRD of {} drops `ref.group`, which leaves the ref with no `apiVersion`",
            holder.kind
        );
        (Code::InvalidDestination, message)
    } else if webhook::is_off(context.cluster, "kreference-group") {
        (Code::InvalidDestination, FLAG_IS_OFF.to_owned())
    } else if traits_of(link).resolves_group {
        return None;
    } else {
        let message =
            "Knative finds a target by `ref.group` only for a Subscription's `subscriber`";
        (Code::UnknownKey, message.to_owned())
    };
    let help = "write `apiVersion` in place of `group`";
    Some(Diagnostic::new(code, message, help))
}

fn beside_api_version(
    context: &Context<'_>,
    link: &Link<'_>,
    api_version: &str,
    group: &str,
) -> Option<Diagnostic> {
    let needless = |code, message: &str| {
        let field = link.destination.path.key("ref").key("group");
        let help = "remove `group`; `apiVersion` is enough";
        let safety = Safety::safe_if(group_of(api_version) == group);
        let step = link.holder.edit(&field, Step::Remove);
        Some(Diagnostic::new(code, message, help).fixed_by(safety, [step]))
    };
    let holder = link.holder.kind;
    let fate = fate_of(context, link, "group");
    if fate == KeyFate::Dropped {
        let message = format!("the CRD of {} drops `ref.group`", holder.kind);
        return needless(Code::UnknownKey, &message);
    }
    // The webhook does not look at a ref that has a `uri` beside it.
    let is_validated =
        fate == KeyFate::Kept && link.destination.uri.is_none() && traits_of(link).validated;
    if is_validated && webhook::is_off(context.cluster, "kreference-group") {
        return needless(Code::InvalidDestination, FLAG_IS_OFF);
    }
    if api_version.starts_with(group) {
        return None;
    }
    if is_validated {
        return Some(disagreement());
    }
    let message = "Knative skips `ref.group`, which disagrees with `ref.apiVersion`";
    needless(Code::UnknownKey, message)
}

fn disagreement() -> Diagnostic {
    let message = "`ref.group` and `ref.apiVersion` disagree";
    Diagnostic::new(Code::InvalidDestination, message, "keep one of them")
}
