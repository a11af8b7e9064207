//! What we replaced and added in one object, whichever version stored it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::fingerprints::{ref_fingerprint, short_fingerprint};
use super::observed::Observation;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Identity, is_text};
use crate::path::{FieldPath, Query, Segment};
use crate::wording::clip;
use crate::yaml::{Excerpt, Node, Spelling};

pub(crate) const SETTER: &str = "kpt-set:";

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
    pub(crate) version: Version,
}

/// An old record stays until its object has another reason to change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Version {
    One,
    Two,
    #[default]
    Three,
}

/// One URL that we wrote, in a Destination or for an entry of `fields`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SinkRecord {
    pub(crate) path: FieldPath,
    /// How many items the innermost list on a Destination's path had. Version 1 does not tell.
    pub(crate) list_length: Option<usize>,
    /// Only a comment has its `uri` now. In a list, `path` is then that of the next item.
    pub(crate) is_commented_out: bool,
    pub(crate) marks: Marks,
    /// The stored [`Self::sum`], if the entry no longer has that sum.
    pub(crate) broken_sum: Option<String>,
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

/// Fingerprints that tell apart the items of a list whose URLs are equal. Other items have none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Marks {
    pub(crate) content: Option<String>,
    pub(crate) comments: Option<String>,
}

/// What the URL took the place of.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Original {
    /// Nothing: the author wrote it. It is listed since it equals one of ours, but is no copy of that.
    #[default]
    Literal,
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

    /// True if `stored` says all of this that its version can, and that is worth a change to the file.
    pub(crate) fn is_stored_as(&self, stored: &Self) -> bool {
        // Version 1 keeps a setter's comment where the setter cannot reach it.
        if stored.version == Version::One && self.sinks.iter().any(SinkRecord::has_setter) {
            return false;
        }
        self == stored || self.essence(stored.version) == stored.essence(stored.version)
    }

    fn essence(&self, version: Version) -> Self {
        let mut record = Self {
            version,
            ..self.clone()
        };
        if version != Version::Three {
            record
                .sinks
                .retain(|sink| sink.original != Original::Literal);
        }
        for sink in &mut record.sinks {
            // A host may strip comments, and a variable is known by its name.
            sink.marks.comments = None;
            if sink.variable.is_some() {
                sink.path = FieldPath::default();
            }
            sink.marks.content.take_if(|_| version != Version::Three);
            sink.list_length.take_if(|_| version == Version::One);
        }
        record
            .sinks
            .sort_by(|a, b| (a.place(), &a.variable).cmp(&(b.place(), &b.variable)));
        record
    }
}

impl SinkRecord {
    /// Sorts the entries of a list as its items are in the text.
    pub(crate) fn place(&self) -> (&FieldPath, bool) {
        (&self.path, !self.is_commented_out)
    }

    pub(crate) fn is_made_for(&self, reference: &Json, relative: Option<&str>) -> bool {
        self.made_for == ref_fingerprint(reference, relative)
    }

    /// True if only the annotations of its ref are left, as after a merge that took upstream's part.
    pub(crate) fn is_adopted(&self) -> bool {
        self.made_for.is_empty() && self.authored().is_some()
    }

    /// There is none for an entry of `fields`.
    pub(crate) fn authored(&self) -> Option<&AuthoredRef> {
        match &self.original {
            Original::Ref(authored) => Some(authored),
            Original::Literal | Original::Value(_) => None,
        }
    }

    pub(crate) fn is_field(&self) -> bool {
        matches!(self.original, Original::Value(_))
    }

    /// For a Destination in a list: see [`innermost_index`].
    pub(crate) fn in_list(&self) -> Option<(usize, usize)> {
        innermost_index(&self.path).filter(|_| !self.is_field())
    }

    pub(crate) fn has_setter(&self) -> bool {
        self.authored()
            .is_some_and(|it| it.excerpt.text.contains(SETTER))
    }

    /// A search and replace changes the record along with the object, but not this.
    pub(super) fn sum(&self) -> String {
        let audience = self.audience.as_deref().unwrap_or_default();
        let written = short_fingerprint([self.uri.as_str(), audience]);
        let target = short_fingerprint([self.target.key().to_string().as_str()]);
        format!("{written}-{}", &target[..4])
    }

    /// True if a search and replace has changed what we wrote, unless that is because it has
    /// changed the target too, to the one called `name`.
    pub(crate) fn is_replaced_apart_from(&self, name: &str) -> bool {
        let Some(then) = &self.broken_sum else {
            return false;
        };
        let now = self.sum();
        match (then.split_once('-'), now.split_once('-')) {
            (Some(then), Some(now)) => {
                then.0 != now.0 && (then.1 == now.1 || self.target.name != name)
            }
            _ => true,
        }
    }
}

impl AuthoredRef {
    /// The ref as it is today. An alias in it is looked up in `holder`, so it follows its anchor.
    pub(crate) fn reference_in(&self, holder: Node<'_>) -> Json {
        let with_aliases = Some(&self.excerpt).filter(|it| it.text.contains('*'));
        with_aliases
            .and_then(|it| it.value_at(Some(holder), &FieldPath::default(), is_text))
            .unwrap_or_else(|| self.reference.clone())
    }
}

/// True if the entries were all made for the same ref.
pub(crate) fn is_one_ref(sinks: &[&SinkRecord]) -> bool {
    sinks.iter().all(|sink| sink.made_for == sinks[0].made_for)
}

/// What the paths of one field have in common, in every item of its lists.
pub(crate) fn list_of(path: &FieldPath) -> String {
    Query::any_index(path).to_string()
}

/// Where the last index of `path` is among its segments, and that index.
pub(crate) fn innermost_index(path: &FieldPath) -> Option<(usize, usize)> {
    path.0
        .iter()
        .enumerate()
        .rev()
        .find_map(|(depth, segment)| match segment {
            Segment::Index(index) => Some((depth, *index)),
            Segment::Key(_) => None,
        })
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
