//! Data that templates read, with holes where they may not.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::diagnostic::Diagnostic;
use crate::object::{Identity, ObjectId};
use crate::path::FieldPath;
use crate::record::observed::Live;

#[derive(Debug, Default)]
pub(crate) struct ObjectView {
    /// How messages name it: `Service demo/runner`, or `values`.
    pub(crate) label: String,
    /// Its number and identity, if it is an object of the package.
    pub(crate) object: Option<(ObjectId, Identity)>,
    pub(crate) data: Json,
    /// Where several hold for one field, the first counts.
    pub(crate) holes: Vec<(FieldPath, Hole)>,
    pub(crate) live: Live,
}

/// Why a field, and all inside it, cannot simply be read.
#[derive(Debug, Clone)]
pub(crate) enum Hole {
    /// It exists only after creation.
    Deferred,
    /// Reading it is this error.
    Forbidden(Diagnostic),
    /// It is absent, and this is the error if no default is given.
    Absent(Diagnostic),
    /// Whether it is deferred depends on this holder's own resolution.
    Unsettled(ObjectId),
    /// It is a copy of another subject's field.
    Link(Arc<ObjectView>, FieldPath),
}

impl ObjectView {
    pub(crate) fn plain(label: impl Into<String>, data: Json) -> Self {
        Self {
            label: label.into(),
            data,
            ..Self::default()
        }
    }

    /// The holes at `path` or below it that stand for content we do not have.
    pub(super) fn holes_within(
        &self,
        path: &FieldPath,
    ) -> impl Iterator<Item = &(FieldPath, Hole)> {
        self.holes
            .iter()
            .filter(|(at, hole)| at.starts_with(path) && !matches!(hole, Hole::Absent(_)))
    }
}
