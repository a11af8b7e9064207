//! A deployer, as it was built or written.

use serde_json::Value as Json;

use super::json::{items, text};
use crate::diagnostic::{Location, Mark, ObjectRef};
use crate::host::disk::Disk;
use crate::host::helm::chart::Charts;
use crate::object::known::HELM_RELEASE;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::unit::value::Choice;

const KUSTOMIZATION: GroupKind<'static> =
    GroupKind::new("kustomize.toolkit.fluxcd.io", "Kustomization");
const APPLICATION: GroupKind<'static> = GroupKind::new("argoproj.io", "Application");
const APPLICATION_SET: GroupKind<'static> = GroupKind::new("argoproj.io", "ApplicationSet");

pub(super) const DRY_SOURCE: &str = "/sourceHydrator/drySource";

/// The keys of `spec` that a finding may point at.
const SHOWN_KEYS: [&str; 5] = ["patches", "values", "postRenderers", "source", "sources"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    FluxKustomization,
    HelmRelease,
    Application,
    ApplicationSet,
}

#[derive(Clone)]
pub(super) struct Deployer {
    pub(super) tool: Tool,
    pub(super) object: ObjectRef,
    /// Its own, or the one that it is applied into.
    pub(super) namespace: Option<String>,
    pub(super) spec: Json,
    /// The real path of the file that it is written in.
    pub(super) home: String,
    /// What is known of the cluster that it is in.
    pub(super) choices: Vec<Choice>,
    /// Tells the part that has it from every other.
    pub(super) part: usize,
    location: Option<Location>,
    keys: Vec<(&'static str, Location)>,
}

impl Deployer {
    pub(super) fn read(
        object: &Object<'_>,
        part: usize,
        choices: &[Choice],
        disk: &Disk<'_>,
    ) -> Option<Self> {
        let tool = match object.kind {
            _ if object.is_local_config() => return None,
            KUSTOMIZATION => Tool::FluxKustomization,
            HELM_RELEASE => Tool::HelmRelease,
            APPLICATION => Tool::Application,
            APPLICATION_SET => Tool::ApplicationSet,
            _ => return None,
        };
        let spec = object.node.get("spec")?;
        let locate = |path: &[&'static str]| object.location(&FieldPath::of(path), &Mark::Field);
        let location = locate(&["kind"]);
        let shown = SHOWN_KEYS.into_iter().filter(|key| spec.get(key).is_some());
        Some(Self {
            tool,
            object: object.to_ref(),
            namespace: object.namespace.map(str::to_owned),
            spec: spec.typed(),
            home: disk.place_of(&location.as_ref()?.file).real,
            choices: choices.to_vec(),
            part,
            keys: shown
                .filter_map(|key| Some((key, locate(&["spec", key])?)))
                .collect(),
            location,
        })
    }

    /// The names of the ConfigMaps and Secrets that give it variables or values.
    pub(super) fn names_of_settings(&self) -> impl Iterator<Item = &str> {
        let lists = ["/postBuild/substituteFrom", "/valuesFrom"].map(|it| items(&self.spec, it));
        let references = lists.into_iter().flatten();
        references.filter_map(|it| text(it, "/name"))
    }

    /// Where a Kustomization or an Application puts what it applies.
    pub(super) fn target_namespace(&self) -> Option<&str> {
        match self.tool {
            Tool::FluxKustomization => text(&self.spec, "/targetNamespace"),
            Tool::Application => text(&self.spec, "/destination/namespace"),
            Tool::HelmRelease | Tool::ApplicationSet => None,
        }
    }

    /// Where the first of these keys of its `spec` is written, or else the object.
    pub(super) fn location_of(&self, keys: &[&str]) -> Option<Location> {
        let of_key = self.keys.iter().find(|(key, _)| keys.contains(key));
        of_key.map(|it| it.1.clone()).or(self.location.clone())
    }
}

/// True if the text may hold a deployer. A HelmRelease matters only where there are charts.
pub(super) fn may_be_in(text: &str, charts: &Charts) -> bool {
    text.contains(KUSTOMIZATION.group)
        || (!charts.is_empty() && text.contains(HELM_RELEASE.group))
        || (text.contains(APPLICATION.group) && text.contains(APPLICATION.kind))
}

/// The sources in the `spec` of an Application.
pub(super) fn argo_sources(spec: &Json) -> impl Iterator<Item = &Json> {
    let (only, several) = match (spec.pointer(DRY_SOURCE), items(spec, "/sources")) {
        (None, several @ [_, ..]) => (None, several),
        (dry, _) => (dry.or(spec.get("source")), &[][..]),
    };
    only.into_iter().chain(several)
}
