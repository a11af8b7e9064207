//! A Flux HelmRelease.

use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::flux;
use super::known::Known;
use super::object::{Deployer, items, spelt, text};
use super::origin::Address;
use super::site::{Made, Outcome, Site, metadata_keys};
use crate::host::helm::release::{Release, Values};
use crate::host::kustomize::parts::Addition;
use crate::object::known::CONFIG_MAP;
use crate::object::{UNKNOWN, has_placeholder};
use crate::unit::after_build::AfterBuild;
use crate::unit::value::UnitKind;
use crate::wording::clip;

/// Helm takes no longer name, so Flux shortens one.
const MAX_RELEASE_NAME: usize = 53;

pub(super) fn own_address(deployer: &Deployer, known: &Known) -> Option<Address> {
    let chart = deployer.spec.pointer("/chart/spec")?;
    flux::address(deployer, &chart["sourceRef"], text(chart, "/chart")?, known)
}

/// There is none for a chart from a registry, which most are. That needs no note.
pub(super) fn make(site: &mut Site<'_, '_>, deployer: &Deployer) -> Option<Outcome> {
    let spec = &deployer.spec;
    let found = site.find(deployer, &own_address(deployer, &site.known)?, None)?;
    let mut release = Release::of(site.survey.charts.get(&found.directory.real)?.clone());
    let target = text(spec, "/targetNamespace");
    let is_known = |it: &String| !has_placeholder(it);
    release.namespace = target
        .map(str::to_owned)
        .or(deployer.namespace.clone())
        .filter(is_known);
    release.name = Some(release_name(deployer, target)).filter(is_known);

    let chart = &spec["chart"]["spec"];
    for path in items(chart, "/valuesFiles") {
        release.replaces_defaults = true;
        site.add_values(
            &mut release,
            (deployer, &found),
            (&found.root(), &spelt(path)),
            chart["ignoreMissingValuesFiles"] == true,
        );
    }
    for reference in items(spec, "/valuesFrom") {
        add_from(&mut release, reference, deployer, &site.known);
    }
    if let Some(values) = spec.get("values").filter(|it| it.is_object()) {
        release.values.push(Values::Inline(
            values.to_string(),
            deployer.location_of(&["values"]),
        ));
    }

    let metadata = &spec["commonMetadata"];
    let mut keys = metadata_keys(&metadata["labels"], &metadata["annotations"], false);
    let renderers = items(spec, "/postRenderers").iter();
    let patches: Vec<Json> = renderers
        .flat_map(|it| items(it, "/kustomize/patches"))
        .cloned()
        .collect();
    let choices = flux::cluster(deployer, None);
    if patches.is_empty() && keys == json!({}) {
        let parts = vec![site.release(release, AfterBuild::default())];
        return Some(Outcome { parts, choices });
    }
    keys["patches"] = patches.into();
    let after_build = AfterBuild {
        namespace: Some(release.namespace().into()),
        ..AfterBuild::default()
    };
    let addition = Addition {
        keys: keys.to_string(),
        location: deployer.location_of(&["postRenderers"]),
        release: Some(release),
        mapping: None,
    };
    let made = Made {
        kind: UnitKind::Helm,
        path: found.directory.name.clone(),
        part: Box::new(site.overlay(&found.directory, addition, after_build)),
    };
    Some(Outcome {
        parts: vec![made],
        choices,
    })
}

fn release_name(deployer: &Deployer, target: Option<&str>) -> String {
    let name = match (text(&deployer.spec, "/releaseName"), target) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{}", deployer.object.name),
        (None, None) => deployer.object.name.clone(),
    };
    let Some(start) = name.get(..40).filter(|_| name.len() > MAX_RELEASE_NAME) else {
        return name;
    };
    let digest = Sha256::digest(&name);
    let hash: String = digest[..6]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("{start}-{hash}")
}

/// One entry of `valuesFrom`.
fn add_from(release: &mut Release, reference: &Json, deployer: &Deployer, known: &Known) {
    let name = text(reference, "/name").filter(|_| reference["kind"] == CONFIG_MAP.kind);
    let entry =
        name.and_then(|name| known.find(CONFIG_MAP, deployer.namespace.as_deref(), name, deployer));
    let key = text(reference, "/valuesKey").unwrap_or("values.yaml");
    let value = entry.and_then(|it| it.content[key].as_str());
    let location = entry.and_then(|it| it.location.clone());
    match (text(reference, "/targetPath"), value) {
        // As a file, so that the inline values still come after it.
        (Some(path), value) => {
            let leaf = value.map_or(Json::from(UNKNOWN), |it| {
                serde_json::from_str(it).unwrap_or(it.into())
            });
            let keys = path.replace("\\.", "\0");
            let nest = |inner, key: &str| Json::from_iter([(key.replace('\0', "."), inner)]);
            match path.contains('[') {
                true => release.values.push(Values::Setting(
                    format!("--set={path}={}", spelt(&leaf)),
                    location,
                )),
                false => release.values.push(Values::Inline(
                    keys.rsplit('.').fold(leaf, nest).to_string(),
                    location,
                )),
            }
        }
        (None, Some(value)) => release
            .values
            .push(Values::Inline(value.to_owned(), location)),
        (None, None) => {
            let [kind, name] = ["/kind", "/name"].map(|it| text(reference, it).unwrap_or_default());
            release.add_unseen(
                &clip(&format!("{kind} `{name}`")),
                deployer.location_of(&[]),
            );
        }
    }
}
