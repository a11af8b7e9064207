//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use resolve_sinks::{Code, Finding, Location, Position, Severity};
use serde_json::{Value as Json, json};

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn log(findings: &[Finding]) -> Json {
    let codes: BTreeSet<Code> = findings.iter().map(|finding| finding.code).collect();
    let rules = codes.into_iter().map(rule);
    let results = findings.iter().map(result);
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "resolve-sinks", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Json>()}},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Json>(),
        }],
    })
}

fn rule(code: Code) -> Json {
    let explanation = code.explanation();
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
    json!({
        "ruleId": finding.code.as_str(),
        "level": level(finding.severity),
        "message": message(&finding.sentence()),
        "locations": [place],
        "relatedLocations": related,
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
    physical_location(&location.file, location.position.as_ref())
}

fn physical_location(file: &str, position: Option<&Position>) -> Json {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", utf8_percent_encode(file, IN_URI));
    let region = match position {
        Some(at) => json!({"startLine": at.line, "startColumn": at.column}),
        None => json!({"startLine": 1}),
    };
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
}
