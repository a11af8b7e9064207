//! The objects that Flux deployers refer to: Git sources, and ConfigMaps of values.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::json::text;
use super::object::Deployer;
use crate::diagnostic::{Location, Mark};
use crate::host::disk::Disk;
use crate::object::known::CONFIG_MAP;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::unit::value::Choice;

pub(super) const GIT_REPOSITORY: GroupKind<'static> =
    GroupKind::new("source.toolkit.fluxcd.io", "GitRepository");

pub(super) struct FluxInput {
    /// The `spec` of a GitRepository, or the `data` of a ConfigMap.
    pub(super) content: Json,
    pub(super) location: Option<Location>,
    namespace: Option<String>,
    choices: Vec<Choice>,
    part: usize,
}

#[derive(Default)]
pub(super) struct FluxInputs {
    /// By kind and name.
    all: FxHashMap<(&'static str, String), Vec<FluxInput>>,
    /// The names of the ConfigMaps that the deployers so far read.
    wanted: FxHashSet<String>,
    /// How many parts have been read.
    parts: usize,
}

impl FluxInputs {
    /// True if the text may hold one that a deployer reads.
    pub(super) fn may_be_in(&self, text: &str) -> bool {
        let has = |word: &str| text.contains(word);
        has(GIT_REPOSITORY.kind)
            || ((has(CONFIG_MAP.kind) || has("configMapGenerator"))
                && (has("flux-system") || self.wanted.iter().any(|it| has(it))))
    }

    /// Keeps the inputs among the objects of one part, and gives its deployers.
    pub(super) fn read_part(
        &mut self,
        objects: &[Object<'_>],
        choices: &[Choice],
        disk: &Disk<'_>,
    ) -> Vec<Deployer> {
        self.parts += 1;
        let mut deployers = Vec::new();
        for object in objects {
            self.add(object, choices);
            deployers.extend(Deployer::read(object, self.parts, choices, disk));
        }
        let names = deployers.iter().flat_map(Deployer::names_of_settings);
        self.wanted.extend(names.map(str::to_owned));
        deployers
    }

    fn add(&mut self, object: &Object<'_>, choices: &[Choice]) {
        let (kind, key) = match object.kind {
            GIT_REPOSITORY => (GIT_REPOSITORY.kind, "spec"),
            CONFIG_MAP => (CONFIG_MAP.kind, "data"),
            _ => return,
        };
        let texts = object.node.get(key).into_iter().flat_map(|it| it.entries());
        let texts = texts.filter_map(|(key, it)| Some((key, it.as_str()?)));
        let namesakes = self.all.entry((kind, object.name.to_owned())).or_default();
        namesakes.push(FluxInput {
            content: texts.collect(),
            location: object.location(&FieldPath::of(&[key]), &Mark::Field),
            namespace: object.namespace.map(str::to_owned),
            choices: choices.to_vec(),
            part: self.parts,
        });
    }

    /// The `spec` of the GitRepository that a `sourceRef` names.
    pub(super) fn git_source(&self, reference: &Json, deployer: &Deployer) -> Option<&Json> {
        let (name, namespace) = (text(reference, "/name")?, text(reference, "/namespace"));
        let found = self.find(GIT_REPOSITORY.kind, namespace, name, deployer)?;
        Some(&found.content)
    }

    /// For an entry of `substituteFrom` or `valuesFrom`. A Secret is never read.
    pub(super) fn config_map(&self, reference: &Json, deployer: &Deployer) -> Option<&FluxInput> {
        let name = text(reference, "/name").filter(|_| reference["kind"] == CONFIG_MAP.kind)?;
        self.find(CONFIG_MAP.kind, None, name, deployer)
    }

    /// The object that the deployer means: one of its own part, else of its cluster, else of no
    /// cluster. There is none if those disagree.
    fn find(
        &self,
        kind: &'static str,
        namespace: Option<&str>,
        name: &str,
        deployer: &Deployer,
    ) -> Option<&FluxInput> {
        let namespace = namespace.or(deployer.namespace.as_deref());
        let distance = |it: &FluxInput| match it.namespace.as_deref().zip(namespace) {
            Some((own, wanted)) if own != wanted => None,
            _ if it.part == deployer.part => Some(0),
            _ if it.choices.is_empty() => Some(2),
            _ => (it.choices == deployer.choices).then_some(1),
        };
        let namesakes = self.all.get(&(kind, name.to_owned()))?;
        let least = namesakes.iter().filter_map(distance).min()?;
        let mut nearest = namesakes.iter().filter(|it| distance(it) == Some(least));
        let first = nearest.next()?;
        let agree = nearest.all(|it| it.content == first.content);
        agree.then_some(first)
    }
}
