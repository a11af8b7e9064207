//! The `fn.kpt.dev/resolved-sinks` annotation: what we replaced and added in one object.
//!
//! Users store it, so every later release must read each version of it. `docs/record.md` has the format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use crate::diagnostic::{Code, Diagnostic};

use super::observed::Observation;
use crate::object::known::RECORD;
use crate::object::{Identity, Object, is_text};
use crate::path::FieldPath;
use crate::wording::clip;
use crate::yaml::{self, Excerpt, Node, Spelling};

const VERSION: u64 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Record {
    pub(crate) sinks: Vec<SinkRecord>,
    pub(crate) mutations: Vec<MutationRecord>,
    /// How the author wrote values that had to change form, such as `annotations: {}`.
    pub(crate) spellings: BTreeMap<FieldPath, Spelling>,
}

/// One resolved Destination.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SinkRecord {
    pub(crate) path: FieldPath,
    /// The `ref` entry as the author wrote it.
    pub(crate) was: String,
    /// The value of that entry, where `was` needs an anchor.
    #[serde(default, rename = "ref", skip_serializing_if = "is_default")]
    pub(crate) reference: Option<Json>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) cut: Cut,
    /// The `uri` that stood beside the ref.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) relative: Option<String>,
    /// How that was written, if not plainly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) relative_spelling: Option<Spelling>,
    pub(crate) target: Identity,
    /// `target` was found by following kustomize's renames.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) renamed: bool,
    /// `target` was not in the input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) absent: bool,
    pub(crate) uri: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) audience: Option<String>,
    /// The [`fingerprint`] of the `CACerts` that we wrote.
    #[serde(default, rename = "CACerts", skip_serializing_if = "is_default")]
    pub(crate) ca_certs: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) observed: Vec<Observation>,
}

/// What it takes, besides the text, to put the `ref` entry back byte for byte. See [`Excerpt`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cut {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) index: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) gap: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) exact: Option<String>,
}

impl SinkRecord {
    pub(crate) fn excerpt(&self) -> Excerpt {
        let Cut { index, gap, exact } = self.cut.clone();
        Excerpt {
            text: self.was.clone(),
            exact,
            index,
            gap,
        }
    }

    /// The ref as it was when the record was written.
    pub(crate) fn recorded_reference(&self) -> Option<Json> {
        self.reference.clone().or_else(|| self.value_of_text(None))
    }

    /// The ref as it is today, with its aliases looked up in `holder`.
    pub(crate) fn reference_in(&self, holder: Node<'_>) -> Option<Json> {
        match &self.reference {
            Some(stored) => self
                .value_of_text(Some(holder))
                .or_else(|| Some(stored.clone())),
            None => self.value_of_text(None),
        }
    }

    fn value_of_text(&self, holder: Option<Node<'_>>) -> Option<Json> {
        self.excerpt()
            .value_at(holder, &FieldPath::default(), is_text)
    }

    pub(crate) fn set_excerpt(
        &mut self,
        Excerpt {
            text,
            exact,
            index,
            gap,
        }: Excerpt,
    ) {
        (self.was, self.cut) = (text, Cut { index, gap, exact });
    }
}

/// One entry of the mutation annotation that is ours. Its field and token identify it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MutationRecord {
    pub(crate) path: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) token: Option<String>,
    pub(crate) from: Reason,
    /// How many directories above this object's file a run must start to see the ApplyTimeMutation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) above: usize,
    /// The entry was there before we came.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) adopted: bool,
    /// The value that a comment's text replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) was: Option<Spelling>,
}

/// Why we made an entry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Reason {
    Sink,
    Comment,
    /// The ApplyTimeMutation of this name.
    Object(String),
}

/// Stands for a long text, so that the record can tell whether the author has changed it.
pub(crate) fn fingerprint(text: &str) -> String {
    format!(
        "sha256:{}",
        crate::knative::names::hex(&Sha256::digest(text)[..8])
    )
}

impl Record {
    pub(crate) fn is_empty(&self) -> bool {
        self.sinks.is_empty() && self.mutations.is_empty()
    }

    pub(crate) fn read(object: &Object<'_>) -> Result<Self, Diagnostic> {
        let Some(text) = object.annotation(RECORD) else {
            return Ok(Self::default());
        };
        Self::parse(text).map_err(|problem| object.flag(&FieldPath::annotation(RECORD), problem))
    }

    fn parse(text: &str) -> Result<Self, Diagnostic> {
        let mut value = yaml::json_of(text, |_| false).map_err(|error| damaged(&error.message))?;
        match value
            .as_object_mut()
            .and_then(|map| map.shift_remove("version"))
        {
            Some(version) if version == VERSION => {
                Self::deserialize(value).map_err(|error| damaged(&error.to_string()))
            }
            Some(version) => {
                let message = format!(
                    "the record has version {}, and this release reads only version {VERSION}",
                    clip(&version.to_string())
                );
                Err(Diagnostic::new(
                    Code::InvalidRecord,
                    message,
                    "upgrade resolve-sinks",
                ))
            }
            None => Err(damaged("it has no `version`")),
        }
    }

    /// Laid out for a diff: a line for each fact, and a block for the author's text.
    pub(crate) fn to_text(&self) -> String {
        let value = serde_json::to_value(self).unwrap_or_default();
        let mut out = format!("version: {VERSION}\n");
        if !self.sinks.is_empty() {
            out.push_str("sinks:\n");
        }
        for sink in value["sinks"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Json::as_object)
        {
            let start = out.len();
            sink.iter()
                .for_each(|(key, value)| yaml::inline_field(&mut out, 2, key, value));
            out.replace_range(start..=start, "-");
        }
        if !self.mutations.is_empty() {
            out.push_str("mutations:\n");
        }
        out.extend(
            value["mutations"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|mutation| format!("- {}\n", yaml::flow(mutation))),
        );
        if !self.spellings.is_empty() {
            yaml::inline_field(&mut out, 0, "spellings", &value["spellings"]);
        }
        // With no final newline it can be a literal block even at the very end of a file.
        out.pop();
        out
    }
}

pub(crate) fn damaged(why: &str) -> Diagnostic {
    let help =
        "take the annotation back from version control, or delete it and write the refs again";
    Diagnostic::new(
        Code::InvalidRecord,
        format!("the record is damaged: {}", clip(why)),
        help,
    )
}
