//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use resolve_sinks::{Code, Finding, Location, Severity};
use serde_json::{Value as Json, json};

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn log(findings: &[Finding]) -> Json {
    let codes: BTreeSet<Code> = findings.iter().map(|finding| finding.code).collect();
    let rules = codes.iter().map(|code| {
        json!({"id": code.as_str(), "shortDescription": {"text": code.summary()}, "defaultConfiguration": {"level": level(code.severity())}})
    });
    let results = findings.iter().map(|finding| {
        json!({
            "ruleId": finding.code.as_str(),
            "level": level(finding.severity),
            // Square brackets would make a link.
            "message": {"text": finding.sentence().replace("](", "\\](")},
            "locations": finding.location.iter().map(location).collect::<Json>(),
            "relatedLocations": finding.template.iter().map(location).collect::<Json>(),
        })
    });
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

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

fn location(location: &Location) -> Json {
    let scheme = if location.file.starts_with('/') {
        "file://"
    } else {
        ""
    };
    let mut physical = json!({"artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(&location.file, IN_URI))}});
    if let Some(at) = &location.position {
        physical["region"] = json!({"startLine": at.line, "startColumn": at.column});
    }
    json!({"physicalLocation": physical})
}
