//! `diff` for a pull request or a job summary. Each text of the user's is code, which mentions nobody and links nothing.

use std::collections::HashSet;

use resolve_sinks::{Comparison, ConsumerChange, Direction, Finding, Gap, Route, RouteChange};

use super::sides::Sides;
use super::words::{self, Row};
use crate::cli::output::inert;
use crate::cli::output::mermaid::{self, Mark};

/// GitHub takes 65,536 characters in a comment, and there are six parts.
const PART_BYTES: usize = 10_000;
const TEXT_CHARS: usize = 400;
/// A chart with more is unreadable.
const CHART_LINKS: usize = 40;

pub fn describe(comparison: &Comparison<'_>, sides: &Sides) -> String {
    let base = code(&words::base(sides));
    let mut out = format!(
        "## Event wiring\n\nAgainst {base}: **{}**.\n",
        words::verdict(comparison)
    );
    let gaps = comparison.gaps.iter().map(gap);
    let gaps = section("Not judged", "", gaps);
    // They come first if the rest cannot be trusted.
    out.extend((!comparison.is_complete()).then_some(gaps.as_str()));
    out += &chart(comparison, sides);
    let header = "| | Route | Before | After |\n|---|---|---|---|\n";
    out += &section(
        "Routes",
        header,
        comparison.routes.iter().map(|it| route(it, sides)),
    );
    out += &section(
        "Consumers",
        "",
        comparison.consumers.iter().map(|it| consumer(it, sides)),
    );
    if !comparison.has_all_consumers {
        out += &format!("\nNote that {}.\n", words::TOO_MANY_PAIRS);
    }
    let new = comparison.new_findings.iter();
    out += &section(
        "New findings",
        "",
        new.map(|it| format!("{}<br>Help: {}", finding(it), code(&it.help))),
    );
    let fixed = format!("Findings {}", words::fixed(comparison));
    out += &section(
        &fixed,
        "",
        comparison.fixed_findings.iter().map(|it| finding(it)),
    );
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

fn code(text: &str) -> String {
    let mut text = inert(text).into_owned();
    if let Some((end, _)) = text.char_indices().nth(TEXT_CHARS) {
        text.replace_range(end.., "…");
    }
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
    let mut about = format!("{} {}", code(&route.holder.to_string()), code(&route.field));
    about.extend(
        route
            .location
            .as_ref()
            .map(|it| format!("<br>at {}", code(&it.to_string()))),
    );
    about.extend(entry.units.map(|it| format!("<br>in {}", code(&it))));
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

fn consumer(change: &ConsumerChange<'_>, sides: &Sides) -> String {
    let (consumer, producer) = (
        code(&words::consumer(change)),
        code(&change.producer.to_string()),
    );
    let mut line = format!("- {consumer} {} {producer}", words::consumer_verb(change));
    line.extend(words::consumer_units(change, sides).map(|it| format!(" in {}", code(&it))));
    line
}

fn finding(finding: &Finding) -> String {
    let mut line = format!("- **{}** `{}`", finding.severity.as_str(), finding.code);
    line.extend(
        finding
            .object
            .as_ref()
            .map(|it| format!(" in {}", code(&it.to_string()))),
    );
    line.extend(
        finding
            .location
            .as_ref()
            .map(|it| format!(" at {}", code(&it.to_string()))),
    );
    line + "<br>" + &code(&finding.message)
}

fn gap(gap: &Gap) -> String {
    let path = if gap.path.is_empty() {
        "The input".to_owned()
    } else {
        code(&gap.path)
    };
    format!("- {path}, {}<br>{}", words::side(gap), code(&gap.reason))
}

fn chart(comparison: &Comparison<'_>, sides: &Sides) -> String {
    let mut links: Vec<(&Route, Mark)> = Vec::new();
    for change in &comparison.routes {
        match change {
            RouteChange::Added(new) => links.push((new, Mark::Added)),
            RouteChange::Removed(old) => links.push((old, Mark::Removed)),
            RouteChange::Changed(old, new)
                if old.target == new.target && (new.target.is_some() || old.uri == new.uri) =>
            {
                links.push((new, Mark::Changed));
            }
            RouteChange::Changed(old, new) => {
                links.extend([(&**old, Mark::Removed), (new, Mark::Added)])
            }
        }
    }
    if links.is_empty() {
        return String::new();
    }
    if links.len() > CHART_LINKS {
        return "\nToo much has changed for a chart.\n".to_owned();
    }
    let room = CHART_LINKS - links.len();
    links.extend(
        context(comparison, sides)
            .take(room)
            .map(|it| (it, Mark::Same)),
    );
    format!("\n```mermaid\n{}```\n", mermaid::changes(links))
}

/// The other links of the changed holders, so that a Trigger is drawn between its Broker and its subscriber.
fn context<'s>(
    comparison: &'s Comparison<'_>,
    sides: &'s Sides,
) -> impl Iterator<Item = &'s Route> {
    let changed = comparison.routes.iter().map(RouteChange::route);
    let holders: HashSet<_> = changed.clone().map(|it| &it.holder).collect();
    let fields: HashSet<_> = changed.map(|it| (&it.holder, &it.field)).collect();
    sides.now.routes.iter().filter(move |it| {
        it.direction != Direction::Neither
            && holders.contains(&it.holder)
            && !fields.contains(&(&it.holder, &it.field))
    })
}
