//! An Argo CD Application.

use std::sync::Arc;

use globset::Glob;
use serde_json::{Value as Json, json};

use super::object::{Deployer, items, merge, spelt, text};
use super::origin::{Address, Found};
use super::site::{Made, Outcome, Site, copy_keys, metadata_keys};
use crate::host::disk::{Disk, Place};
use crate::host::helm::chart::Chart;
use crate::host::helm::release::{Release, Values};
use crate::host::kustomize::kustomization;
use crate::host::kustomize::parts::{Addition, MappingInFile};
use crate::object::{Source, UNKNOWN, has_placeholder};
use crate::unit::after_build::{AfterBuild, Applier};
use crate::unit::mappings::mappings_in;
use crate::unit::value::{Choice, UnitKind};
use crate::wording::clip;

const BY_NAME: &str = "the name of the Argo CD cluster";
const BY_SERVER: &str = "the server of the Argo CD cluster";
const OWN_CLUSTER: [&str; 2] = ["in-cluster", "https://kubernetes.default.svc"];
const SKIP_MARK: &str = "+argocd:skip-file-rendering";
/// What our plugin reads.
const MAPPING: &str = "sinks.yaml";
const OBSERVED: &str = "observed.yaml";

fn sources(spec: &Json) -> Vec<&Json> {
    match (
        spec.pointer("/sourceHydrator/drySource"),
        items(spec, "/sources"),
    ) {
        (Some(source), _) => vec![source],
        (None, []) => spec.get("source").into_iter().collect(),
        (None, sources) => sources.iter().collect(),
    }
}

/// There is none for a chart from a registry, and for a source that only lends its files.
fn address(source: &Json) -> Option<Address> {
    let path = text(source, "/path");
    (source.get("chart").is_none() && (path.is_some() || source.get("ref").is_none())).then(|| {
        Address {
            url: text(source, "/repoURL").map(str::to_owned),
            path: path.unwrap_or(".").to_owned(),
        }
    })
}

pub(super) fn own_addresses(deployer: &Deployer) -> Vec<Address> {
    sources(&deployer.spec)
        .into_iter()
        .filter_map(address)
        .collect()
}

pub(super) fn make(site: &mut Site<'_, '_>, deployer: &Deployer) -> Option<Outcome> {
    let namespace = text(&deployer.spec, "/destination/namespace");
    let mut parts = Vec::new();
    for source in sources(&deployer.spec) {
        if let Some(chart) = text(source, "/chart") {
            site.note_outside(deployer, &format!("the chart `{}`", clip(chart)), namespace);
        } else if let Some(found) =
            address(source).and_then(|it| site.find(deployer, &it, namespace))
        {
            let source = overridden(source, &found.directory, deployer, &site.survey.disk);
            parts.extend(of_source(site, deployer, &source, &found));
        }
    }
    Some(Outcome {
        parts,
        choices: cluster(deployer),
    })
}

fn cluster(deployer: &Deployer) -> Vec<Choice> {
    let given = ["/destination/name", "/destination/server"]
        .map(|it| text(&deployer.spec, it).map(|it| it.trim_end_matches('/')));
    let is_own = given.iter().flatten().any(|it| OWN_CLUSTER.contains(it));
    let mut choices = if is_own {
        deployer.choices.clone()
    } else {
        Vec::new()
    };
    choices.retain(|it| it.question != BY_NAME && it.question != BY_SERVER);
    let answers = if is_own { OWN_CLUSTER.map(Some) } else { given };
    for (question, answer) in [BY_NAME, BY_SERVER].into_iter().zip(answers) {
        choices.extend(
            answer
                .filter(|it| !has_placeholder(it))
                .map(|it| Choice::new(question, it)),
        );
    }
    choices
}

/// The source, with the overrides that its directory holds.
fn overridden(source: &Json, directory: &Place, deployer: &Deployer, disk: &Disk<'_>) -> Json {
    let mut source = source.clone();
    let names = [
        ".argocd-source.yaml".to_owned(),
        format!(".argocd-source-{}.yaml", deployer.object.name),
    ];
    for file in names
        .iter()
        .filter_map(|name| parsed(directory, name, disk))
    {
        for patch in file.tree.documents().filter(|it| it.is_map()) {
            merge(&mut source, &patch.typed());
        }
    }
    source
}

fn parsed(directory: &Place, path: &str, disk: &Disk<'_>) -> Option<Source> {
    Source::parse(disk.read_at(directory, path).ok()?.1).ok()
}

fn of_source(
    site: &mut Site<'_, '_>,
    deployer: &Deployer,
    source: &Json,
    found: &Found,
) -> Option<Made> {
    let directory = &found.directory;
    let namespace = text(&deployer.spec, "/destination/namespace");
    let mut after_build = AfterBuild {
        namespace: namespace.map(Arc::from),
        applier: Applier::ArgoCd,
        ..AfterBuild::default()
    };
    let has_kustomization = kustomization::of_directory(directory, &site.survey.disk).is_some();
    let chart = site.survey.charts.get(&directory.real).cloned();
    let asks_for = |tool: &str| !is_zero(&source[tool]);

    if !source["plugin"].is_null() {
        if !add_our_plugin(
            &mut after_build,
            &source["plugin"],
            directory,
            &site.survey.disk,
        ) {
            let message = format!(
                "{} runs a plugin, so `{}` was judged without its settings",
                deployer.object, directory.name
            );
            site.note(
                deployer,
                message,
                "pipe what the plugin prints into `resolve-sinks check -`",
            );
            return None;
        }
    } else if let Some(chart) =
        chart.filter(|_| asks_for("helm") || !(has_kustomization || asks_for("directory")))
    {
        let release = release(site, deployer, source, found, chart);
        return Some(site.release(release, after_build));
    }
    if has_kustomization && !asks_for("directory") {
        let addition = Addition {
            keys: kustomize_keys(site, &source["kustomize"], directory).to_string(),
            location: deployer.location_of(&["source", "sources"]),
            release: None,
            mapping: after_build.mapping.clone(),
        };
        return Some(Made {
            kind: UnitKind::Kustomize,
            path: directory.name.clone(),
            part: Box::new(site.overlay(directory, addition, after_build)),
        });
    }
    let mut rules = source["directory"].clone();
    match after_build.applier {
        Applier::OurPlugin => rules = json!({"recurse": true, "exclude": OBSERVED}),
        _ => after_build.applier = Applier::ArgoCdDirectory,
    }
    let files = listed(site, &rules, directory);
    Some(site.files(directory, &files, after_build))
}

/// Argo CD drops a tool's settings if they set nothing, as `directory: {recurse: false}` does.
fn is_zero(settings: &Json) -> bool {
    match settings {
        Json::Object(entries) => entries.values().all(is_zero),
        Json::Array(items) => items.is_empty(),
        _ => settings.is_null() || *settings == false || settings == "",
    }
}

/// False if the plugin is another's.
fn add_our_plugin(
    after_build: &mut AfterBuild,
    plugin: &Json,
    directory: &Place,
    disk: &Disk<'_>,
) -> bool {
    let variable = items(plugin, "/env")
        .iter()
        .find(|it| it["name"] == "MAPPING");
    let path = variable
        .and_then(|it| text(it, "/value"))
        .unwrap_or(MAPPING);
    let is_ours = text(plugin, "/name").is_none_or(|it| it.contains("resolve-sinks"));
    let Some(source) = parsed(directory, path, disk)
        .filter(|_| is_ours)
        .map(Arc::new)
    else {
        return false;
    };
    after_build.mapping = mappings_in(&source)
        .first()
        .map(|it| MappingInFile::new(&source, it));
    after_build.observed = parsed(directory, OBSERVED, disk);
    after_build
        .settings
        .push(("onDeferred".into(), "keep".into()));
    let namespace = after_build.namespace.as_deref().map(str::to_owned);
    after_build
        .settings
        .extend(namespace.map(|it| ("defaultNamespace".into(), it)));
    after_build.applier = Applier::OurPlugin;
    after_build.mapping.is_some()
}

fn kustomize_keys(site: &Site<'_, '_>, settings: &Json, directory: &Place) -> Json {
    let in_selectors = settings["labelWithoutSelector"] != true;
    let mut keys = metadata_keys(
        &settings["commonLabels"],
        &settings["commonAnnotations"],
        in_selectors,
    );
    let components = json!({"components": site.components(settings, directory)});
    copy_keys(&mut keys, &components, &[("components", "components")]);
    copy_keys(
        &mut keys,
        settings,
        &["namespace", "namePrefix", "nameSuffix", "patches"].map(|it| (it, it)),
    );
    keys
}

/// The manifests that the directory rules take. The others complete no link.
fn listed(site: &mut Site<'_, '_>, rules: &Json, directory: &Place) -> Vec<Place> {
    let disk = &site.survey.disk;
    let glob = |key| Some(Glob::new(text(rules, key)?).ok()?.compile_matcher());
    let (include, exclude) = (glob("/include"), glob("/exclude"));
    let mut files = Vec::new();
    for (path, place) in disk.below(directory) {
        let is_taken = [".yaml", ".yml", ".json"]
            .iter()
            .any(|it| path.ends_with(it))
            && (rules["recurse"] == true || !path.contains('/'))
            && include.as_ref().is_none_or(|it| it.is_match(path))
            && !exclude.as_ref().is_some_and(|it| it.is_match(path))
            && disk
                .read(&place)
                .is_ok_and(|file| !file.text().contains(SKIP_MARK));
        match is_taken {
            true => files.push(place),
            // An Application at the root that does not recurse says nothing of the rest of the repository.
            false if disk.repository_of(&directory.real) == Some(&directory.real) => {}
            false => drop(site.taken.left_out.insert(place.name)),
        }
    }
    files
}

fn release(
    site: &Site<'_, '_>,
    deployer: &Deployer,
    source: &Json,
    found: &Found,
    chart: Arc<Chart>,
) -> Release {
    let (helm, location) = (
        &source["helm"],
        deployer.location_of(&["source", "sources"]),
    );
    let known = |it: Option<&str>| it.filter(|it| !has_placeholder(it)).map(str::to_owned);
    let mut release = Release::of(chart);
    release.name = known(text(helm, "/releaseName").or(Some(&deployer.object.name)));
    release.namespace =
        known(text(helm, "/namespace").or(text(&deployer.spec, "/destination/namespace")));
    for path in items(helm, "/valueFiles").iter().map(spelt) {
        add_value_files(
            site,
            &mut release,
            deployer,
            (found, &path),
            helm["ignoreMissingValueFiles"] == true,
        );
    }
    let values = helm
        .get("valuesObject")
        .filter(|it| it.is_object())
        .map(Json::to_string);
    match values.or(text(helm, "/values").map(str::to_owned)) {
        Some(values) if values == UNKNOWN => {
            release.add_unseen("a template that we cannot fill", location.clone())
        }
        Some(values) => release
            .values
            .push(Values::Inline(values, location.clone())),
        None => {}
    }
    for parameter in items(helm, "/parameters") {
        let flag = if parameter["forceString"] == true {
            "--set-string"
        } else {
            "--set"
        };
        let value = parameter.get("value").map(spelt).unwrap_or_default();
        // Argo CD fills in its own variables, and escapes commas outside a list.
        let value = match value {
            _ if value.contains("$ARGOCD_") || value.contains("${ARGOCD_") => UNKNOWN.to_owned(),
            list if list.starts_with('{') && list.ends_with('}') => list,
            other => other.replace("\\,", ",").replace(',', "\\,"),
        };
        let argument = format!("{flag}={}={value}", spelt(&parameter["name"]));
        release
            .values
            .push(Values::Setting(argument, location.clone()));
    }
    for parameter in items(helm, "/fileParameters") {
        let file = site.read(found, (&found.directory, &spelt(&parameter["path"])));
        let content = file.map_or(UNKNOWN.to_owned(), |it| it.text().into_owned());
        let argument = format!(
            "--set-json={}={}",
            spelt(&parameter["name"]),
            Json::from(content)
        );
        release
            .values
            .push(Values::Setting(argument, location.clone()));
    }
    release
}

/// One entry of `valueFiles`, which may start at the root, or at that of another source, and may be a glob.
fn add_value_files(
    site: &Site<'_, '_>,
    release: &mut Release,
    deployer: &Deployer,
    (found, path): (&Found, &str),
    is_optional: bool,
) {
    let disk = &site.survey.disk;
    let (from, path) = match path.strip_prefix('$').and_then(|it| it.split_once('/')) {
        Some((name, path)) => {
            let lender = sources(&deployer.spec)
                .into_iter()
                .find(|it| it["ref"] == name);
            if !lender.is_some_and(|it| {
                site.origins
                    .may_be_own(text(it, "/repoURL"), &deployer.home, disk)
            }) {
                let location = deployer.location_of(&["sources"]);
                return release.add_unseen("another repository", location);
            }
            (found.root(), path)
        }
        None if path.starts_with('/') => (found.root(), path),
        None => (found.directory.clone(), path),
    };
    let Some(wildcard) = path.find(['*', '?', '[']).filter(|_| !path.contains(':')) else {
        return site.add_values(release, (deployer, found), (&from, path), is_optional);
    };
    let (fixed, pattern) = path.split_at(path[..wildcard].rfind('/').map_or(0, |it| it + 1));
    let glob = globset::GlobBuilder::new(pattern)
        .literal_separator(true)
        .build();
    let (Ok(directory), Ok(glob)) = (disk.place(&from, fixed.trim_matches('/')), glob) else {
        return site.add_values(release, (deployer, found), (&from, path), is_optional);
    };
    let glob = glob.compile_matcher();
    for (inside, _) in disk
        .below(&directory)
        .filter(|(inside, _)| glob.is_match(inside))
    {
        site.add_values(release, (deployer, found), (&directory, inside), true);
    }
}
