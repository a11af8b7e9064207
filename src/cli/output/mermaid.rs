//! The event flow as a Mermaid flowchart. A resolved ref is a solid arrow, and a kept one is dotted.

use std::collections::{BTreeSet, HashMap, HashSet};

use resolve_sinks::{Direction, Fate, ObjectRef, Report, Route};

use super::{first_few, summary};

struct Chart<'w> {
    report: &'w Report,
    /// The units that have each holder.
    units: HashMap<&'w ObjectRef, HashSet<usize>>,
    ids: HashMap<String, usize>,
    nodes: String,
    edges: String,
    absent: BTreeSet<usize>,
}

impl Chart<'_> {
    /// Node ids are ours, so no name can be taken for syntax.
    fn node(&mut self, identity: String, shape: impl FnOnce() -> String) -> usize {
        let next = self.ids.len();
        *self.ids.entry(identity).or_insert_with(|| {
            self.nodes.push_str(&format!("  n{next}{}\n", shape()));
            next
        })
    }

    fn object(&mut self, object: &ObjectRef, note: &str) -> usize {
        let group = object
            .api_version
            .rsplit_once('/')
            .map_or("", |(group, _)| group);
        let name = object
            .namespace
            .iter()
            .chain([&object.name])
            .map(|part| label(part))
            .collect::<Vec<_>>()
            .join("/");
        // What one overlay lacks, another may have, so the note is part of the identity.
        self.node(format!("{group} {object}{note}"), || {
            format!("[\"{}<br>{name}{note}\"]", label(&object.kind))
        })
    }

    fn text(&mut self, text: &str) -> usize {
        self.node(text.to_owned(), || format!("([\"{}\"])", label(text)))
    }

    fn target(&mut self, link: &Route) -> Option<usize> {
        let target = link.target.as_ref()?;
        if !link.is_target_absent {
            return Some(self.object(target, ""));
        }
        let id = self.object(target, "<br>absent");
        self.absent.insert(id);
        Some(id)
    }

    /// The units that have the link, unless all that have its holder do.
    fn only_in(&self, link: &Route) -> Option<String> {
        let is_in_all = link.units.len() >= self.units.get(&link.holder)?.len();
        let units = summary::units_of(link, self.report);
        (!is_in_all && !units.is_empty()).then(|| format!("in {}", first_few(&units, UNITS_SHOWN)))
    }

    fn edge(&mut self, link: &Route, from: usize, arrow: &str, text: Option<&str>, to: usize) {
        let only_in = self.only_in(link);
        let lines: Vec<String> = text
            .into_iter()
            .chain(only_in.as_deref())
            .map(label)
            .collect();
        let text = if lines.is_empty() {
            String::new()
        } else {
            format!("|\"{}\"|", lines.join("<br>"))
        };
        self.edges
            .push_str(&format!("  n{from} {arrow}{text} n{to}\n"));
    }

    fn destination(&mut self, link: &Route) {
        let holder = self.object(&link.holder, "");
        let Some(target) = self
            .target(link)
            .or_else(|| Some(self.text(link.uri.as_ref()?)))
        else {
            return;
        };
        let arrow = match link.derivation.as_ref().map(|it| it.fate) {
            Some(Fate::Kept) => "-.->",
            None if link.uri.is_none() => "-.->",
            Some(Fate::Failed) => "--x",
            _ => "-->",
        };
        self.edge(
            link,
            holder,
            arrow,
            Some(link.field.trim_start_matches("spec.")),
            target,
        );
    }

    /// Events go the other way: from the Broker or channel to the holder.
    fn feed(&mut self, link: &Route) {
        let upstream = self.target(link);
        let holder = self.object(&link.holder, "");
        let filter =
            link.filter
                .as_ref()
                .map(|filter| match filter.char_indices().nth(FILTER_CHARS) {
                    Some((end, _)) => format!("{}…", &filter[..end]),
                    None => filter.clone(),
                });
        if let Some(upstream) = upstream {
            self.edge(link, upstream, "==>", filter.as_deref(), holder);
        }
    }

    /// A link that no event travels on.
    fn tie(&mut self, link: &Route) {
        let mut others: Vec<usize> = self.target(link).into_iter().collect();
        for object in &link.selected {
            others.push(self.object(object, ""));
        }
        if let Some(selector) = link.selector.as_ref().filter(|_| others.is_empty()) {
            others.push(self.text(selector));
        }
        let holder = self.object(&link.holder, "");
        for other in others {
            self.edge(link, other, "-.-", Some(link.kind.as_str()), holder);
        }
    }
}

/// A longer filter is cut short, or it would push the picture apart.
const FILTER_CHARS: usize = 80;
const UNITS_SHOWN: usize = 3;

pub fn flowchart(report: &Report) -> String {
    let mut chart = Chart {
        report,
        units: HashMap::new(),
        ids: HashMap::new(),
        nodes: String::new(),
        edges: String::new(),
        absent: BTreeSet::new(),
    };
    for link in &report.routes {
        chart
            .units
            .entry(&link.holder)
            .or_default()
            .extend(&link.units);
    }
    for link in &report.routes {
        match link.direction {
            Direction::FromHolder => chart.destination(link),
            Direction::ToHolder => chart.feed(link),
            Direction::Neither => chart.tie(link),
        }
    }
    let mut text = format!("flowchart LR\n{}{}", chart.nodes, chart.edges);
    if !chart.absent.is_empty() {
        let ids: Vec<String> = chart.absent.iter().map(|id| format!("n{id}")).collect();
        text.push_str("  classDef absent stroke-dasharray: 5 5,fill:none\n");
        text.push_str(&format!("  class {} absent\n", ids.join(",")));
    }
    text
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
    text.chars().map(escape).collect()
}
