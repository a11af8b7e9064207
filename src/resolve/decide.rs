//! Decides what becomes of one Destination.

use super::auto::{self, Outlook};
use super::facts::Facts;
use super::target::Target;
use super::variables::Request;
use super::views::Views;
use super::wiring::{Decision, KeptBecause, Link};
use super::{applier, matching, overwritten, resolution};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::mapping::Unmapped;
use crate::object::{Index, Lookup, Object, ObjectId, has_placeholder};
use crate::record::SinkRecord;
use crate::rules::Action;
use crate::site::{Destination, Purpose, RecordMatch};
use crate::template::Blocked;
use crate::url::has_token;
use crate::wording::clip;

/// The Destinations of this holder must be decided first.
pub(super) struct WaitsFor(pub(super) ObjectId);

pub(super) fn decide<'a>(
    views: &Views<'a>,
    holder: &'a Object<'a>,
    destination: &'a Destination<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Link<'a>, WaitsFor> {
    let mut link = Link {
        holder,
        destination,
        target: None,
        rule: None,
        decision: Decision::Failed,
    };
    let mut found = Diagnostics::default();
    match weigh(views, &mut link, &mut found) {
        Ok(decision) => link.decision = decision,
        Err(Blocked::WaitsFor(other)) => return Err(WaitsFor(other)),
        Err(Blocked::Failed(error) | Blocked::Missing(error) | Blocked::NeedsLiveValue(error)) => {
            found.push(error)
        }
    }
    if is_taken_over(&link) {
        (link.target, link.rule, link.decision) = (None, None, Decision::Released);
        return Ok(link);
    }
    if let Some(refusal) = overwritten::refusal(&link) {
        found.push(refusal);
        link.decision = Decision::Failed;
    }
    // A URL that is in doubt is not shown or judged either.
    if found.has_errors() && link.resolution().is_some() {
        link.decision = Decision::Failed;
    }
    diagnostics.extend(found.into_iter().map(|it| it.anchored(link.anchor())));
    Ok(link)
}

/// Another absolute `uri` is still ours if it is the one that we would write now.
fn is_taken_over(link: &Link<'_>) -> bool {
    let written = link.destination.written_uri().unwrap_or_default();
    match &link.decision {
        _ if link.destination.record_match != RecordMatch::Doubtful => false,
        Decision::Resolved(now) => !now.uri.is_written_as(written),
        Decision::LeftToSubpackage => false,
        _ => true,
    }
}

/// Fills in the link's target and rule on the way.
fn weigh<'a>(
    views: &Views<'a>,
    link: &mut Link<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Decision, Blocked> {
    let facts = &views.facts;
    let (holder, destination) = (link.holder, link.destination);
    if holder.is_owned_below() && destination.record_match != RecordMatch::Ours {
        return Ok(Decision::LeftToSubpackage);
    }
    if destination.purpose == Purpose::FormerField {
        return Ok(without_entry(facts, holder));
    }
    if destination.reference.is_none() {
        return Ok(Decision::Literal);
    }
    let Some(reference) = destination.valid_reference()? else {
        return Ok(Decision::Kept(KeptBecause::Placeholder));
    };
    let recorded = destination.recorded_for_same_ref();
    let mut target = Target::find(facts, holder, reference, recorded);
    let has_moved = |sink| target.has_moved(facts.index, holder, sink);
    if holder.is_owned_below() && !destination.recorded.as_deref().is_some_and(has_moved) {
        return Ok(Decision::LeftToSubpackage);
    }
    link.rule = if destination.is_field() {
        Some(matching::rule_for_field(facts, &target)?)
    } else {
        matching::rule_for(facts, &target)?
    };
    if link.is_external() {
        target.undo_renames(facts.index, holder);
    }
    let target = link.target.insert(target);

    if link.rule.is_none()
        && let Some(decision) = unmapped(facts, holder, destination, target, diagnostics)?
    {
        return Ok(decision);
    }
    let rule = *link.rule.get_or_insert(&facts.rules.fallback);
    let is_kept = matches!(rule.action, Action::Keep) && !destination.is_field();
    match rule.action {
        Action::Broken => Ok(Decision::Failed),
        _ if is_kept && destination.has_placeholders() => {
            Ok(Decision::Kept(KeptBecause::Placeholder))
        }
        _ if is_kept => Ok(keep(facts.index, target, diagnostics)),
        _ => {
            let request = Request {
                holder,
                destination,
                target,
                rule,
            };
            resolution::resolve(views, request, diagnostics)
        }
    }
}

/// What becomes of a ref that no rule matches, unless it is to get its target's address.
fn unmapped(
    facts: &Facts<'_>,
    holder: &Object<'_>,
    destination: &Destination<'_>,
    target: &Target<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Decision>, Diagnostic> {
    let (index, unmapped) = (facts.index, facts.mapping.unmapped());
    let outlook = match unmapped {
        Unmapped::Auto => auto::outlook(facts, holder, target, destination.has_ca_certs()),
        Unmapped::Address => Outlook::NeedsAddress,
        Unmapped::Keep | Unmapped::Error => Outlook::Unknown,
    };
    let needs_namespace = unmapped == Unmapped::Error || outlook == Outlook::NeedsAddress;
    if destination.has_placeholders()
        || (needs_namespace && target.ref_namespace.is_some_and(has_placeholder))
    {
        return Ok(Some(Decision::Kept(KeptBecause::Placeholder)));
    }
    let is_ours = destination.record_match == RecordMatch::Ours;
    match (outlook, &destination.recorded) {
        (Outlook::NeedsAddress, _) => Ok(None),
        (Outlook::Unknown, _) if unmapped == Unmapped::Error => Err(unmapped_ref(target)),
        (Outlook::Unknown, Some(sink)) if is_ours => {
            require_current(facts, holder, target, sink).map(|()| Some(Decision::Unmatched))
        }
        _ => Ok(Some(keep(index, target, diagnostics))),
    }
}

/// A field gets its old value back when its entry goes, but not for want of the whole mapping.
fn without_entry(facts: &Facts<'_>, holder: &Object<'_>) -> Decision {
    if holder.is_owned_below() {
        Decision::LeftToSubpackage
    } else if facts.mapping.origin.is_none() {
        Decision::Unmatched
    } else {
        Decision::Kept(KeptBecause::Mapping)
    }
}

fn unmapped_ref(target: &Target<'_>) -> Diagnostic {
    let message = format!(
        "no rule matches {} ({}), and `unmapped` is `error`",
        target.key, target.key.kind
    );
    let help = "add a rule for it; `action: keep` leaves it to Knative";
    Diagnostic::new(Code::UnmappedRef, message, help)
}

/// A URL whose rule is gone stays, but only if it still works.
fn require_current(
    facts: &Facts<'_>,
    holder: &Object<'_>,
    target: &Target<'_>,
    sink: &SinkRecord,
) -> Result<(), Diagnostic> {
    if !target.has_moved(facts.index, holder, sink) {
        if has_token(&sink.uri) {
            applier::require_kpt(facts, &format!("`{}` holds a token", clip(&sink.uri)))?;
        }
        return Ok(());
    }
    let message = format!(
        "`{}` was written for {}, which has been renamed or moved, and no rule matches it now",
        clip(&sink.uri),
        sink.target.key()
    );
    let help = "give this run a rule for it, or put the ref back with `resolve-sinks restore`";
    Err(Diagnostic::new(Code::StaleUrl, message, help))
}

/// A kept ref follows a rename, so it must be clear which.
fn keep(index: &Index<'_>, target: &Target<'_>, diagnostics: &mut Diagnostics) -> Decision {
    if matches!(target.lookup, Lookup::Ambiguous(_)) {
        diagnostics.push(target.ambiguity(index));
    }
    Decision::Kept(KeptBecause::Mapping)
}
