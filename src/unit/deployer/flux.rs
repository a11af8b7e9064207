//! A Flux Kustomization.

use serde_json::{Value as Json, json};

use super::known::{GIT_REPOSITORY, Known};
use super::object::{Deployer, items, spelt, text};
use super::origin::{Address, Found};
use super::site::{Made, Outcome, Site, copy_keys, metadata_keys};
use crate::host::disk::Place;
use crate::host::kustomize::kustomization::is_kustomization;
use crate::host::kustomize::parts::Addition;
use crate::host::paths::{ancestors, file_name, is_below, joined, parent_directory};
use crate::host::substitution::Variables;
use crate::object::known::CONFIG_MAP;
use crate::unit::after_build::{AfterBuild, Applier};
use crate::unit::exclude::Patterns;
use crate::unit::value::{Choice, UnitKind};

const CLUSTER: &str = "the Flux cluster";
const SOURCE_IGNORE: &str = ".sourceignore";
/// What Flux leaves out of every source, unless that has an `ignore` of its own.
#[rustfmt::skip]
const NOT_SOURCES: [&str; 12] = [
    ".github/", ".circleci/", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml", "cloudbuild.yaml",
    "codeship-services.yml", "codeship-steps.yml", ".goreleaser.yml", ".sops.yaml", ".flux.yaml",
];

/// The path in the Git source that `reference` names. There is none for any other kind of source.
pub(super) fn address(
    deployer: &Deployer,
    reference: &Json,
    path: &str,
    known: &Known,
) -> Option<Address> {
    let is_git = text(reference, "/kind").is_none_or(|it| it == GIT_REPOSITORY.kind);
    is_git.then(|| Address {
        url: source(deployer, reference, known)
            .and_then(|it| text(it, "/url"))
            .map(str::to_owned),
        path: path.to_owned(),
    })
}

fn source<'k>(deployer: &Deployer, reference: &Json, known: &'k Known) -> Option<&'k Json> {
    let namespace = text(reference, "/namespace").or(deployer.namespace.as_deref());
    let found = known.find(
        GIT_REPOSITORY,
        namespace,
        text(reference, "/name")?,
        deployer,
    );
    Some(&found?.content)
}

pub(super) fn own_address(deployer: &Deployer, known: &Known) -> Option<Address> {
    let spec = &deployer.spec;
    address(
        deployer,
        &spec["sourceRef"],
        text(spec, "/path").unwrap_or("."),
        known,
    )
}

/// A cluster is what a Kustomization that applies itself has, or else a directory `clusters/NAME`.
pub(super) fn cluster(deployer: &Deployer, applied: Option<&Place>) -> Vec<Choice> {
    let mut choices = deployer.choices.clone();
    let is_cluster = |it: &&str| {
        file_name(parent_directory(it)) == "clusters"
            && !["base", "common", "shared"].contains(&file_name(it))
    };
    let own = applied
        .map(|it| it.real.as_str())
        .filter(|it| is_below(&deployer.home, it));
    let directory = own.or_else(|| ancestors(parent_directory(&deployer.home)).find(is_cluster));
    if choices.iter().all(|it| it.question != CLUSTER) {
        choices.extend(directory.map(|it| Choice::new(CLUSTER, it)));
    }
    if let Some(remote) = deployer.spec.get("kubeConfig") {
        let name = remote.to_string().replace('/', "-");
        choices = vec![Choice::new(CLUSTER, name)];
    }
    choices
}

pub(super) fn make(site: &mut Site<'_, '_>, deployer: &Deployer) -> Option<Outcome> {
    let spec = &deployer.spec;
    let namespace = text(spec, "/targetNamespace");
    let Some(address) = own_address(deployer, &site.known) else {
        site.note_outside(deployer, "a source that is no Git repository", namespace);
        return None;
    };
    let found = site.find(deployer, &address, namespace)?;
    let directory = &found.directory;

    let metadata = &spec["commonMetadata"];
    let mut keys = metadata_keys(&metadata["labels"], &metadata["annotations"], false);
    let settings = json!({"components": site.components(spec, directory)});
    copy_keys(&mut keys, &settings, &[("components", "components")]);
    let names = [
        ("targetNamespace", "namespace"),
        ("namePrefix", "namePrefix"),
        ("nameSuffix", "nameSuffix"),
        ("patches", "patches"),
    ];
    copy_keys(&mut keys, spec, &names);
    let variables = variables(deployer, &site.known);
    let after_build = AfterBuild {
        applier: Applier::Flux,
        ..AfterBuild::default()
    };
    let choices = cluster(deployer, Some(directory));

    let resources = generated(site, deployer, &found);
    if let Some(resources) = &resources {
        let files: Option<Vec<Place>> = resources.iter().map(|(_, file)| file.clone()).collect();
        // With nothing to change, kustomize would only print them again.
        if let Some(files) = files.filter(|_| keys == json!({}) && variables.is_none()) {
            let parts = vec![site.files(directory, &files, after_build)];
            return Some(Outcome { parts, choices });
        }
        keys["resources"] = resources.iter().map(|(path, _)| path.as_str()).collect();
    }
    let addition = Addition {
        keys: keys.to_string(),
        location: deployer.location_of(&["patches"]),
        ..Addition::default()
    };
    let mut part = site.overlay(directory, addition, after_build);
    part.overlay.reaches_outside = None;
    part.variables = variables;
    part.is_rendered_elsewhere = resources.is_some();
    let made = Made {
        kind: UnitKind::Kustomize,
        path: directory.name.clone(),
        part: Box::new(part),
    };
    Some(Outcome {
        parts: vec![made],
        choices,
    })
}

/// The resources that Flux lists for a directory with no kustomization: each path, with its place if it is a file.
fn generated(
    site: &mut Site<'_, '_>,
    deployer: &Deployer,
    found: &Found,
) -> Option<Vec<(String, Option<Place>)>> {
    let disk = &site.survey.disk;
    let files: Vec<(&str, Place)> = disk.below(&found.directory).collect();
    let kustomizations = files.iter().filter(|(path, _)| is_kustomization(path));
    let kustomized: Vec<&str> = kustomizations
        .map(|(path, _)| parent_directory(path))
        .collect();
    if kustomized.contains(&"") {
        return None;
    }
    let mut ignored = Patterns::default();
    match source(deployer, &deployer.spec["sourceRef"], &site.known)
        .and_then(|it| text(it, "/ignore"))
    {
        Some(own) => ignored.add(&found.root, own.lines()),
        None => ignored.add(&found.root, NOT_SOURCES),
    }
    let above = ancestors(&found.directory.real).take_while(|it| it.len() >= found.root.len());
    let inside = files.iter().filter(|it| file_name(it.0) == SOURCE_IGNORE);
    let places = above
        .map(|it| disk.place_of(&joined(it, SOURCE_IGNORE)))
        .chain(inside.map(|it| it.1.clone()));
    for place in places {
        if let Ok(file) = disk.read(&place) {
            ignored.add(parent_directory(&place.real), file.text().lines());
        }
    }

    let mut resources = Vec::new();
    for (path, place) in &files {
        let outermost = ancestors(parent_directory(path))
            .filter(|it| kustomized.contains(it))
            .last();
        let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
        match outermost {
            _ if ignored.hide(&place.real) => drop(site.taken.left_out.insert(place.name.clone())),
            Some(directory) if is_kustomization(path) && parent_directory(path) == directory => {
                resources.push((directory.to_owned(), None));
            }
            Some(_) => {}
            None if is_yaml => resources.push(((*path).to_owned(), Some(place.clone()))),
            None => drop(site.taken.left_out.insert(place.name.clone())),
        }
    }
    Some(resources)
}

/// There are none if Flux substitutes nothing.
fn variables(deployer: &Deployer, known: &Known) -> Option<Variables> {
    let post_build = &deployer.spec["postBuild"];
    let mut variables = Variables::default();
    let set_all = |variables: &mut Variables, values: &Json| {
        for (name, value) in values.as_object().into_iter().flatten() {
            variables.set(name, &spelt(value));
        }
    };
    for reference in items(post_build, "/substituteFrom") {
        let name = text(reference, "/name").filter(|_| reference["kind"] == CONFIG_MAP.kind);
        match name
            .and_then(|name| known.find(CONFIG_MAP, deployer.namespace.as_deref(), name, deployer))
        {
            Some(entry) => set_all(&mut variables, &entry.content),
            None => variables.forget(),
        }
    }
    set_all(&mut variables, &post_build["substitute"]);
    (!variables.is_empty() || post_build["substituteStrategy"] == "Always").then_some(variables)
}
