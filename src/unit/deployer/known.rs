//! The objects that deployers refer to: Git sources, and ConfigMaps of values.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json};

use super::object::Deployer;
use crate::diagnostic::{Location, Mark};
use crate::object::known::CONFIG_MAP;
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;
use crate::unit::value::Choice;

pub(super) const GIT_REPOSITORY: GroupKind<'static> =
    GroupKind::new("source.toolkit.fluxcd.io", "GitRepository");

pub(super) struct Entry {
    /// The `spec` of a GitRepository, or the `data` of a ConfigMap.
    pub(super) content: Json,
    pub(super) location: Option<Location>,
    namespace: Option<String>,
    choices: Vec<Choice>,
    part: usize,
}

#[derive(Default)]
pub(super) struct Known {
    /// By kind and name.
    entries: FxHashMap<(&'static str, String), Vec<Entry>>,
    /// The names of the ConfigMaps that the deployers so far read.
    pub(super) wanted: FxHashSet<String>,
    /// How many parts have been read.
    pub(super) parts: usize,
}

impl Known {
    pub(super) fn add(&mut self, object: &Object<'_>, choices: &[Choice]) {
        let (kind, key) = match object.kind {
            GIT_REPOSITORY => (GIT_REPOSITORY.kind, "spec"),
            CONFIG_MAP => (CONFIG_MAP.kind, "data"),
            _ => return,
        };
        let texts = object.node.get(key).into_iter().flat_map(|it| it.entries());
        let texts = texts.filter_map(|(key, it)| Some((key.to_owned(), it.as_str()?.into())));
        let entry = Entry {
            content: Json::Object(texts.collect::<Map<_, _>>()),
            location: object.location(&FieldPath::of(&[key]), &Mark::Field),
            namespace: object.namespace.map(str::to_owned),
            choices: choices.to_vec(),
            part: self.parts,
        };
        self.entries
            .entry((kind, object.name.to_owned()))
            .or_default()
            .push(entry);
    }

    /// The object that the deployer means: one of its own part, else of its cluster, else any. There is
    /// none if those disagree.
    pub(super) fn find(
        &self,
        kind: GroupKind<'static>,
        namespace: Option<&str>,
        name: &str,
        deployer: &Deployer,
    ) -> Option<&Entry> {
        let is_there = |it: &&Entry| {
            it.namespace
                .as_deref()
                .zip(namespace)
                .is_none_or(|(a, b)| a == b)
        };
        let entries = self
            .entries
            .get(&(kind.kind, name.to_owned()))?
            .iter()
            .filter(is_there);
        let is_in_cluster = |it: &Entry| !it.choices.is_empty() && it.choices == deployer.choices;
        let tiers: [&dyn Fn(&Entry) -> bool; 3] =
            [&|it| it.part == deployer.part, &is_in_cluster, &|it| {
                it.choices.is_empty()
            }];
        let mut tiers = tiers
            .iter()
            .map(|is_in| entries.clone().filter(|it| is_in(it)).collect::<Vec<_>>());
        let nearest = tiers.find(|it| !it.is_empty())?;
        let agree = nearest.iter().all(|it| it.content == nearest[0].content);
        agree.then_some(nearest[0])
    }
}
