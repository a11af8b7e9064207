//! Makes a unit of a deployer's source: an overlay, a release, or plain files.

use serde_json::{Value as Json, json};

use super::flux_inputs::FluxInputs;
use super::json::{items, spelt};
use super::object::Deployer;
use super::origin::{Address, LocalSource, Origins};
use super::taken_over::TakenOver;
use crate::host::disk::Place;
use crate::host::helm::release::Release;
use crate::host::kustomize::parts::Addition;
use crate::unit::after_build::AfterBuild;
use crate::unit::coverage::{Coverage, left_out, reading};
use crate::unit::directory::{Directory, Purpose};
use crate::unit::helm::Helm;
use crate::unit::kustomize::Kustomize;
use crate::unit::part::Unit;
use crate::unit::run::Run;
use crate::unit::survey::Survey;
use crate::unit::value::{Choice, UnitKind};
use crate::wording::clip;

pub(super) struct UnitMaker<'s, 'r> {
    pub(super) run: &'s Run<'r>,
    pub(super) survey: &'s mut Survey<'r>,
    pub(super) coverage: &'s mut Coverage,
    pub(super) origins: Origins,
    pub(super) inputs: FluxInputs,
    pub(super) taken_over: TakenOver,
}

/// A unit for each of a deployer's sources, and what is known of the cluster that they go to.
pub(super) type Applied = (Vec<Unit>, Vec<Choice>);

impl UnitMaker<'_, '_> {
    /// Where the source is. If it is outside the input, that is noted.
    pub(super) fn find(&mut self, deployer: &Deployer, address: &Address) -> Option<LocalSource> {
        let disk = &self.survey.disk;
        let found = self.origins.find(address, &deployer.home, disk);
        if found.is_none() {
            let url = address.url.as_deref();
            let url = url.unwrap_or("a source that the input does not define");
            let source = format!("`{}` of {}", clip(&address.path), clip(url));
            self.note_outside(deployer, &source);
        }
        found
    }

    pub(super) fn note_outside(&mut self, deployer: &Deployer, source: &str) {
        let clause = format!("applies {source}, which is outside the input");
        self.note(deployer, &clause, "check that where it is");
        let namespace = deployer.target_namespace().map(str::to_owned);
        self.coverage.open_namespaces.extend(namespace);
    }

    /// The deployer is the subject of `clause`.
    pub(super) fn note(&mut self, deployer: &Deployer, clause: &str, help: &str) {
        let note = left_out(format!("{} {clause}", deployer.object), help);
        self.coverage.add(note.near(deployer.location_of(&[])));
    }

    /// The directory's kustomization, with `addition` laid over it.
    pub(super) fn overlay(
        &mut self,
        directory: &Place,
        addition: Addition,
        after_build: AfterBuild,
    ) -> Kustomize {
        let survey = &mut *self.survey;
        let number = (survey.repository).add_variant(directory, addition, &survey.disk);
        survey.read_kustomizations(&self.run.budget);
        let overlay = survey.repository.overlay(number);
        self.taken_over.add_overlay(&overlay, &survey.repository);
        let mut part = Kustomize::new(overlay);
        part.after_build = after_build;
        part
    }

    pub(super) fn release(&mut self, release: Release, after_build: AfterBuild) -> Unit {
        let Place { name, real } = release.chart.directory.clone();
        self.taken_over.directories.insert(real);
        Unit::new(UnitKind::Helm, &name, Helm::new(release, after_build))
    }

    /// These files of a directory, as they are.
    pub(super) fn files(&mut self, of: &Place, files: &[Place], after_build: AfterBuild) -> Unit {
        let names = files.iter().map(|it| it.name.clone());
        self.taken_over.files.extend(names);
        let files = files.iter().flat_map(|it| self.survey.disk.read(it));
        let sources = reading::parse_again(files.collect(), &self.run.budget);
        let mapping = match &after_build.mapping {
            Some(mapping) => Ok(Some(mapping)),
            None => self.survey.mappings.nearest(&of.real),
        };
        let mut part = Directory::new(&of.name, sources, mapping, Purpose::Deployed);
        part.after_build = after_build;
        part.into_unit()
    }

    /// Adds the `settings` that Flux and Argo CD both give to kustomize. They differ in the key of
    /// the namespace, so that comes apart.
    pub(super) fn add_build_keys(
        &self,
        keys: &mut Json,
        (settings, namespace): (&Json, &Json),
        directory: &Place,
    ) {
        let is_lenient = settings["ignoreMissingComponents"] == true;
        let mut components = items(settings, "/components").to_vec();
        components
            .retain(|it| !is_lenient || self.survey.disk.place(directory, &spelt(it)).is_ok());
        let components = Json::from(components);
        let alike = ["namePrefix", "nameSuffix", "patches"].map(|key| (key, &settings[key]));
        let special = [("components", &components), ("namespace", namespace)];
        for (key, value) in special.into_iter().chain(alike) {
            if !value.is_null() && value != "" && value != &json!([]) {
                keys[key] = value.clone();
            }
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
