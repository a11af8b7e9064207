//! A Flux Kustomization.

use serde_json::json;

use super::flux_inputs::{FluxInputs, GIT_REPOSITORY};
use super::json::{entries, items, spelt, text};
use super::maker::{Applied, UnitMaker, metadata_keys};
use super::object::{Deployer, Tool};
use super::origin::{Address, LocalSource};
use crate::host::disk::Place;
use crate::host::kustomize::kustomization::is_kustomization;
use crate::host::kustomize::parts::Addition;
use crate::host::paths::{ancestors, file_name, is_below, joined, parent_directory};
use crate::host::substitution::Variables;
use crate::unit::after_build::{AfterBuild, Applier};
use crate::unit::exclude::Patterns;
use crate::unit::part::Unit;
use crate::unit::value::{Choice, UnitKind};

const CLUSTER: &str = "the Flux cluster";
const SOURCE_IGNORE: &str = ".sourceignore";
/// What Flux leaves out of every source, unless that has an `ignore` of its own.
#[rustfmt::skip]
const NOT_SOURCES: [&str; 12] = [
    ".github/", ".circleci/", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml", "cloudbuild.yaml",
    "codeship-services.yml", "codeship-steps.yml", ".goreleaser.yml", ".sops.yaml", ".flux.yaml",
];

/// What a Kustomization or a HelmRelease names in its Git source. There is none for any other kind of source.
pub(super) fn address(deployer: &Deployer, inputs: &FluxInputs) -> Option<Address> {
    let (spec, chart) = (&deployer.spec, &deployer.spec["chart"]["spec"]);
    let (reference, path) = match deployer.tool {
        Tool::HelmRelease => (&chart["sourceRef"], text(chart, "/chart")?),
        _ => (&spec["sourceRef"], text(spec, "/path").unwrap_or(".")),
    };
    let is_git = text(reference, "/kind").is_none_or(|it| it == GIT_REPOSITORY.kind);
    let source = inputs.git_source(reference, deployer);
    is_git.then(|| Address {
        url: source.and_then(|it| text(it, "/url")).map(str::to_owned),
        path: path.to_owned(),
    })
}

/// A cluster is what a Kustomization that applies itself has, or else a directory `clusters/NAME`.
pub(super) fn cluster(deployer: &Deployer, applied: Option<&str>) -> Vec<Choice> {
    if let Some(remote) = deployer.spec.get("kubeConfig") {
        return vec![Choice::new(CLUSTER, remote.to_string().replace('/', "-"))];
    }
    let is_cluster = |it: &&str| {
        file_name(parent_directory(it)) == "clusters"
            && !["base", "common", "shared"].contains(&file_name(it))
    };
    let own = applied.filter(|it| is_below(&deployer.home, it));
    let directory = own.or_else(|| ancestors(parent_directory(&deployer.home)).find(is_cluster));
    let mut choices = deployer.choices.clone();
    if choices.iter().all(|it| it.question != CLUSTER) {
        choices.extend(directory.map(|it| Choice::new(CLUSTER, it)));
    }
    choices
}

pub(super) fn make(maker: &mut UnitMaker<'_, '_>, deployer: &Deployer) -> Option<Applied> {
    let Some(address) = address(deployer, &maker.inputs) else {
        maker.note_outside(deployer, "a source that is no Git repository");
        return None;
    };
    let local = maker.find(deployer, &address)?;
    let cluster = cluster(deployer, Some(&local.directory.real));
    Some((vec![unit(maker, deployer, &local)], cluster))
}

fn unit(maker: &mut UnitMaker<'_, '_>, deployer: &Deployer, local: &LocalSource) -> Unit {
    let (spec, directory) = (&deployer.spec, &local.directory);
    let metadata = &spec["commonMetadata"];
    let mut keys = metadata_keys(&metadata["labels"], &metadata["annotations"], false);
    maker.add_build_keys(&mut keys, (spec, &spec["targetNamespace"]), directory);
    let variables = variables(deployer, &maker.inputs);
    let after_build = AfterBuild {
        applier: Applier::Flux,
        ..AfterBuild::default()
    };
    let resources = generated(maker, deployer, local);
    if let Some(resources) = &resources {
        let files: Option<Vec<Place>> = resources.iter().map(|(_, file)| file.clone()).collect();
        // With nothing to change, kustomize would only print them again.
        if let Some(files) = files.filter(|_| keys == json!({}) && variables.is_none()) {
            return maker.files(directory, &files, after_build);
        }
        keys["resources"] = resources.iter().map(|(path, _)| path.as_str()).collect();
    }
    let addition = Addition {
        keys: keys.to_string(),
        location: deployer.location_of(&["patches"]),
        ..Addition::default()
    };
    let mut part = maker.overlay(directory, addition, after_build);
    part.overlay.reaches_outside = None;
    part.variables = variables;
    part.is_rendered_elsewhere = resources.is_some();
    Unit::new(UnitKind::Kustomize, &directory.name, part)
}

/// The resources that Flux lists for a directory with no kustomization: each path, with its place if it is a file.
fn generated(
    maker: &mut UnitMaker<'_, '_>,
    deployer: &Deployer,
    local: &LocalSource,
) -> Option<Vec<(String, Option<Place>)>> {
    let files: Vec<(&str, Place)> = maker.survey.disk.below(&local.directory).collect();
    let kustomizations = files.iter().filter(|it| is_kustomization(it.0));
    let kustomized: Vec<&str> = kustomizations.map(|it| parent_directory(it.0)).collect();
    if kustomized.contains(&"") {
        return None;
    }
    let ignored = ignored(maker, deployer, local);
    let mut resources = Vec::new();
    for (path, place) in files {
        let above = ancestors(parent_directory(path));
        let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
        match above.filter(|it| kustomized.contains(it)).last() {
            _ if ignored.hide(&place.real) => drop(maker.taken_over.left_out.insert(place.name)),
            Some(outermost) if is_kustomization(path) && parent_directory(path) == outermost => {
                resources.push((outermost.to_owned(), None));
            }
            Some(_) => {}
            None if is_yaml => resources.push((path.to_owned(), Some(place))),
            None => drop(maker.taken_over.left_out.insert(place.name)),
        }
    }
    Some(resources)
}

/// What never gets into Flux's copy of the source.
fn ignored(maker: &UnitMaker<'_, '_>, deployer: &Deployer, local: &LocalSource) -> Patterns {
    let (disk, root) = (&maker.survey.disk, &local.root.real);
    let mut ignored = Patterns::default();
    let source = maker
        .inputs
        .git_source(&deployer.spec["sourceRef"], deployer);
    match source.and_then(|it| text(it, "/ignore")) {
        Some(own) => ignored.add(root, own.lines()),
        None => ignored.add(root, NOT_SOURCES),
    }
    let above = ancestors(&local.directory.real).take_while(|it| it.len() >= root.len());
    let above = above.map(|it| disk.place_of(&joined(it, SOURCE_IGNORE)));
    let inside = disk.below(&local.directory).map(|it| it.1);
    for place in above.chain(inside.filter(|it| file_name(&it.real) == SOURCE_IGNORE)) {
        if let Ok(file) = disk.read(&place) {
            ignored.add(parent_directory(&place.real), file.text().lines());
        }
    }
    ignored
}

/// There are none if Flux substitutes nothing.
fn variables(deployer: &Deployer, inputs: &FluxInputs) -> Option<Variables> {
    let post_build = &deployer.spec["postBuild"];
    let references = items(post_build, "/substituteFrom").iter();
    let layers = references.map(|it| Some(&inputs.config_map(it, deployer)?.content));
    let mut variables = Variables::default();
    for layer in layers.chain([Some(&post_build["substitute"])]) {
        match layer {
            Some(values) => entries(values).for_each(|(name, it)| variables.set(name, &spelt(it))),
            None => variables.forget(),
        }
    }
    (!variables.is_empty() || post_build["substituteStrategy"] == "Always").then_some(variables)
}
