//! A chart as a Mermaid flowchart, with a box for each namespace.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;
use resolve_sinks::{ObjectRef, Report, Route};
use sha2::{Digest, Sha256};

use super::chart::{Arrow, Chart, Line, Subject};
use super::{first_few, shortened, summary};

/// A longer label is cut short, or it would push the picture apart.
const LABEL_CHARS: usize = 80;
const UNITS_SHOWN: usize = 3;
/// How much of a name its id repeats, for those who read the text.
const ID_CHARS: usize = 20;
/// With its default settings, Mermaid draws no more than this.
const MAX_ARROWS: usize = 500;
const MAX_CHARS: usize = 50_000;

/// What a change did to a link: a word, for those who cannot tell the colours apart, and the colour.
pub type Mark = Option<(&'static str, &'static str)>;
pub const ADDED: Mark = Some(("added", "#2da44e"));
pub const REMOVED: Mark = Some(("removed", "#e5534b"));
pub const CHANGED: Mark = Some(("changed", "#c69026"));

/// The whole flow.
pub fn flowchart(report: &Report) -> String {
    let mut units: HashMap<&ObjectRef, HashSet<usize>> = HashMap::new();
    for link in &report.routes {
        units.entry(&link.holder).or_default().extend(&link.units);
    }
    // The units that have the link, unless all that have its holder do.
    let only_in = |arrow: &Arrow<'_>| {
        let link = arrow
            .link
            .filter(|it| it.units.len() < units[&it.holder].len())?;
        let names = summary::units_of(link, report);
        (!names.is_empty()).then(|| format!("in {}", first_few(&names, UNITS_SHOWN)))
    };
    let chart = Chart::of(report);
    draw(&chart, chart.arrows.iter().map(|it| (only_in(it), None)))
}

/// Some links, each with what a change did to it.
pub fn changes<'r>(links: impl IntoIterator<Item = (&'r Route, Mark)>) -> String {
    let mut chart = Chart::default();
    let mut marks = Vec::new();
    for (link, mark) in links {
        chart.add_link(link);
        marks.resize(chart.arrows.len(), mark);
    }
    let extras = |mark: Mark| (mark.map(|it| it.0.to_owned()), mark.map(|it| it.1));
    draw(&chart, marks.into_iter().map(extras))
}

/// What to tell the user about a flowchart that Mermaid will refuse.
pub fn too_large(flowchart: &str) -> Option<&'static str> {
    let arrows = flowchart.lines().filter(|line| {
        let second_word = line.split_whitespace().nth(1);
        second_word.is_some_and(|it| it.starts_with(['-', '=']))
    });
    (arrows.count() > MAX_ARROWS || flowchart.len() > MAX_CHARS).then_some(
        "this chart is larger than Mermaid draws by default; use `--focus OBJECT` or `--output-format html`",
    )
}

/// `extras` has, for each arrow, a second line for its label and a colour.
fn draw(
    chart: &Chart<'_>,
    extras: impl Iterator<Item = (Option<String>, Option<&'static str>)>,
) -> String {
    let ids: Vec<String> = chart.shapes.keys().map(|&it| id_of(it)).collect();
    let mut text = format!("flowchart LR\n{}", shapes(chart, &ids));
    let arrows = chart.arrows.iter().zip(extras);
    let lines: IndexSet<_> = arrows
        .map(|(it, (note, colour))| (arrow(it, note, &ids), colour))
        .collect();
    let mut coloured: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (number, (line, colour)) in lines.iter().enumerate() {
        text += line;
        if let Some(colour) = colour {
            coloured.entry(colour).or_default().push(number.to_string());
        }
    }
    for (colour, numbers) in coloured {
        text += &format!(
            "  linkStyle {} stroke:{colour},stroke-width:3px\n",
            numbers.join(",")
        );
    }
    if chart.shapes.keys().any(|it| it.is_absent()) {
        text += "  classDef absent stroke-dasharray: 5 5,fill:none\n";
    }
    text
}

fn shapes(chart: &Chart<'_>, ids: &[String]) -> String {
    let mut namespaces: BTreeMap<Option<&str>, Vec<String>> = BTreeMap::new();
    for (&subject, id) in chart.shapes.keys().zip(ids) {
        let line = format!("{id}{}", shape(subject));
        namespaces
            .entry(subject.namespace())
            .or_default()
            .push(line);
    }
    let mut text = String::new();
    for (namespace, lines) in namespaces {
        let Some(namespace) = namespace else {
            text.extend(lines.iter().map(|it| format!("  {it}\n")));
            continue;
        };
        text += &format!(
            "  subgraph {}[\"{}\"]\n",
            id(namespace, &["namespace"]),
            label(namespace)
        );
        // Mermaid would turn a box that no arrow leaves on its side.
        text += "    direction LR\n";
        text.extend(lines.iter().map(|it| format!("    {it}\n")));
        text += "  end\n";
    }
    text
}

fn shape(subject: Subject<'_>) -> String {
    let name = label(subject.name());
    match subject.key().map(|it| label(it.kind)) {
        None => format!("([\"{name}\"])"),
        Some(kind) if subject.is_absent() => format!("[\"{kind}<br>{name}<br>absent\"]:::absent"),
        Some(kind) if subject.is_hub() => format!("{{{{\"{kind}<br>{name}\"}}}}"),
        Some(kind) => format!("[\"{kind}<br>{name}\"]"),
    }
}

fn arrow(arrow: &Arrow<'_>, note: Option<String>, ids: &[String]) -> String {
    let line = match arrow.line {
        Line::Sends => "-->",
        Line::Kept => "-.->",
        Line::Failed => "--x",
        Line::Feeds => "==>",
        Line::Tie => "-.-",
    };
    let own = arrow.label.as_ref().map(|it| shortened(it, LABEL_CHARS));
    let lines: Vec<String> = own.iter().chain(&note).map(|it| label(it)).collect();
    let text = match lines.is_empty() {
        true => String::new(),
        false => format!("|\"{}\"|", lines.join("<br>")),
    };
    format!("  {} {line}{text} {}\n", ids[arrow.from], ids[arrow.to])
}

/// It depends on nothing but the subject, so it stays when others come and go.
fn id_of(subject: Subject<'_>) -> String {
    let (key, detail) = match subject {
        Subject::Object { key, is_absent } => (key, if is_absent { "absent" } else { "" }),
        Subject::Unknown { holder, field, .. } => (holder, field),
        Subject::Url(url) => return id("url", &[url]),
    };
    let namespace = key.namespace.unwrap_or_default();
    id(key.name, &[key.group, key.kind, namespace, detail])
}

/// Letters, digits and `_` only, so that no name can be taken for syntax.
fn id(name: &str, rest: &[&str]) -> String {
    let hash = Sha256::digest(format!("{name}\0{}", rest.join("\0")));
    let letters = name
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(ID_CHARS);
    let digits: String = hash[..4].iter().map(|it| format!("{it:02x}")).collect();
    format!("{}_{digits}", letters.collect::<String>())
}

/// Anything that could be Mermaid, Markdown or HTML becomes an entity code.
fn label(text: &str) -> String {
    let escape = |c: char| {
        if c.is_alphanumeric() || "-./ ".contains(c) {
            c.to_string()
        } else {
            format!("#{};", u32::from(c))
        }
    };
    let escaped: String = text.chars().map(escape).collect();
    match escaped.as_str() {
        // Mermaid refuses an empty label, and finds `direction TB` even inside quotes.
        "" => "#32;".to_owned(),
        _ => escaped.replace("direction ", "direction#32;"),
    }
}
