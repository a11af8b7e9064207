//! All that a check may read.

use std::ops::Deref;

use crate::diagnostic::Diagnostic;
use crate::mutation::Line;
use crate::object::Object;
use crate::path::FieldPath;
use crate::resolve::{Decision, Facts, Link, Target, Wiring};
use crate::rewrite::Edits;

/// How the objects get to the cluster.
pub(crate) struct Deployment {
    pub(crate) runner: Runner,
    /// False if a host has yet to patch them.
    pub(crate) has_final_objects: bool,
    /// Another pass sees these files as `render` does, and answers for their URLs.
    pub(crate) is_rendered_elsewhere: bool,
}

/// Who runs the mapping.
pub(crate) enum Runner {
    /// What this run writes, or a host's run of the same mapping, is applied.
    Host,
    /// A host runs it, but what it wrote earlier may be applied too.
    HostOnDisk,
    /// The objects are applied as they stand. The text says how to have the mapping run.
    Nobody(String),
}

impl Deployment {
    pub(crate) fn by(runner: Runner) -> Self {
        Self {
            runner,
            has_final_objects: true,
            is_rendered_elsewhere: false,
        }
    }

    /// For objects that a host will patch in a way that we cannot see.
    pub(crate) fn as_written() -> Self {
        Self {
            has_final_objects: false,
            ..Self::by(Runner::Host)
        }
    }
}

/// What a check must have, or else it could raise a false alarm.
#[derive(Clone, Copy)]
pub(crate) enum Needs {
    /// A mapping with no mistakes.
    Mapping,
    /// Objects that no host will patch any more.
    FinalObjects,
    Both,
}

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) deployment: &'a Deployment,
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
    pub(crate) fn meets(&self, needs: Needs) -> bool {
        match needs {
            Needs::Mapping => !self.mapping.is_broken,
            Needs::FinalObjects => self.deployment.has_final_objects,
            Needs::Both => !self.mapping.is_broken && self.deployment.has_final_objects,
        }
    }

    /// How to have the mapping run, if nothing runs it.
    pub(crate) fn way_to_render(&self) -> Option<&'a str> {
        match &self.deployment.runner {
            Runner::Nobody(way) => Some(way),
            Runner::Host | Runner::HostOnDisk => None,
        }
    }

    /// How to update what an earlier run wrote, unless a host writes it afresh before it is applied.
    pub(super) fn way_to_update(&self) -> Option<&'a str> {
        match self.deployment.runner {
            Runner::HostOnDisk => Some("run `resolve-sinks render`"),
            _ => self.way_to_render(),
        }
    }

    /// True if the mapping has a URL for the link, but its ref is what will be applied.
    pub(crate) fn is_unrendered(&self, link: &Link<'_>) -> bool {
        let destination = link.destination;
        // The pass that sees all of `render`'s files may find what this one lacks.
        let may_resolve =
            self.deployment.is_rendered_elsewhere && matches!(link.decision, Decision::Failed);
        self.way_to_render().is_some()
            && (link.resolution().is_some() || may_resolve)
            && destination.node.get("ref").is_some()
            && !destination.has_our_uri()
    }

    /// The target of a kept ref, if Knative will look that object up.
    pub(super) fn looked_up<'l>(&self, link: &'l Link<'l>) -> Option<&'l Target<'l>> {
        link.kept_target()
            .filter(|it| !it.is_mapped_by_knative(self.mapping, link.holder))
    }

    /// What is there comes with Knative's own installation.
    pub(crate) fn is_knatives_namespace(&self, namespace: Option<&str>) -> bool {
        let own = ["knative-eventing", "knative-serving", "knative-sources"];
        namespace.is_some_and(|name| own.contains(&name) || self.cluster.is_system_namespace(name))
    }

    /// Places a fault in a field's value, unless this function or a mutation will replace that value.
    pub(crate) fn flag_as_written(
        &self,
        object: &Object<'_>,
        field: &FieldPath,
        fault: Diagnostic,
    ) -> Option<Diagnostic> {
        (!self.sites.is_overwritten(object.id, field)).then(|| object.flag(field, fault))
    }

    /// The mutations that the applier will make to the object.
    pub(super) fn mutations(&self, object: &Object<'_>) -> &'a [Line] {
        match &self.edits[object.id] {
            Some(edits) if !object.is_local_config() => &edits.ledger.lines,
            _ => &[],
        }
    }
}
