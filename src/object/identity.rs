//! What names an object: group, kind, namespace and name. The version is no part of it.

use std::fmt;

use crate::diagnostic::ObjectKey;

use serde::{Deserialize, Serialize};

/// The group of an `apiVersion`. The core group is empty.
pub(crate) fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct GroupKind<'a> {
    pub(crate) group: &'a str,
    pub(crate) kind: &'a str,
}

impl<'a> GroupKind<'a> {
    pub(crate) const fn new(group: &'a str, kind: &'a str) -> Self {
        Self { group, kind }
    }

    pub(crate) fn named(self, namespace: Option<&'a str>, name: &'a str) -> Key<'a> {
        Key {
            kind: self,
            namespace,
            name,
        }
    }
}

impl fmt::Display for GroupKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.group {
            "" => f.write_str(self.kind),
            group => write!(f, "{}.{group}", self.kind),
        }
    }
}

/// A borrowed [`Identity`]. It displays for people: `Service demo/runner`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key<'a> {
    pub(crate) kind: GroupKind<'a>,
    pub(crate) namespace: Option<&'a str>,
    pub(crate) name: &'a str,
}

impl<'a> Key<'a> {
    /// Reads the form of `depends-on`: `GROUP/[namespaces/NS/]KIND/NAME`.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (group, rest) = text.split_once('/')?;
        let (namespace, rest) = match rest
            .strip_prefix("namespaces/")
            .and_then(|it| it.split_once('/'))
        {
            Some((namespace, rest)) => (Some(namespace), rest),
            None => (None, rest),
        };
        let (kind, name) = rest.split_once('/')?;
        (!kind.is_empty() && !name.is_empty())
            .then_some(GroupKind { group, kind }.named(namespace, name))
    }

    pub(crate) fn to_identity(self) -> Identity {
        Identity {
            group: self.kind.group.to_owned(),
            kind: self.kind.kind.to_owned(),
            namespace: self.namespace.map(str::to_owned),
            name: self.name.to_owned(),
        }
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind.kind, self.name),
            None => write!(f, "{} {}", self.kind.kind, self.name),
        }
    }
}

/// It is stored in the form that [`Key::parse`] reads.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Identity {
    pub(crate) group: String,
    pub(crate) kind: String,
    pub(crate) namespace: Option<String>,
    pub(crate) name: String,
}

impl Identity {
    pub(crate) fn key(&self) -> Key<'_> {
        GroupKind::new(&self.group, &self.kind).named(self.namespace.as_deref(), &self.name)
    }
}

impl From<Identity> for String {
    fn from(
        Identity {
            group,
            kind,
            namespace,
            name,
        }: Identity,
    ) -> Self {
        match namespace {
            Some(namespace) => format!("{group}/namespaces/{namespace}/{kind}/{name}"),
            None => format!("{group}/{kind}/{name}"),
        }
    }
}

impl TryFrom<String> for Identity {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Key::parse(&text)
            .map(Key::to_identity)
            .ok_or_else(|| format!("`{text}` is not GROUP/[namespaces/NS/]KIND/NAME"))
    }
}

impl<'k> From<Key<'k>> for ObjectKey<'k> {
    fn from(key: Key<'k>) -> Self {
        Self {
            namespace: key.namespace,
            kind: key.kind.kind,
            name: key.name,
            group: key.kind.group,
        }
    }
}
