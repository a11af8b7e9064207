//! Cuts a chart into sheets that are laid out alone.
//!
//! A layout's cost grows much faster than its size, and a line across a large one cannot be followed.
//! So a large chart has sheets for each namespace, and a link between two ends at a stand-in for its far end.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::cli::output::chart::Chart;

const MAX_SHAPES: usize = 80;
/// A shape with more links to other sheets would be buried in stand-ins, so only those sheets show them.
const MAX_STAND_INS: usize = 8;
const NO_NAMESPACE: &str = "no namespace";

#[derive(Default)]
pub struct Sheet {
    /// Of its one frame. With none it has the whole chart, and a frame for each namespace.
    pub title: Option<String>,
    /// Its own come first, and then the stand-ins.
    pub shapes: IndexSet<usize>,
    pub own_shapes: usize,
    pub arrows: Vec<usize>,
}

pub fn of(chart: &Chart<'_>) -> Vec<Sheet> {
    if chart.shapes.len() <= MAX_SHAPES {
        return vec![Sheet {
            title: None,
            shapes: (0..chart.shapes.len()).collect(),
            own_shapes: chart.shapes.len(),
            arrows: (0..chart.arrows.len()).collect(),
        }];
    }
    let mut sheets = Vec::new();
    for (namespace, shapes) in by_namespace(chart) {
        let count = shapes.len().div_ceil(MAX_SHAPES);
        for (number, part) in shapes.chunks(shapes.len().div_ceil(count)).enumerate() {
            sheets.push(Sheet {
                title: Some(match count {
                    1 => namespace.to_owned(),
                    _ => format!("{namespace}, {} of {count}", number + 1),
                }),
                shapes: part.iter().copied().collect(),
                own_shapes: part.len(),
                arrows: Vec::new(),
            });
        }
    }
    add_arrows(chart, &mut sheets);
    sheets
}

/// Each namespace's shapes, depth first, so that a cut parts few that are linked.
/// A URL goes with the first that sends to it.
fn by_namespace<'r>(chart: &Chart<'r>) -> BTreeMap<&'r str, Vec<usize>> {
    let mut neighbours = vec![Vec::new(); chart.shapes.len()];
    for arrow in &chart.arrows {
        neighbours[arrow.from].push(arrow.to);
        neighbours[arrow.to].push(arrow.from);
    }
    let subjects: Vec<_> = chart.shapes.keys().collect();
    let home = |shape: usize| {
        let key = subjects[shape]
            .key()
            .or_else(|| subjects[*neighbours[shape].first()?].key());
        key.and_then(|it| it.namespace).unwrap_or(NO_NAMESPACE)
    };
    let mut namespaces: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let mut is_placed = vec![false; subjects.len()];
    let mut pending: Vec<usize> = (0..subjects.len()).rev().collect();
    while let Some(shape) = pending.pop() {
        if !std::mem::replace(&mut is_placed[shape], true) {
            namespaces.entry(home(shape)).or_default().push(shape);
            pending.extend(
                neighbours[shape]
                    .iter()
                    .rev()
                    .filter(|&&it| home(it) == home(shape)),
            );
        }
    }
    namespaces
}

fn add_arrows(chart: &Chart<'_>, sheets: &mut [Sheet]) {
    let mut sheet_of = vec![0; chart.shapes.len()];
    for (number, sheet) in sheets.iter().enumerate() {
        sheet.shapes.iter().for_each(|&it| sheet_of[it] = number);
    }
    let mut leaving = vec![0; chart.shapes.len()];
    for arrow in chart
        .arrows
        .iter()
        .filter(|it| sheet_of[it.from] != sheet_of[it.to])
    {
        leaving[arrow.from] += 1;
        leaving[arrow.to] += 1;
    }
    for (number, arrow) in chart.arrows.iter().enumerate() {
        for (near, far) in [(arrow.from, arrow.to), (arrow.to, arrow.from)] {
            let sheet = &mut sheets[sheet_of[near]];
            let is_shown =
                sheet_of[near] == sheet_of[far] || leaving[near] <= leaving[far].max(MAX_STAND_INS);
            if is_shown && sheet.arrows.last() != Some(&number) {
                sheet.shapes.insert(far);
                sheet.arrows.push(number);
            }
        }
    }
}
