//! `trace` for people and for programs.

use std::fmt::Write;

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use resolve_sinks::{
    Arrival, Finding, HopKind, Location, Place, Reached, Repeat, Report, Row, Trace, Tree, Verdict,
};
use serde::Serialize;

use super::json_stream::Each;
use super::{first_few, has_colour, inert, json, notes, plural, print, summary, text};

/// A row that is deeper is indented no further, and says its depth.
const INDENTED_LEVELS: usize = 16;
const NAMES_SHOWN: usize = 5;
const GAPS_SHOWN: usize = 10;

/// Says on stderr what the answer may lack.
pub fn gaps(report: &Report) {
    let blockers = report
        .findings
        .iter()
        .filter(|it| !it.code.can_be_silenced());
    let blockers: Vec<Finding> = blockers.take(GAPS_SHOWN).cloned().collect();
    text::findings(&blockers);
    let skipped = report.skipped.iter().take(GAPS_SHOWN);
    let mut lines: Vec<String> = skipped
        .map(|it| format!("not judged: {}: {}", it.path, it.reason))
        .collect();
    if report.skipped.len() > GAPS_SHOWN {
        lines.push(format!(
            "not judged: {} more, which `check` lists",
            report.skipped.len() - GAPS_SHOWN
        ));
    }
    notes(&[lines, summary::left_out(report)].concat());
}

pub fn print_text(trace: &Trace, report: &Report, is_upstream: bool) -> Result<()> {
    let mut page = Page {
        text: String::new(),
        has_colour: has_colour(&std::io::stdout()),
        is_upstream,
    };
    if let [only] = &trace.trees[..] {
        page.tree(only)?;
    } else {
        for tree in &trace.trees {
            writeln!(page.text, "With {}:", inert(&units(tree, report)))?;
            page.tree(tree)?;
            tree.arrival.iter().try_for_each(|it| page.arrival(it))?;
            page.text.push('\n');
        }
    }
    if !trace.repliers.is_empty() {
        let names: Vec<String> = trace.repliers.iter().map(Place::to_string).collect();
        let names = first_few(&names, NAMES_SHOWN);
        writeln!(
            page.text,
            "not followed: any reply to a Trigger, which goes back to its Broker, from {}",
            inert(&names)
        )?;
    }
    if trace.has_untried_combinations {
        writeln!(
            page.text,
            "not tried: some combinations of alternatives; name the paths that are deployed together"
        )?;
    }
    trace.arrival.iter().try_for_each(|it| page.arrival(it))?;
    print(page.text.as_bytes())
}

fn units(tree: &Tree, report: &Report) -> String {
    let units = tree.units.iter().map(|&it| &report.units[it]);
    let labels: Vec<String> = units
        .map(|it| it.label().unwrap_or_else(|| it.path.clone()))
        .collect();
    match labels.is_empty() {
        true => plural(report.units.len(), "unit"),
        false => first_few(&labels, NAMES_SHOWN),
    }
}

struct Page {
    text: String,
    has_colour: bool,
    is_upstream: bool,
}

impl Page {
    fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }

    fn style_of(&self, verdict: Verdict) -> Style {
        let colour = match verdict {
            Verdict::Yes => AnsiColor::Green,
            Verdict::Maybe => AnsiColor::Yellow,
            Verdict::No => AnsiColor::Red,
        };
        self.style(colour.on_default().bold())
    }

    fn arrival(&mut self, Arrival { verdict, reason }: &Arrival) -> std::fmt::Result {
        let style = self.style_of(*verdict);
        writeln!(
            self.text,
            "{style}{}{style:#}: {}",
            verdict.as_str(),
            inert(reason)
        )
    }

    fn tree(&mut self, tree: &Tree) -> std::fmt::Result {
        let mut last_child = vec![0; tree.rows.len()];
        for (number, row) in tree.rows.iter().enumerate() {
            row.parent.inspect(|&it| last_child[it] = number);
        }
        // The rows above the current one, each with whether it has more siblings to come.
        let mut path: Vec<(usize, bool)> = Vec::new();
        for (number, row) in tree.rows.iter().enumerate() {
            while path.pop_if(|(it, _)| Some(*it) != row.parent).is_some() {}
            let has_more = row.parent.is_some_and(|it| last_child[it] != number);
            for (_, has_more) in path.iter().take(INDENTED_LEVELS).skip(1) {
                self.text.push_str(if *has_more { "│  " } else { "   " });
            }
            if row.parent.is_some() {
                self.text.push_str(if has_more { "├─ " } else { "└─ " });
                if path.len() > INDENTED_LEVELS {
                    write!(self.text, "[{}] ", path.len())?;
                }
                let style = self.style_of(row.verdict);
                write!(self.text, "{style}{}{style:#} ", row.verdict.as_str())?;
            }
            self.row(row)?;
            path.push((number, has_more));
        }
        match (tree.rows.len(), self.is_upstream) {
            (1, true) => writeln!(self.text, "└─ nothing in the input sends it such an event"),
            (1, false) if tree.arrival.is_none() => {
                writeln!(self.text, "└─ no link leads on from it")
            }
            _ => Ok(()),
        }
    }

    fn row(&mut self, row: &Row) -> std::fmt::Result {
        let mut words = row.place.to_string();
        if let Some(reason) = row.reason.as_ref().filter(|_| !row.is_inherited) {
            words.push_str(if row.parent.is_some() { ": " } else { ", " });
            words.push_str(reason);
        }
        words.push_str(match row.repeat {
            None => "",
            Some(Repeat::Loop) => " ↺ a loop",
            Some(Repeat::Above) => " ↑ as above",
            Some(Repeat::Below) => " ↓ as below",
        });
        self.text.push_str(&inert(&words));
        if let Some(Location { file, position, .. }) = &row.location {
            let dim = self.style(Style::new().dimmed());
            write!(self.text, " {dim}({}", inert(file))?;
            position
                .iter()
                .try_for_each(|at| write!(self.text, ":{}", at.line))?;
            write!(self.text, "){dim:#}")?;
        }
        writeln!(self.text)
    }
}

#[derive(Serialize)]
struct PlaceJson<'t> {
    kind: Option<&'t str>,
    group: Option<&'t str>,
    namespace: Option<&'t str>,
    name: Option<&'t str>,
    uri: Option<&'t str>,
}

#[derive(Serialize)]
struct ReachedJson<'t> {
    #[serde(flatten)]
    place: PlaceJson<'t>,
    verdict: &'static str,
    reason: Option<&'t str>,
    via: Option<PlaceJson<'t>>,
    hop: Option<&'static str>,
    location: Option<LocationJson<'t>>,
}

#[derive(Serialize)]
struct LocationJson<'t> {
    file: &'t str,
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Serialize)]
struct AnswerJson<'t, R> {
    verdict: Option<&'static str>,
    reason: Option<&'t str>,
    reached: R,
}

fn place(place: &Place) -> PlaceJson<'_> {
    let object = place.object.as_ref();
    PlaceJson {
        kind: object.map(|it| it.kind.as_str()),
        group: object.map(|it| it.key().group),
        namespace: object.and_then(|it| it.namespace.as_deref()),
        name: object.map(|it| it.name.as_str()),
        uri: place.uri.as_deref(),
    }
}

fn answer<'t>(
    arrival: Option<&'t Arrival>,
    reached: Vec<Reached<'t>>,
) -> AnswerJson<'t, impl Serialize> {
    let one = |it: Reached<'t>| ReachedJson {
        place: place(&it.row.place),
        verdict: it.verdict.as_str(),
        reason: it.reason,
        via: it.via.map(place),
        hop: it.row.kind.map(HopKind::as_str),
        location: it.row.location.as_ref().map(|it| LocationJson {
            file: &it.file,
            line: it.position.as_ref().map(|at| at.line),
            column: it.position.as_ref().map(|at| at.column),
        }),
    };
    AnswerJson {
        verdict: arrival.map(|it| it.verdict.as_str()),
        reason: arrival.map(|it| it.reason.as_str()),
        reached: Each(reached.into_iter().map(one)),
    }
}

pub fn print_json(trace: &Trace, report: &Report) -> Result<()> {
    #[derive(Serialize)]
    struct Alternative<'t, A> {
        units: &'t [usize],
        #[serde(flatten)]
        answer: A,
    }
    #[derive(Serialize)]
    struct Content<'t, A> {
        #[serde(flatten)]
        answer: A,
        alternatives: Vec<Alternative<'t, A>>,
    }
    let trees = trace.trees.iter().filter(|_| trace.trees.len() > 1);
    let alternatives = trees.map(|it| Alternative {
        units: &it.units,
        answer: answer(it.arrival.as_ref(), it.reached()),
    });
    let content = Content {
        answer: answer(trace.arrival.as_ref(), trace.reached()),
        alternatives: alternatives.collect(),
    };
    json::print(report, content)
}
