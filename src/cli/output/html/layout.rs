//! Where everything goes. dagre lays out each sheet from left to right, and the sheets are set in rows.

use std::collections::HashMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;

use super::sheets::{self, Sheet};
use crate::cli::output::chart::Chart;

const CARD_HEIGHT: f64 = 42.0;
const LABEL_HEIGHT: f64 = 20.0;
/// Between a frame and what is in it.
const PADDING: f64 = 24.0;
/// Between sheets, with room for a title that is read from afar.
const GAP: f64 = 130.0;
/// The width of all the rows, over their height.
const ASPECT: f64 = 1.6;
/// In a denser sheet, the other arrows go straight to their ends, which bounds dagre's work.
const ROUTED_ARROWS: usize = 240;

#[derive(Default, Serialize)]
pub struct Layout {
    frames: Vec<Frame>,
    cards: Vec<Card>,
    curves: Vec<Curve>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Rect {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Serialize)]
struct Frame {
    title: String,
    #[serde(flatten)]
    rect: Rect,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Card {
    object: usize,
    frame: Option<usize>,
    is_stand_in: bool,
    #[serde(flatten)]
    rect: Rect,
}

#[derive(Serialize)]
struct Curve {
    link: usize,
    from: usize,
    to: usize,
    waypoints: Vec<[f64; 2]>,
    label: Option<Rect>,
}

type Dagre = Graph<NodeLabel, EdgeLabel>;

pub fn of(chart: &Chart<'_>) -> Layout {
    let sheets = sheets::of(chart);
    let filled = sheets.par_iter().filter(|it| !it.shapes.is_empty());
    in_rows(filled.map(|it| lay_out(chart, it)).collect())
}

fn in_rows(sheets: Vec<Layout>) -> Layout {
    let bounds: Vec<Rect> = sheets.iter().map(Layout::bounds).collect();
    let area: f64 = bounds
        .iter()
        .map(|it| (it.width + GAP) * (it.height + GAP))
        .sum();
    let mut all = Layout::default();
    let (mut x, mut y, mut next_row) = (0.0, 0.0, 0.0_f64);
    for (sheet, rect) in sheets.into_iter().zip(bounds) {
        if x + rect.width / 2.0 > (area * ASPECT).sqrt() {
            (x, y) = (0.0, next_row);
        }
        all.append(sheet, x - rect.x, y - rect.y);
        x += rect.width + GAP;
        next_row = next_row.max(y + rect.height + GAP);
    }
    all
}

fn lay_out(chart: &Chart<'_>, sheet: &Sheet) -> Layout {
    let namespace_of = |shape: usize| chart.shapes.get_index(shape)?.0.namespace();
    let framed = sheet.shapes.iter().filter(|_| sheet.title.is_none());
    let namespaces: IndexSet<&str> = framed.filter_map(|&it| namespace_of(it)).collect();
    let frame_of = |shape: usize| match sheet.title {
        Some(_) => Some(0),
        None => namespaces.get_index_of(namespace_of(shape)?),
    };

    let mut graph = graph_of(chart, sheet);
    for (card, &shape) in sheet.shapes.iter().enumerate() {
        if let Some(frame) = frame_of(shape).filter(|_| sheet.title.is_none()) {
            graph.set_node(frame_id(frame), Some(NodeLabel::default()));
            graph.set_parent(&card.to_string(), Some(&frame_id(frame)));
        }
    }
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep: 16.0,
        edgesep: 26.0,
        ranksep: 64.0,
        // Or objects would be in the reverse of their order in the files.
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let rect_of = |id: &str| {
        let node = graph.node(id);
        let rect = node.and_then(|it| Rect::around(it.x, it.y, it.width, it.height));
        rect.unwrap_or_default()
    };
    let cards = sheet.shapes.iter().enumerate().map(|(card, &shape)| Card {
        object: shape,
        frame: frame_of(shape),
        is_stand_in: card >= sheet.own_shapes,
        rect: rect_of(&card.to_string()),
    });
    let frames = namespaces.iter().enumerate().map(|(frame, &title)| Frame {
        title: title.to_owned(),
        rect: rect_of(&frame_id(frame)),
    });
    let mut layout = Layout {
        frames: frames.collect(),
        cards: cards.collect(),
        curves: Vec::new(),
    };
    layout.curves = curves(chart, sheet, &graph, &layout.cards);
    if let Some(title) = sheet.title.clone() {
        let rect = layout.bounds().grown(PADDING);
        layout.frames.push(Frame { title, rect });
    }
    layout
}

fn frame_id(frame: usize) -> String {
    format!("frame {frame}")
}

/// The cards at the ends of an arrow.
fn ends(chart: &Chart<'_>, sheet: &Sheet, arrow: usize) -> [usize; 2] {
    let arrow = &chart.arrows[arrow];
    [arrow.from, arrow.to].map(|it| sheet.shapes.get_index_of(&it).unwrap_or_default())
}

/// The reader's font is not known here, so widths are guesses. The page shortens a text that does not fit.
fn graph_of(chart: &Chart<'_>, sheet: &Sheet) -> Dagre {
    let mut graph = Dagre::with_options(GraphOptions {
        directed: true,
        multigraph: true,
        compound: sheet.title.is_none(),
    });
    let chars = |text: &str| text.chars().count() as f64;
    for (card, &shape) in sheet.shapes.iter().enumerate() {
        let is_stand_in = card >= sheet.own_shapes;
        let text_width = chart.shapes.get_index(shape).map_or(0.0, |(it, _)| {
            // The kind, with "in NAMESPACE" or "absent", is in smaller letters above the name.
            let caption = [
                it.key().map(|key| key.kind),
                it.namespace().filter(|_| is_stand_in),
                it.is_absent().then_some("absent"),
            ];
            let caption_chars: f64 = caption
                .into_iter()
                .flatten()
                .map(|it| chars(it) + 1.0)
                .sum();
            (8.0 * chars(it.name())).max(6.0 * caption_chars)
        });
        let node = NodeLabel {
            width: (50.0 + text_width).clamp(140.0, 240.0).round(),
            height: CARD_HEIGHT,
            ..NodeLabel::default()
        };
        graph.set_node(card.to_string(), Some(node));
    }
    for &arrow in sheet.arrows.iter().take(ROUTED_ARROWS) {
        let [from, to] = ends(chart, sheet, arrow);
        let mut edge = EdgeLabel {
            labelpos: LabelPos::Center,
            ..EdgeLabel::default()
        };
        if let Some(label) = &chart.arrows[arrow].label {
            edge.width = (16.0 + 6.0 * chars(label)).min(200.0);
            edge.height = LABEL_HEIGHT;
        }
        if from != to {
            graph.set_edge(
                from.to_string(),
                to.to_string(),
                Some(edge),
                Some(&arrow.to_string()),
            );
        }
    }
    graph
}

/// A curve is level while it passes a column, and so bends only where nothing is in its way.
fn curves(chart: &Chart<'_>, sheet: &Sheet, graph: &Dagre, cards: &[Card]) -> Vec<Curve> {
    let edges = sheet.arrows.iter().map(|&arrow| {
        let [from, to] = ends(chart, sheet, arrow);
        let edge = graph.edge(&from.to_string(), &to.to_string(), Some(&arrow.to_string()));
        (arrow, from, to, edge)
    });
    let label_of = |edge: &EdgeLabel| {
        Rect::around(edge.x, edge.y, edge.width, edge.height).filter(|it| it.width > 0.0)
    };
    let labels = edges.clone().filter_map(|(.., edge)| label_of(edge?));
    let mut column_widths: HashMap<i64, f64> = HashMap::new();
    for rect in cards.iter().map(|it| it.rect).chain(labels) {
        let width = column_widths
            .entry((rect.x + rect.width / 2.0).round() as i64)
            .or_default();
        *width = width.max(rect.width);
    }
    let curves = edges.map(|(link, from, to, edge)| {
        let heading = (cards[to].rect.x - cards[from].rect.x).signum();
        let points = edge.map_or(&[][..], |it| &it.points);
        // The first and the last point are on the cards.
        let between = points.iter().skip(1).take(points.len().saturating_sub(2));
        let stretches = between.filter_map(|point| {
            let half = heading * column_widths.get(&(point.x.round() as i64))? / 2.0;
            Some([[point.x - half, point.y], [point.x + half, point.y]])
        });
        Curve {
            link,
            from,
            to,
            waypoints: stretches.flatten().collect(),
            label: edge.and_then(label_of),
        }
    });
    curves.collect()
}

impl Layout {
    fn bounds(&self) -> Rect {
        let waypoints = self.curves.iter().flat_map(|it| &it.waypoints);
        let rects = (self.frames.iter().map(|it| it.rect))
            .chain(self.cards.iter().map(|it| it.rect))
            .chain(waypoints.map(|&[x, y]| Rect {
                x,
                y,
                ..Rect::default()
            }));
        rects.reduce(Rect::union).unwrap_or_default()
    }

    fn append(&mut self, mut other: Self, right: f64, down: f64) {
        for frame in &mut other.frames {
            frame.rect.shift(right, down);
        }
        for card in &mut other.cards {
            card.rect.shift(right, down);
            card.frame = card.frame.map(|it| it + self.frames.len());
        }
        for curve in &mut other.curves {
            curve.label.iter_mut().for_each(|it| it.shift(right, down));
            for [x, y] in &mut curve.waypoints {
                (*x, *y) = (*x + right, *y + down);
            }
            curve.from += self.cards.len();
            curve.to += self.cards.len();
        }
        self.frames.append(&mut other.frames);
        self.cards.append(&mut other.cards);
        self.curves.append(&mut other.curves);
    }
}

impl Rect {
    /// dagre gives centres.
    fn around(x: Option<f64>, y: Option<f64>, width: f64, height: f64) -> Option<Self> {
        let (x, y) = (x? - width / 2.0, y? - height / 2.0);
        Some(Self {
            x,
            y,
            width,
            height,
        })
    }

    fn shift(&mut self, right: f64, down: f64) {
        self.x += right;
        self.y += down;
    }

    fn grown(self, by: f64) -> Self {
        Self {
            x: self.x - by,
            y: self.y - by,
            width: self.width + 2.0 * by,
            height: self.height + 2.0 * by,
        }
    }

    fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self {
            x,
            y,
            width: (self.x + self.width).max(other.x + other.width) - x,
            height: (self.y + self.height).max(other.y + other.height) - y,
        }
    }
}
