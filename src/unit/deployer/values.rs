//! What Flux and Argo CD do alike with a chart: they name its release, and read files of values.

use std::sync::Arc;

use super::object::Deployer;
use super::origin::LocalSource;
use crate::host::disk::{Disk, Place};
use crate::host::gap::Gap;
use crate::host::helm::chart::Chart;
use crate::host::helm::release::{Release, Values};
use crate::host::paths::is_below;
use crate::object::{File, has_placeholder};
use crate::wording::clip;

pub(super) fn named_release(chart: &Arc<Chart>, name: &str, namespace: Option<&str>) -> Release {
    let known = |it: &str| (!has_placeholder(it)).then(|| it.to_owned());
    Release {
        name: known(name),
        namespace: namespace.and_then(known),
        ..Release::of(Arc::clone(chart))
    }
}

pub(super) struct ValueFiles<'v> {
    pub(super) disk: &'v Disk<'v>,
    pub(super) deployer: &'v Deployer,
    pub(super) local: &'v LocalSource,
}

impl ValueFiles<'_> {
    /// A deployer reads no file outside the source's repository.
    pub(super) fn read(&self, from: &Place, path: &str) -> Result<File, String> {
        let path = path.trim_start_matches('/');
        match self.disk.place(from, path) {
            Ok(place) if !is_below(&place.real, &self.local.root.real) => {
                Err(format!("`{}` is outside the repository", clip(path)))
            }
            _ => self.disk.read_at(from, path).map(|it| it.1),
        }
    }

    /// The deployer fails on a file that cannot be read, unless it is optional.
    pub(super) fn add(&self, release: &mut Release, from: &Place, path: &str, is_optional: bool) {
        let location = self.deployer.location_of(&["source", "sources"]);
        if path.contains([':', '$']) || has_placeholder(path) {
            return release.add_unseen("a file that the input does not hold", location);
        }
        match self.read(from, path) {
            Ok(file) => release.values.push(Values::File(file)),
            Err(_) if is_optional => {}
            Err(reason) => release.obstacle = Some(Gap::new(reason, location)),
        }
    }
}
