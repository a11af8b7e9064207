//! Live objects from `--observed`, and the values that earlier runs took from them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::credentials;
use super::fingerprints::short_fingerprint;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Identity, Key, Object, Source, is_text};
use crate::path::{Query, respelt, same_path};
use crate::wording::clip;
use crate::yaml::{Patch, Tree, Value};

/// The objects of the observed state.
pub(crate) struct Observed<'a> {
    by_identity: FxHashMap<Key<'a>, Vec<Object<'a>>>,
}

impl<'a> Observed<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        let mut by_identity: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for object in Object::all_of(&[source]) {
            by_identity
                .entry(object.kind.named(object.namespace, object.name))
                .or_default()
                .push(object);
        }
        Self { by_identity }
    }

    pub(crate) fn find<'s>(&'s self, key: Key<'s>) -> Result<Option<&'s Object<'s>>, Diagnostic> {
        // A live object with no namespace is cluster-scoped, whatever we took its kind for.
        let keys = [key, key.kind.named(None, key.name)];
        let found = keys.iter().find_map(|key| self.by_identity.get(key));
        let Some((first, copies)) = found.and_then(|copies| copies.split_first()) else {
            return Ok(None);
        };
        if copies
            .iter()
            .any(|copy| copy.node.typed() != first.node.typed())
        {
            let message = format!("the observed state holds {key} twice, with different content");
            return Err(Diagnostic::new(
                Code::AmbiguousObject,
                message,
                "write the `--observed` file afresh with `kubectl get`",
            ));
        }
        Ok(Some(first))
    }
}

/// What this run knows of an object's live state.
#[derive(Debug, Clone, Default)]
pub(crate) enum Live {
    /// The run has no `--observed`.
    #[default]
    NotAsked,
    /// It is absent from the observed state, or not ready.
    Unavailable,
    Ready(Arc<LiveObject>),
    Failed(Diagnostic),
}

/// An observed object. The patch takes out what may not be used.
#[derive(Debug)]
pub(crate) struct LiveObject {
    pub(crate) tree: Arc<Tree>,
    pub(crate) node: u32,
    pub(crate) patch: Patch,
}

impl LiveObject {
    pub(crate) fn value(&self) -> Value<'_> {
        Value::new(self.tree.node(self.node), &self.patch)
    }
}

/// A value that was taken from a live object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Observation {
    pub(crate) source: Identity,
    pub(crate) path: String,
    pub(crate) value: Json,
    /// Binds the rest to its holder. Reading takes it off if it holds, so it marks a copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seal: Option<String>,
}

impl Observation {
    /// True if it was recorded for another holder, or a search and replace has changed it.
    pub(crate) fn is_foreign(&self) -> bool {
        self.seal.is_some()
    }

    fn seal_for(&self, kind: &str, name: &str) -> String {
        let (source, path, value) = (self.source.key(), respelt(&self.path), &self.value);
        short_fingerprint([format!("{kind} {name} {source} {path} {value}").as_str()])
    }
}

/// Takes off each seal that holds for `holder`, under any name that kustomize knows it by.
pub(super) fn unseal(observed: &mut [Observation], holder: &Object<'_>) {
    for observation in observed.iter_mut().filter(|it| it.is_foreign()) {
        let earlier = holder.origin.renames.earlier.iter().map(|then| then.name);
        let holds = |name| observation.seal == Some(observation.seal_for(holder.kind.kind, name));
        if earlier.chain([holder.name]).any(holds) {
            observation.seal = None;
        }
    }
}

pub(super) fn sealed(observed: &[Observation], holder: &Object<'_>) -> Vec<Observation> {
    let mut sealed = observed.to_vec();
    for observation in sealed.iter_mut().filter(|it| !it.is_foreign()) {
        observation.seal = Some(observation.seal_for(holder.kind.kind, holder.name));
    }
    sealed
}

/// The observed values of one Destination.
#[derive(Debug, Default)]
pub(crate) struct Observations {
    recorded: Vec<Observation>,
    pub(crate) used: Vec<Observation>,
}

impl Observations {
    pub(crate) fn new(recorded: Vec<Observation>) -> Self {
        Self {
            recorded,
            ..Self::default()
        }
    }

    /// The one value that `path` matches in `source`. See [`Self::recall`].
    pub(crate) fn recall_field(
        &mut self,
        source: &Identity,
        live: &Live,
        path: &Query,
    ) -> Result<Option<Json>, Diagnostic> {
        self.recall(source, live, path.to_string(), |object| {
            match &path.select(object).unwrap_or_default()[..] {
                [(at, value)] if !value.is_null() => Ok(Some(value.to_json_at(at, is_text))),
                _ => Ok(None),
            }
        })
    }

    /// What `read` finds in the live state of `source`. With no observed state, what the record has under `path`.
    pub(crate) fn recall(
        &mut self,
        source: &Identity,
        live: &Live,
        path: String,
        read: impl FnOnce(Value<'_>) -> Result<Option<Json>, Diagnostic>,
    ) -> Result<Option<Json>, Diagnostic> {
        // The record may spell the path as an earlier release did.
        let mut recorded_paths = self.recorded.iter().map(|observation| &observation.path);
        let path = recorded_paths
            .find(|other| same_path(other, &path))
            .cloned()
            .unwrap_or(path);
        let is_it = |it: &&Observation| it.source == *source && it.path == path;
        if let Some(used) = self.used.iter().find(is_it) {
            return Ok(Some(used.value.clone()));
        }
        let value = match (live, self.recorded.iter().find(is_it)) {
            (Live::Ready(object), _) => read(object.value())?,
            (Live::Failed(error), _) => return Err(error.clone()),
            (_, None) => None,
            (Live::Unavailable, Some(recorded)) => return Err(unconfirmed(recorded)),
            (Live::NotAsked, Some(recorded)) if recorded.is_foreign() => {
                return Err(foreign(recorded));
            }
            (Live::NotAsked, Some(recorded)) => Some(recorded.value.clone()),
        };
        let Some(value) = value else {
            return Ok(None);
        };
        if credentials::is_in(&path, &value) {
            return Err(credential(source, &path));
        }
        self.used.push(Observation {
            source: source.clone(),
            path,
            value: value.clone(),
            seal: None,
        });
        Ok(Some(value))
    }
}

fn unconfirmed(recorded: &Observation) -> Diagnostic {
    let message = format!(
        "{} is absent or not ready in the observed state, so its recorded `{}` may be wrong",
        recorded.source.key(),
        clip(&recorded.path)
    );
    let help = "save `kubectl get -o yaml` of it for `--observed` again once it is ready; if it is yet to be created, run `resolve-sinks restore` and render again";
    Diagnostic::new(Code::StaleObserved, message, help)
}

fn foreign(recorded: &Observation) -> Diagnostic {
    let message = format!(
        "the recorded `{}` of {} was not observed for this object, which has been copied, renamed or changed by search and replace",
        clip(&recorded.path),
        recorded.source.key()
    );
    let help = "render with a fresh `--observed FILE`; if its source is yet to be created, run `resolve-sinks restore` and render again";
    Diagnostic::new(Code::StaleObserved, message, help)
}

fn credential(source: &Identity, path: &str) -> Diagnostic {
    let message = format!(
        "the observed `{}` of {} holds a password or another credential, which would go to Git with the record",
        clip(path),
        source.key()
    );
    let help = "read a field that has only what the URL needs, or write that part in the rule";
    Diagnostic::new(Code::SecretRead, message, help)
}
