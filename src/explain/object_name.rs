//! An object as a user names it on the command line.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::diagnostic::ObjectRef;
use crate::object::{GroupKind, Key, group_of};
use crate::wording::{self, clip, distance};

/// Stands for the group that has no name.
const CORE: &str = "core";
/// How many names are offered in the place of an unknown one.
const OFFERED: usize = 3;

/// `KIND/NAME` or `KIND/NAMESPACE/NAME`, where `KIND.GROUP` tells two kinds apart.
///
/// The kind may be in any letter case, and the group cut short at a dot. `KIND//NAME` has no namespace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ObjectName {
    kind: String,
    group: Option<String>,
    namespace: Option<String>,
    pub(crate) name: String,
}

/// Why a name stands for no one object, with the way out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NameError(pub(crate) String);

impl fmt::Display for NameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NameError {}

impl FromStr for ObjectName {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let (kind, namespace, name) = match text.split('/').collect::<Vec<_>>()[..] {
            [kind, name] => (kind, None, name),
            [kind, namespace, name] => (kind, Some(namespace), name),
            _ => ("", None, ""),
        };
        let (kind, group) = kind
            .split_once('.')
            .map_or((kind, None), |(k, g)| (k, Some(g)));
        if kind.is_empty() || name.is_empty() || kind.contains(':') {
            let way = "write KIND/NAME or KIND/NAMESPACE/NAME, such as `Broker/orders`";
            return Err(NameError(way.to_owned()));
        }
        Ok(Self {
            kind: kind.to_owned(),
            group: group.map(str::to_owned),
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
        })
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind)?;
        self.group.iter().try_for_each(|it| write!(f, ".{it}"))?;
        self.namespace
            .iter()
            .try_for_each(|it| write!(f, "/{it}"))?;
        write!(f, "/{}", self.name)
    }
}

impl ObjectName {
    /// The one among `objects` that it names. An object may be given many times.
    pub fn find<'o>(
        &self,
        objects: impl IntoIterator<Item = &'o ObjectRef>,
    ) -> Result<&'o ObjectRef, NameError> {
        let objects: Vec<&ObjectRef> = objects.into_iter().collect();
        let keys = objects.iter().map(|it| {
            let kind = GroupKind::new(group_of(&it.api_version), &it.kind);
            kind.named(it.namespace.as_deref(), &it.name)
        });
        Ok(objects[self.position(&keys.collect::<Vec<_>>())?])
    }

    /// The place of the first key that it names, if it names no other.
    pub(crate) fn position(&self, keys: &[Key<'_>]) -> Result<usize, NameError> {
        let fitting: BTreeSet<Key<'_>> = keys.iter().copied().filter(|it| self.fits(*it)).collect();
        let written = || clip(&self.to_string());
        match keys.iter().position(|it| self.fits(*it)) {
            Some(place) if fitting.len() == 1 => Ok(place),
            Some(_) => Err(NameError(format!(
                "`{}` could be {} objects; write one of {}",
                written(),
                fitting.len(),
                spelled(fitting.into_iter(), keys)
            ))),
            None if keys.is_empty() => Err(NameError(format!(
                "no object is `{}`, as none was found; name the directory that has it",
                written()
            ))),
            None => Err(NameError(format!(
                "no object is `{}`; the nearest: {}",
                written(),
                spelled(self.nearest(keys), keys)
            ))),
        }
    }

    pub(crate) fn fits(&self, key: Key<'_>) -> bool {
        let fits_group = |written: &str| match key.kind.group.strip_prefix(written) {
            _ if written.is_empty() || written == CORE => key.kind.group.is_empty(),
            rest => rest.is_some_and(|it| it.is_empty() || it.starts_with('.')),
        };
        self.name == key.name
            && self.kind.eq_ignore_ascii_case(key.kind.kind)
            && self.group.as_deref().is_none_or(fits_group)
            && (self.namespace.as_deref()).is_none_or(|it| it == key.namespace.unwrap_or_default())
    }

    fn nearest<'k>(&self, keys: &[Key<'k>]) -> impl Iterator<Item = Key<'k>> {
        // A wrong kind or namespace is one mistake, however far it is from the right one.
        let how_far = |key: Key<'_>| {
            let namespace = self.namespace.as_deref();
            let of_namespace = namespace.map(|it| distance(it, key.namespace.unwrap_or_default()));
            // An overlay may have given the name a prefix or a suffix.
            let most = if key.name.contains(&self.name) {
                1
            } else {
                usize::MAX
            };
            distance(&self.name, key.name).min(most)
                + distance(&self.kind, key.kind.kind).min(3)
                + of_namespace.unwrap_or_default().min(2)
        };
        let ranked: BTreeSet<_> = keys.iter().map(|&it| (how_far(it), it)).collect();
        let least = ranked.first().map_or(0, |(distance, _)| *distance);
        let near = ranked
            .into_iter()
            .take_while(move |(it, _)| *it <= least + 2);
        near.map(|(_, key)| key).take(OFFERED)
    }
}

/// Lists keys, each in a form that names it alone among `all`.
fn spelled<'k>(keys: impl Iterator<Item = Key<'k>>, all: &[Key<'_>]) -> String {
    wording::list(keys.map(|key| {
        let namesakes = all
            .iter()
            .filter(|it| it.name == key.name && it.kind.kind == key.kind.kind);
        let group = if key.kind.group.is_empty() {
            CORE
        } else {
            key.kind.group
        };
        let has_namespace = namesakes.clone().any(|it| it.namespace.is_some());
        let name = ObjectName {
            kind: key.kind.kind.to_owned(),
            group: namesakes
                .clone()
                .any(|it| it.kind != key.kind)
                .then(|| group.to_owned()),
            namespace: has_namespace.then(|| key.namespace.unwrap_or_default().to_owned()),
            name: key.name.to_owned(),
        };
        format!("`{}`", clip(&name.to_string()))
    }))
}
