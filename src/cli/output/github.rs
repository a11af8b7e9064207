//! Findings as GitHub Actions annotations.

use resolve_sinks::{Finding, Severity};

use super::inert;

pub fn annotations(findings: &[Finding]) -> String {
    findings.iter().map(annotation).collect()
}

fn annotation(finding: &Finding) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let mut properties = String::new();
    if let Some(location) = &finding.location {
        properties = format!(
            "file={},",
            data(&location.file).replace(':', "%3A").replace(',', "%2C")
        );
        properties.extend(
            location
                .position
                .iter()
                .map(|at| format!("line={},col={},", at.line, at.column)),
        );
    }
    format!(
        "::{command} {properties}title={}::{}\n",
        finding.code,
        data(&finding.sentence())
    )
}

fn data(text: &str) -> String {
    inert(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
    .into_owned()
}
