//! Decides whether the URL of a rule may take the place of a ref.

use super::facts::Facts;
use super::target::Target;
use super::views::Views;
use super::wiring::{Decision, KeptBecause};
use super::{absent, applier, known, url};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Safety};
use crate::knative::reference;
use crate::mapping::OnDeferred;
use crate::object::{Lookup, Object, has_placeholder};
use crate::rules::{Action, Rule};
use crate::site::Destination;
use crate::template::Blocked;

pub(super) fn resolve<'a>(
    views: &Views<'a>,
    holder: &'a Object<'a>,
    destination: &Destination<'_>,
    target: &Target<'a>,
    rule: &'a Rule<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Decision, Blocked> {
    let facts = &views.facts;
    require_final_ref(destination, target, rule)?;
    require_target(facts, target, rule).map_err(|error| {
        let name = destination.path.key("ref").key("name");
        let meant = absent::meant_name(facts.index, target);
        error.fixed_by(
            Safety::Unsafe,
            meant.and_then(|it| holder.writing(&name, it)),
        )
    })?;
    let on_deferred = facts.mapping.on_deferred();
    let resolution = match url::make(views, holder, destination, target, rule, diagnostics) {
        // Observed state makes the field an ordinary value, so the same template will work then.
        Err(Blocked::NeedsLiveValue(why)) if on_deferred == OnDeferred::Keep => {
            return Ok(wait(destination, &why.message, diagnostics));
        }
        made => made?,
    };
    for field in resolution.holes() {
        known::require_readable_at_apply(facts, holder, field)?;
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
    diagnostics.report(
        Code::DeferredKept,
        format!("{what} for now: {why}"),
        applier::SECOND_PASS,
    );
    Decision::Kept(KeptBecause::AwaitsLiveValue)
}

/// Refuses a ref that may not mean what it says.
fn require_final_ref(
    destination: &Destination<'_>,
    target: &Target<'_>,
    rule: &Rule<'_>,
) -> Result<(), Diagnostic> {
    let written = destination.reference.as_ref();
    if let Some(unknown) =
        written.and_then(|written| reference::unknown_key(written, Code::InvalidDestination))
    {
        return Err(unknown);
    }
    if destination.is_overwritten("uri") || destination.is_overwritten("ref") {
        let message =
            "a mutation will change this Destination at apply time, so its URL cannot be known";
        return Err(Diagnostic::new(
            Code::InvalidJoin,
            message,
            "remove that mutation, and print the field in the rule's `url` instead",
        ));
    }
    if destination.has_placeholders() || target.key.namespace.is_some_and(has_placeholder) {
        let message = format!(
            "`{}` matches {}, but the Destination still holds a placeholder",
            rule.name, target.key
        );
        return Err(Diagnostic::new(
            Code::UnknownName,
            message,
            "fill it in before this function runs",
        ));
    }
    Ok(())
}

fn require_target(
    facts: &Facts<'_>,
    target: &Target<'_>,
    rule: &Rule<'_>,
) -> Result<(), Diagnostic> {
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
