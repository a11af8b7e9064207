//! Bounds the memory of all the trees of one run.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::shared::SharedTrees;
use crate::limits::MAX_NODES;
use crate::yaml::error::SyntaxError;
use crate::yaml::tree::Nodes;

/// Counts nodes against [`MAX_NODES`]. Texts that are parsed at the same time may share it.
#[derive(Debug, Default)]
pub(crate) struct NodeBudget {
    used: AtomicUsize,
    /// Where the run gets the nodes of a text that another has parsed.
    pub(super) shared: Option<SharedTrees>,
}

impl NodeBudget {
    pub(crate) fn sharing(shared: Option<SharedTrees>) -> Self {
        let used = AtomicUsize::new(0);
        Self { used, shared }
    }

    /// Once it is spent it stays so, and every further text is refused.
    pub(crate) fn is_spent(&self) -> bool {
        self.used.load(Ordering::Relaxed) > MAX_NODES
    }

    /// The error of a text that meets a spent budget.
    pub(crate) fn refusal() -> SyntaxError {
        let millions = MAX_NODES / 1_000_000;
        let message = format!("the input is over the limit of {millions} million YAML nodes");
        SyntaxError::over_limit(0, message, "run on less at a time")
    }

    /// Counts something else that takes as much memory as `nodes` do.
    pub(crate) fn spend(&self, nodes: usize) -> Result<(), SyntaxError> {
        self.used.fetch_add(nodes, Ordering::Relaxed);
        if self.is_spent() {
            return Err(Self::refusal());
        }
        Ok(())
    }

    /// Runs one try at parsing a text. If that fails, its nodes are gone and no longer count.
    pub(super) fn attempt<T, E>(
        &self,
        parse: impl FnOnce(&Allowance<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let allowance = Allowance {
            budget: self,
            used: AtomicUsize::new(0),
        };
        let result = parse(&allowance);
        if result.is_err() && !self.is_spent() {
            self.used
                .fetch_sub(allowance.used.into_inner(), Ordering::Relaxed);
        }
        result
    }
}

/// What one try at parsing has taken from the budget.
pub(super) struct Allowance<'b> {
    budget: &'b NodeBudget,
    used: AtomicUsize,
}

impl Allowance<'_> {
    pub(super) fn spend(&self, nodes: usize) -> Result<(), SyntaxError> {
        self.used.fetch_add(nodes, Ordering::Relaxed);
        self.budget.spend(nodes)
    }
}

impl Nodes {
    /// What these cost, counted in nodes. An ambiguity goes on to become a finding.
    pub(super) fn weight(&self) -> usize {
        self.nodes.len()
            + self.comments.len()
            + 2 * (self.decoded.len() + self.anchors.len())
            + 100 * self.ambiguities.len()
    }
}
