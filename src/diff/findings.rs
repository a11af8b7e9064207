//! The findings that one side has and the other lacks, wherever their lines are.

use rustc_hash::FxHashSet;

use super::gaps::{is_unjudged_alike, stops_judging};
use super::pairing::{SharedUnits, take_pairs, without_indexes};
use crate::diagnostic::{Code, Finding, ObjectKey, Severity, Sighting};
use crate::report::Report;

/// What makes two findings the same. A message may name lines, files and neighbours, so it is a last resort.
#[derive(PartialEq, Eq, Hash)]
struct Mistake<'r> {
    shared_unit: Option<usize>,
    code: Code,
    severity: Severity,
    object: Option<ObjectKey<'r>>,
    field: Option<String>,
    value: u64,
    /// Where there is no object.
    text: Option<&'r str>,
}

/// A finding as one unit has it, with its place in the report.
type InUnit<'r> = (usize, &'r Finding, Option<&'r Sighting>);

/// Leaves `now` with the findings that `base` lacks, and gives the others.
///
/// An old finding stays if new mistakes could hide behind it: an error that stops the judging, and a
/// `not-checked` for text that has changed.
pub fn keep_new_findings(base: &Report, now: &mut Report) -> Vec<Finding> {
    let new = places_only_in(now, base);
    let is_alike = is_unjudged_alike(now, base);
    let stays = |(place, finding): (usize, &Finding)| match finding.code {
        Code::NotChecked => !is_alike(finding.location.as_ref().map_or("", |it| &it.file)),
        _ => new.contains(&place) || stops_judging(finding),
    };
    let stays: Vec<bool> = now.findings.iter().enumerate().map(stays).collect();
    drop(is_alike);
    let mut stays = stays.into_iter();
    let old = now.findings.extract_if(.., |_| stays.next() == Some(false));
    old.collect()
}

/// Errors and warnings. What was not judged is told apart from these.
pub(super) fn only_in(one: &Report, other: &Report) -> Vec<Finding> {
    let places = places_only_in(one, other);
    let is_shown = |it: &Finding| it.severity != Severity::Info && it.code != Code::NotChecked;
    let findings = one.findings.iter().enumerate();
    let only = findings.filter(|(place, it)| places.contains(place) && is_shown(it));
    only.map(|(_, finding)| finding.clone()).collect()
}

fn places_only_in(one: &Report, other: &Report) -> FxHashSet<usize> {
    let shared = SharedUnits::new(one, other);
    let (mut ones, mut others) = (in_units(one), in_units(other));
    // Of two that are alike, the one in the old file is taken for the old one.
    take_pairs(&mut ones, &mut others, |it| {
        (
            mistake(it, &shared),
            it.1.location.as_ref().map(|at| &at.file),
        )
    });
    take_pairs(&mut ones, &mut others, |it| mistake(it, &shared));
    ones.into_iter().map(|(place, ..)| place).collect()
}

fn in_units(report: &Report) -> Vec<InUnit<'_>> {
    let mut all = Vec::new();
    for (place, finding) in report.findings.iter().enumerate() {
        all.extend(
            finding
                .sightings
                .iter()
                .map(|it| (place, finding, Some(it))),
        );
        // A run that was refused has no units.
        all.extend(
            finding
                .sightings
                .is_empty()
                .then_some((place, finding, None)),
        );
    }
    all
}

fn mistake<'r>((_, finding, sighting): InUnit<'r>, shared: &SharedUnits) -> Mistake<'r> {
    let object = sighting.and_then(|it| it.object.as_ref());
    let position = finding.location.iter().find_map(|it| it.position.as_ref());
    let line = position.map(|it| it.text.trim());
    Mistake {
        shared_unit: sighting.and_then(|it| shared.by_label(it.unit.as_deref())),
        code: finding.code,
        severity: finding.severity,
        object: object.map(|it| it.key()),
        field: finding.field.as_deref().map(without_indexes),
        value: sighting.map_or(0, |it| it.value),
        text: object.is_none().then(|| line.unwrap_or(&finding.message)),
    }
}
