//! The lines that say what a run found, and what it did not look at.

use resolve_sinks::{Code, Finding, OverlayCounts, Report, Severity};

use super::plural;

const REASONS_SHOWN: usize = 10;

pub fn skipped(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for directory in &report.left_to_kustomize {
        lines.push(format!(
            "skipped {directory}: kustomize has not built its objects yet; run resolve-sinks as its transformer"
        ));
    }
    match &report.skipped_templates[..] {
        [] => {}
        [only] => lines.push(format!("skipped {only}: it is a template")),
        [first, others @ ..] => {
            lines.push(format!(
                "skipped {first} and {} more: they are templates",
                others.len()
            ));
        }
    }
    match &report.outside_overlays[..] {
        [] => {}
        [only] => lines.push(format!(
            "read {only} as written: no checked overlay includes it"
        )),
        [first, others @ ..] => lines.push(format!(
            "read {first} and {} more as written: no checked overlay includes them",
            others.len()
        )),
    }
    lines
}

/// Why overlays were not built in full. Other info findings are not shown as text.
pub fn unbuilt(report: &Report) -> Vec<String> {
    let reasons = report
        .findings
        .iter()
        .filter(|finding| finding.code == Code::OverlayNotBuilt);
    let line = |finding: &Finding| match &finding.location {
        Some(location) => format!("{location}: {}", finding.message),
        None => finding.message.clone(),
    };
    let mut lines: Vec<String> = reasons.map(line).collect();
    if lines.len() > REASONS_SHOWN + 1 {
        let others = lines.split_off(REASONS_SHOWN).len();
        lines.push(format!(
            "and {others} more such reasons, which `check --output-format json` gives"
        ));
    }
    lines
}

/// One line if a finding was shown, and else none.
pub fn where_to_learn_more(report: &Report) -> Vec<String> {
    if report
        .findings
        .iter()
        .all(|it| it.severity == Severity::Info)
    {
        return Vec::new();
    }
    vec!["for an example and the fix, run `resolve-sinks explain-code CODE`".to_owned()]
}

pub fn tally(report: &Report) -> String {
    let count = |severity| {
        report
            .findings
            .iter()
            .filter(|it| it.severity == severity)
            .count()
    };
    let found = match (count(Severity::Error), count(Severity::Warning)) {
        (0, 0) => "no problems found".to_owned(),
        (errors, warnings) => {
            format!(
                "found {} and {}",
                plural(errors, "error"),
                plural(warnings, "warning")
            )
        }
    };
    match overlays(report.overlays) {
        Some(overlays) => format!("{found}; {overlays}"),
        None => found,
    }
}

fn overlays(counts: OverlayCounts) -> Option<String> {
    let (mut total, mut parts) = (0, Vec::new());
    for (count, how) in [
        (counts.built, "built"),
        (counts.partly_built, "partly built"),
        (counts.not_built, "not built"),
        (counts.without_links, "with no links"),
    ] {
        if count > 0 {
            total += count;
            parts.push(format!("{count} {how}"));
        }
    }
    (total > 0).then(|| format!("{}: {}", plural(total, "overlay"), parts.join(", ")))
}
