//! kustomize fails on a patch whose object is in a part that we left out. A stand-in takes that patch,
//! and is dropped from the build.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::parts::STAND_INS;
use super::repository::{Overlay, Repository};
use crate::host::flow;
use crate::object::{File, Object};

const MARK: &str = "fn.kpt.dev/stands-in";

pub(super) fn is_stand_in(object: &Object<'_>) -> bool {
    object.annotation(MARK).is_some()
}

/// Puts a stand-in into the copy for each patched object that the overlay lacks. False if there is none.
pub(super) fn add_stand_ins(
    files: &mut [File],
    repository: &Repository,
    overlay: &Overlay,
) -> bool {
    let written = Object::all_of(&repository.sources_of(overlay));
    let kustomizations = repository.kustomizations_of(overlay);
    let generated: Vec<&String> = kustomizations.flat_map(|it| &it.generated).collect();
    // A patch may use the name that a prefix or a suffix has made.
    let is_local = |patch: &Object<'_>| {
        let is_it = |it: &Object<'_>| it.kind == patch.kind && patch.name.contains(it.name);
        written.iter().any(is_it) || generated.iter().any(|it| patch.name.contains(*it))
    };
    let mut seen = FxHashSet::default();
    // A base comes first, so that the patches of its overlays find its stand-ins.
    for &number in overlay.kustomizations.iter().rev() {
        let patches = repository.kustomizations[number].patches.iter();
        let by_name = patches.filter(|it| it.target.is_none());
        let mut text = String::new();
        for patch in by_name.flat_map(|it| Object::all_of(&[&it.source])) {
            if !is_local(&patch) && seen.insert((patch.kind, patch.name)) {
                text += &stand_in(&patch);
            }
        }
        let name = repository.register.directory_in_copy(number) + "/" + STAND_INS;
        if let Some(file) = files.iter_mut().find(|it| it.name == name) {
            file.bytes = text.into();
        }
    }
    !seen.is_empty()
}

fn stand_in(patch: &Object<'_>) -> String {
    let mut metadata = json!({"name": patch.name, "annotations": {MARK: "true"}});
    if let Some(namespace) = patch.namespace {
        metadata["namespace"] = namespace.into();
    }
    let object =
        json!({"apiVersion": patch.api_version, "kind": patch.kind.kind, "metadata": metadata});
    flow::document(&object.to_string())
}
