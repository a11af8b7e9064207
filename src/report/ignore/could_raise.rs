//! Says whether a code that a run did not raise for an object could be raised by no run at all.

use super::silencer::Silencer;
use crate::check::Needs;
use crate::diagnostic::Code;
use crate::graph::{Graph, NodeId};
use crate::unit::{Task, UnitKind};

/// What a run must see in order to raise a code.
enum Sight {
    Object,
    /// The object, and what its links name.
    Targets,
    Repository,
    /// It comes and goes with the machine, the cluster's state or the host that runs the function.
    More,
}

fn sight(name: &str) -> Sight {
    use Code::*;
    let Some(code) = Code::named(name) else {
        return Sight::More;
    };
    match code {
        InvalidAttribute | InvalidFilter | InvalidDelivery | DoubtfulFilter
        | MissingDestination | RetiredVersion | UnknownBrokerClass => Sight::Object,
        NearMiss | TargetMissing => Sight::Targets,
        NotChecked
        | LeftOut
        | UnusedIgnore
        | UnusedField
        | DeferredKept
        | StatusNotAwaited
        | RefForgotten
        | FixedField
        | HashNotFollowed
        | RenamedStandIn
        | NotLocalConfig
        | DefaultNamespaceFollowed => Sight::More,
        _ if !code.can_be_silenced() => Sight::More,
        _ => Sight::Repository,
    }
}

/// What the run as a whole has seen.
pub(super) struct View<'g, 'a> {
    pub(super) graph: &'g Graph<'a>,
    /// Nothing in the PATHs was passed by.
    pub(super) is_intact: bool,
    /// And there is nothing beyond them.
    pub(super) is_whole: bool,
}

impl<'g, 'a> View<'g, 'a> {
    /// There is none for a task that builds nothing, or after an error that ends the checks early.
    pub(super) fn of(
        silencer: &Silencer<'_, 'a>,
        graph: &'g Graph<'a>,
        raised: &[Code],
    ) -> Option<Self> {
        if silencer.run.task != Task::Check || raised.iter().any(|it| !it.can_be_silenced()) {
            return None;
        }
        let mut passes = graph.passes.iter();
        let is_intact = silencer.run.options.exclude.is_empty()
            && !raised.contains(&Code::NotChecked)
            && passes.all(|it| it.extent.is_complete || it.context.meets(Needs::FinalObjects));
        Some(Self {
            graph,
            is_intact,
            is_whole: is_intact && silencer.found.survey.is_whole_repository(),
        })
    }

    /// False if no object at all would be enough to go by.
    pub(super) fn can_tell(&self, code: &str) -> bool {
        match sight(code) {
            Sight::Object | Sight::Targets => true,
            Sight::Repository => self.is_whole,
            Sight::More => false,
        }
    }

    pub(super) fn rules_out(&self, code: &str, node: NodeId) -> bool {
        let (pass, sight) = (self.graph.pass(node), sight(code));
        // Other values may be given to a chart that no deployer installs.
        let is_open_chart = pass.unit.kind == UnitKind::Helm && pass.unit.deployer.is_none();
        let sees_all = self.is_whole && !is_open_chart;
        // A base, a named file or a stream may be part of more than this run knows.
        let is_directory = pass.context.package.trust.objects && pass.supplies(node.object);
        let stands_alone = is_directory || is_open_chart;
        // A run on less, such as the function's, would miss a target in another unit.
        let has_targets = || {
            let mut edges = self.graph.edges_of(node).iter();
            edges.all(|edge| match edge.presence.nodes() {
                _ if edge.target.is_none() => true,
                [first, ..] => first.pass == node.pass,
                [] => sees_all && edge.is_target_absent(),
            })
        };
        pass.context.meets(Needs::Both)
            && pass.extent.is_complete
            && match sight {
                Sight::Object => sees_all || stands_alone,
                Sight::Targets => (sees_all || stands_alone) && has_targets(),
                Sight::Repository => sees_all,
                Sight::More => false,
            }
    }
}
