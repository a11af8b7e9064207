//! What a deployer's parts are made with.

use serde_json::{Value as Json, json};

use super::known::Known;
use super::object::{Deployer, items, spelt};
use super::origin::{Address, Found, Origins};
use super::taken::Taken;
use crate::host::disk::Place;
use crate::host::gap::Gap;
use crate::host::helm::release::{Release, Values};
use crate::host::kustomize::parts::Addition;
use crate::host::paths::is_below;
use crate::object::{File, Source, has_placeholder};
use crate::unit::after_build::AfterBuild;
use crate::unit::coverage::{Coverage, left_out, reading};
use crate::unit::directory::{Directory, Purpose};
use crate::unit::helm::Helm;
use crate::unit::kustomize::Kustomize;
use crate::unit::part::Part;
use crate::unit::run::Run;
use crate::unit::survey::Survey;
use crate::unit::value::{Choice, UnitKind};
use crate::wording::clip;

pub(super) struct Site<'s, 'r> {
    pub(super) run: &'s Run<'r>,
    pub(super) survey: &'s mut Survey<'r>,
    pub(super) coverage: &'s mut Coverage,
    pub(super) origins: Origins,
    pub(super) known: Known,
    pub(super) taken: Taken,
}

/// What one source of a deployer becomes.
pub(super) struct Made {
    pub(super) kind: UnitKind,
    pub(super) path: String,
    pub(super) part: Box<dyn Part>,
}

/// What a deployer becomes.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) parts: Vec<Made>,
    /// What is known of the cluster that it applies to.
    pub(super) choices: Vec<Choice>,
}

impl Site<'_, '_> {
    /// Where the source is. If it is outside the input, that is noted.
    pub(super) fn find(
        &mut self,
        deployer: &Deployer,
        address: &Address,
        namespace: Option<&str>,
    ) -> Option<Found> {
        let found = self
            .origins
            .find(address, &deployer.home, &self.survey.disk);
        if found.is_none() {
            let source = address
                .url
                .as_deref()
                .unwrap_or("a source that the input does not define");
            self.note_outside(
                deployer,
                &format!("`{}` of {}", clip(&address.path), clip(source)),
                namespace,
            );
        }
        found
    }

    /// `namespace` is where it puts whatever it applies.
    pub(super) fn note_outside(
        &mut self,
        deployer: &Deployer,
        source: &str,
        namespace: Option<&str>,
    ) {
        let message = format!(
            "{} applies {source}, which is outside the input",
            deployer.object
        );
        self.note(deployer, message, "check that where it is");
        self.coverage
            .open_namespaces
            .extend(namespace.map(str::to_owned));
    }

    pub(super) fn note(&mut self, deployer: &Deployer, message: String, help: &str) {
        self.coverage
            .add(left_out(message, help).near(deployer.location_of(&[])));
    }

    /// The directory's kustomization, with `addition` laid over it.
    pub(super) fn overlay(
        &mut self,
        directory: &Place,
        addition: Addition,
        after_build: AfterBuild,
    ) -> Kustomize {
        let Survey {
            repository, disk, ..
        } = &mut *self.survey;
        let number = repository.add_variant(directory, addition, disk);
        self.survey.read_kustomizations(&self.run.budget);
        let overlay = self.survey.repository.overlay(number);
        self.taken.add_overlay(&overlay, &self.survey.repository);
        let mut part = Kustomize::new(overlay);
        part.after_build = after_build;
        part
    }

    pub(super) fn release(&mut self, release: Release, after_build: AfterBuild) -> Made {
        let directory = release.chart.directory.clone();
        self.taken.directories.insert(directory.real);
        Made {
            kind: UnitKind::Helm,
            path: directory.name,
            part: Box::new(Helm::new(release, after_build)),
        }
    }

    /// These files of a directory, as they are.
    pub(super) fn files(
        &mut self,
        directory: &Place,
        places: &[Place],
        after_build: AfterBuild,
    ) -> Made {
        let Survey { disk, mappings, .. } = &*self.survey;
        let files = places.iter().flat_map(|it| disk.read(it)).collect();
        // What is wrong with a file has been said where it was first read.
        let sources: Vec<Source> =
            reading::parse_all(files, &self.run.budget, &mut Coverage::default()).sources;
        self.taken
            .files
            .extend(places.iter().map(|it| it.name.clone()));
        let mapping = after_build.mapping.as_ref().map(|it| Ok(Some(it)));
        let mapping = mapping.unwrap_or_else(|| mappings.nearest(&directory.real));
        let mut part = Directory::new(&directory.name, sources, mapping, Purpose::Deployed);
        part.after_build = after_build;
        Made {
            kind: UnitKind::Files,
            path: directory.name.clone(),
            part: Box::new(part),
        }
    }

    /// The file of a source at `path`. A deployer reads none outside the source's repository.
    pub(super) fn read(&self, found: &Found, (from, path): (&Place, &str)) -> Result<File, String> {
        let (disk, path) = (&self.survey.disk, path.trim_start_matches('/'));
        match disk.place(from, path) {
            Ok(place) if !is_below(&place.real, &found.root) => {
                Err(format!("`{}` is outside the repository", clip(path)))
            }
            _ => disk.read_at(from, path).map(|it| it.1),
        }
    }

    /// Adds a file of values. The deployer fails on one that cannot be read, unless it is optional.
    pub(super) fn add_values(
        &self,
        release: &mut Release,
        (deployer, found): (&Deployer, &Found),
        (from, path): (&Place, &str),
        is_optional: bool,
    ) {
        let location = deployer.location_of(&["source", "sources"]);
        if path.contains(':') || path.contains('$') || has_placeholder(path) {
            return release.add_unseen("a file that the input does not hold", location);
        }
        match self.read(found, (from, path)) {
            Ok(file) => release.values.push(Values::File(file)),
            Err(_) if is_optional => {}
            Err(reason) => release.obstacle = Some(Gap::new(reason, location)),
        }
    }

    /// The components that exist, or all of them if a missing one fails the build.
    pub(super) fn components(&self, settings: &Json, directory: &Place) -> Vec<Json> {
        let is_lenient = settings["ignoreMissingComponents"] == true;
        let exists =
            |it: &&Json| !is_lenient || self.survey.disk.place(directory, &spelt(it)).is_ok();
        items(settings, "/components")
            .iter()
            .filter(exists)
            .cloned()
            .collect()
    }
}

impl Found {
    pub(super) fn root(&self) -> Place {
        // The directory's name less its part below the root, where it has that part.
        let inside = self
            .directory
            .real
            .strip_prefix(&self.root)
            .unwrap_or_default();
        let name = format!("/{}", self.directory.name);
        Place {
            name: name.strip_suffix(inside).map_or(self.root.clone(), |it| {
                it.strip_prefix('/').unwrap_or(it).to_owned()
            }),
            real: self.root.clone(),
        }
    }
}

/// The keys of a kustomization that put these labels and annotations on every object.
pub(super) fn metadata_keys(labels: &Json, annotations: &Json, in_selectors: bool) -> Json {
    let mut keys = json!({});
    if labels.is_object() {
        keys["labels"] = json!([{"pairs": labels, "includeSelectors": in_selectors}]);
    }
    if annotations.is_object() {
        let transformer = json!({
            "apiVersion": "builtin",
            "kind": "AnnotationsTransformer",
            "metadata": {"name": "deployer"},
            "annotations": annotations,
            "fieldSpecs": [{"path": "metadata/annotations", "create": true}],
        });
        keys["transformers"] = json!([transformer.to_string()]);
    }
    keys
}

/// Copies each key of `settings` that has a value, under its name in a kustomization.
pub(super) fn copy_keys(keys: &mut Json, settings: &Json, names: &[(&str, &str)]) {
    for &(from, to) in names {
        let value = &settings[from];
        if !value.is_null() && value != "" && value != &json!([]) {
            keys[to] = value.clone();
        }
    }
}
