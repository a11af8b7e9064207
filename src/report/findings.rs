//! The one place where diagnostics are silenced, located and merged.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::ignore::{self, Silencer};
use super::merge::Merged;
use super::model::{Skipped, UnitReport};
use crate::diagnostic::{self, Code, Diagnostic, Diagnostics, Finding, Severity};
use crate::graph::Graph;
use crate::host::paths::{is_below, parent_directory};
use crate::limits::MAX_FINDINGS;
use crate::object::{SecretCopies, Whereabouts};
use crate::unit::{Discovery, Pass, Run};
use crate::yaml::Node;

/// All that a run has found.
#[derive(Default)]
pub(crate) struct RunDiagnostics {
    /// One entry for each pass.
    pub(crate) of_passes: Vec<Diagnostics>,
    /// These are about no object of any pass.
    pub(crate) of_files: Diagnostics,
}

pub(crate) fn findings<'a>(
    raised: RunDiagnostics,
    graph: &Graph<'a>,
    found: &Discovery<'a>,
    run: &Run<'_>,
) -> (Vec<Finding>, Vec<Skipped>) {
    let all = raised.of_passes.iter().chain([&raised.of_files]);
    let codes = Vec::from_iter(all.flat_map(Diagnostics::iter).map(Diagnostic::code));
    if codes.len() > MAX_FINDINGS {
        return (vec![Diagnostics::refusal().into()], Vec::new());
    }
    let passes = &graph.passes;
    let mut silencer = Silencer::new(run, found, passes);
    let (mut merged, mut skipped) = (Merged::default(), BTreeSet::new());
    let mut note_if_skipped = |finding: &Finding| {
        if finding.code == Code::NotChecked {
            let file = finding.location.as_ref().map(|it| it.file.clone());
            skipped.insert(Skipped {
                path: file.unwrap_or_default(),
                reason: finding.message.clone(),
            });
        }
    };

    let mut of_files = Vec::new();
    for diagnostic in raised.of_files {
        let governing = Vec::from_iter(passes.iter().filter(|it| governs(it, &diagnostic, run)));
        let is_silenced = silencer.silences(&diagnostic, &governing);
        let is_strict = run.options.strict || governing.iter().any(|it| it.is_strict);
        let finding = with_severity(diagnostic.into(), is_strict);
        note_if_skipped(&finding);
        of_files.extend((!is_silenced).then_some(finding));
    }
    merged.add(None, of_files);

    for (pass, diagnostics) in passes.iter().zip(raised.of_passes) {
        if diagnostics.is_empty() {
            continue;
        }
        let secrets = SecretCopies::in_package(pass.context.package);
        let mut findings = Vec::new();
        for diagnostic in diagnostics {
            let is_silenced = silencer.silences(&diagnostic, &[pass]);
            let mut finding = with_severity(locate(diagnostic, pass), pass.is_strict);
            secrets.hide_in(&mut finding);
            note_if_skipped(&finding);
            findings.extend((!is_silenced).then_some(finding));
        }
        merged.add(UnitReport::of(pass.unit).label().as_deref(), findings);
    }
    let mut findings: Vec<Finding> = merged.into_findings().collect();

    for (pass, warning) in ignore::unused(&silencer, graph, &codes) {
        let pass = pass.map(|it| &passes[it]);
        if !silencer.silences(&warning, pass.as_slice()) {
            findings.push(match pass {
                Some(pass) => with_severity(locate(warning, pass), pass.is_strict),
                None => with_severity(warning.into(), run.options.strict),
            });
        }
    }
    (diagnostic::sort(findings), skipped.into_iter().collect())
}

/// A mapping speaks for the files in and below its directory, and `--config` for all.
fn governs(pass: &Pass<'_>, diagnostic: &Diagnostic, run: &Run<'_>) -> bool {
    let places = pass.context.mapping.origin.zip(diagnostic.file());
    run.options.has_config()
        || places.is_some_and(|(mapping, file)| {
            let directory = parent_directory(&mapping.source.name);
            directory.ends_with("..") || is_below(file, directory)
        })
}

fn with_severity(mut finding: Finding, is_strict: bool) -> Finding {
    if is_strict && finding.severity == Severity::Warning {
        finding.severity = Severity::Error;
    }
    finding
}

/// A patch or a file of values may have had a hand in the field. That becomes the second place.
fn locate(diagnostic: Diagnostic, pass: &Pass<'_>) -> Finding {
    let anchor = diagnostic.field().map(|it| (it.object, it.field.clone()));
    let mut finding = Finding::from(pass.context.package.located(diagnostic));
    if let Some((id, field)) = &anchor {
        let node = pass.context.index.object(*id).node.at(field);
        finding.value = FxBuildHasher.hash_one(node.and_then(value_or_name));
    }
    if let (Some((id, field)), Some(first), None) = (anchor, &finding.location, &finding.related)
        && let Whereabouts::Built(authorship) = pass.context.index.object(id).origin.whereabouts
    {
        finding.related = authorship.second_place(id, &field, first).into_related();
    }
    finding
}

/// A text of several lines is left out, since most edits of it have nothing to do with the finding.
fn value_or_name(node: Node<'_>) -> Option<&str> {
    let name = || node.get("ref").unwrap_or(node).get_str("name");
    let value = node.as_str().or_else(name)?.trim();
    (!value.contains('\n')).then_some(value)
}
