//! Findings and links for programs. Keys may be added, but none changes its meaning within a `version`.

use anyhow::Result;
use resolve_sinks::{
    Derivation, Finding, Fix, Location, ObjectRef, Related, Report, Route, Safety, TextEdit,
    UnitKind, UnitReport,
};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::json_stream::{Each, print_json};

pub(super) const VERSION: u32 = 1;

pub(super) fn object(object: &ObjectRef) -> Json {
    json!({"apiVersion": object.api_version, "kind": object.kind, "namespace": object.namespace, "name": object.name})
}

fn location(location: &Location) -> Json {
    let position = location.position.as_ref();
    json!({"file": location.file, "line": position.map(|at| at.line), "column": position.map(|at| at.column)})
}

fn related(related: &Related) -> Json {
    json!({"object": object(&related.object), "field": related.field, "location": related.location.as_ref().map(location)})
}

fn fix(fix: &Fix) -> Json {
    let place = |(line, column)| json!({"line": line, "column": column});
    let edit = |it: &TextEdit| json!({"file": it.file, "start": place(it.start), "end": place(it.end), "text": it.text});
    json!({"safe": fix.safety == Safety::Safe, "edits": fix.edits.iter().map(edit).collect::<Json>()})
}

pub(super) fn finding(finding: &Finding) -> Json {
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
        "fix": finding.fix.as_ref().map(fix),
    })
}

pub(super) fn unit(unit: &UnitReport) -> Json {
    json!({
        "kind": unit.kind.as_str(),
        "path": unit.path,
        "deployer": unit.deployer.as_ref().map(object),
        "values": unit.values,
        "links": unit.links,
    })
}

fn overlays(route: &Route, report: &Report) -> Json {
    let units = route.units.iter().map(|&it| &report.units[it]);
    let overlays = units.filter(|it| it.kind == UnitKind::Kustomize);
    overlays.map(|it| it.path.as_str()).collect()
}

pub(super) fn link(route: &Route, report: &Report) -> Json {
    json!({
        "kind": route.kind.as_str(),
        "holder": object(&route.holder),
        "field": route.field,
        "location": route.location.as_ref().map(location),
        "target": route.target.as_ref().map(object),
        "absent": route.is_target_absent,
        "uri": route.uri,
        "filter": route.filter,
        "selector": route.selector,
        "selected": route.selected.iter().map(object).collect::<Json>(),
        "overlays": overlays(route, report),
        "units": route.units,
    })
}

fn destination(route: &Route, made: &Derivation, report: &Report) -> Json {
    let parts = made.parts.iter().map(
        |part| json!({"text": part.text, "expression": part.expression, "fields": part.fields}),
    );
    let deferred = made.deferred.iter();
    let deferred = deferred
        .map(|it| json!({"token": it.token, "source": object(&it.source), "path": it.path}));
    json!({
        "holder": object(&route.holder),
        "field": route.field,
        "location": route.location.as_ref().map(location),
        "upstream": made.upstream.as_ref().map(object),
        "target": route.target.as_ref().map(object),
        "fate": made.fate.as_str(),
        "rule": made.rule,
        "uri": route.uri,
        "parts": parts.collect::<Json>(),
        "reads": made.reads,
        "deferred": deferred.collect::<Json>(),
        "absent": route.is_target_absent,
        "overlays": overlays(route, report),
    })
}

/// What every output says of the units.
#[derive(Serialize)]
struct Output<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
    units: Json,
    skipped: Json,
}

pub(super) fn print(report: &Report, content: impl Serialize) -> Result<()> {
    let skipped = report
        .skipped
        .iter()
        .map(|it| json!({"path": it.path, "reason": it.reason}));
    print_json(&Output {
        version: VERSION,
        content,
        units: report.units.iter().map(unit).collect(),
        skipped: skipped.collect(),
    })
}

pub fn print_findings(report: &Report) -> Result<()> {
    #[derive(Serialize)]
    struct Content<F> {
        findings: F,
    }
    let findings = Each(report.findings.iter().map(finding));
    print(report, Content { findings })
}

pub fn print_routes(report: &Report) -> Result<()> {
    #[derive(Serialize)]
    struct Content<D, L> {
        destinations: D,
        links: L,
    }
    let routes = report.routes.iter();
    let destinations = routes
        .clone()
        .filter_map(|it| Some(destination(it, it.derivation.as_ref()?, report)));
    let content = Content {
        destinations: Each(destinations),
        links: Each(routes.map(|it| link(it, report))),
    };
    print(report, content)
}
