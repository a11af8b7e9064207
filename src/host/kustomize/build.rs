//! Has an overlay built, and reads the objects that come back.

use rustc_hash::FxHashMap;

use super::parts::Gap;
use super::probe::{self, Stamp};
use super::repository::{Overlay, Repository};
use super::workspace::Workspace;
use super::{failure, secrets};
use crate::object::{File, GroupKind, Object, Sighting, Source};

/// What gets applied.
pub(crate) struct Build {
    pub(crate) source: Source,
    /// One for each object of `source`.
    pub(crate) provenance: Vec<Provenance>,
    /// What it was built without.
    pub(crate) left_out: Vec<Gap>,
    /// The builder has run our transformer itself, if the overlay lists it.
    pub(crate) is_in_place: bool,
}

pub(crate) struct Provenance {
    /// Absent for an object that was generated or fetched.
    pub(crate) written: Option<Stamp>,
    /// These two are absent for an object that our transformer never gets.
    pub(crate) sighting: Option<Sighting>,
    pub(crate) mapping: Option<usize>,
}

pub(crate) fn run(
    repository: &Repository,
    overlay: &Overlay,
    workspace: Option<&dyn Workspace>,
) -> Result<Build, Gap> {
    let failure = |reason: &str| repository.gap(overlay.number, reason);
    let workspace = workspace.ok_or_else(|| failure("there is no builder"))?;
    // A copy that lacks nothing is the better of the two, since it has our stamps.
    let in_place = workspace
        .path_in_place(&repository.directories[overlay.number].real)
        .filter(|_| overlay.obstacle.is_some() || !overlay.left_out.is_empty());
    let (files, left_out) = match (&in_place, &overlay.obstacle) {
        (Some(path), _) => (probe::around(path), Vec::new()),
        (None, Some(obstacle)) => return Err(obstacle.clone()),
        (None, None) => (repository.safe_copy(overlay), overlay.left_out.clone()),
    };
    let printed = workspace.build(&files).map_err(|error| {
        let mut reason = failure::reason(&error.to_string(), repository);
        if in_place.is_none() && failure::is_about_secret_key(&reason) {
            reason.push_str(" (a check does not read the `envs` of a `secretGenerator`)");
        }
        if let Some(first) = left_out.first() {
            reason.push_str(&format!(", with {} left out", first.reason));
        }
        failure(&reason)
    })?;
    let (source, provenance) = read_back(printed, repository, overlay)
        .ok_or_else(|| failure("what the builder printed does not parse"))?;
    if provenance.is_empty() && !repository.sources_of(overlay).is_empty() {
        return Err(failure("the builder printed no objects"));
    }
    Ok(Build {
        source,
        provenance,
        left_out,
        is_in_place: in_place.is_some(),
    })
}

fn read_back(
    printed: Vec<u8>,
    repository: &Repository,
    overlay: &Overlay,
) -> Option<(Source, Vec<Provenance>)> {
    let name = repository.name(overlay);
    let printed = Source::parse(File::new(name, printed)).ok()?;
    let written = WrittenObjects::new(repository, overlay);
    let (mut text, mut provenance) = (String::new(), Vec::new());
    for built in Object::all_of(&[&printed]) {
        let origin = written.origin_of(&built);
        text.push_str(&probe::restored(&built, origin.map(|(_, object)| object)));
        provenance.push(Provenance {
            written: origin.map(|(stamp, _)| stamp),
            sighting: probe::sighting(&built),
            mapping: probe::mapping(&built).filter(|number| *number < repository.mappings.len()),
        });
    }
    let built = Source::parse(File::new(name, text)).ok()?;
    Some((secrets::hidden(built, repository, overlay)?, provenance))
}

/// The objects of the manifests that an overlay reaches.
pub(crate) struct WrittenObjects<'r> {
    by_manifest: FxHashMap<usize, Vec<Object<'r>>>,
    by_name: FxHashMap<(GroupKind<'r>, &'r str), Vec<Stamp>>,
}

impl<'r> WrittenObjects<'r> {
    pub(crate) fn new(repository: &'r Repository, overlay: &Overlay) -> Self {
        let mut found = Self {
            by_manifest: FxHashMap::default(),
            by_name: FxHashMap::default(),
        };
        for &manifest in &overlay.manifests {
            let Some(source) = &repository.manifests[manifest].source else {
                continue;
            };
            let objects = Object::all_of(&[source]);
            for (position, object) in objects.iter().enumerate() {
                let stamps = found.by_name.entry((object.kind, object.name)).or_default();
                stamps.push(Stamp { manifest, position });
            }
            found.by_manifest.insert(manifest, objects);
        }
        found
    }

    pub(crate) fn get(&self, stamp: Stamp) -> Option<&Object<'r>> {
        self.by_manifest.get(&stamp.manifest)?.get(stamp.position)
    }

    pub(crate) fn has(&self, kind: GroupKind<'_>, name: &str) -> bool {
        self.by_name.contains_key(&(kind, name))
    }

    /// An object has no stamp if it was built in place, or a patch replaced all of it.
    fn origin_of(&self, built: &Object<'r>) -> Option<(Stamp, &Object<'r>)> {
        let stamp = probe::stamp(built).or_else(|| {
            let (name, namespace) = probe::first_identity(built);
            let namesakes = self.by_name.get(&(built.kind, name))?;
            let is_there = |stamp: &&Stamp| {
                self.get(**stamp)
                    .is_some_and(|it| it.namespace == namespace)
            };
            namesakes
                .iter()
                .find(is_there)
                .or(namesakes.first())
                .copied()
        })?;
        Some((stamp, self.get(stamp)?))
    }
}
