//! The annotations in which kustomize tells a transformer how it has renamed an object.

use crate::object::{EarlierName, Following, Object, Renames};

pub(super) const PREVIOUS_NAMES: &str = "internal.config.kubernetes.io/previousNames";
pub(super) const PREVIOUS_NAMESPACES: &str = "internal.config.kubernetes.io/previousNamespaces";
pub(super) const AWAITS_HASH: &str = "internal.config.kubernetes.io/needsHashSuffix";

pub(crate) fn read<'a>(object: &Object<'a>) -> Renames<'a> {
    let is_pending = |value| !matches!(value, "false" | "disabled");
    Renames {
        earlier: earlier_names(object),
        affixes: [
            object.annotation("internal.config.kubernetes.io/prefixes"),
            object.annotation("internal.config.kubernetes.io/suffixes"),
        ],
        awaits_hash_suffix: object.annotation(AWAITS_HASH).is_some_and(is_pending),
        following: Following::InThisRun,
    }
}

/// The names and the namespaces are two lists of the same length.
fn earlier_names<'a>(object: &Object<'a>) -> Vec<EarlierName<'a>> {
    let Some(names) = object.annotation(PREVIOUS_NAMES) else {
        return Vec::new();
    };
    let namespaces = object.annotation(PREVIOUS_NAMESPACES);
    let mut namespaces = namespaces.unwrap_or_default().split(',');
    let earlier = |name| EarlierName {
        name,
        namespace: namespaces.next().filter(|name| !name.is_empty()),
    };
    names.split(',').map(earlier).collect()
}
