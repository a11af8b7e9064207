//! The `helm` settings of an Argo CD source.

use std::sync::Arc;

use serde_json::Value as Json;

use super::json::{items, path_glob, spelt, text};
use super::object::argo_sources;
use super::origin::Origins;
use super::values::{ValueFiles, named_release};
use crate::host::helm::chart::Chart;
use crate::host::helm::release::{Release, Values};
use crate::object::UNKNOWN;

pub(super) fn release(
    chart: &Arc<Chart>,
    helm: &Json,
    files: &ValueFiles<'_>,
    origins: &Origins,
) -> Release {
    let deployer = files.deployer;
    let name = text(helm, "/releaseName").unwrap_or(&deployer.object.name);
    let namespace = text(helm, "/namespace").or(deployer.target_namespace());
    let mut release = named_release(chart, name, namespace);
    let is_optional = helm["ignoreMissingValueFiles"] == true;
    for path in items(helm, "/valueFiles") {
        add_files(&mut release, &spelt(path), is_optional, files, origins);
    }
    let location = || deployer.location_of(&["source", "sources"]);
    let object = helm.get("valuesObject").filter(|it| it.is_object());
    let object = object.map(Json::to_string);
    match object.as_deref().or(text(helm, "/values")) {
        Some(UNKNOWN) => release.add_unseen("a template that we cannot fill", location()),
        Some(text) => release.values.push(Values::Inline(text.into(), location())),
        None => {}
    }
    let of_file = |parameter: &Json| {
        let file = files.read(&files.local.directory, &spelt(&parameter["path"]));
        let content = Json::from(file.map_or(UNKNOWN.into(), |it| it.text().into_owned()));
        format!("--set-json={}={content}", spelt(&parameter["name"]))
    };
    let arguments = items(helm, "/parameters").iter().map(argument);
    for argument in arguments.chain(items(helm, "/fileParameters").iter().map(of_file)) {
        release.values.push(Values::Setting(argument, location()));
    }
    release
}

fn argument(parameter: &Json) -> String {
    let flag = match parameter["forceString"] == true {
        true => "--set-string",
        false => "--set",
    };
    let value = parameter.get("value").map(spelt).unwrap_or_default();
    // Argo CD fills in its own variables, and escapes commas outside a list.
    let value = match value {
        _ if value.contains("$ARGOCD_") || value.contains("${ARGOCD_") => UNKNOWN.to_owned(),
        list if list.starts_with('{') && list.ends_with('}') => list,
        other => other.replace("\\,", ",").replace(',', "\\,"),
    };
    format!("{flag}={}={value}", spelt(&parameter["name"]))
}

/// One entry of `valueFiles`, which may start at the root, or at that of another source, and may be a glob.
fn add_files(
    release: &mut Release,
    path: &str,
    is_optional: bool,
    files: &ValueFiles<'_>,
    origins: &Origins,
) {
    let (disk, deployer, local) = (files.disk, files.deployer, files.local);
    let (from, path) = match path.strip_prefix('$').and_then(|it| it.split_once('/')) {
        Some((name, path)) => {
            let lender = argo_sources(&deployer.spec).find(|it| it["ref"] == name);
            if !lender.is_some_and(|it| origins.may_be_own(it, &deployer.home, disk)) {
                let location = deployer.location_of(&["sources"]);
                return release.add_unseen("another repository", location);
            }
            (&local.root, path)
        }
        None if path.starts_with('/') => (&local.root, path),
        None => (&local.directory, path),
    };
    let as_glob = || {
        let wildcard = path.find(['*', '?', '[']).filter(|_| !path.contains(':'))?;
        let (fixed, pattern) = path.split_at(path[..wildcard].rfind('/').map_or(0, |it| it + 1));
        let directory = disk.place(from, fixed.trim_matches('/')).ok()?;
        Some((directory, path_glob(pattern)?))
    };
    let Some((directory, glob)) = as_glob() else {
        return files.add(release, from, path, is_optional);
    };
    for (inside, _) in disk.below(&directory).filter(|it| glob.is_match(it.0)) {
        files.add(release, &directory, inside, true);
    }
}
