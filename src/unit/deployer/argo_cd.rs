//! An Argo CD Application.

use std::sync::Arc;

use globset::Glob;
use serde_json::{Value as Json, json};

use super::argo_helm;
use super::json::{entries, items, merge, text};
use super::maker::{Applied, UnitMaker, metadata_keys};
use super::object::{DRY_SOURCE, Deployer, argo_sources};
use super::origin::{Address, LocalSource};
use super::values::ValueFiles;
use crate::host::disk::{Disk, Place};
use crate::host::kustomize::kustomization;
use crate::host::kustomize::parts::{Addition, MappingInFile};
use crate::object::{Source, has_placeholder};
use crate::unit::after_build::{AfterBuild, Applier};
use crate::unit::mappings::mappings_in;
use crate::unit::part::Unit;
use crate::unit::value::{Choice, UnitKind};
use crate::wording::clip;

const BY_NAME: &str = "the name of the Argo CD cluster";
const BY_SERVER: &str = "the server of the Argo CD cluster";
const OWN_CLUSTER: [&str; 2] = ["in-cluster", "https://kubernetes.default.svc"];
const SKIP_MARK: &str = "+argocd:skip-file-rendering";
/// What our plugin reads.
const MAPPING: &str = "sinks.yaml";
const OBSERVED: &str = "observed.yaml";

/// There is none for a chart from a registry, and for a source that only lends its files.
fn address(source: &Json) -> Option<Address> {
    let path = text(source, "/path");
    let only_lends = path.is_none() && source.get("ref").is_some();
    (source.get("chart").is_none() && !only_lends).then(|| Address {
        url: text(source, "/repoURL").map(str::to_owned),
        path: path.unwrap_or(".").to_owned(),
    })
}

pub(super) fn addresses(spec: &Json) -> Vec<Address> {
    argo_sources(spec).filter_map(address).collect()
}

pub(super) fn make(maker: &mut UnitMaker<'_, '_>, deployer: &Deployer) -> Applied {
    let mut units = Vec::new();
    for source in argo_sources(&deployer.spec) {
        if let Some(chart) = text(source, "/chart") {
            maker.note_outside(deployer, &format!("the chart `{}`", clip(chart)));
        } else if let Some(local) = address(source).and_then(|it| maker.find(deployer, &it)) {
            let source = in_effect(source, &local.directory, deployer, &maker.survey.disk);
            units.extend(of_source(maker, deployer, &source, &local));
        }
    }
    (units, cluster(deployer))
}

fn cluster(deployer: &Deployer) -> Vec<Choice> {
    let mut answers = ["/destination/name", "/destination/server"]
        .map(|it| text(&deployer.spec, it).map(|it| it.trim_end_matches('/')));
    let mut choices = Vec::new();
    if answers.iter().flatten().any(|it| OWN_CLUSTER.contains(it)) {
        answers = OWN_CLUSTER.map(Some);
        choices.clone_from(&deployer.choices);
        choices.retain(|it| it.question != BY_NAME && it.question != BY_SERVER);
    }
    for (question, answer) in [BY_NAME, BY_SERVER].into_iter().zip(answers) {
        let answer = answer.filter(|it| !has_placeholder(it));
        choices.extend(answer.map(|it| Choice::new(question, it)));
    }
    choices
}

/// The source as it is built. The controller first drops a tool's key if that sets nothing, as
/// `directory: {recurse: false}` does. It sees neither a hydrator's source nor the overrides in the
/// directory, so there even an empty key chooses the tool.
fn in_effect(source: &Json, directory: &Place, deployer: &Deployer, disk: &Disk<'_>) -> Json {
    let mut source = source.clone();
    if let (Some(keys), None) = (source.as_object_mut(), deployer.spec.pointer(DRY_SOURCE)) {
        keys.retain(|key, value| !((key == "helm" || key == "directory") && sets_nothing(value)));
    }
    let own = format!(".argocd-source-{}.yaml", deployer.object.name);
    let files = [".argocd-source.yaml", &own].map(|name| parsed(directory, name, disk));
    for patch in files.iter().flatten().flat_map(|it| it.tree.documents()) {
        if patch.is_map() {
            merge(&mut source, &patch.typed());
        }
    }
    source
}

fn sets_nothing(settings: &Json) -> bool {
    entries(settings).all(|(key, value)| match value {
        Json::Object(_) => key == "jsonnet" && sets_nothing(value),
        Json::Array(items) => items.is_empty(),
        _ => value.is_null() || *value == false || value == "",
    })
}

fn parsed(directory: &Place, path: &str, disk: &Disk<'_>) -> Option<Source> {
    Source::parse(disk.read_at(directory, path).ok()?.1).ok()
}

/// The tool is the one that the source has a key for, or else the one that the directory has a file for.
fn of_source(
    maker: &mut UnitMaker<'_, '_>,
    deployer: &Deployer,
    source: &Json,
    local: &LocalSource,
) -> Option<Unit> {
    let (directory, disk) = (&local.directory, &maker.survey.disk);
    let mut after_build = AfterBuild {
        namespace: deployer.target_namespace().map(Arc::from),
        applier: Applier::ArgoCd,
        ..AfterBuild::default()
    };
    let has_kustomization = kustomization::of_directory(directory, disk).is_some();
    let asks_for = |tool: &str| !source[tool].is_null();

    if asks_for("plugin") {
        if add_our_plugin(&mut after_build, &source["plugin"], directory, disk).is_none() {
            let name = &directory.name;
            let clause = format!("runs a plugin, so `{name}` was judged without its settings");
            let help = "pipe what the plugin prints into `resolve-sinks check -`";
            maker.note(deployer, &clause, help);
            return None;
        }
    } else if let Some(chart) = maker.survey.charts.get(&directory.real)
        && (asks_for("helm") || !(has_kustomization || asks_for("directory")))
    {
        let files = ValueFiles {
            disk,
            deployer,
            local,
        };
        let release = argo_helm::release(chart, &source["helm"], &files, &maker.origins);
        return Some(maker.release(release, after_build));
    }
    if has_kustomization && !asks_for("directory") {
        let addition = Addition {
            keys: kustomize_keys(maker, &source["kustomize"], directory).to_string(),
            location: deployer.location_of(&["source", "sources"]),
            release: None,
            mapping: after_build.mapping.clone(),
        };
        let part = maker.overlay(directory, addition, after_build);
        return Some(Unit::new(UnitKind::Kustomize, &directory.name, part));
    }
    let mut rules = source["directory"].clone();
    match after_build.applier {
        Applier::OurPlugin => rules = json!({"recurse": true, "exclude": OBSERVED}),
        _ => after_build.applier = Applier::ArgoCdDirectory,
    }
    let files = listed(maker, &rules, directory);
    Some(maker.files(directory, &files, after_build))
}

/// Gives nothing if the plugin is another's.
fn add_our_plugin(
    after_build: &mut AfterBuild,
    plugin: &Json,
    directory: &Place,
    disk: &Disk<'_>,
) -> Option<()> {
    let mut variables = items(plugin, "/env").iter();
    let variable = variables.find(|it| it["name"] == "MAPPING");
    let path = variable.and_then(|it| text(it, "/value"));
    let is_ours = text(plugin, "/name").is_none_or(|it| it.contains("resolve-sinks"));
    let source = Arc::new(parsed(directory, path.unwrap_or(MAPPING), disk).filter(|_| is_ours)?);
    after_build.mapping = Some(MappingInFile::new(&source, mappings_in(&source).first()?));
    after_build.observed = parsed(directory, OBSERVED, disk);
    after_build.applier = Applier::OurPlugin;
    let settings = &mut after_build.settings;
    settings.push(("onDeferred".into(), "keep".into()));
    if let Some(namespace) = &after_build.namespace {
        settings.push(("defaultNamespace".into(), namespace.to_string()));
    }
    Some(())
}

fn kustomize_keys(maker: &UnitMaker<'_, '_>, settings: &Json, directory: &Place) -> Json {
    let (labels, annotations) = (&settings["commonLabels"], &settings["commonAnnotations"]);
    let in_selectors = settings["labelWithoutSelector"] != true;
    let mut keys = metadata_keys(labels, annotations, in_selectors);
    maker.add_build_keys(&mut keys, (settings, &settings["namespace"]), directory);
    keys
}

/// The manifests that the directory rules take. The others complete no link.
fn listed(maker: &mut UnitMaker<'_, '_>, rules: &Json, directory: &Place) -> Vec<Place> {
    let disk = &maker.survey.disk;
    let glob = |key| Some(Glob::new(text(rules, key)?).ok()?.compile_matcher());
    let (include, exclude) = (glob("/include"), glob("/exclude"));
    let mut files = Vec::new();
    for (path, place) in disk.below(directory) {
        let is_taken = matches!(path.rsplit_once('.'), Some((_, "yaml" | "yml" | "json")))
            && (rules["recurse"] == true || !path.contains('/'))
            && include.as_ref().is_none_or(|it| it.is_match(path))
            && !exclude.as_ref().is_some_and(|it| it.is_match(path))
            && disk
                .read(&place)
                .is_ok_and(|it| !it.text().contains(SKIP_MARK));
        match is_taken {
            true => files.push(place),
            // An Application at the root that does not recurse says nothing of the rest of the repository.
            false if disk.repository_of(&directory.real) == Some(&directory.real) => {}
            false => drop(maker.taken_over.left_out.insert(place.name)),
        }
    }
    files
}
