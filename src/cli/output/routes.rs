//! `explain` for people.

use resolve_sinks::{Derivation, Fate, Part, Report, Route};

use super::{BOLD, DIM, first_few, inert, summary};

/// A longer part pushes its explanation to the right, not everyone's.
const ALIGNED_CHARS: usize = 28;
const UNITS_SHOWN: usize = 10;

/// A name, and a text.
pub(super) type Row = (&'static str, String);

pub fn describe(report: &Report) -> String {
    let routes = report.routes.iter().map(|it| one(it, report));
    routes.collect::<Vec<_>>().join("\n")
}

fn one(route: &Route, report: &Report) -> String {
    let title = format!("{}, {}", route.holder, route.field);
    let mut out = format!("{BOLD}{}{BOLD:#}", inert(&title));
    if let Some(location) = &route.location {
        out += &format!(" {DIM}({}){DIM:#}", inert(&location.to_string()));
    }
    out.push('\n');
    for (name, text) in rows(route, &summary::units_of(route, report)) {
        out += &format!("  {DIM}{name:9}{DIM:#}{}\n", inert(text.trim_end()));
    }
    out
}

fn rows(route: &Route, units: &[String]) -> Vec<Row> {
    let made = route.derivation.as_ref();
    let upstream = made.and_then(|it| it.upstream.as_ref());
    let mut rows = Vec::new();
    rows.extend((!units.is_empty()).then(|| ("unit", first_few(units, UNITS_SHOWN))));
    rows.extend(upstream.map(|it| ("fed by", it.to_string())));
    rows.extend(target_rows(route, true));
    rows.extend(made.map(|it| ("rule", rule(it))));
    rows.extend(route.uri.clone().map(|it| ("uri", it)));
    rows.extend(made.into_iter().flat_map(derivation_rows));
    rows
}

/// What the link leads to, and for which events.
pub(super) fn target_rows(route: &Route, with_version: bool) -> Vec<Row> {
    let mut rows = Vec::from_iter(route.selector.clone().map(|it| ("selects", it)));
    for target in route.target.iter().chain(&route.selected) {
        let mut text = target.to_string();
        if with_version {
            text += &format!(" ({})", target.api_version);
        }
        if route.is_target_absent {
            text += ", which is not in the input";
        }
        rows.push(("target", text));
    }
    rows.extend(route.filter.clone().map(|it| ("filter", it)));
    rows
}

fn rule(made: &Derivation) -> String {
    let rule = made.rule.as_deref().unwrap_or("none");
    match made.fate {
        Fate::Literal => "none: the author wrote the uri".to_owned(),
        Fate::Kept => format!("{rule}: the ref is left to Knative"),
        Fate::Failed => format!("{rule}: it has an error"),
        _ if made.parts.is_empty() => format!("{rule}: an earlier run wrote the uri"),
        _ => rule.to_owned(),
    }
}

fn derivation_rows(made: &Derivation) -> Vec<Row> {
    let widths = made.parts.iter().map(|part| part.text.chars().count());
    let width = widths.filter(|&it| it <= ALIGNED_CHARS).max().unwrap_or(0);
    let mut rows = Vec::new();
    for part in &made.parts {
        let name = if rows.is_empty() { "parts" } else { "" };
        rows.push((name, format!("{:width$}  {}", part.text, origin(part))));
    }
    for read in &made.reads {
        if !made.parts.iter().any(|part| part.fields.contains(read)) {
            rows.push(("reads", read.clone()));
        }
    }
    for it in &made.deferred {
        let text = format!(
            "{} is filled at apply time from {} {}",
            it.token, it.source, it.path
        );
        rows.push(("deferred", text));
    }
    rows
}

fn origin(part: &Part) -> String {
    // `ref.name` says all that `ref $.name` would.
    let mut fields = part.fields.clone();
    fields.retain(|field| !field.starts_with("ref $"));
    match &part.expression {
        Some(expression) if fields.is_empty() => expression.clone(),
        Some(expression) => format!("{expression}, from {}", fields.join(" and ")),
        None => String::new(),
    }
}
