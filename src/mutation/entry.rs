//! One substitution, as the applier takes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Anchor, Code, Diagnostic, Diagnostics};
use crate::object::{GroupKind, Index, Key, Lookup, Object, Scope, group_of};
use crate::path::{Query, same_path};
use crate::record::{MutationRecord, Reason};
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
    fn default_namespace(
        &mut self,
        target: &Object<'_>,
        index: &Index<'_>,
    ) -> Result<(), Diagnostic> {
        let key = self.key();
        let scope = index.kinds.scope(key.kind);
        if key.namespace.is_some() || scope == Some(Scope::Cluster) {
            return Ok(());
        }
        match index.namespace(target.id) {
            Some(namespace) => self.namespace = Some(namespace.to_owned()),
            None if scope == Some(Scope::Namespaced) => {
                let message = format!(
                    "the source {key} needs a namespace, and the target has none to give it"
                );
                let help = "name its namespace, or set `defaultNamespace`";
                return Err(Diagnostic::new(Code::UnknownNamespace, message, help));
            }
            None => {}
        }
        Ok(())
    }

    /// Takes the name and namespace that kustomize has given the source since.
    pub(super) fn follow_rename(
        &mut self,
        target: &Object<'_>,
        index: &Index<'_>,
    ) -> Result<(), Diagnostic> {
        if let Some(now) = renamed("source", self.key(), target, index)? {
            self.name = now.name.to_owned();
            self.namespace = now.namespace.map(str::to_owned).or(self.namespace.take());
        }
        Ok(())
    }
}

/// What `key` is called today, if kustomize has renamed or moved it. `role` is what it is to `asker`.
pub(super) fn renamed<'a>(
    role: &str,
    key: Key<'_>,
    asker: &Object<'_>,
    index: &Index<'a>,
) -> Result<Option<Key<'a>>, Diagnostic> {
    match index.find(key, asker) {
        Lookup::Ambiguous(ids) => Err(index.ambiguity(&format!("the {role} {key}"), &ids)),
        Lookup::One(id) if index.key(id) != index.scoped(key) => Ok(Some(index.key(id))),
        _ => Ok(None),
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

impl Entry {
    pub(crate) fn token(&self) -> Option<&str> {
        given(&self.token)
    }

    pub(super) fn has_readable_paths(&self) -> bool {
        let paths = [&self.source_path, &self.target_path];
        paths
            .iter()
            .all(|path| Query::parse_for_applier(path).is_ok())
    }

    /// An entry is known by the field and the token that it fills.
    pub(crate) fn fills(&self, path: &str, token: Option<&str>) -> bool {
        self.token() == token && same_path(&self.target_path, path)
    }

    /// kpt's own function leaves out a namespace that we fill in.
    pub(super) fn lacks_only_the_namespace_of(&self, other: &Self) -> bool {
        let mut other = other.clone();
        other.source_ref.namespace = None;
        self.does_the_same_as(&other)
    }

    pub(crate) fn does_the_same_as(&self, other: &Self) -> bool {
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
    /// Where a finding about the entry points.
    pub(crate) blame: Anchor,
}

impl Declared {
    pub(crate) fn new(entry: Entry, reason: Reason, blame: Anchor) -> Self {
        Self {
            entry,
            reason,
            above: None,
            was: None,
            blame,
        }
    }

    /// Gives each source the namespace and the name that it will be applied with, or drops its entry.
    pub(crate) fn complete_sources(
        all: &mut Vec<Self>,
        target: &Object<'_>,
        index: &Index<'_>,
        diagnostics: &mut Diagnostics,
    ) {
        all.retain_mut(|Self { entry, blame, .. }| {
            let source = &mut entry.source_ref;
            let completed = source
                .default_namespace(target, index)
                .and_then(|()| source.follow_rename(target, index));
            let completed = completed.map_err(|mistake| mistake.anchored(blame.clone()));
            diagnostics.ok(completed).is_some()
        });
    }
}

/// An entry of the annotation as it will be.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) entry: Entry,
    /// The entry of today's annotation whose place it has.
    pub(crate) place: Option<usize>,
    /// Set if the entry is ours.
    pub(crate) record: Option<MutationRecord>,
    pub(super) blame: Anchor,
}

impl Line {
    pub(crate) fn is_for_sink(&self) -> bool {
        self.record
            .as_ref()
            .is_some_and(|record| record.from == Reason::Sink)
    }

    /// Says that a diagnostic is about this entry, or about what asked for it.
    pub(crate) fn flag(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.anchored(self.blame.clone())
    }
}
