//! Builds the package that the pipeline takes.

use super::annotations::{is_host_annotation, whereabouts};
use super::kpt::kptfile::KPTFILE;
use super::kustomize::history;
use crate::object::{Object, Owner, Package, Source, Trust};
use crate::parallel;

/// The objects of `sources` as one package with no subpackages.
pub(super) fn flat<'a>(sources: &'a [&'a Source], trust: Trust) -> Package<'a> {
    let mut objects = Object::all_of(sources);
    parallel::update(&mut objects, |object| {
        object.origin.whereabouts = whereabouts(object);
        object.origin.renames = history::read(object);
        object.origin.owner = Owner::ThisPackage;
    });
    Package {
        sources,
        gets_tokens_filled: objects.iter().any(|object| object.kind == KPTFILE),
        has_upstream: objects
            .iter()
            .any(|object| object.kind == KPTFILE && object.node.get("upstream").is_some()),
        objects,
        trust,
        is_whole_overlay: false,
        is_host_annotation,
        questions: None,
    }
}
