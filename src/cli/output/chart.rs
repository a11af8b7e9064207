//! What a picture shows, whatever draws it: shapes, and the arrows between them.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;
use resolve_sinks::{
    Direction, Fate, FlowHop, HopKind, Location, ObjectKey, ObjectRef, Report, Route,
};

#[derive(Default)]
pub struct Chart<'r> {
    pub shapes: IndexMap<Subject<'r>, Shape<'r>>,
    pub arrows: Vec<Arrow<'r>>,
}

/// What a shape stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject<'r> {
    /// What one overlay lacks, another may have, so the two are different shapes.
    Object {
        key: ObjectKey<'r>,
        is_absent: bool,
    },
    Url(&'r str),
    /// Whatever a link leads to that has neither a target nor a URL.
    Unknown {
        holder: ObjectKey<'r>,
        field: &'r str,
        selector: Option<&'r str>,
    },
}

#[derive(Default)]
pub struct Shape<'r> {
    pub location: Option<&'r Location>,
    /// Those of its arrows.
    pub units: BTreeSet<usize>,
}

pub struct Arrow<'r> {
    /// Its ends, by their places among the shapes.
    pub from: usize,
    pub to: usize,
    pub line: Line,
    /// A link that is drawn by itself has none.
    pub hop: Option<&'r FlowHop>,
    pub label: Option<String>,
    /// A dead-letter sink from the cluster's defaults has none.
    pub link: Option<&'r Route>,
    pub units: &'r [usize],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Line {
    Sends,
    /// By a ref that is left to Knative.
    Kept,
    Failed,
    /// From a Broker or a channel.
    Feeds,
    /// No event travels on it.
    Tie,
}

impl<'r> Subject<'r> {
    /// `link` is the one that leads to the object, and knows if it is absent.
    fn object(object: &'r ObjectRef, link: Option<&Route>) -> Self {
        let key = object.key();
        let misses = |it: &Route| it.is_target_absent && it.target.iter().any(|it| it.key() == key);
        let is_absent = link.is_some_and(misses);
        Self::Object { key, is_absent }
    }

    /// The end of a link that names no object. A link with an error gives no URL, which might be a secret.
    fn bare(link: &'r Route) -> Self {
        let unknown = Self::Unknown {
            holder: link.holder.key(),
            field: &link.field,
            selector: link.selector.as_deref(),
        };
        link.uri.as_deref().map_or(unknown, Self::Url)
    }

    pub fn key(self) -> Option<ObjectKey<'r>> {
        match self {
            Self::Object { key, .. } => Some(key),
            Self::Url(_) | Self::Unknown { .. } => None,
        }
    }

    pub fn name(self) -> &'r str {
        match self {
            Self::Object { key, .. } => key.name,
            Self::Url(url) => url,
            Self::Unknown { selector, .. } => selector.unwrap_or("unknown"),
        }
    }

    pub fn namespace(self) -> Option<&'r str> {
        self.key()?.namespace
    }

    pub fn is_absent(self) -> bool {
        matches!(self, Self::Object { is_absent, .. } if is_absent)
    }

    /// A Broker or a channel.
    pub fn is_hub(self) -> bool {
        self.key()
            .is_some_and(|it| it.kind == "Broker" || it.kind.ends_with("Channel"))
    }
}

impl<'r> Chart<'r> {
    /// The hops of the flow, and the links that are in no hop.
    pub fn of(report: &'r Report) -> Self {
        let mut chart = Self::default();
        for hop in &report.flow.hops {
            chart.add_hop(report, hop);
        }
        let drawn: HashSet<usize> = report.flow.hops.iter().filter_map(|it| it.route).collect();
        for (number, link) in report.routes.iter().enumerate() {
            if !drawn.contains(&number) {
                chart.add_link(link);
            }
        }
        chart
    }

    fn add_shape(
        &mut self,
        subject: Subject<'r>,
        location: Option<&'r Location>,
        units: &[usize],
    ) -> usize {
        let entry = self.shapes.entry(subject);
        let place = entry.index();
        let shape = entry.or_default();
        shape.location = shape.location.or(location.filter(|_| !subject.is_absent()));
        shape.units.extend(units);
        place
    }

    fn add_hop(&mut self, report: &'r Report, hop: &'r FlowHop) {
        let [link, answered] = [hop.route, hop.after].map(|it| it.map(|it| &report.routes[it]));
        let ends = [(hop.from, answered.or(link)), (hop.to, link)].map(|(node, link)| {
            let node = &report.flow.nodes[node];
            let subject = match (&node.object, &node.uri) {
                (Some(object), _) if node.is_absent => Subject::Object {
                    key: object.key(),
                    is_absent: true,
                },
                (Some(object), _) => Subject::object(object, link),
                (None, url) => link
                    .map(Subject::bare)
                    .or(url.as_deref().map(Subject::Url))?,
            };
            Some(self.add_shape(subject, node.location.as_ref(), &hop.units))
        });
        let [Some(from), Some(to)] = ends else { return };
        let label = match hop.kind {
            HopKind::Feed => hop.filter.clone(),
            HopKind::Send => link.and_then(field_label),
            // One Service may be a step of two Sequences.
            HopKind::Reply => {
                link.and_then(|it| Some(format!("{}: {}", it.holder.name, field_label(it)?)))
            }
            HopKind::Return => Some("reply".to_owned()),
            HopKind::DeadLetter => Some("dead letters".to_owned()),
            HopKind::Binding | HopKind::Post => None,
        };
        self.arrows.push(Arrow {
            from,
            to,
            line: match hop.kind {
                HopKind::Feed => Line::Feeds,
                _ => link.map_or(Line::Sends, line_of),
            },
            hop: Some(hop),
            label,
            link,
            units: &hop.units,
        });
    }

    /// Draws a link by itself, between its holder and what it names.
    pub fn add_link(&mut self, link: &'r Route) {
        let named = link.target.iter().chain(&link.selected);
        let mut others: Vec<Subject<'r>> =
            named.map(|it| Subject::object(it, Some(link))).collect();
        if others.is_empty() {
            others.push(Subject::bare(link));
        }
        let holder = Subject::object(&link.holder, None);
        let holder = self.add_shape(holder, link.location.as_ref(), &link.units);
        for other in others {
            let other = self.add_shape(other, None, &link.units);
            let (from, to, line, label) = match link.direction {
                Direction::FromHolder => (holder, other, line_of(link), field_label(link)),
                Direction::ToHolder => (other, holder, Line::Feeds, link.filter.clone()),
                Direction::Neither => (
                    other,
                    holder,
                    Line::Tie,
                    Some(link.kind.as_str().to_owned()),
                ),
            };
            self.arrows.push(Arrow {
                from,
                to,
                line,
                hop: None,
                label,
                link: Some(link),
                units: &link.units,
            });
        }
    }
}

fn line_of(link: &Route) -> Line {
    match link.derivation.as_ref().map(|it| it.fate) {
        Some(Fate::Kept) => Line::Kept,
        Some(Fate::Failed) => Line::Failed,
        _ => Line::Sends,
    }
}

/// Most arrows are a sink or a subscriber, and to say so would only crowd the picture.
fn field_label(link: &Route) -> Option<String> {
    let field = link.field.trim_start_matches("spec.");
    (!matches!(field, "sink" | "subscriber")).then(|| field.to_owned())
}
