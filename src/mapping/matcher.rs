//! A `match` of the mapping. The doc comments of its fields become part of the mapping's schema.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::object::{GroupKind, Index, Object, group_of};
use crate::wording::clip;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Matcher {
    /// Required in a rule.
    pub(crate) kind: Option<String>,
    /// The group and the version.
    pub(crate) api_version: Option<String>,
    /// The group, in any version. `""` is the core group.
    pub(crate) group: Option<String>,
    /// The object's name, or an earlier one.
    pub(crate) name: Option<String>,
    /// The object's namespace, or an earlier one.
    pub(crate) namespace: Option<String>,
    /// Labels that the object must have.
    #[serde(default)]
    pub(crate) labels: BTreeMap<String, String>,
}

impl Matcher {
    /// A ref that gives only a group has no version, and so matches any.
    pub(crate) fn matches_kind(&self, kind: GroupKind<'_>, api_version: Option<&str>) -> bool {
        let has_version = |wanted: &String| {
            api_version.map_or(group_of(wanted) == kind.group, |given| given == wanted)
        };
        self.kind.as_ref().is_none_or(|wanted| wanted == kind.kind)
            && self
                .group
                .as_ref()
                .is_none_or(|wanted| wanted == kind.group)
            && self.api_version.as_ref().is_none_or(has_version)
    }

    pub(crate) fn matches_object(&self, object: &Object<'_>, index: &Index<'_>) -> bool {
        self.matches_kind(object.kind, Some(object.api_version))
            && self.matches_name(index.namespace(object.id), object.name, Some(object))
            && object.has_labels(&self.labels)
    }

    /// `object` adds the names and namespaces that it had before.
    pub(crate) fn matches_name(
        &self,
        namespace: Option<&str>,
        name: &str,
        object: Option<&Object<'_>>,
    ) -> bool {
        let has_namespace = |wanted: &String| {
            namespace == Some(wanted)
                || object.is_some_and(|object| object.was_in_namespace(wanted))
        };
        let has_name = |wanted: &String| {
            name == wanted || object.is_some_and(|object| object.answers_to_name(wanted))
        };
        self.name.as_ref().is_none_or(has_name) && self.namespace.as_ref().is_none_or(has_namespace)
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", clip(self.kind.as_deref().unwrap_or("object")))?;
        let parts = [
            ("of", &self.api_version),
            ("of the group", &self.group),
            ("named", &self.name),
            ("in", &self.namespace),
        ];
        for (words, value) in parts {
            if let Some(value) = value {
                write!(f, " {words} `{}`", clip(value))?;
            }
        }
        let labels: Vec<String> = self
            .labels
            .iter()
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if !labels.is_empty() {
            write!(f, " with the labels `{}`", clip(&labels.join(",")))?;
        }
        Ok(())
    }
}
