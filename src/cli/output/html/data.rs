//! What the page's scripts read. `page/data.d.ts` has the same types.

use std::collections::{BTreeSet, HashMap, HashSet};

use resolve_sinks::{HopKind, Location, ObjectKey, ObjectRef, Report};
use serde::Serialize;

use super::layout::{self, Layout};
use crate::cli::output::chart::{Arrow, Chart, Line, Subject};

#[derive(Serialize)]
pub struct Data<'r> {
    units: Vec<String>,
    objects: Vec<Object<'r>>,
    links: Vec<Link<'r>>,
    findings: Vec<Finding<'r>>,
    #[serde(flatten)]
    layout: Layout,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Object<'r> {
    kind: &'r str,
    name: &'r str,
    namespace: Option<&'r str>,
    role: &'static str,
    is_absent: bool,
    place: Option<String>,
    units: BTreeSet<usize>,
}

#[derive(Serialize)]
struct Link<'r> {
    from: usize,
    to: usize,
    line: &'static str,
    label: Option<String>,
    route: Option<usize>,
    after: Option<usize>,
    field: &'r str,
    uri: Option<&'r str>,
    place: Option<String>,
    units: &'r [usize],
}

#[derive(Serialize)]
struct Finding<'r> {
    objects: BTreeSet<usize>,
    severity: &'static str,
    code: &'static str,
    message: &'r str,
    help: &'r str,
    place: Option<String>,
    units: BTreeSet<usize>,
}

pub fn of(report: &Report) -> Data<'_> {
    let chart = Chart::of(report);
    let names = report
        .units
        .iter()
        .map(|it| it.label().unwrap_or_else(|| it.path.clone()));
    Data {
        units: names.collect(),
        objects: objects(&chart),
        links: chart.arrows.iter().map(link).collect(),
        findings: findings(report, &chart),
        layout: layout::of(&chart),
    }
}

fn place(location: &Location) -> String {
    match &location.position {
        Some(at) => format!("{}:{}", location.file, at.line),
        None => location.file.clone(),
    }
}

fn objects<'r>(chart: &Chart<'r>) -> Vec<Object<'r>> {
    let carrying = chart.arrows.iter().filter(|it| it.line != Line::Tie);
    let (senders, receivers): (HashSet<usize>, HashSet<usize>) =
        carrying.map(|it| (it.from, it.to)).unzip();
    let shapes = chart.shapes.iter().enumerate();
    let objects = shapes.map(|(number, (&subject, shape))| {
        let kind = match subject {
            Subject::Object { key, .. } => key.kind,
            Subject::Url(_) => "URL",
            Subject::Unknown { .. } => "Target",
        };
        let role = match kind {
            "URL" => "url",
            "Trigger" | "Subscription" => "subscription",
            "Sequence" | "Parallel" => "flow",
            _ if subject.is_hub() => "hub",
            _ if receivers.contains(&number) && kind != "SinkBinding" => "consumer",
            _ if senders.contains(&number) => "producer",
            _ => "other",
        };
        Object {
            kind,
            name: subject.name(),
            namespace: subject.namespace(),
            role,
            is_absent: subject.is_absent(),
            place: shape.location.map(place),
            units: shape.units.clone(),
        }
    });
    objects.collect()
}

fn link<'r>(arrow: &Arrow<'r>) -> Link<'r> {
    Link {
        from: arrow.from,
        to: arrow.to,
        line: match arrow.line {
            Line::Tie => "tie",
            Line::Failed => "failed",
            _ if arrow.hop.is_some_and(|it| it.kind == HopKind::DeadLetter) => "dead-letter",
            Line::Sends | Line::Kept | Line::Feeds => "sends",
        },
        label: arrow.label.clone(),
        route: arrow.hop.and_then(|it| it.route),
        after: arrow.hop.and_then(|it| it.after),
        field: arrow.link.map_or("the cluster's default", |it| &it.field),
        uri: arrow.link.and_then(|it| it.uri.as_deref()),
        place: arrow.link.and_then(|it| it.location.as_ref()).map(place),
        units: arrow.units,
    }
}

fn findings<'r>(report: &'r Report, chart: &Chart<'r>) -> Vec<Finding<'r>> {
    // A finding names an object as its file does, which may leave out the namespace. Then the file tells.
    let mut shapes: HashMap<(ObjectKey<'_>, Option<&str>), Vec<usize>> = HashMap::new();
    for (number, (subject, shape)) in chart.shapes.iter().enumerate() {
        if let (Some(key), Some(location)) = (subject.key(), shape.location) {
            let bare = key.without_namespace();
            for name in [(key, None), (bare, Some(location.file.as_str()))] {
                shapes.entry(name).or_default().push(number);
            }
        }
    }
    let mut units: HashMap<Option<String>, Vec<usize>> = HashMap::new();
    for (number, unit) in report.units.iter().enumerate() {
        units.entry(unit.label()).or_default().push(number);
    }
    let findings = report.findings.iter().map(|finding| {
        let file = finding.location.as_ref().map(|it| it.file.as_str());
        let named = finding.objects().map(ObjectRef::key);
        let found = named.filter_map(|key| shapes.get(&(key, file)).or(shapes.get(&(key, None))));
        let in_units = finding
            .units()
            .filter_map(|label| units.get(&label.map(str::to_owned)));
        Finding {
            objects: found.flatten().copied().collect(),
            severity: finding.severity.as_str(),
            code: finding.code.as_str(),
            message: &finding.message,
            help: &finding.help,
            place: finding.location.as_ref().map(place),
            units: in_units.flatten().copied().collect(),
        }
    });
    findings.collect()
}
