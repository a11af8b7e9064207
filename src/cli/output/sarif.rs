//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use resolve_sinks::{Code, Finding, Fix, Location, Safety, Severity, TextEdit};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::json_stream::{Each, print_json};
use super::note;

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// GitHub refuses a log that has more.
const MAX_RESULTS: usize = 25_000;

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<R> {
    tool: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    invocations: Option<Json>,
    column_kind: &'static str,
    results: R,
}

pub fn print(findings: &[Finding]) -> Result<()> {
    let mut kept: Vec<&Finding> = findings.iter().collect();
    let mut invocations = None;
    if kept.len() > MAX_RESULTS {
        kept.sort_by_key(|finding| finding.severity);
        kept.truncate(MAX_RESULTS);
        let text = format!(
            "GitHub takes {MAX_RESULTS} results, so the {} least severe are left out; `--output-format json` has them all",
            findings.len() - MAX_RESULTS
        );
        note(&text);
        let notification = json!({"level": "warning", "message": message(&text)});
        invocations = Some(
            json!([{"executionSuccessful": true, "toolExecutionNotifications": [notification]}]),
        );
    }
    let codes: BTreeSet<Code> = kept.iter().map(|finding| finding.code).collect();
    let rules: Json = codes.into_iter().map(rule).collect();
    print_json(&Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: json!({"driver": {"name": "resolve-sinks", "version": env!("CARGO_PKG_VERSION"), "rules": rules}}),
            invocations,
            column_kind: "unicodeCodePoints",
            results: Each(kept.iter().copied().map(result)),
        }],
    })
}

fn rule(code: Code) -> Json {
    let explanation = format!("{} {}", code.summary(), code.explanation());
    // GitHub shows a description as plain text, and takes only 1,024 characters of it.
    let first_paragraph = explanation.split("\n\n").next().unwrap_or_default();
    json!({
        "id": code.as_str(),
        "shortDescription": {"text": code.summary()},
        "fullDescription": {"text": first_paragraph.replace('\n', " ")},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": level(code.severity())},
    })
}

fn result(finding: &Finding) -> Json {
    // GitHub refuses the whole log if one result has no location. So a finding that is about no one
    // file is put at the working directory.
    let place = match &finding.location {
        Some(place) => location(place),
        None => physical_location(".", None),
    };
    let mut related: Vec<Json> = finding.template.iter().map(location).collect();
    if let Some(other) = &finding.related
        && let Some(place) = &other.location
    {
        let mut entry = location(place);
        entry["message"] = message(&format!("{}, {}", other.object, other.field));
        related.push(entry);
    }
    let mut result = json!({
        "ruleId": finding.code.as_str(),
        "level": level(finding.severity),
        "message": message(&finding.sentence()),
        "locations": [place],
        "relatedLocations": related,
    });
    if let Some(edits) = &finding.fix {
        result["fixes"] = json!([fix(edits, &finding.help)]);
    }
    result
}

fn fix(fix: &Fix, help: &str) -> Json {
    let replacement = |edit: &TextEdit| {
        let ((start_line, start_column), (end_line, end_column)) = (edit.start, edit.end);
        json!({
            "deletedRegion": {"startLine": start_line, "startColumn": start_column, "endLine": end_line, "endColumn": end_column},
            "insertedContent": {"text": edit.text},
        })
    };
    let change = |edits: &[TextEdit]| {
        let replacements: Json = edits.iter().map(replacement).collect();
        json!({"artifactLocation": artifact(&edits[0].file), "replacements": replacements})
    };
    let changes: Json = fix
        .edits
        .chunk_by(|a, b| a.file == b.file)
        .map(change)
        .collect();
    json!({
        "description": message(help),
        "artifactChanges": changes,
        "properties": {"safe": fix.safety == Safety::Safe},
    })
}

fn message(text: &str) -> Json {
    // Square brackets would make a link.
    json!({"text": text.replace("](", "\\](")})
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

fn location(location: &Location) -> Json {
    physical_location(&location.file, location.line_and_column())
}

fn artifact(file: &str) -> Json {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    json!({"uri": format!("{scheme}{}", utf8_percent_encode(file, IN_URI))})
}

fn physical_location(file: &str, position: Option<(usize, usize)>) -> Json {
    let region = match position {
        Some((line, column)) => json!({"startLine": line, "startColumn": column}),
        None => json!({"startLine": 1}),
    };
    json!({"physicalLocation": {"artifactLocation": artifact(file), "region": region}})
}
