//! Builds the package that the pipeline takes.

use super::annotations::{is_from_kustomize, is_host_annotation, whereabouts};
use super::kpt::kptfile::KPTFILE;
use super::kustomize::history;
use crate::object::{GroupKind, Object, Owner, Package, Source, Trust};
use crate::parallel;

const RESOURCE_GROUP: GroupKind<'static> = GroupKind::new("kpt.dev", "ResourceGroup");

/// The objects of `sources` as one package with no subpackages.
pub(crate) fn flat<'a>(sources: Vec<&'a Source>, trust: Trust) -> Package<'a> {
    let mut objects = Object::all_of(&sources);
    parallel::map(&mut objects, |object| {
        object.origin.whereabouts = whereabouts(object);
        object.origin.renames = history::read(object);
        object.origin.owner = Owner::ThisPackage;
    });
    Package {
        sources,
        gets_tokens_filled: is_applied_by_kpt(&objects),
        has_upstream: objects
            .iter()
            .any(|object| object.kind == KPTFILE && object.node.get("upstream").is_some()),
        objects,
        trust,
        is_host_annotation,
    }
}

/// kpt's own objects show it, and so does a ResourceList, unless kustomize sent that.
fn is_applied_by_kpt(objects: &[Object<'_>]) -> bool {
    let is_listed = objects.iter().any(|object| object.source.is_resource_list);
    objects.iter().any(is_kpts) || (is_listed && !objects.iter().any(is_from_kustomize))
}

pub(crate) fn is_kpts(object: &Object<'_>) -> bool {
    [KPTFILE, RESOURCE_GROUP].contains(&object.kind)
}
