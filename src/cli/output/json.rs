//! Findings and wires for programs. Keys may be added, but none changes its meaning within a `version`.

use resolve_sinks::{Finding, Location, ObjectRef, Related, Wire};
use serde_json::{Value as Json, json};

const VERSION: u32 = 1;

fn object(object: &ObjectRef) -> Json {
    json!({"apiVersion": object.api_version, "kind": object.kind, "namespace": object.namespace, "name": object.name})
}

fn location(location: &Location) -> Json {
    let position = location.position.as_ref();
    json!({"file": location.file, "line": position.map(|at| at.line), "column": position.map(|at| at.column)})
}

fn related(related: &Related) -> Json {
    json!({"object": object(&related.object), "field": related.field, "location": related.location.as_ref().map(location)})
}

fn link(link: &Wire) -> Json {
    json!({
        "kind": link.kind.as_str(),
        "holder": object(&link.holder),
        "field": link.field,
        "location": link.location.as_ref().map(location),
        "target": link.target.as_ref().map(object),
        "absent": link.is_target_absent(),
        "uri": link.uri,
        "filter": link.filter,
        "selector": link.selector,
        "selected": link.selected.iter().map(object).collect::<Json>(),
        "overlays": link.overlays,
    })
}

pub fn findings(findings: &[Finding]) -> Json {
    let finding = |finding: &Finding| {
        json!({
            "code": finding.code.as_str(),
            "severity": finding.severity.as_str(),
            "message": finding.message,
            "help": finding.help,
            "object": finding.object.as_ref().map(object),
            "field": finding.field,
            "location": finding.location.as_ref().map(location),
            "template": finding.template.as_ref().map(location),
            "related": finding.related.as_ref().map(related),
        })
    };
    json!({"version": VERSION, "findings": findings.iter().map(finding).collect::<Json>()})
}

pub fn wires(wires: &[Wire], links: &[Wire]) -> Json {
    let wire = |wire: &Wire| {
        let parts = wire.parts.iter().map(
            |part| json!({"text": part.text, "expression": part.expression, "fields": part.fields}),
        );
        let deferred = wire
            .deferred
            .iter()
            .map(|it| json!({"token": it.token, "source": object(&it.source), "path": it.path}));
        json!({
            "holder": object(&wire.holder),
            "field": wire.field,
            "location": wire.location.as_ref().map(location),
            "upstream": wire.upstream.as_ref().map(object),
            "target": wire.target.as_ref().map(object),
            "fate": wire.fate.as_str(),
            "rule": wire.rule,
            "uri": wire.uri,
            "parts": parts.collect::<Json>(),
            "reads": wire.reads,
            "deferred": deferred.collect::<Json>(),
            "absent": wire.is_target_absent(),
            "overlays": wire.overlays,
        })
    };
    json!({
        "version": VERSION,
        "destinations": wires.iter().map(wire).collect::<Json>(),
        "links": links.iter().map(link).collect::<Json>(),
    })
}
