//! Tells cheaply which links are sure to be unchanged.

use rustc_hash::FxHashSet;

use super::model::Checked;
use super::pairing::{SharedUnits, drop_common_ends, take_pairs};
use crate::diagnostic::ObjectKey;
use crate::event::attributes::Event;
use crate::explain::{self, Fate, Listed, Route, Wired};
use crate::graph::{NodeId, Via};
use crate::limits::MAX_COMPARED_LINKS;
use crate::object::{Key, SecretCopies};
use crate::path::FieldPath;

/// One side of a comparison.
pub(super) struct Sketched<'w, 'a> {
    pub(super) wired: &'w Wired<'a>,
    /// For each unit of the report, its number among those that both sides have.
    pub(super) shared_units: Vec<Option<usize>>,
    secrets: Vec<SecretCopies<'a>>,
    links: Vec<Listed<'w, 'a>>,
    /// For each edge that is listed.
    pub(super) details: Vec<Option<Details>>,
}

/// What an edge does not say by itself.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Details {
    pub(super) uri: Option<String>,
    pub(super) filter: Option<u64>,
    fate: Option<Fate>,
    /// It has tokens or selects by labels, so that only its route can tell whether it has changed.
    is_intricate: bool,
}

/// Two links with equal sketches have equal routes.
#[derive(PartialEq, Eq, Hash)]
struct Sketch<'s> {
    shared_unit: Option<usize>,
    holder: Key<'s>,
    path: &'s FieldPath,
    target: Option<Key<'s>>,
    is_target_absent: bool,
    details: Option<&'s Details>,
}

impl<'w, 'a> Sketched<'w, 'a> {
    pub(super) fn of(checked: &'w Checked<'_, 'a>, shared: &SharedUnits) -> Self {
        let (wired, graph) = (checked.wired, &checked.wired.graph);
        let (links, secrets) = (wired.links(), wired.secrets());
        let mut details = vec![None; graph.edges.len()];
        for link in &links {
            let (mut uri, derivation) = link.url(graph);
            if let Some(uri) = &mut uri {
                explain::hide(uri, &secrets[link.edge.holder.pass]);
            }
            let selects = matches!(link.edge.via, Via::Pointer(_)) && link.edge.target.is_none();
            details[link.number] = Some(Details {
                uri,
                filter: graph.filter_of(link.edge).map(|it| it.hash()),
                fate: derivation.as_ref().map(|it| it.fate),
                is_intricate: selects || derivation.is_some_and(|it| !it.deferred.is_empty()),
            });
        }
        Self {
            wired,
            shared_units: shared.numbers(&checked.report),
            secrets,
            links,
            details,
        }
    }

    pub(super) fn shared_unit(&self, node: NodeId) -> Option<usize> {
        self.shared_units[self.wired.unit_of[node.pass]]
    }

    pub(super) fn key(&self, node: NodeId) -> ObjectKey<'a> {
        self.wired.graph.key(node).into()
    }

    /// What the object is known to send.
    pub(super) fn event(&self, node: NodeId) -> Event {
        let mut event = Event::any();
        self.wired.graph.fill_in(&mut event, node);
        event
    }

    pub(super) fn routes_of(&self, holders: &FxHashSet<ObjectKey<'_>>) -> Vec<Route> {
        self.routes(|_, link| holders.contains(&self.key(link.edge.holder)))
    }

    /// `is_wanted` gets each link with its place.
    fn routes(&self, is_wanted: impl Fn(usize, &Listed<'w, 'a>) -> bool) -> Vec<Route> {
        let links = self.links.iter().enumerate();
        let links = links.filter(|(place, link)| is_wanted(*place, link));
        explain::routes::of(self.wired, &self.secrets, links.map(|(_, link)| *link)).0
    }

    fn sketch(&self, place: usize) -> Sketch<'_> {
        let Listed { edge, number, .. } = self.links[place];
        Sketch {
            shared_unit: self.shared_unit(edge.holder),
            holder: self.wired.graph.key(edge.holder),
            path: edge.path(),
            target: edge.target,
            is_target_absent: edge.is_target_absent(),
            details: self.details[number].as_ref(),
        }
    }

    fn is_intricate(&self, place: usize) -> bool {
        self.details[self.links[place].number]
            .as_ref()
            .is_some_and(|it| it.is_intricate)
    }

    /// The places of the links whose sketch says all, each with `is_new`.
    fn simple_links(&self, is_new: bool) -> Vec<(bool, usize)> {
        let places = (0..self.links.len()).filter(|&it| !self.is_intricate(it));
        places.map(|it| (is_new, it)).collect()
    }

    fn places_left(&self, unpaired: &[(bool, usize)]) -> FxHashSet<usize> {
        let intricate = (0..self.links.len()).filter(|&it| self.is_intricate(it));
        intricate.chain(unpaired.iter().map(|it| it.1)).collect()
    }
}

/// The routes of each side that may differ from the other's, or their number if there are too many.
pub(super) fn unlike_routes(
    old: &Sketched<'_, '_>,
    new: &Sketched<'_, '_>,
) -> Result<(Vec<Route>, Vec<Route>), usize> {
    let sketch = |(is_new, place)| {
        if is_new {
            new.sketch(place)
        } else {
            old.sketch(place)
        }
    };
    let (mut of_old, mut of_new) = (old.simple_links(false), new.simple_links(true));
    drop_common_ends(&mut of_old, &mut of_new, |&a, &b| sketch(a) == sketch(b));
    take_pairs(&mut of_old, &mut of_new, sketch);
    let (of_old, of_new) = (old.places_left(&of_old), new.places_left(&of_new));
    let count = of_old.len() + of_new.len();
    if count > MAX_COMPARED_LINKS {
        return Err(count);
    }
    Ok((
        old.routes(|place, _| of_old.contains(&place)),
        new.routes(|place, _| of_new.contains(&place)),
    ))
}
