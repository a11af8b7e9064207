//! Findings as GitHub Actions annotations.

use std::collections::BTreeMap;

use anyhow::Result;
use resolve_sinks::{Finding, Severity};

use super::{inert, stream};

/// GitHub shows this many annotations of each level for a step. The others are only lines of the log.
const SHOWN: usize = 10;

pub fn print(findings: &[Finding]) -> Result<()> {
    stream(|out| {
        let mut counts: BTreeMap<Severity, usize> = BTreeMap::new();
        for finding in findings {
            let count = counts.entry(finding.severity).or_default();
            *count += 1;
            out.write_all(annotation(finding, *count <= SHOWN).as_bytes())?;
        }
        match counts.values().map(|it| it.saturating_sub(SHOWN)).sum() {
            0_usize => Ok(()),
            more => writeln!(
                out,
                "GitHub shows {SHOWN} annotations of each level; see this log for {more} more"
            ),
        }
    })
}

fn annotation(finding: &Finding, is_shown: bool) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let mut properties = String::new();
    if let Some(location) = &finding.location {
        let file = data(&location.file).replace(':', "%3A").replace(',', "%2C");
        properties = format!("file={file},");
        if let Some((line, column)) = location.line_and_column() {
            properties += &format!("line={line},col={column},");
        }
    }
    // The log has an annotation's message, but not its place.
    let text = match &finding.location {
        Some(location) if !is_shown => format!("{location}: {}", finding.sentence()),
        _ => finding.sentence(),
    };
    format!(
        "::{command} {properties}title={}::{}\n",
        finding.code,
        data(&text)
    )
}

fn data(text: &str) -> String {
    let text = text.replace('%', "%25");
    inert(&text.replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
