//! Has an overlay built, and reads the objects that come back.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::manifest::Manifest;
use super::parts::Kustomization;
use super::probe::{self, Stamp};
use super::repository::{Overlay, Repository};
use super::{failure, remote, secrets};
use crate::host::gap::Gap;
use crate::host::substitution::Variables;
use crate::host::workspace::{Builder, Workspace};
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
    /// The overlay's own comes first, as it has the last word.
    pub(super) kustomizations: Vec<Arc<Kustomization>>,
    pub(super) manifests: FxHashMap<usize, Arc<Manifest>>,
}

pub(crate) struct Provenance {
    /// Absent for an object that was generated or fetched.
    pub(crate) written: Option<Stamp>,
    /// These two are absent for an object that our transformer never gets.
    pub(crate) sighting: Option<Sighting>,
    pub(crate) mapping: Option<usize>,
}

/// `variables` are those that Flux fills in afterwards.
pub(crate) fn run(
    repository: &Repository,
    overlay: &Overlay,
    variables: Option<&Variables>,
    workspace: &dyn Workspace,
) -> Result<Build, Gap> {
    let failure = |reason: &str| repository.gap(overlay.number, reason);
    let mut left_out = overlay.left_out.clone();
    for manifest in repository.manifests_of(overlay) {
        if let Some(Err(gap)) = manifest.render(workspace) {
            let reason = format!("the chart `{}` ({})", manifest.place.name, gap.reason);
            left_out.push(Gap::new(reason, gap.location()));
        }
    }
    let obstacle = overlay
        .obstacle
        .as_ref()
        .or(overlay.reaches_outside.as_ref());
    // A copy that lacks nothing is the better of the two, since it has our stamps.
    let directory = &repository.directory(overlay).real;
    let is_as_written = repository.register.directories.number(directory) == Some(overlay.number);
    let in_place = workspace
        .path_in_place(directory)
        .filter(|_| is_as_written && (obstacle.is_some() || !left_out.is_empty()));
    let mut files = match (&in_place, obstacle) {
        (Some(path), _) => {
            left_out.clear();
            probe::around(path)
        }
        (None, Some(obstacle)) => return Err(obstacle.clone()),
        (None, None) => repository.safe_copy(overlay),
    };
    let printed = workspace
        .build(Builder::Kustomize, &files)
        .or_else(|error| {
            let may_patch_left_out =
                !left_out.is_empty() && failure::is_about_patch_target(&error.to_string());
            match may_patch_left_out && remote::add_stand_ins(&mut files, repository, overlay) {
                true => workspace.build(Builder::Kustomize, &files),
                false => Err(error),
            }
        })
        .map_err(|error| {
            let mut reason = failure::reason(&error.to_string(), repository);
            if in_place.is_none() && failure::is_about_secret_key(&reason) {
                reason.push_str(" (a check does not read the `envs` of a `secretGenerator`)");
            }
            if let Some(first) = left_out.first() {
                reason.push_str(&format!(", with {} left out", first.reason));
            }
            failure(&reason).after(&error)
        })?;
    let (source, provenance) = read_back(printed, repository, overlay, variables)
        .ok_or_else(|| failure("what the builder printed does not parse"))?;
    if provenance.is_empty() && !repository.sources_of(overlay).is_empty() {
        return Err(failure("the builder printed no objects"));
    }
    Ok(Build {
        source,
        provenance,
        left_out,
        is_in_place: in_place.is_some(),
        kustomizations: repository.kustomizations_of(overlay).cloned().collect(),
        manifests: overlay
            .manifests
            .iter()
            .copied()
            .zip(repository.manifests_of(overlay).cloned())
            .collect(),
    })
}

fn read_back(
    printed: Vec<u8>,
    repository: &Repository,
    overlay: &Overlay,
    variables: Option<&Variables>,
) -> Option<(Source, Vec<Provenance>)> {
    let name = repository.name(overlay);
    let printed = Source::parse(File::new(name, printed)).ok()?;
    let written = WrittenObjects::new(repository, overlay);
    let (mut text, mut provenance) = (String::new(), Vec::new());
    let objects = Object::all_of(&[&printed]).into_iter();
    for built in objects.filter(|it| !remote::is_stand_in(it)) {
        let register = &repository.register;
        let stamp = probe::stamp(&built, |label| register.manifests.labelled(label));
        let origin = written.origin_of(&built, stamp);
        text.push_str(&probe::restored(&built, origin.map(|(_, object)| object)));
        provenance.push(Provenance {
            written: origin.map(|(stamp, _)| stamp),
            sighting: probe::sighting(&built),
            mapping: probe::mapping(&built).and_then(|label| register.mappings.labelled(label)),
        });
    }
    let built = Source::parse(File::new(name, text)).ok()?;
    let mut built = secrets::hidden(built, repository, overlay)?;
    if let Some(variables) = variables {
        built = variables.fill(&built)?;
    }
    Some((built, provenance))
}

/// The objects of the manifests that an overlay reaches.
struct WrittenObjects<'r> {
    by_manifest: FxHashMap<usize, Vec<Object<'r>>>,
    by_name: FxHashMap<(GroupKind<'r>, &'r str), Vec<Stamp>>,
}

impl<'r> WrittenObjects<'r> {
    fn new(repository: &'r Repository, overlay: &Overlay) -> Self {
        let mut found = Self {
            by_manifest: FxHashMap::default(),
            by_name: FxHashMap::default(),
        };
        for &manifest in &overlay.manifests {
            let Some(source) = repository.manifests[manifest].source() else {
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

    fn get(&self, stamp: Stamp) -> Option<&Object<'r>> {
        self.by_manifest.get(&stamp.manifest)?.get(stamp.position)
    }

    /// An object has no stamp if it was built in place, or a patch replaced all of it.
    fn origin_of(&self, built: &Object<'r>, stamp: Option<Stamp>) -> Option<(Stamp, &Object<'r>)> {
        let stamp = stamp.or_else(|| {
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
