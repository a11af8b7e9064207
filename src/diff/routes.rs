//! The routes that are added, removed or changed, in each unit.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::model::RouteChange;
use super::pairing::{take_pairs, without_indexes};
use crate::diagnostic::ObjectKey;
use crate::explain::{Fate, LinkKind, Route};
use crate::url::urls_in;

/// A route as one unit has it.
#[derive(Clone, Copy)]
struct InUnit<'r> {
    route: &'r Route,
    /// The place of the route among those of its side, and of the unit in its report.
    number: usize,
    unit: usize,
    shared_unit: Option<usize>,
}

/// What makes two routes the same route.
#[derive(PartialEq, Eq, Hash)]
struct Slot<'r> {
    shared_unit: Option<usize>,
    holder: ObjectKey<'r>,
    kind: LinkKind,
    field: Cow<'r, str>,
}

/// What must be equal for it to be unchanged.
#[derive(PartialEq, Eq, Hash)]
struct Form<'r> {
    target: Option<ObjectKey<'r>>,
    is_target_absent: bool,
    filter: Option<u64>,
    selector: Option<&'r str>,
    selected: Vec<ObjectKey<'r>>,
    has_failed: bool,
}

/// The routes of one side, and for each of its units the number among those that both sides have.
type OfSide<'r> = (&'r [Route], &'r [Option<usize>]);

pub(super) fn changes(base: OfSide<'_>, now: OfSide<'_>) -> Vec<RouteChange> {
    let (mut old, mut new) = (in_units(base), in_units(now));
    take_pairs(&mut old, &mut new, |it| {
        (slot(it), form(it.route), url(it.route))
    });
    let mut changed = take_pairs(&mut old, &mut new, slot);
    changed.retain(|(old, new)| !is_only_rendered(old.route, new.route));

    let changed = changed.into_iter().map(|(old, new)| [Some(old), Some(new)]);
    let removed = old.into_iter().map(|it| [Some(it), None]);
    let added = new.into_iter().map(|it| [None, Some(it)]);
    let mut changes = merged(changed.chain(removed).chain(added));
    changes.sort_by(|a, b| a.route().holder.key().cmp(&b.route().holder.key()));
    changes
}

fn in_units((routes, shared_units): OfSide<'_>) -> Vec<InUnit<'_>> {
    let mut all = Vec::new();
    for (number, route) in routes.iter().enumerate() {
        all.extend(route.units.iter().map(|&unit| InUnit {
            route,
            number,
            unit,
            shared_unit: shared_units[unit],
        }));
    }
    all
}

/// A change that several units have is given once.
fn merged<'r>(pairs: impl Iterator<Item = [Option<InUnit<'r>>; 2]>) -> Vec<RouteChange> {
    let mut merged: IndexMap<_, [Option<Route>; 2], FxBuildHasher> = IndexMap::default();
    for pair in pairs {
        let numbers = pair.map(|side| side.map(|it| it.number));
        for (route, side) in merged.entry(numbers).or_default().iter_mut().zip(pair) {
            let Some(side) = side else { continue };
            let in_no_unit = || Route {
                units: Vec::new(),
                ..side.route.clone()
            };
            route.get_or_insert_with(in_no_unit).units.push(side.unit);
        }
    }
    let change = |pair: [Option<Route>; 2]| match pair {
        [Some(old), Some(new)] => Some(RouteChange::Changed(Box::new(old), new)),
        [Some(old), None] => Some(RouteChange::Removed(old)),
        [None, new] => new.map(RouteChange::Added),
    };
    merged.into_values().filter_map(change).collect()
}

fn slot(
    InUnit {
        route, shared_unit, ..
    }: InUnit<'_>,
) -> Slot<'_> {
    Slot {
        shared_unit,
        holder: route.holder.key(),
        kind: route.kind,
        field: match route.kind {
            // The order of steps matters, and a branch's filter belongs to its subscriber.
            LinkKind::Destination => Cow::from(&route.field),
            // `broker` and `brokerRef` say the same.
            LinkKind::Broker => Cow::default(),
            _ => without_indexes(&route.field).into(),
        },
    }
}

fn form(route: &Route) -> Form<'_> {
    let mut selected: Vec<_> = route.selected.iter().map(|it| it.key()).collect();
    selected.sort_unstable();
    Form {
        target: route.target.as_ref().map(|it| it.key()),
        is_target_absent: route.is_target_absent,
        filter: route.filter_hash,
        selector: route.selector.as_deref(),
        selected,
        has_failed: fate(route) == Some(Fate::Failed),
    }
}

fn fate(route: &Route) -> Option<Fate> {
    route.derivation.as_ref().map(|it| it.fate)
}

/// A token's number says nothing, so what fills it takes its place.
fn url(route: &Route) -> Option<Cow<'_, str>> {
    let mut url = Cow::from(route.uri.as_ref()?);
    for it in route.derivation.iter().flat_map(|it| &it.deferred) {
        url = url
            .replace(&it.token, &format!("<{} {}>", it.source, it.path))
            .into();
    }
    Some(url)
}

/// True if one leaves a ref to Knative, and the other has the URL that Knative makes of it.
fn is_only_rendered(one: &Route, other: &Route) -> bool {
    let is_url_of = |kept: &Route, written: &Route| {
        let relative = kept.uri.as_deref().unwrap_or_default();
        fate(kept) == Some(Fate::Kept)
            && after_address(written) == Some(relative.trim_start_matches('/'))
    };
    form(one) == form(other) && (is_url_of(one, other) || is_url_of(other, one))
}

/// What follows the target's address, if the URL starts with the one that Knative would use.
fn after_address(route: &Route) -> Option<&str> {
    let (target, uri) = (route.target.as_ref()?, route.uri.as_deref()?);
    let url = urls_in(uri).into_iter().next()?;
    if !route.reaches_target || url.effective_port() != 80 || !url.host.contains(".svc") {
        return None;
    }
    let rest = uri.splitn(4, '/').nth(3).unwrap_or_default();
    // Where objects share a host, as Brokers do, the address has a path.
    let own_path = format!("{}/{}", target.namespace.as_deref()?, target.name);
    match rest.strip_prefix(&own_path) {
        Some(rest) => Some(rest.trim_start_matches('/')),
        None => url.host.starts_with(&target.name).then_some(rest),
    }
}
