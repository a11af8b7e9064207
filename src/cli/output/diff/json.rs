//! `diff` for programs. What is of the base has its units' places in `base.units`.

use anyhow::Result;
use resolve_sinks::{Comparison, ConsumerChange, Finding, Gap, Report, RouteChange, Side};
use serde_json::{Value as Json, json};

use super::sides::Sides;
use crate::cli::output::json::{VERSION, finding, link, object, unit};
use crate::cli::output::json_stream::print_json;

pub fn print(comparison: &Comparison, sides: &Sides) -> Result<()> {
    let (mut added, mut removed, mut changed) = (Vec::new(), Vec::new(), Vec::new());
    for change in &comparison.routes {
        match change {
            RouteChange::Added(new) => added.push(link(new, &sides.now)),
            RouteChange::Removed(old) => removed.push(link(old, &sides.base)),
            RouteChange::Changed(old, new) => {
                let mut entry = link(new, &sides.now);
                entry["before"] = link(old, &sides.base);
                changed.push(entry);
            }
        }
    }
    let consumers = |is_gained: bool| -> Json {
        let changes = comparison.consumers.iter();
        changes
            .filter(|it| it.is_gained == is_gained)
            .map(consumer)
            .collect()
    };
    let findings = |all: &[Finding]| -> Json { all.iter().map(finding).collect() };
    let units = |report: &Report| -> Json { report.units.iter().map(unit).collect() };
    print_json(&json!({
        "version": VERSION,
        "complete": comparison.is_complete(),
        "added": added,
        "removed": removed,
        "changed": changed,
        "consumers": {"lost": consumers(false), "gained": consumers(true), "complete": comparison.has_all_consumers},
        "findings": {"new": findings(&comparison.new_findings), "fixed": findings(&comparison.fixed_findings)},
        "base": {"name": sides.name, "commit": sides.commit, "units": units(&sides.base)},
        "units": units(&sides.now),
        "skipped": comparison.gaps.iter().map(gap).collect::<Json>(),
    }))
}

fn consumer(change: &ConsumerChange) -> Json {
    json!({
        "consumer": change.consumer.as_ref().map(object),
        "uri": change.uri,
        "producer": object(&change.producer),
        "units": change.units,
    })
}

fn gap(gap: &Gap) -> Json {
    let side = match gap.side {
        Side::Base => "base",
        Side::WorkTree => "work-tree",
        Side::Both => "both",
    };
    json!({"path": gap.path, "reason": gap.reason, "side": side, "mayHideChange": gap.may_hide_change})
}
