//! What kustomize has built, as a package.

use crate::host::kustomize::build::Build;
use crate::host::package;
use crate::object::{Following, Package, Trust, Whereabouts};

/// The objects of a build, each with the way back to its author's lines.
pub(super) fn package_of(build: &Build) -> Package<'_> {
    // kustomize has stripped the comments, so their absence says nothing.
    let mut package = package::flat(vec![&build.source], Trust::NONE);
    for (object, provenance) in package.objects.iter_mut().zip(&build.provenance) {
        let sighting = provenance.sighting.as_ref();
        object.origin.whereabouts = Whereabouts::Built(build);
        object.origin.renames.following = sighting.map_or(Following::Never, Following::Until);
    }
    package
}
