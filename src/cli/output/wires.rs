//! `explain` for people.

use clap::builder::styling::Style;
use resolve_sinks::{Fate, LinkKind, Part, Wire};

use super::{first_few, inert};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// A longer part pushes its explanation to the right, not everyone's.
const ALIGNED_CHARS: usize = 28;
const OVERLAYS_SHOWN: usize = 10;

pub fn describe(wires: &[Wire]) -> String {
    wires.iter().map(one).collect::<Vec<_>>().join("\n")
}

fn one(wire: &Wire) -> String {
    let place = wire
        .location
        .as_ref()
        .map(|location| format!(" {DIM}({}){DIM:#}", inert(&location.to_string())))
        .unwrap_or_default();
    let mut out = format!(
        "{BOLD}{}{BOLD:#}{place}\n",
        inert(&format!("{}, {}", wire.holder, wire.field))
    );
    let mut row = |name: &str, text: &str| {
        out.push_str(&format!(
            "  {DIM}{name:9}{DIM:#}{}\n",
            inert(text.trim_end())
        ))
    };
    if !wire.overlays.is_empty() {
        row("overlay", &first_few(&wire.overlays, OVERLAYS_SHOWN));
    }
    wire.upstream
        .iter()
        .for_each(|upstream| row("fed by", &upstream.to_string()));
    let absence = if wire.is_target_absent() {
        ", which is not in the input"
    } else {
        ""
    };
    if let Some(selector) = &wire.selector {
        row("selects", selector);
    }
    for target in wire.target.iter().chain(&wire.selected) {
        row(
            "target",
            &format!("{target} ({}){absence}", target.api_version),
        );
    }
    if let Some(filter) = &wire.filter {
        row("filter", filter);
    }
    if wire.kind != LinkKind::Destination {
        return out;
    }
    let rule = wire.rule.as_deref().unwrap_or("none");
    match wire.fate {
        Fate::Literal => row("rule", "none: the author wrote the uri"),
        Fate::Kept => row("rule", &format!("{rule}: the ref is left to Knative")),
        Fate::Failed => row("rule", &format!("{rule}: it has an error")),
        _ if wire.parts.is_empty() => row("rule", &format!("{rule}: an earlier run wrote the uri")),
        _ => row("rule", rule),
    }
    wire.uri.iter().for_each(|uri| row("uri", uri));
    let width = wire
        .parts
        .iter()
        .map(|part| part.text.chars().count())
        .filter(|&chars| chars <= ALIGNED_CHARS)
        .max()
        .unwrap_or_default();
    for (number, part) in wire.parts.iter().enumerate() {
        row(
            if number == 0 { "parts" } else { "" },
            &format!("{:width$}  {}", part.text, origin(part)),
        );
    }
    let is_unprinted = |read: &&String| !wire.parts.iter().any(|part| part.fields.contains(read));
    wire.reads
        .iter()
        .filter(is_unprinted)
        .for_each(|read| row("reads", read));
    wire.deferred.iter().for_each(|it| {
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
