//! `diff` for a pull request or a job summary. Each text of the user's is code, which mentions nobody and links nothing.

use std::collections::HashSet;
use std::fmt::Display;

use resolve_sinks::{Comparison, ConsumerChange, Direction, Finding, Gap, Route, RouteChange};

use super::sides::Sides;
use super::words;
use crate::cli::output::mermaid::{self, ADDED, CHANGED, Mark, REMOVED};
use crate::cli::output::routes::Row;
use crate::cli::output::{inert, shortened};

/// GitHub takes 65,536 characters in a comment, and there are six parts.
const PART_BYTES: usize = 10_000;
const TEXT_CHARS: usize = 400;
/// A chart with more is unreadable.
const CHART_LINKS: usize = 40;

pub fn describe(comparison: &Comparison, sides: &Sides) -> String {
    let base = code(&words::base(sides));
    let mut out = format!(
        "## Event wiring\n\nAgainst {base}: **{}**.\n",
        words::verdict(comparison)
    );
    let gaps = comparison.gaps.iter().map(gap);
    let gaps = section("Not judged", "", gaps);
    // They come first if the rest cannot be trusted.
    out.extend((!comparison.is_complete()).then_some(gaps.as_str()));
    out += &chart(comparison);
    let header = "| | Route | Before | After |\n|---|---|---|---|\n";
    let routes = comparison.routes.iter().map(|it| route(it, sides));
    out += &section("Routes", header, routes);
    let consumers = comparison.consumers.iter().map(|it| consumer(it, sides));
    out += &section("Consumers", "", consumers);
    if !comparison.has_all_consumers {
        out += &format!("\nNote that {}.\n", words::TOO_MANY_PAIRS);
    }
    let with_help = |it: &Finding| format!("{}<br>Help: {}", finding(it), code(&it.help));
    let new = comparison.new_findings.iter().map(with_help);
    out += &section("New findings", "", new);
    let fixed = comparison.fixed_findings.iter().map(finding);
    out += &section(&format!("Findings {}", words::fixed(comparison)), "", fixed);
    out.extend(comparison.is_complete().then_some(gaps.as_str()));
    out
}

fn section(title: &str, header: &str, mut lines: impl ExactSizeIterator<Item = String>) -> String {
    if lines.len() == 0 {
        return String::new();
    }
    let mut out = format!("\n### {title}\n\n{header}");
    while out.len() < PART_BYTES
        && let Some(line) = lines.next()
    {
        out += &format!("{line}\n");
    }
    if lines.len() > 0 {
        out += &format!(
            "\nAnd {} more, which `--output-format json` gives.\n",
            lines.len()
        );
    }
    out
}

/// The text as code after `words`, if there is one.
fn clause(words: &str, text: &Option<impl Display>) -> String {
    let clause = text.as_ref().map(|it| format!("{words} {}", code(it)));
    clause.unwrap_or_default()
}

fn code(text: &dyn Display) -> String {
    let text = shortened(&inert(&text.to_string()), TEXT_CHARS);
    if !text.trim().is_empty() && !text.contains(['`', '|', '<', '>', '\\']) {
        return format!("`{text}`");
    }
    let escape = |c: char| match c.is_ascii_punctuation() && !",./-".contains(c) {
        true => format!("&#{};", u32::from(c)),
        false => c.to_string(),
    };
    format!(
        "<code>{}</code>",
        text.chars().map(escape).collect::<String>()
    )
}

fn route(change: &RouteChange, sides: &Sides) -> String {
    let (route, entry) = (change.route(), words::entry(change, sides));
    let about = format!("{} {}", code(&route.holder), code(&route.field))
        + &clause("<br>at", &route.location)
        + &clause("<br>in", &entry.units);
    let cell = |rows: &[Row]| {
        let rows = rows
            .iter()
            .map(|(name, text)| format!("{name} {}", code(text)));
        rows.collect::<Vec<_>>().join("<br>")
    };
    format!(
        "| {} | {about} | {} | {} |",
        entry.verb,
        cell(&entry.before),
        cell(&entry.after)
    )
}

fn consumer(change: &ConsumerChange, sides: &Sides) -> String {
    let (consumer, producer) = (code(&words::consumer(change)), code(&change.producer));
    let units = clause(" in", &words::consumer_units(change, sides));
    let verb = words::consumer_verb(change);
    format!("- {consumer} {verb} {producer}{units}")
}

fn finding(finding: &Finding) -> String {
    format!("- **{}** `{}`", finding.severity.as_str(), finding.code)
        + &clause(" in", &finding.object)
        + &clause(" at", &finding.location)
        + "<br>"
        + &code(&finding.message)
}

fn gap(gap: &Gap) -> String {
    let path = if gap.path.is_empty() {
        "The input".to_owned()
    } else {
        code(&gap.path)
    };
    format!("- {path}, {}<br>{}", words::side(gap), code(&gap.reason))
}

fn chart(comparison: &Comparison) -> String {
    let mut links: Vec<(&Route, Mark)> = Vec::new();
    for change in &comparison.routes {
        match change {
            RouteChange::Added(new) => links.push((new, ADDED)),
            RouteChange::Removed(old) => links.push((old, REMOVED)),
            RouteChange::Changed(old, new)
                if old.target == new.target && (new.target.is_some() || old.uri == new.uri) =>
            {
                links.push((new, CHANGED));
            }
            RouteChange::Changed(old, new) => links.extend([(&**old, REMOVED), (new, ADDED)]),
        }
    }
    if links.is_empty() {
        return String::new();
    }
    if links.len() > CHART_LINKS {
        return "\nToo much has changed for a chart.\n".to_owned();
    }
    let room = CHART_LINKS - links.len();
    links.extend(context(comparison).take(room).map(|it| (it, None)));
    format!("\n```mermaid\n{}```\n", mermaid::changes(links))
}

/// The other links of the changed holders, so that a Trigger is drawn between its Broker and its subscriber.
fn context(comparison: &Comparison) -> impl Iterator<Item = &Route> {
    let changed = comparison.routes.iter().map(RouteChange::route);
    let holders: HashSet<_> = changed.clone().map(|it| &it.holder).collect();
    let fields: HashSet<_> = changed.map(|it| (&it.holder, &it.field)).collect();
    comparison.of_changed_holders.iter().filter(move |it| {
        it.direction != Direction::Neither
            && holders.contains(&it.holder)
            && !fields.contains(&(&it.holder, &it.field))
    })
}
