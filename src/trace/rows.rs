//! Names the places of a tree, and finds its lines.

use rustc_hash::FxHashMap;

use super::answer::{Place, Row};
use super::tree::Branch;
use super::walk::Step;
use super::ways::Ways;
use crate::diagnostic::{Location, Mark};
use crate::event::verdict::Verdict;
use crate::explain::naming;
use crate::graph::flow::{Stop, StopId};
use crate::object::SecretCopies;
use crate::password;
use crate::path::FieldPath;

pub(super) struct Describer<'d, 'a> {
    ways: &'d Ways<'d, 'a>,
    is_upstream: bool,
    secrets: FxHashMap<usize, SecretCopies<'a>>,
}

impl<'d, 'a> Describer<'d, 'a> {
    pub(super) fn new(ways: &'d Ways<'d, 'a>, is_upstream: bool) -> Self {
        Self {
            ways,
            is_upstream,
            secrets: FxHashMap::default(),
        }
    }

    /// Hides what is secret in these passes, which the rows to come are made from.
    pub(super) fn guard(&mut self, passes: impl Iterator<Item = usize>) {
        for pass in passes {
            let package = self.ways.flow.graph.passes[pass].context.package;
            self.secrets
                .entry(pass)
                .or_insert_with(|| SecretCopies::in_package(package));
        }
    }

    pub(super) fn hidden(&self, text: &str) -> String {
        let mut text = password::hide(text).into_owned();
        self.secrets.values().for_each(|it| it.hide(&mut text));
        text
    }

    pub(super) fn rows(&self, branches: &[Branch<'_>]) -> Vec<Row> {
        branches
            .iter()
            .map(|it| self.row(it, it.parent.map(|it| &branches[it])))
            .collect()
    }

    fn row(&self, branch: &Branch<'_>, parent: Option<&Branch<'_>>) -> Row {
        let address = |step: Option<&Step<'_>>| step.map(|it| std::ptr::from_ref(it.way));
        let cause = branch.standing.cause;
        let reason = match (cause.or(branch.step), branch.standing.verdict) {
            (_, Verdict::Maybe) if cause.is_none() => {
                Some("for some of the events that come to it")
            }
            (step, _) => step.and_then(|it| it.gate.reason.as_deref()),
        };
        let hop = branch.step.and_then(|it| self.ways.hop(it.way));
        let url = hop
            .filter(|_| !self.is_upstream)
            .and_then(|it| self.ways.flow.url(it));
        Row {
            parent: branch.parent,
            place: self.place(branch.stop, url.as_deref()),
            kind: hop.map(|it| it.kind),
            verdict: branch.standing.verdict,
            reason: reason.map(|it| self.hidden(it)),
            is_inherited: cause.is_some()
                && address(cause) == address(parent.and_then(|it| it.standing.cause)),
            location: self.location(branch),
            repeat: branch.repeat,
        }
    }

    pub(super) fn place(&self, stop: StopId, url: Option<&str>) -> Place {
        let (object, url) = match &self.ways.flow.stops[stop] {
            Stop::Node(node) => (Some(naming::of_node(self.ways.flow.graph, *node)), url),
            Stop::Named(key) => (Some(naming::name(*key, None)), url),
            Stop::Url(url) => (None, Some(url.as_str())),
            Stop::Unknown(_) => (None, None),
        };
        let uri = url.map(|it| self.hidden(it));
        Place { object, uri }
    }

    /// That of the filter that decides, else of the link, else of the object.
    fn location(&self, branch: &Branch<'_>) -> Option<Location> {
        let flow = self.ways.flow;
        let hop = branch.step.and_then(|it| self.ways.hop(it.way));
        let of_filter = branch.step.and_then(|it| it.field.as_ref());
        let field = of_filter.or_else(|| Some(flow.edge(hop?)?.path()));
        let node = hop.map(|it| it.holder).or(flow.node(branch.stop))?;
        let object = flow.graph.object(node);
        match field {
            Some(field) => object.location(field, &Mark::Field),
            None => object.location(&FieldPath::of(&["metadata", "name"]), &Mark::Field),
        }
    }
}
