//! What `trace` reports.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Location, ObjectRef};
use crate::event::verdict::Verdict;
use crate::explain::NameError;
use crate::graph::flow::HopKind;
use crate::object::group_of;

/// There is none if the input was refused, which the report explains.
pub type Answer = Option<Result<Trace, NameError>>;

/// What is found for a [`Question`](super::Question).
#[derive(Debug, Clone, Default)]
pub struct Trace {
    /// One, unless units that are alternatives disagree.
    pub trees: Vec<Tree>,
    /// For a question with both ends: whether the event arrives, whichever alternative is deployed.
    pub arrival: Option<Arrival>,
    /// The subscribers of Triggers on the way whose replies, if any, were not followed.
    pub repliers: Vec<Place>,
    /// The alternatives can be combined in more ways than were tried.
    pub has_untried_combinations: bool,
}

/// Where the event goes, or where events come from, if certain units are deployed.
#[derive(Debug, Clone, Default)]
pub struct Tree {
    /// The units that set it apart from the other trees, by their places in the report.
    pub units: Vec<usize>,
    /// Each row is followed by those below it.
    pub rows: Vec<Row>,
    /// For a question with both ends.
    pub arrival: Option<Arrival>,
}

/// Whether the event gets to where it is wanted.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Arrival {
    /// Whether it does.
    pub verdict: Verdict,
    /// The same in a sentence, with what stands in the way.
    pub reason: String,
}

/// An object or a URL. It is neither at the end of a link that has no target and no URL.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    /// The object.
    pub object: Option<ObjectRef>,
    /// The URL that the event is sent to, unless Knative is left to find it.
    pub uri: Option<String>,
}

/// One hop of a tree, or its root.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Row {
    /// The row that it is below.
    pub parent: Option<usize>,
    /// Where the hop leads, or where it comes from if the tree runs upstream.
    pub place: Place,
    /// There is none for a root, and for the step from a Service to its workload.
    pub kind: Option<HopKind>,
    /// That of the whole path between the root and here.
    pub verdict: Verdict,
    /// What stops the event, what it depends on, or the filter that it passes.
    pub reason: Option<String>,
    /// The reason is that of the row above, and not of this hop.
    pub is_inherited: bool,
    /// Where the hop, or the filter that decides it, is written.
    pub location: Option<Location>,
    /// Why the rows that would be below it are left out.
    pub repeat: Option<Repeat>,
}

/// Where else a tree has what lies behind a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Repeat {
    /// On the path to this row: the event goes round.
    Loop,
    /// Below an earlier row.
    Above,
    /// Below a later row.
    Below,
}

/// The best that can be said of one place.
#[derive(Debug, Clone)]
pub struct Reached<'t> {
    /// The row with its best verdict.
    pub row: &'t Row,
    /// The place of the row above that.
    pub via: Option<&'t Place>,
    /// The row's, unless alternatives disagree.
    pub verdict: Verdict,
    /// Likewise.
    pub reason: Option<&'t str>,
}

/// What makes two places one: the group, kind, namespace and name of an object, or else a URL.
type Identity<'t> = (Option<[&'t str; 4]>, Option<&'t str>);
type ByPlace<'t, T> = IndexMap<Identity<'t>, T, FxBuildHasher>;

impl Place {
    fn identity(&self) -> Identity<'_> {
        let Some(it) = &self.object else {
            return (None, self.uri.as_deref());
        };
        let namespace = it.namespace.as_deref().unwrap_or_default();
        (
            Some([group_of(&it.api_version), &it.kind, namespace, &it.name]),
            None,
        )
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.object {
            Some(object) => object.fmt(f),
            None => f.write_str(self.uri.as_deref().unwrap_or("an unknown place")),
        }
    }
}

impl Tree {
    /// Each place once. A root is among them only if a hop leads back to it.
    pub fn reached(&self) -> Vec<Reached<'_>> {
        self.by_place().into_values().collect()
    }

    fn by_place(&self) -> ByPlace<'_, Reached<'_>> {
        let mut best = ByPlace::<Reached<'_>>::default();
        for row in self.rows.iter().filter(|it| it.parent.is_some()) {
            let reached = Reached {
                row,
                via: row.parent.map(|it| &self.rows[it].place),
                verdict: row.verdict,
                reason: row.reason.as_deref(),
            };
            let so_far = best.entry(row.place.identity()).or_insert(reached.clone());
            if reached.verdict > so_far.verdict {
                *so_far = reached;
            }
        }
        best
    }
}

impl Trace {
    /// As [`Tree::reached`]. Where the trees disagree, the verdict is maybe.
    pub fn reached(&self) -> Vec<Reached<'_>> {
        if let [only] = &self.trees[..] {
            return only.reached();
        }
        let mut all = ByPlace::<Vec<Reached<'_>>>::default();
        for (identity, reached) in self.trees.iter().flat_map(Tree::by_place) {
            all.entry(identity).or_default().push(reached);
        }
        let merged = all.into_values().filter_map(|each| {
            let is_in_all = each.len() == self.trees.len();
            let worst = each.iter().map(|it| it.verdict).min().filter(|_| is_in_all);
            let mut best = each.into_iter().rev().max_by_key(|it| it.verdict)?;
            if best.verdict != worst.unwrap_or(Verdict::No) {
                best.verdict = Verdict::Maybe;
                best.reason = Some("depends on which alternative is deployed");
            }
            Some(best)
        });
        merged.collect()
    }
}
