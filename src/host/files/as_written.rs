//! Judges the files of kustomizations as they are written, one directory at a time.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::reading::{self, mappings_in};
use super::report::PartialReport;
use super::run::Run;
use crate::diagnostic::{Diagnostics, Finding};
use crate::host::package;
use crate::host::paths::enclosing;
use crate::mapping::Layer;
use crate::object::{File, Object, Source, Trust};
use crate::parallel;
use crate::pipeline::{self, Goal, Job};

pub(super) fn check(
    run: &Run<'_>,
    files: Vec<File>,
    kustomized: &BTreeSet<String>,
    report: &mut PartialReport,
) {
    let sources = reading::parse_all(files, report);
    if sources.is_empty() {
        return;
    }
    report.found_objects = true;
    let mut units: BTreeMap<Option<&str>, Vec<&Source>> = BTreeMap::new();
    for source in &sources {
        units
            .entry(enclosing(kustomized, &source.name).next())
            .or_default()
            .push(source);
    }
    let mut mappings: Vec<Option<Object<'_>>> =
        sources.iter().flat_map(mappings_in).map(Some).collect();
    if mappings.is_empty() {
        mappings.push(None);
    }
    for mapping in &mappings {
        report
            .findings
            .extend(judge(run, &[], mapping, Goal::JudgeMapping));
    }
    let units: Vec<Vec<&Source>> = units.into_values().collect();
    for findings in parallel::map(&units, |unit| common_findings(run, unit, &mappings)) {
        report.findings.extend(findings);
    }
}

/// A base cannot tell which overlays use it, so a finding must hold under each of their mappings.
fn common_findings(
    run: &Run<'_>,
    sources: &[&Source],
    mappings: &[Option<Object<'_>>],
) -> Vec<Finding> {
    let mut under_each = mappings
        .iter()
        .map(|mapping| judge(run, sources, mapping, Goal::JudgeAsWritten));
    let mut common = under_each.next().unwrap_or_default();
    while !common.is_empty()
        && let Some(others) = under_each.next()
    {
        let others: FxHashSet<_> = others
            .into_iter()
            .map(|other| (other.code, other.location))
            .collect();
        common.retain(|finding| others.contains(&(finding.code, finding.location.clone())));
    }
    common
}

fn judge(
    run: &Run<'_>,
    sources: &[&Source],
    mapping: &Option<Object<'_>>,
    goal: Goal,
) -> Vec<Finding> {
    let package = package::flat(sources, Trust::ALL);
    let layers = run.options.layers(mapping.clone().map(Layer::Object));
    let job = Job {
        goal,
        ..run.job(&package, &layers)
    };
    pipeline::run(&job, Diagnostics::default()).findings
}
