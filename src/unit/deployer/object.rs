//! A deployer, as it was built or written.

use serde_json::Value as Json;

use crate::diagnostic::{Location, Mark, ObjectRef};
use crate::host::disk::Disk;
use crate::object::known::HELM_RELEASE;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::unit::value::Choice;

const KUSTOMIZATION: GroupKind<'static> =
    GroupKind::new("kustomize.toolkit.fluxcd.io", "Kustomization");
const APPLICATION: GroupKind<'static> = GroupKind::new("argoproj.io", "Application");
const APPLICATION_SET: GroupKind<'static> = GroupKind::new("argoproj.io", "ApplicationSet");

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
        lists
            .into_iter()
            .flatten()
            .filter_map(|it| text(it, "/name"))
    }

    /// Where the first of these keys of its `spec` is written, or else the object.
    pub(super) fn location_of(&self, keys: &[&str]) -> Option<Location> {
        let of_key = self.keys.iter().find(|(key, _)| keys.contains(key));
        of_key.map(|it| it.1.clone()).or(self.location.clone())
    }
}

/// True if the text may hold a deployer. A HelmRelease matters only where there are charts.
pub(super) fn may_be_in(text: &str, has_charts: bool) -> bool {
    text.contains(KUSTOMIZATION.group)
        || (has_charts && text.contains(HELM_RELEASE.group))
        || (text.contains(APPLICATION.group) && text.contains(APPLICATION.kind))
}

/// The string at this JSON pointer, unless it is empty.
pub(super) fn text<'j>(json: &'j Json, pointer: &str) -> Option<&'j str> {
    json.pointer(pointer)?.as_str().filter(|it| !it.is_empty())
}

/// The items of the list at this JSON pointer.
pub(super) fn items<'j>(json: &'j Json, pointer: &str) -> &'j [Json] {
    let list = json.pointer(pointer).and_then(Json::as_array);
    list.map_or(&[], Vec::as_slice)
}

/// A scalar as text.
pub(super) fn spelt(json: &Json) -> String {
    json.as_str()
        .map_or_else(|| json.to_string(), str::to_owned)
}

/// Applies a JSON merge patch.
pub(super) fn merge(target: &mut Json, patch: &Json) {
    let (Some(entries), true) = (patch.as_object(), target.is_object()) else {
        return target.clone_from(patch);
    };
    for (key, value) in entries {
        merge(&mut target[key], value);
    }
}
