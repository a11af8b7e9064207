//! Reads a deployer's settings, which may have any shape.

use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value as Json;

/// The string at this JSON pointer, unless it is empty.
pub(super) fn text<'j>(json: &'j Json, pointer: &str) -> Option<&'j str> {
    json.pointer(pointer)?.as_str().filter(|it| !it.is_empty())
}

/// The items of the list at this JSON pointer.
pub(super) fn items<'j>(json: &'j Json, pointer: &str) -> &'j [Json] {
    let list = json.pointer(pointer).and_then(Json::as_array);
    list.map_or(&[], Vec::as_slice)
}

/// The entries of a map. Anything else has none.
pub(super) fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

/// A scalar as text.
pub(super) fn spelt(json: &Json) -> String {
    json.as_str()
        .map_or_else(|| json.to_string(), str::to_owned)
}

/// A glob whose `*` stops at `/`.
pub(super) fn path_glob(pattern: &str) -> Option<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    Some(glob.ok()?.compile_matcher())
}

/// Applies a JSON merge patch.
pub(super) fn merge(target: &mut Json, patch: &Json) {
    if !patch.is_object() || !target.is_object() {
        return target.clone_from(patch);
    }
    for (key, value) in entries(patch) {
        merge(&mut target[key], value);
    }
}
