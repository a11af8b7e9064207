//! Live objects from `--observed`, and the values that earlier runs took from them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Identity, Key, Object};

/// The objects of the observed state.
pub(crate) struct Observed<'a> {
    by_identity: FxHashMap<Key<'a>, Vec<&'a Object<'a>>>,
}

impl<'a> Observed<'a> {
    pub(crate) fn new(objects: &'a [Object<'a>]) -> Self {
        let mut by_identity: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for object in objects {
            by_identity
                .entry(object.kind.named(object.namespace, object.name))
                .or_default()
                .push(object);
        }
        Self { by_identity }
    }

    pub(crate) fn find(&self, key: Key<'_>) -> Result<Option<Json>, Diagnostic> {
        // A live object with no namespace is cluster-scoped, whatever we took its kind for.
        let found = self.by_identity.get(&key).or_else(|| {
            self.by_identity.get(&Key {
                namespace: None,
                ..key
            })
        });
        let mut copies = found
            .into_iter()
            .flatten()
            .map(|object| object.node.to_json());
        let Some(first) = copies.next() else {
            return Ok(None);
        };
        if copies.any(|other| other != first) {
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

/// With no `readyWhen`, an object is ready unless its `Ready` condition says otherwise.
pub(crate) fn has_no_unready_condition(live: &Json) -> bool {
    let mut conditions = live["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten();
    conditions.all(|condition| {
        condition["type"] != "Ready" || condition["status"] == "True" || condition["status"] == true
    })
}

/// What this run knows of an object's live state.
#[derive(Debug, Clone, Default)]
pub(crate) enum Live {
    /// The run has no `--observed`.
    #[default]
    NotAsked,
    /// It is absent from the observed state, or not ready.
    Unavailable,
    Ready(Arc<Json>),
    Failed(Diagnostic),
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
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Observations {
    pub(crate) fn new(recorded: Vec<Observation>) -> Self {
        Self {
            recorded,
            ..Self::default()
        }
    }

    /// The value at `path` of `source`: from its live state if that is ready, else from the record.
    pub(crate) fn recall(
        &mut self,
        source: &Identity,
        live: &Live,
        path: String,
        read: impl FnOnce(&Json) -> Result<Option<Json>, Diagnostic>,
    ) -> Result<Option<Json>, Diagnostic> {
        let is_it =
            |observation: &&Observation| observation.source == *source && observation.path == path;
        if let Some(used) = self.used.iter().find(is_it) {
            return Ok(Some(used.value.clone()));
        }
        let value = match live {
            Live::Ready(live) => read(live)?,
            Live::Failed(problem) => return Err(problem.clone()),
            Live::NotAsked | Live::Unavailable => self
                .recorded
                .iter()
                .find(is_it)
                .map(|recorded| recorded.value.clone()),
        };
        let Some(value) = value else {
            let message = || {
                format!(
                    "the observed {} no longer has `{path}`, so its recorded value is dropped",
                    source.key()
                )
            };
            let dropped = |_| {
                Diagnostic::new(
                    Code::StaleObserved,
                    message(),
                    "observe it again once it has one",
                )
            };
            self.warnings
                .extend(self.recorded.iter().find(is_it).map(dropped));
            return Ok(None);
        };
        if matches!(live, Live::Unavailable) {
            let message = format!(
                "{} is absent or not ready in the observed state, so its recorded `{path}` stays",
                source.key()
            );
            self.warnings.push(Diagnostic::new(
                Code::StaleObserved,
                message,
                "observe it again once it is ready",
            ));
        }
        self.used.push(Observation {
            source: source.clone(),
            path,
            value: value.clone(),
        });
        Ok(Some(value))
    }
}
