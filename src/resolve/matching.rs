//! Finds the rule that decides a ref.

use super::certainty;
use super::facts::Facts;
use super::target::Target;
use crate::diagnostic::{Code, Diagnostic};
use crate::mapping::Feature;
use crate::object::ObjectId;
use crate::path::FieldPath;
use crate::rules::{Action, Rule};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Asker {
    Destination,
    /// It cannot be left to Knative, so `action: keep` only says whether its target is `external`.
    Field,
}

pub(super) fn rule_for<'a>(
    facts: &Facts<'a>,
    target: &Target<'_>,
) -> Result<Option<&'a Rule<'a>>, Diagnostic> {
    deciding_rule(facts, target, Asker::Destination)
}

pub(super) fn rule_for_field<'a>(
    facts: &Facts<'a>,
    target: &Target<'_>,
) -> Result<&'a Rule<'a>, Diagnostic> {
    Ok(deciding_rule(facts, target, Asker::Field)?
        .filter(|rule| rule.external || !matches!(rule.action, Action::Keep))
        .unwrap_or(&facts.rules.fallback))
}

fn deciding_rule<'a>(
    facts: &Facts<'a>,
    target: &Target<'_>,
    asker: Asker,
) -> Result<Option<&'a Rule<'a>>, Diagnostic> {
    let search = || search(facts, target, asker);
    let ids = target.lookup.ids();
    let number = if ids.len() > 1 {
        // The search reads every one of them. The index keeps the list, so its address names it.
        let version = target.reference.api_version;
        let question = format!("{:?}", (ids.as_ptr(), target.asked, version, asker));
        facts.rules.for_several_targets.answer(question, search)?
    } else {
        search()?
    };
    Ok(number.map(|at| &facts.rules.list[at].1))
}

/// The number of the rule.
fn search(
    facts: &Facts<'_>,
    target: &Target<'_>,
    asker: Asker,
) -> Result<Option<usize>, Diagnostic> {
    let mut keeping = None;
    for number in candidates(facts, target) {
        if matches(facts, number, target)? {
            let (_, rule) = &facts.rules.list[number];
            if asker == Asker::Destination || !matches!(rule.action, Action::Keep) {
                return Ok(Some(number));
            }
            keeping = keeping.or(Some(number));
        }
    }
    Ok(keeping)
}

/// The rules that may match the ref, or may fail for want of its target's labels.
fn candidates(facts: &Facts<'_>, target: &Target<'_>) -> impl Iterator<Item = usize> {
    let (index, reference) = (facts.index, target.reference);
    let mut features = vec![
        Feature::Kind(reference.kind.kind),
        Feature::Name(reference.name),
    ];
    features.extend(target.asked.namespace.map(Feature::Namespace));
    let labels = [FieldPath::of(&["metadata", "labels"])];
    let mut has_known_labels = !target.is_absent();
    for &id in target.lookup.ids() {
        features.extend(Feature::of(index.object(id), index));
        has_known_labels &= certainty::require(facts, id, &labels, "select the object").is_ok();
    }
    if has_known_labels {
        facts.rules.shortlist.candidates(&features)
    } else {
        facts.rules.shortlist_without_labels.candidates(&features)
    }
}

fn matches(facts: &Facts<'_>, number: usize, target: &Target<'_>) -> Result<bool, Diagnostic> {
    let (matcher, rule) = &facts.rules.list[number];
    let (index, reference, ids) = (facts.index, target.reference, target.lookup.ids());
    let by_another_name = |&id: &ObjectId| {
        matcher.matches_name(index.namespace(id), reference.name, Some(index.object(id)))
    };
    let matches_identity = matcher.matches_kind(reference.kind, reference.api_version)
        && (matcher.matches_name(target.asked.namespace, reference.name, None)
            || (!rule.external && ids.iter().any(by_another_name)));
    if !matches_identity || matcher.labels.is_empty() {
        return Ok(matches_identity);
    }
    if target.is_absent() {
        let absence = target.absence(index);
        let message = format!("`{}` matches by labels, but {absence}", rule.name);
        let help = "correct the ref, or decide it with an earlier rule that matches by name";
        return Err(Diagnostic::new(Code::TargetNotFound, message, help));
    }
    for &id in ids {
        certainty::require_labels(facts, id, matcher.labels.keys())?;
    }
    let has_labels = |&id: &ObjectId| index.object(id).has_labels(&matcher.labels);
    let matches = ids.iter().any(has_labels);
    if matches && ids.len() > 1 {
        return Err(target.ambiguity(index));
    }
    Ok(matches)
}
