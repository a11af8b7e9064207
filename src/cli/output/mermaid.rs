//! The event flow as a Mermaid flowchart. A resolved ref is a solid arrow, and a kept one is dotted.

use std::collections::{HashMap, HashSet};

use resolve_sinks::{Fate, ObjectRef, Wire};

#[derive(Default)]
struct Chart {
    ids: HashMap<String, usize>,
    nodes: String,
}

impl Chart {
    /// Node ids are ours, so no name can be taken for syntax.
    fn node(&mut self, identity: String, shape: impl FnOnce() -> String) -> usize {
        let next = self.ids.len();
        *self.ids.entry(identity).or_insert_with(|| {
            self.nodes.push_str(&format!("  n{next}{}\n", shape()));
            next
        })
    }

    fn object(&mut self, object: &ObjectRef) -> usize {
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
        self.node(format!("{group} {object}"), || {
            format!("[\"{}<br>{name}\"]", label(&object.kind))
        })
    }
}

pub fn flowchart(wires: &[Wire]) -> String {
    let (mut chart, mut edges, mut fed) = (Chart::default(), String::new(), HashSet::new());
    for wire in wires {
        let upstream = wire
            .upstream
            .as_ref()
            .map(|upstream| chart.object(upstream));
        let holder = chart.object(&wire.holder);
        if let Some(upstream) = upstream.filter(|upstream| fed.insert((*upstream, holder))) {
            edges.push_str(&format!("  n{upstream} ==> n{holder}\n"));
        }
        let target = match (&wire.target, &wire.uri) {
            (Some(target), _) => chart.object(target),
            (None, Some(uri)) => chart.node(uri.clone(), || format!("([\"{}\"])", label(uri))),
            (None, None) => continue,
        };
        let arrow = match wire.fate {
            Fate::Kept => "-.->",
            Fate::Failed => "--x",
            _ => "-->",
        };
        edges.push_str(&format!(
            "  n{holder} {arrow}|\"{}\"| n{target}\n",
            label(wire.field.trim_start_matches("spec."))
        ));
    }
    format!("flowchart LR\n{}{edges}", chart.nodes)
}

/// Anything that could be Mermaid, Markdown or HTML becomes an entity code.
fn label(text: &str) -> String {
    let escape = |c: char| {
        if c.is_alphanumeric() || "-./".contains(c) {
            c.to_string()
        } else {
            format!("#{};", u32::from(c))
        }
    };
    text.chars().map(escape).collect()
}
