//! All that a check may read.

use std::ops::Deref;

use crate::mutation::Line;
use crate::object::Object;
use crate::resolve::{Facts, Wiring};
use crate::rewrite::Edits;

pub(crate) struct Context<'a> {
    pub(crate) facts: &'a Facts<'a>,
    pub(crate) wiring: &'a Wiring<'a>,
    pub(crate) edits: &'a Edits<'a>,
}

impl<'a> Deref for Context<'a> {
    type Target = Facts<'a>;

    fn deref(&self) -> &Facts<'a> {
        self.facts
    }
}

impl<'a> Context<'a> {
    /// What is there comes with Knative's own installation.
    pub(super) fn is_knatives_namespace(&self, namespace: Option<&str>) -> bool {
        let own = ["knative-eventing", "knative-serving", "knative-sources"];
        namespace.is_some_and(|name| own.contains(&name) || self.cluster.is_system_namespace(name))
    }

    /// The mutations that the applier will make to the object.
    pub(super) fn mutations(&self, object: &Object<'_>) -> &'a [Line] {
        match &self.edits[object.id] {
            Some(edits) if !object.is_local_config() => &edits.ledger.lines,
            _ => &[],
        }
    }
}
