//! An entry of `spec.fields`. The doc comments here become part of the mapping's schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::matcher::Matcher;
use crate::path::Query;

/// Keeps a URL current in a field that is not a Destination. Has exactly one of `env` and `path`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FieldSpec {
    /// The objects that have the field.
    #[serde(rename = "match")]
    pub(crate) matcher: Matcher,
    /// An environment variable, in every container that has it with a `value`.
    pub(super) env: Option<String>,
    /// The JSONPath of exactly one string.
    pub(super) path: Option<String>,
    /// The object whose URL goes there.
    #[serde(rename = "ref")]
    reference: RefSpec,
    /// A relative URI to join to that URL.
    pub(crate) uri: Option<String>,
    /// What validation makes of `env` or `path`, unless the entry has a mistake.
    #[serde(skip)]
    pub(super) place: Option<FieldPlace>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct RefSpec {
    api_version: Option<String>,
    /// May stand for `apiVersion`.
    group: Option<String>,
    kind: String,
    name: String,
    /// The default is that of the object that has the field.
    namespace: Option<String>,
    /// The name of one of the target's addresses.
    address: Option<String>,
}

/// Which strings of an object an entry is about.
pub(crate) enum FieldPlace {
    Variable(String),
    Path(Query),
}

impl FieldSpec {
    /// As the `ref` of a Destination.
    pub(crate) fn reference(&self) -> Json {
        serde_json::to_value(&self.reference).unwrap_or_default()
    }
}
