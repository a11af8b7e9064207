//! Decides whether the URL of a rule may take the place of a ref.

use super::facts::Facts;
use super::variables::Request;
use super::views::Views;
use super::wiring::{Decision, KeptBecause};
use super::{absent, applier, certainty, url};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Safety};
use crate::knative::reference;
use crate::mapping::OnDeferred;
use crate::object::{Lookup, has_placeholder};
use crate::rules::Action;
use crate::site::Destination;
use crate::template::Blocked;

pub(super) fn resolve<'a>(
    views: &Views<'a>,
    request: Request<'_, 'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Decision, Blocked> {
    let facts = &views.facts;
    let (holder, destination) = (request.holder, request.destination);
    require_final_ref(request)?;
    require_target(facts, request).map_err(|error| {
        let name = destination.path.key("ref").key("name");
        let meant = absent::meant_name(facts.index, request.target);
        let step = meant.and_then(|it| holder.writing(&name, it));
        error.fixed_by(Safety::Unsafe, step)
    })?;
    let on_deferred = facts.mapping.on_deferred();
    let resolution = match url::make(views, request, diagnostics) {
        // Observed state makes the field an ordinary value, so the same template will work then.
        Err(Blocked::NeedsLiveValue(why)) if on_deferred == OnDeferred::Keep => {
            return Ok(wait(destination, &why.message, diagnostics));
        }
        made => made?,
    };
    for field in resolution.holes() {
        certainty::require_readable_at_apply(facts, holder, field)?;
    }
    if let Some(fields) = resolution.describe_holes(facts.index) {
        let need = format!("the URL needs {fields}");
        match on_deferred {
            OnDeferred::Annotate => applier::require_kpt(facts, &need)?,
            OnDeferred::Keep => return Ok(wait(destination, &need, diagnostics)),
            OnDeferred::Error => {
                let message = format!("{need}, and `onDeferred` is `error`");
                let help = "supply the live object with `--observed`, or print only fields that are in the manifests";
                return Err(Diagnostic::new(Code::DeferredRefused, message, help).into());
            }
        }
    }
    Ok(Decision::Resolved(Box::new(resolution)))
}

fn wait(destination: &Destination<'_>, why: &str, diagnostics: &mut Diagnostics) -> Decision {
    let what = if destination.is_field() {
        "the field has the value that you wrote"
    } else {
        "the ref stays"
    };
    let message = format!("{what} for now: {why}");
    diagnostics.report(Code::DeferredKept, message, applier::SECOND_PASS);
    Decision::Kept(KeptBecause::AwaitsLiveValue)
}

/// Refuses a ref that may not mean what it says.
fn require_final_ref(request: Request<'_, '_>) -> Result<(), Diagnostic> {
    let (destination, key) = (request.destination, request.target.key);
    if let Some(written) = &destination.reference
        && let Some(unknown) = reference::unknown_key(written, Code::InvalidDestination)
    {
        return Err(unknown);
    }
    if destination.is_overwritten("uri") || destination.is_overwritten("ref") {
        let message =
            "a mutation will change this Destination at apply time, so its URL cannot be known";
        let help = "remove that mutation, and print the field in the rule's `url` instead";
        return Err(Diagnostic::new(Code::InvalidJoin, message, help));
    }
    if destination.has_placeholders() || key.namespace.is_some_and(has_placeholder) {
        let rule = &request.rule.name;
        let message =
            format!("`{rule}` matches {key}, but the Destination still holds a placeholder");
        let help = "fill it in before this function runs";
        return Err(Diagnostic::new(Code::UnknownName, message, help));
    }
    Ok(())
}

fn require_target(facts: &Facts<'_>, request: Request<'_, '_>) -> Result<(), Diagnostic> {
    let Request { target, rule, .. } = request;
    match (&target.lookup, &rule.action) {
        (Lookup::Ambiguous(_) | Lookup::Duplicates(_), action)
            if !rule.external || matches!(action, Action::Address) =>
        {
            Err(target.ambiguity(facts.index))
        }
        (Lookup::Absent, Action::Url(_)) if !rule.external => {
            let help = "correct the ref, or add `external: true` to the rule if the target lives outside the package";
            Err(target.not_found(facts.index, help))
        }
        (Lookup::Absent, Action::Address) if !rule.external => absent::require_maker(facts, target),
        _ => Ok(()),
    }
}
