//! The lines that say what a run found, and what it did not look at.

use resolve_sinks::{Code, Finding, Report, Route, Safety, Severity};

use super::plural;

const REASONS_SHOWN: usize = 10;

/// What the run left out. Other infos are not shown as text.
pub fn left_out(report: &Report) -> Vec<String> {
    let reasons = report.findings.iter().filter(|it| it.code == Code::LeftOut);
    let line = |finding: &Finding| match &finding.location {
        Some(location) => format!("{location}: {}", finding.message),
        None => finding.message.clone(),
    };
    let mut lines: Vec<String> = reasons.map(line).collect();
    if lines.len() > REASONS_SHOWN + 1 {
        let others = lines.split_off(REASONS_SHOWN).len();
        lines.push(format!(
            "and {others} more such notes, which `check --output-format json` gives"
        ));
    }
    lines
}

fn shown(report: &Report) -> impl Iterator<Item = &Finding> {
    let findings = report.findings.iter();
    findings.filter(|it| it.severity != Severity::Info)
}

/// One line if a finding was shown, and else none.
pub fn where_to_learn_more(report: &Report) -> Vec<String> {
    if shown(report).next().is_none() {
        return Vec::new();
    }
    vec!["for an example and the fix, run `resolve-sinks explain-code CODE`".to_owned()]
}

/// One line if any finding has a fix, and else none.
pub fn fixable(report: &Report) -> Vec<String> {
    let count = |safety| {
        let fixes = shown(report).flat_map(|it| &it.fix);
        fixes.filter(|it| it.safety == safety).count()
    };
    vec![match (count(Safety::Safe), count(Safety::Unsafe)) {
        (0, 0) => return Vec::new(),
        (safe, 0) => format!("{safe} fixable with `--fix`"),
        (0, guessed) => format!("{guessed} fixable with `--fix --unsafe-fixes`"),
        (safe, guessed) => {
            format!("{safe} fixable with `--fix`, and {guessed} more with `--unsafe-fixes`")
        }
    }]
}

pub fn tally(report: &Report) -> String {
    let count = |severity| shown(report).filter(|it| it.severity == severity).count();
    match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) => "no problems found".to_owned(),
        (errors, warnings) => {
            format!(
                "found {} and {}",
                plural(errors, "error"),
                plural(warnings, "warning")
            )
        }
    }
}

pub fn coverage(report: &Report) -> String {
    let links = plural(report.units.iter().map(|it| it.links).sum(), "link");
    let mut line = format!("{links} in {}", plural(report.units.len(), "unit"));
    let files = report.skipped.chunk_by(|a, b| a.path == b.path).count();
    if files > 0 {
        line += &format!(", {} not judged", plural(files, "file"));
    }
    line
}

/// The units that have the route, but for plain files.
pub fn units_of(route: &Route, report: &Report) -> Vec<String> {
    let labels = route
        .units
        .iter()
        .filter_map(|&it| report.units[it].label());
    let name = |label: String| label.strip_prefix("overlay ").unwrap_or(&label).to_owned();
    labels.map(name).collect()
}
