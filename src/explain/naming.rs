//! Names the objects at the ends of a link.

use crate::check::{Context, Implied, absence};
use crate::diagnostic::{Absence, ObjectRef};
use crate::object::{Index, Key, Object};
use crate::resolve::Target;

/// The object's own `apiVersion` comes first, since a ref may name another, or none.
pub(super) fn name(index: &Index<'_>, key: Key<'_>, api_version: Option<&str>) -> ObjectRef {
    let own = index
        .find_unrenamed(key)
        .any()
        .map(|id| index.object(id).api_version);
    ObjectRef {
        api_version: match own.or(api_version) {
            Some(api_version) => api_version.to_owned(),
            None => format!("{}/v1", key.kind.group)
                .trim_start_matches('/')
                .to_owned(),
        },
        kind: key.kind.kind.to_owned(),
        namespace: key.namespace.map(str::to_owned),
        name: key.name.to_owned(),
    }
}

pub(super) fn target_name(index: &Index<'_>, target: &Target<'_>) -> ObjectRef {
    name(index, target.key, target.reference.api_version)
}

/// There is one if nothing in the package is the target, or makes it.
pub(super) fn target_absence(
    context: &Context<'_>,
    implied: &Implied,
    holder: &Object<'_>,
    target: &Target<'_>,
) -> Option<Absence> {
    let index = context.index;
    (target.is_absent() && implied.lacks(index, target.key))
        .then(|| absence(index.key(holder.id), target.key))
}
