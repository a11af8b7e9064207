//! `diff` for a terminal.

use clap::builder::styling::{AnsiColor, Style};
use resolve_sinks::{Comparison, ConsumerChange, Finding, RouteChange};

use super::sides::Sides;
use super::words;
use crate::cli::output::inert;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
/// Of those that hide no change.
const GAPS_SHOWN: usize = 10;

pub fn describe(comparison: &Comparison<'_>, sides: &Sides) -> String {
    let mut blocks: Vec<String> = comparison
        .routes
        .iter()
        .map(|it| route(it, sides))
        .collect();
    let consumers = comparison
        .consumers
        .chunk_by(|a, b| words::consumer(a) == words::consumer(b));
    blocks.extend(consumers.map(|it| consumer(it, sides)));
    blocks.extend((!comparison.has_all_consumers).then(|| line(YELLOW, words::TOO_MANY_PAIRS)));
    blocks.extend(
        comparison.new_findings.iter().map(|it| {
            finding(RED, "new", it) + &line(Style::new(), &format!("  help: {}", it.help))
        }),
    );
    let fixed = words::fixed(comparison);
    blocks.extend(
        comparison
            .fixed_findings
            .iter()
            .map(|it| finding(GREEN, fixed, it)),
    );
    blocks.extend((!comparison.gaps.is_empty()).then(|| gaps(comparison)));
    let verdict = format!(
        "against {}: {}",
        words::base(sides),
        words::verdict(comparison)
    );
    blocks.push(line(Style::new(), &verdict));
    blocks.join("\n")
}

fn line(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}\n", inert(text))
}

fn route(change: &RouteChange, sides: &Sides) -> String {
    let (route, entry) = (change.route(), words::entry(change, sides));
    let title = format!("{}: {}, {}", entry.verb, route.holder, route.field);
    let place = route.location.as_ref().map(|it| format!(" ({it})"));
    let mut out = format!(
        "{BOLD}{}{BOLD:#}{}",
        inert(&title),
        line(DIM, &place.unwrap_or_default())
    );
    let units: Vec<_> = entry.units.into_iter().map(|it| ("unit", it)).collect();
    for (style, sign, rows) in [
        (Style::new(), ' ', units),
        (RED, '-', entry.before),
        (GREEN, '+', entry.after),
    ] {
        out.extend(
            rows.iter()
                .map(|(name, text)| line(style, &format!("  {sign} {name:9}{text}"))),
        );
    }
    out
}

fn consumer(changes: &[ConsumerChange<'_>], sides: &Sides) -> String {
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
    let about = finding
        .object
        .iter()
        .map(ToString::to_string)
        .chain(finding.field.clone());
    let about: String = about
        .enumerate()
        .map(|(at, it)| format!("{} {it}", if at == 0 { ":" } else { "," }))
        .collect();
    let place = finding.location.as_ref().map(|it| format!(" ({it})"));
    format!(
        "{style}{how} {}[{}]{style:#}{}{}{}",
        finding.severity.as_str(),
        finding.code,
        inert(&about),
        line(DIM, &place.unwrap_or_default()),
        line(Style::new(), &format!("  {}", finding.message)),
    )
}

fn gaps(comparison: &Comparison<'_>) -> String {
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
