//! The order of a run.
//!
//! files → units → a result for each unit → one graph → checks → report

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Finding, Mark, Severity};
use crate::diff::Checked;
use crate::explain::{self, Faulty, Wired};
use crate::graph::check::Wanted;
use crate::graph::{self, Graph, NodeId};
use crate::host::options::{Options, ParsedOptions};
use crate::host::workspace::{InMemory, Workspace};
use crate::object::Source;
use crate::report::{self, Report, RunDiagnostics, UnitReport};
use crate::trace::{self, Answer, Question};
use crate::unit::coverage::Coverage;
use crate::unit::coverage::digest::digests;
use crate::unit::{self, Discovery, Input, Judged, Pass, Run, Sought, Store, Task, Unit};
use crate::yaml::{NodeBudget, Splice};
use crate::{check, diagnostic, parallel};

/// Does `task` for the inputs. It writes nothing: the report has the changes to make.
pub fn run(workspace: &dyn Workspace, task: Task, inputs: Vec<Input>, options: Options) -> Report {
    run_then(workspace, task, inputs, options, None, |report, _| report)
}

/// Does [`Task::Check`], and hands that to `then` while its graph is still there to compare.
pub fn check_then<R>(
    workspace: &dyn Workspace,
    inputs: Vec<Input>,
    options: Options,
    then: impl FnOnce(Checked<'_, '_>) -> R,
) -> R {
    let hand_on = |report, wired: Option<&Wired<'_>>| match wired {
        Some(wired) => then(Checked { report, wired }),
        None => {
            let coverage = Coverage::default();
            let wired = &Wired {
                graph: Graph::new(Vec::new(), &coverage),
                faulty: Faulty::default(),
                unit_of: Vec::new(),
            };
            then(Checked { report, wired })
        }
    };
    run_then(workspace, Task::Check, inputs, options, None, hand_on)
}

/// Follows an event through the wiring that [`Task::Check`] judges. The report says what was not
/// judged, and lacks the findings that bear on no single link.
pub fn trace(
    workspace: &dyn Workspace,
    inputs: Vec<Input>,
    options: Options,
    question: &Question,
) -> (Report, Answer) {
    let follow = |report, wired: Option<&Wired<'_>>| {
        let answer = wired.map(|it| trace::follow(&it.graph, question, &report, &it.unit_of));
        (report, answer)
    };
    let asked = Some(question);
    run_then(workspace, Task::Check, inputs, options, asked, follow)
}

/// `then` gets no graph if the input was refused.
fn run_then<R>(
    workspace: &dyn Workspace,
    task: Task,
    inputs: Vec<Input>,
    options: Options,
    question: Option<&Question>,
    then: impl FnOnce(Report, Option<&Wired<'_>>) -> R,
) -> R {
    let options = match ParsedOptions::new(options) {
        Ok(options) => options,
        Err(diagnostics) => return then(refused(diagnostics), None),
    };
    let run = Run::new(task, &options, workspace);
    let found = unit::discover(&run, inputs);
    // Which file used the last of it is a matter of chance, so none is named.
    if run.budget.is_spent() {
        return then(refused(NodeBudget::refusal().to_problem().into()), None);
    }
    let store = Store::default();
    let (report, _, wired) = conclude(&run, &found, &store, question);
    if found.units.is_empty() && report.findings.is_empty() && found.coverage.is_empty() {
        let help =
            "name a directory with manifests, and check `.gitignore`, `.krmignore` and `--exclude`";
        let refusal =
            Diagnostic::new(Code::InvalidInput, "no Kubernetes objects were found", help).into();
        return then(refused(refusal), None);
    }
    then(report, Some(&wired))
}

/// The function's input is one unit. Gives its findings and its edits.
pub(crate) fn on_stream(source: &Arc<Source>, options: Options) -> (Vec<Finding>, Vec<Splice>) {
    let options = match ParsedOptions::new(options) {
        Ok(options) => options,
        Err(diagnostics) => return (refused(diagnostics).findings, Vec::new()),
    };
    let run = Run::new(Task::Render, &options, &InMemory);
    let mut found = Discovery::empty(&run);
    found.units.push(unit::stream::unit(source));
    let store = Store::default();
    let (report, splices, _) = conclude(&run, &found, &store, None);
    (report.findings, splices)
}

fn refused(diagnostics: Diagnostics) -> Report {
    Report {
        findings: diagnostic::sort(diagnostics.into_findings()),
        ..Report::default()
    }
}

fn conclude<'a>(
    run: &'a Run<'a>,
    found: &'a Discovery<'a>,
    store: &'a Store<'a>,
    question: Option<&Question>,
) -> (Report, Vec<Splice>, Wired<'a>) {
    let (judged, graph) = judge(run, found, store, question);

    let (mut report, mut splices) = (Report::default(), Vec::new());
    let mut raised = RunDiagnostics::default();
    raised
        .of_files
        .extend(found.coverage.findings(&judged, run.task));
    for part in judged {
        raised
            .of_passes
            .extend(part.passes.into_iter().map(|(_, it)| it));
        raised.of_files.extend(part.failures);
        report.changes.extend(part.changes);
        splices.extend(part.splices);
    }
    let wanted = question.map_or(Wanted::All, |_| Wanted::BrokenLinks);
    check(&graph, wanted, &mut raised);

    let unit_of = list_units(&found.units, &graph, &mut report.units);
    if run.task == Task::Check && question.is_none() {
        let of_passes = graph.passes.iter().zip(&raised.of_passes);
        report.unjudged = digests(&found.survey, &found.units, &raised.of_files, of_passes);
    }
    let faulty = faulty(&raised);
    let wired = Wired {
        graph,
        faulty,
        unit_of,
    };
    if run.task == Task::Explain {
        (report.routes, report.flow) = explain::list(&wired);
    }
    (report.findings, report.skipped) = report::findings(raised, &wired.graph, found, run);
    if report.exit_code(Severity::Error) != 0 {
        report.changes.clear();
    }
    report.changes.sort_by(|a, b| a.name.cmp(&b.name));
    (report, splices, wired)
}

/// A unit with no links is built only if it may hold what the others lack.
fn judge<'a>(
    run: &'a Run<'a>,
    found: &'a Discovery<'a>,
    store: &'a Store<'a>,
    question: Option<&Question>,
) -> (Vec<Judged<'a>>, Graph<'a>) {
    let Discovery {
        survey,
        units,
        coverage,
    } = found;
    let graph_of = |judged: &[Judged<'a>]| {
        let passes = judged
            .iter()
            .flat_map(|it| &it.passes)
            .map(|(pass, _)| *pass);
        Graph::new(passes.collect(), coverage)
    };
    let (with_links, others): (Vec<&Unit>, Vec<&Unit>) =
        units.iter().partition(|it| it.may_link(run, survey));
    let mut judged = unit::judge_all(&with_links, run, survey, store);
    if !others.is_empty() {
        let linked = graph_of(&judged);
        let sought = Sought {
            targets: linked.missed(),
            names: question.map_or(Vec::new(), |it| it.names_not_in(&linked)),
        };
        let (needed, unbuilt): (Vec<&Unit>, Vec<&Unit>) =
            others.iter().partition(|it| sought.may_be_in(it, survey));
        judged.extend(unit::judge_all(&needed, run, survey, store));
        for unit in unbuilt {
            judged.extend(unit::judge_unbuilt(unit, run, survey, store));
        }
    }
    let graph = graph_of(&judged);
    (judged, graph)
}

fn check(graph: &Graph<'_>, wanted: Wanted, raised: &mut RunDiagnostics) {
    let of_pass = |pass: &Pass<'_>| {
        let mut found = check::run(&pass.context);
        found.retain(|it| it.field().is_none_or(|it| pass.judges(it.object)));
        found.extend(check::committed_urls(&pass.context));
        found
    };
    for (all, found) in raised
        .of_passes
        .iter_mut()
        .zip(parallel::map(&graph.passes, of_pass))
    {
        all.extend(found);
    }
    for (pass, diagnostic) in graph::check::run(graph, wanted) {
        raised.of_passes[pass].push(diagnostic);
    }
    for (all, pass) in raised.of_passes.iter_mut().zip(&graph.passes) {
        *all = check::excuse_encrypted(&pass.context, std::mem::take(all));
    }
}

/// Lists the units, and gives the place of each pass's. One whose objects others have taken over is left out.
fn list_units(units: &[Unit], graph: &Graph<'_>, listed: &mut Vec<UnitReport>) -> Vec<usize> {
    let mut has_nodes = vec![false; units.len()];
    for pass in &graph.passes {
        has_nodes[pass.unit.number] |= pass.nodes().next().is_some();
    }
    let mut places = vec![0; units.len()];
    for unit in units {
        let report = UnitReport::of(unit);
        if report.label().is_some() || has_nodes[unit.number] {
            places[unit.number] = listed.len();
            listed.push(report);
        }
    }
    let passes = graph.passes.iter();
    let unit_of: Vec<usize> = passes.map(|it| places[it.unit.number]).collect();
    for edge in graph.edges.iter().filter(|it| it.is_link()) {
        listed[unit_of[edge.holder.pass]].links += 1;
    }
    unit_of
}

fn faulty(raised: &RunDiagnostics) -> Faulty {
    let mut faulty = Faulty::default();
    for (pass, diagnostics) in raised.of_passes.iter().enumerate() {
        let fields = diagnostics.errors().filter_map(Diagnostic::field);
        for anchor in fields.filter(|it| matches!(it.mark, Mark::Key(_))) {
            let object = anchor.object;
            faulty.insert((NodeId { pass, object }, anchor.field.clone()));
        }
    }
    faulty
}
