//! Finds the rule that decides a ref.

use super::facts::Facts;
use super::known;
use super::target::Target;
use crate::diagnostic::{Code, Diagnostic};
use crate::mapping::Matcher;
use crate::object::ObjectId;
use crate::rules::{Action, Rule};

pub(super) fn rule_for<'a>(
    facts: &Facts<'a>,
    target: &Target<'_>,
) -> Result<Option<&'a Rule<'a>>, Diagnostic> {
    for (matcher, rule) in &facts.rules.list {
        if matches_identity(facts, matcher, rule, target)
            && matches_labels(facts, matcher, rule, target)?
        {
            return Ok(Some(rule));
        }
    }
    Ok(None)
}

/// A field cannot be left to Knative, so `action: keep` only says whether its target is `external`.
pub(super) fn rule_for_field<'a>(
    facts: &Facts<'a>,
    target: &Target<'_>,
) -> Result<&'a Rule<'a>, Diagnostic> {
    let mut keeping = None;
    for (matcher, rule) in &facts.rules.list {
        if matches_identity(facts, matcher, rule, target)
            && matches_labels(facts, matcher, rule, target)?
        {
            if !matches!(rule.action, Action::Keep) {
                return Ok(rule);
            }
            keeping = keeping.or(Some(rule));
        }
    }
    Ok(keeping
        .filter(|rule| rule.external)
        .unwrap_or(&facts.rules.fallback))
}

fn matches_identity(
    facts: &Facts<'_>,
    matcher: &Matcher,
    rule: &Rule<'_>,
    target: &Target<'_>,
) -> bool {
    let reference = target.reference;
    let by_another_name = |&id: &ObjectId| {
        matcher.matches_name(
            facts.index.namespace(id),
            reference.name,
            Some(facts.index.object(id)),
        )
    };
    matcher.matches_kind(reference.kind, reference.api_version)
        && (matcher.matches_name(target.asked.namespace, reference.name, None)
            || (!rule.external && target.lookup.ids().iter().any(by_another_name)))
}

fn matches_labels(
    facts: &Facts<'_>,
    matcher: &Matcher,
    rule: &Rule<'_>,
    target: &Target<'_>,
) -> Result<bool, Diagnostic> {
    if matcher.labels.is_empty() {
        return Ok(true);
    }
    if target.is_absent() {
        let message = format!(
            "`{}` matches by labels, but {}",
            rule.name,
            target.absence(facts.index)
        );
        let help = "correct the ref, or decide it with an earlier rule that matches by name";
        return Err(Diagnostic::new(Code::TargetNotFound, message, help));
    }
    let ids = target.lookup.ids();
    for &id in ids {
        known::require_labels(facts, id, matcher.labels.keys())?;
    }
    let matches = ids
        .iter()
        .any(|&id| facts.index.object(id).has_labels(&matcher.labels));
    if matches && ids.len() > 1 {
        return Err(target.ambiguity(facts.index));
    }
    Ok(matches)
}
