//! Completes one object: its edits and annotations, the applier's verdict on the result, and the splices.

use super::annotations;
use super::draft::Draft;
use super::splices::Rewrite;
use crate::diagnostic::Severity;
use crate::explain::Wire;
use crate::mutation::verdict::{self, Verdict};
use crate::object::Object;
use crate::record::{Reason, Record};
use crate::sink::{self, Outcome, Resolver, Written};
use crate::yaml;

pub(super) struct Finished {
    pub(super) object: usize,
    /// With every other finding about the object too.
    pub(super) verdict: Verdict,
    pub(super) rewrite: Option<Rewrite>,
    pub(super) wires: Vec<Wire>,
}

pub(super) fn finish(
    resolver: &Resolver<'_>,
    object: &Object<'_>,
    draft: Draft,
    mut outcomes: Vec<Outcome>,
) -> Finished {
    let Draft {
        record,
        annotation,
        mut ledger,
        mut edits,
        is_broken,
    } = draft;
    let (index, destinations) = (resolver.index, &resolver.holders[object.id].destinations);
    let is_owned_below = resolver.packages.is_owned_below(object.id);
    let mut written = Written::new(object, destinations, &mut outcomes, &ledger.lines, index);
    let explained = destinations
        .iter()
        .zip(&outcomes)
        .filter(|_| resolver.explains && !is_owned_below);
    let wires = explained
        .map(|(destination, outcome)| sink::wire(resolver, object, destination, outcome))
        .collect();
    let mut problems = written.problems;
    problems.extend(outcomes.into_iter().flat_map(|outcome| outcome.problems));

    ledger.settle(written.declared, |entry| entry.from == Reason::Sink);
    edits.append(&mut written.edits);
    let new_record = Record {
        sinks: written.sinks,
        mutations: ledger.records(),
        spellings: record.spellings.clone(),
    };
    let change = annotations::Change {
        old_record: &record,
        new_record,
        annotation: &annotation,
        lines: &ledger.lines,
    };
    problems.extend(
        change
            .write(object, &mut edits, &mut written.spellings)
            .err(),
    );

    let mut verdict = Verdict::default();
    let mut rewrite = None;
    if !edits.is_empty() || !ledger.lines.is_empty() {
        let mut value = object.node.to_json();
        yaml::apply_to_json(&mut value, &edits);
        if !is_broken {
            problems.extend(ledger.orphans(object, &value));
        }
        if !object.is_local_config() {
            verdict::of_mutations(&ledger.lines, &value, index, &mut verdict);
        }
        if !edits.is_empty() && !is_broken {
            rewrite = Rewrite::new(object, edits, written.spellings)
                .map_err(|problem| problems.push(problem))
                .ok();
        }
    }
    if !object.is_local_config() {
        verdict::of_dependencies(object, index, &mut verdict);
    }
    // The subpackage's own run has said these, and knew its mapping.
    verdict
        .problems
        .retain(|problem| !is_owned_below || problem.severity == Severity::Error);
    verdict.problems.extend(problems);
    Finished {
        object: object.id,
        verdict,
        rewrite,
        wires,
    }
}
