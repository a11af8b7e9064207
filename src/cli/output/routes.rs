//! `explain` for people.

use clap::builder::styling::Style;
use resolve_sinks::{Fate, Part, Report, Route};

use super::{first_few, inert, summary};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// A longer part pushes its explanation to the right, not everyone's.
const ALIGNED_CHARS: usize = 28;
const UNITS_SHOWN: usize = 10;

pub fn describe(report: &Report) -> String {
    let routes = report
        .routes
        .iter()
        .map(|it| one(it, &summary::units_of(it, report)));
    routes.collect::<Vec<_>>().join("\n")
}

fn one(route: &Route, units: &[String]) -> String {
    let place = route
        .location
        .as_ref()
        .map(|location| format!(" {DIM}({}){DIM:#}", inert(&location.to_string())))
        .unwrap_or_default();
    let mut out = format!(
        "{BOLD}{}{BOLD:#}{place}\n",
        inert(&format!("{}, {}", route.holder, route.field))
    );
    let mut row = |name: &str, text: &str| {
        out.push_str(&format!(
            "  {DIM}{name:9}{DIM:#}{}\n",
            inert(text.trim_end())
        ))
    };
    if !units.is_empty() {
        row("unit", &first_few(units, UNITS_SHOWN));
    }
    if let Some(upstream) = route
        .derivation
        .as_ref()
        .and_then(|it| it.upstream.as_ref())
    {
        row("fed by", &upstream.to_string());
    }
    let absence = if route.is_target_absent {
        ", which is not in the input"
    } else {
        ""
    };
    if let Some(selector) = &route.selector {
        row("selects", selector);
    }
    for target in route.target.iter().chain(&route.selected) {
        row(
            "target",
            &format!("{target} ({}){absence}", target.api_version),
        );
    }
    if let Some(filter) = &route.filter {
        row("filter", filter);
    }
    let Some(made) = &route.derivation else {
        route.uri.iter().for_each(|uri| row("uri", uri));
        return out;
    };
    let rule = made.rule.as_deref().unwrap_or("none");
    match made.fate {
        Fate::Literal => row("rule", "none: the author wrote the uri"),
        Fate::Kept => row("rule", &format!("{rule}: the ref is left to Knative")),
        Fate::Failed => row("rule", &format!("{rule}: it has an error")),
        _ if made.parts.is_empty() => row("rule", &format!("{rule}: an earlier run wrote the uri")),
        _ => row("rule", rule),
    }
    route.uri.iter().for_each(|uri| row("uri", uri));
    let width = made
        .parts
        .iter()
        .map(|part| part.text.chars().count())
        .filter(|&chars| chars <= ALIGNED_CHARS)
        .max()
        .unwrap_or_default();
    for (number, part) in made.parts.iter().enumerate() {
        row(
            if number == 0 { "parts" } else { "" },
            &format!("{:width$}  {}", part.text, origin(part)),
        );
    }
    let is_unprinted = |read: &&String| !made.parts.iter().any(|part| part.fields.contains(read));
    made.reads
        .iter()
        .filter(is_unprinted)
        .for_each(|read| row("reads", read));
    made.deferred.iter().for_each(|it| {
        row(
            "deferred",
            &format!(
                "{} is filled at apply time from {} {}",
                it.token, it.source, it.path
            ),
        )
    });
    out
}

fn origin(part: &Part) -> String {
    // `ref.name` says all that `ref $.name` would.
    let fields: Vec<&str> = part
        .fields
        .iter()
        .map(String::as_str)
        .filter(|field| !field.starts_with("ref $"))
        .collect();
    match &part.expression {
        Some(expression) if fields.is_empty() => expression.clone(),
        Some(expression) => format!("{expression}, from {}", fields.join(" and ")),
        None => String::new(),
    }
}
