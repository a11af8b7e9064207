//! A Helm chart may have an object twice: once as a hook, for the other hooks to use, and once to stay.

use rustc_hash::{FxHashMap, FxHashSet};

use super::identity::Key;
use super::manifest::Object;
use crate::diagnostic::ObjectId;

fn is_hook(object: &Object<'_>) -> bool {
    object.annotation("helm.sh/hook").is_some()
}

/// The hooks that only repeat another object. One that differs may have another address, so it counts.
pub(super) fn repeats<'a>(
    objects: &[Object<'a>],
    key: impl Fn(ObjectId) -> Key<'a>,
) -> FxHashSet<ObjectId> {
    let mut repeats = FxHashSet::default();
    if !objects.iter().any(is_hook) {
        return repeats;
    }
    let content = |object: &Object<'_>| {
        let mut content = object.node.typed();
        content["metadata"].take();
        content
    };
    let (hooks, others): (Vec<_>, Vec<_>) = objects.iter().partition(|it| is_hook(it));
    let mut first = FxHashMap::default();
    for object in others.into_iter().chain(hooks) {
        let twin = *first.entry(key(object.id)).or_insert(object);
        if twin.id != object.id && is_hook(object) && content(twin) == content(object) {
            repeats.insert(object.id);
        }
    }
    repeats
}
