//! `diff` for a terminal.

use clap::builder::styling::Style;
use resolve_sinks::{Comparison, ConsumerChange, Finding, Location, RouteChange};

use super::sides::Sides;
use super::words;
use crate::cli::output::{BOLD, DIM, GREEN, PLAIN, RED, YELLOW, inert, styled_line as line};

/// Of those that hide no change.
const GAPS_SHOWN: usize = 10;

pub fn describe(comparison: &Comparison, sides: &Sides) -> String {
    let mut blocks = Vec::from_iter(comparison.routes.iter().map(|it| route(it, sides)));
    blocks.extend(words::by_consumer(comparison).map(|it| consumer(it, sides)));
    blocks.extend((!comparison.has_all_consumers).then(|| line(YELLOW, words::TOO_MANY_PAIRS)));
    for new in &comparison.new_findings {
        blocks.push(finding(RED, "new", new) + &line(PLAIN, &format!("  help: {}", new.help)));
    }
    let fixed = words::fixed(comparison);
    for old in &comparison.fixed_findings {
        blocks.push(finding(GREEN, fixed, old));
    }
    blocks.extend((!comparison.gaps.is_empty()).then(|| gaps(comparison)));
    let (base, verdict) = (words::base(sides), words::verdict(comparison));
    blocks.push(line(PLAIN, &format!("against {base}: {verdict}")));
    blocks.join("\n")
}

/// The end of a title's line.
fn place(location: Option<&Location>) -> String {
    line(
        DIM,
        &location.map(|it| format!(" ({it})")).unwrap_or_default(),
    )
}

fn route(change: &RouteChange, sides: &Sides) -> String {
    let (route, entry) = (change.route(), words::entry(change, sides));
    let title = format!("{}: {}, {}", entry.verb, route.holder, route.field);
    let mut out = format!("{BOLD}{}{BOLD:#}", inert(&title)) + &place(route.location.as_ref());
    let units: Vec<_> = entry.units.into_iter().map(|it| ("unit", it)).collect();
    for (style, sign, rows) in [
        (PLAIN, ' ', units),
        (RED, '-', entry.before),
        (GREEN, '+', entry.after),
    ] {
        for (name, text) in rows {
            out += &line(style, &format!("  {sign} {name:9}{text}"));
        }
    }
    out
}

fn consumer(changes: &[ConsumerChange], sides: &Sides) -> String {
    let mut out = line(BOLD, &format!("consumer: {}", words::consumer(&changes[0])));
    for change in changes {
        let (style, sign) = if change.is_gained {
            (GREEN, '+')
        } else {
            (RED, '-')
        };
        let mut text = format!(
            "  {sign} {} {}",
            words::consumer_verb(change),
            change.producer
        );
        text.extend(words::consumer_units(change, sides).map(|it| format!(" ({it})")));
        out += &line(style, &text);
    }
    out
}

fn finding(style: Style, how: &str, finding: &Finding) -> String {
    let about = finding.subject().map(|it| format!(": {it}"));
    format!(
        "{style}{how} {}[{}]{style:#}{}{}{}",
        finding.severity.as_str(),
        finding.code,
        inert(&about.unwrap_or_default()),
        place(finding.location.as_ref()),
        line(PLAIN, &format!("  {}", finding.message)),
    )
}

fn gaps(comparison: &Comparison) -> String {
    let gaps = &comparison.gaps;
    let shown = gaps.iter().filter(|it| it.may_hide_change).count() + GAPS_SHOWN;
    let mut out: String = gaps
        .iter()
        .take(shown)
        .map(|it| line(YELLOW, &words::gap_line(it)))
        .collect();
    if gaps.len() > shown {
        out += &format!(
            "and {} more, which `--output-format json` gives\n",
            gaps.len() - shown
        );
    }
    out
}
