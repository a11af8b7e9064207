//! Live objects from `--observed`, and the values that earlier runs took from them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::{Identity, Key, Object, Source, is_text};
use crate::path::{Query, same_path};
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
        let found = self.by_identity.get(&key).or_else(|| {
            self.by_identity.get(&Key {
                namespace: None,
                ..key
            })
        });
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
                "write the file afresh with `kubectl get`",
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

/// A value that was taken from a live object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Observation {
    pub(crate) source: Identity,
    pub(crate) path: String,
    pub(crate) value: Json,
}

/// The observed values of one Destination.
#[derive(Debug, Default)]
pub(crate) struct Observations {
    recorded: Vec<Observation>,
    pub(crate) used: Vec<Observation>,
    pub(crate) warnings: Diagnostics,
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

    /// What `read` finds in the live state of `source` if that is ready, else what the record has under `path`.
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
        let value_in = |observations: &[Observation]| {
            let found = observations
                .iter()
                .find(|it| it.source == *source && it.path == path);
            found.map(|observation| observation.value.clone())
        };
        if let Some(used) = value_in(&self.used) {
            return Ok(Some(used));
        }
        let recorded = value_in(&self.recorded);
        let value = match live {
            Live::Ready(object) => read(Value::new(object.tree.node(object.node), &object.patch))?,
            Live::Failed(error) => return Err(error.clone()),
            Live::NotAsked | Live::Unavailable => recorded.clone(),
        };
        let key = source.key();
        if recorded.is_some() && value.is_none() {
            let message = format!(
                "the observed {key} no longer has `{path}`, so its recorded value is dropped"
            );
            self.warnings.report(
                Code::StaleObserved,
                message,
                "save `kubectl get -o yaml` again once the object has that field",
            );
        } else if recorded.is_some() && matches!(live, Live::Unavailable) {
            let message = format!(
                "{key} is absent or not ready in the observed state, so its recorded `{path}` stays"
            );
            self.warnings.report(
                Code::StaleObserved,
                message,
                "save `kubectl get -o yaml` again once the object is ready",
            );
        }
        if let Some(value) = &value {
            self.used.push(Observation {
                source: source.clone(),
                path,
                value: value.clone(),
            });
        }
        Ok(value)
    }
}
