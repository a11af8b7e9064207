//! One substitution, as the applier takes it.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic};
use crate::object::{GroupKind, Index, Key, Lookup, Object, Scope, group_of};
use crate::path::{FieldPath, Query};
use crate::record::Reason;
use crate::yaml::Spelling;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct SourceRef {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) api_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<String>,
    pub(crate) kind: String,
    pub(crate) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) namespace: Option<String>,
}

impl SourceRef {
    pub(crate) fn by_group(key: Key<'_>) -> Self {
        Self {
            api_version: None,
            group: Some(key.kind.group.to_owned()).filter(|group| !group.is_empty()),
            kind: key.kind.kind.to_owned(),
            name: key.name.to_owned(),
            namespace: key.namespace.map(str::to_owned),
        }
    }

    pub(crate) fn key(&self) -> Key<'_> {
        let group = given(&self.group)
            .or(self.api_version.as_deref().map(group_of))
            .unwrap_or_default();
        GroupKind::new(group, &self.kind).named(given(&self.namespace), &self.name)
    }

    /// Gives a source with no namespace the target's, since the applier will not.
    pub(super) fn default_namespace(
        &mut self,
        target: &Object<'_>,
        index: &Index<'_>,
    ) -> Result<(), Diagnostic> {
        let key = self.key();
        let namespace = match (
            key.namespace,
            index.kinds.scope(key.kind),
            index.namespace(target.id),
        ) {
            (Some(_), ..) | (_, Some(Scope::Cluster), _) | (_, None, None) => return Ok(()),
            (_, _, Some(namespace)) => namespace,
            (_, Some(Scope::Namespaced), None) => {
                let message = format!(
                    "the source {key} needs a namespace, and the target has none to give it"
                );
                return Err(Diagnostic::new(
                    Code::UnknownNamespace,
                    message,
                    "name its namespace, or set `defaultNamespace`",
                ));
            }
        };
        self.namespace = Some(namespace.to_owned());
        Ok(())
    }

    /// Takes the name and namespace that kustomize has given the source since.
    pub(super) fn follow_rename(
        &mut self,
        target: &Object<'_>,
        index: &Index<'_>,
    ) -> Result<(), Diagnostic> {
        let key = self.key();
        match index.find(key, target) {
            Lookup::Ambiguous(ids) => {
                return Err(index.ambiguity(&format!("the source {key}"), &ids));
            }
            Lookup::One(id) if index.key(id) != index.scoped(key) => {
                let now = index.key(id);
                self.name = now.name.to_owned();
                self.namespace = now.namespace.map(str::to_owned).or(self.namespace.take());
            }
            _ => {}
        }
        Ok(())
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) source_ref: SourceRef,
    pub(crate) source_path: String,
    pub(crate) target_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) token: Option<String>,
}

fn same_path(a: &str, b: &str) -> bool {
    // Only quotes give a path a second spelling.
    let may_be_respelt = || a.contains(['\'', '"']) || b.contains(['\'', '"']);
    a == b || (may_be_respelt() && Query::parse(a).is_ok_and(|a| Query::parse(b) == Ok(a)))
}

impl Entry {
    pub(crate) fn token(&self) -> Option<&str> {
        given(&self.token)
    }

    pub(crate) fn targets(&self, path: &str) -> bool {
        same_path(&self.target_path, path)
    }

    /// An entry is known by the field and the token that it fills.
    pub(crate) fn fills(&self, path: &str, token: Option<&str>) -> bool {
        self.token() == token && self.targets(path)
    }

    /// kpt's own function leaves out a namespace that we fill in.
    pub(super) fn lacks_only_the_namespace_of(&self, other: &Self) -> bool {
        let source_ref = SourceRef {
            namespace: None,
            ..other.source_ref.clone()
        };
        self.does_the_same_as(&Self {
            source_ref,
            ..other.clone()
        })
    }

    pub(super) fn does_the_same_as(&self, other: &Self) -> bool {
        self.fills(&other.target_path, other.token())
            && self.source_ref.key() == other.source_ref.key()
            && same_path(&self.source_path, &other.source_path)
    }
}

/// An entry that a sink, a comment or an ApplyTimeMutation asks for.
#[derive(Debug, Clone)]
pub(crate) struct Declared {
    pub(crate) entry: Entry,
    pub(crate) reason: Reason,
    /// These two are for the [`crate::record::MutationRecord`]. A stream does not tell `above`.
    pub(crate) above: Option<usize>,
    pub(crate) was: Option<Spelling>,
    pub(crate) blame: Blame,
}

/// Where a finding about an entry points.
#[derive(Debug, Clone)]
pub(crate) struct Blame {
    pub(crate) object: usize,
    pub(crate) path: FieldPath,
    pub(crate) span: Option<Range<usize>>,
}

impl Blame {
    pub(crate) fn flag(&self, index: &Index<'_>, problem: Diagnostic) -> Diagnostic {
        let object = &index.objects[self.object];
        object.flag_at(
            &self.path,
            self.span
                .clone()
                .unwrap_or_else(|| object.node.pointer(&self.path)),
            problem,
        )
    }
}

impl Declared {
    pub(crate) fn new(entry: Entry, reason: Reason, object: usize, path: FieldPath) -> Self {
        Self {
            entry,
            reason,
            above: None,
            was: None,
            blame: Blame {
                object,
                path,
                span: None,
            },
        }
    }
}
