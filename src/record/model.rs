//! What we replaced and added in one object, whichever version stored it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::observed::Observation;
use crate::diagnostic::{Code, Diagnostic};
use crate::knative::names::hex;
use crate::object::{Identity, is_text};
use crate::path::FieldPath;
use crate::wording::clip;
use crate::yaml::{Excerpt, Node, Spelling};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Record {
    pub(crate) sinks: Vec<SinkRecord>,
    pub(crate) mutations: Vec<MutationRecord>,
    pub(crate) filled: Vec<FilledRecord>,
    /// How the author wrote values that had to change form, such as `annotations: {}`.
    pub(crate) spellings: BTreeMap<FieldPath, Spelling>,
    /// It was read from version 1, which stays until the object has another reason to change.
    pub(crate) is_version_1: bool,
}

/// One URL that we wrote, in a Destination or for an entry of `fields`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SinkRecord {
    pub(crate) path: FieldPath,
    /// How many items the innermost list on that path had. Version 1 does not tell.
    pub(crate) list_length: Option<usize>,
    /// The name in the keys of the ref's annotations, unless it is that of `path`.
    pub(crate) slot: Option<String>,
    /// `CONTAINER/NAME` of the environment variable that an entry of `fields` sets.
    pub(crate) variable: Option<String>,
    pub(crate) original: Original,
    /// The [`ref_fingerprint`] of what the URL was made for.
    pub(crate) made_for: String,
    pub(crate) target: Identity,
    /// `target` was found by following renames.
    pub(crate) renamed: bool,
    /// `target` was not in the input.
    pub(crate) absent: bool,
    pub(crate) uri: String,
    pub(crate) audience: Option<String>,
    /// The [`fingerprint`] of the `CACerts` that we wrote.
    pub(crate) ca_certs: Option<String>,
    pub(crate) observed: Vec<Observation>,
}

/// What the URL took the place of.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Original {
    /// It is large, so the copies of a record share it.
    Ref(Arc<AuthoredRef>),
    /// The old value of a field.
    Value(Spelling),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct AuthoredRef {
    pub(crate) reference: Json,
    /// The `ref` entry as the author wrote it.
    pub(crate) excerpt: Excerpt,
    /// The `uri` that stood beside the ref.
    pub(crate) relative: Option<String>,
    /// How that was written, if not plainly.
    pub(crate) relative_spelling: Option<Spelling>,
}

/// What it takes, besides the text, to put the `ref` entry back byte for byte. See [`Excerpt`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Cut {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) index: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) gap: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) exact: Option<String>,
}

impl Cut {
    pub(super) fn of(excerpt: &Excerpt) -> Self {
        Self {
            index: excerpt.index,
            gap: excerpt.gap,
            exact: excerpt.exact.clone(),
        }
    }

    pub(super) fn with_text(self, text: String) -> Excerpt {
        Excerpt {
            text,
            exact: self.exact,
            index: self.index,
            gap: self.gap,
        }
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

/// A field with a mutation comment that we filled in from observed state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FilledRecord {
    pub(crate) path: FieldPath,
    /// The value that it had. That of a Secret is not kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) was: Option<Spelling>,
    /// The [`fingerprint`] of what we wrote.
    pub(crate) written: String,
    pub(crate) observed: Vec<Observation>,
}

impl Record {
    pub(crate) fn is_empty(&self) -> bool {
        self.sinks.is_empty() && self.mutations.is_empty() && self.filled.is_empty()
    }

    /// True if `stored` says all of this that its version can.
    pub(crate) fn is_stored_as(&self, stored: &Self) -> bool {
        if !stored.is_version_1 {
            return self == stored;
        }
        let mut as_version_1 = Self {
            is_version_1: true,
            ..self.clone()
        };
        for sink in &mut as_version_1.sinks {
            sink.list_length = None;
        }
        as_version_1 == *stored
    }
}

impl SinkRecord {
    pub(crate) fn is_made_for(&self, reference: &Json, relative: Option<&str>) -> bool {
        self.made_for == ref_fingerprint(reference, relative)
    }

    /// True if only the annotations of its ref are left, as after a merge that took upstream's part.
    pub(crate) fn is_adopted(&self) -> bool {
        self.made_for.is_empty()
    }

    /// There is none for an entry of `fields`.
    pub(crate) fn authored(&self) -> Option<&AuthoredRef> {
        match &self.original {
            Original::Ref(authored) => Some(authored),
            Original::Value(_) => None,
        }
    }
}

impl AuthoredRef {
    /// The ref as it is today. An alias in it is looked up in `holder`, so it follows its anchor.
    pub(crate) fn reference_in(&self, holder: Node<'_>) -> Json {
        if self.excerpt.text.contains('*')
            && let Some(reference) =
                self.excerpt
                    .value_at(Some(holder), &FieldPath::default(), is_text)
        {
            return reference;
        }
        self.reference.clone()
    }
}

/// Stands for a long text, so that the record can tell whether the author has changed it.
pub(crate) fn fingerprint(text: &str) -> String {
    format!("sha256:{}", hex(&Sha256::digest(text)[..8]))
}

/// Stands for a ref and the `uri` beside it, however they are written.
pub(crate) fn ref_fingerprint(reference: &Json, relative: Option<&str>) -> String {
    let fields = reference.as_object().into_iter().flatten();
    let mut fields: Vec<(&str, &str)> = fields
        .filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
        .collect();
    fields.extend(relative.map(|uri| ("uri", uri)));
    fields.sort_unstable();
    let mut hash = Sha256::new();
    for (key, value) in fields {
        for part in [key, "=", value, "\n"] {
            hash.update(part);
        }
    }
    hex(&hash.finalize()[..4])
}

pub(super) fn damaged(why: &str) -> Diagnostic {
    let help =
        "take the annotation back from version control, or delete it and write the refs again";
    Diagnostic::new(
        Code::InvalidRecord,
        format!("the record is damaged: {}", clip(why)),
        help,
    )
}
