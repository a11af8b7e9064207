//! A Flux HelmRelease.

use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::flux;
use super::flux_inputs::FluxInputs;
use super::json::{items, spelt, text};
use super::maker::{Applied, UnitMaker, metadata_keys};
use super::object::Deployer;
use super::values::{ValueFiles, named_release};
use crate::host::helm::release::{Release, Values};
use crate::host::kustomize::parts::Addition;
use crate::knative::names::hex;
use crate::object::UNKNOWN;
use crate::unit::after_build::AfterBuild;
use crate::unit::part::Unit;
use crate::unit::value::UnitKind;
use crate::wording::clip;

/// Helm takes no longer name, so Flux shortens one.
const MAX_RELEASE_NAME: usize = 53;

/// There is none for a chart from a registry, which most are. That needs no note.
pub(super) fn make(maker: &mut UnitMaker<'_, '_>, deployer: &Deployer) -> Option<Applied> {
    let local = &maker.find(deployer, &flux::address(deployer, &maker.inputs)?)?;
    let chart = maker.survey.charts.get(&local.directory.real)?;
    let (spec, disk) = (&deployer.spec, &maker.survey.disk);
    let target = text(spec, "/targetNamespace");
    let namespace = target.or(deployer.namespace.as_deref());
    let mut release = named_release(chart, &release_name(deployer, target), namespace);

    let files = ValueFiles {
        disk,
        deployer,
        local,
    };
    let is_optional = spec["chart"]["spec"]["ignoreMissingValuesFiles"] == true;
    for path in items(spec, "/chart/spec/valuesFiles") {
        release.replaces_defaults = true;
        files.add(&mut release, &local.root, &spelt(path), is_optional);
    }
    for reference in items(spec, "/valuesFrom") {
        add_from(&mut release, reference, deployer, &maker.inputs);
    }
    if let Some(values) = spec.get("values").filter(|it| it.is_object()) {
        let values = Values::Inline(values.to_string(), deployer.location_of(&["values"]));
        release.values.push(values);
    }
    let unit = post_rendered(maker, deployer, release);
    Some((vec![unit], flux::cluster(deployer, None)))
}

/// kustomize applies the post-renderers and `commonMetadata`, if there are any.
fn post_rendered(maker: &mut UnitMaker<'_, '_>, deployer: &Deployer, release: Release) -> Unit {
    let metadata = &deployer.spec["commonMetadata"];
    let mut keys = metadata_keys(&metadata["labels"], &metadata["annotations"], false);
    let renderers = items(&deployer.spec, "/postRenderers").iter();
    let patches = Vec::from_iter(renderers.flat_map(|it| items(it, "/kustomize/patches")));
    let mut after_build = AfterBuild::default();
    if patches.is_empty() && keys == json!({}) {
        return maker.release(release, after_build);
    }
    keys["patches"] = json!(patches);
    after_build.namespace = Some(release.namespace().into());
    let directory = release.chart.directory.clone();
    let addition = Addition {
        keys: keys.to_string(),
        location: deployer.location_of(&["postRenderers"]),
        release: Some(release),
        mapping: None,
    };
    let part = maker.overlay(&directory, addition, after_build);
    Unit::new(UnitKind::Helm, &directory.name, part)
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
    let hash = hex(&digest[..6]);
    format!("{start}-{hash}")
}

/// One entry of `valuesFrom`.
fn add_from(release: &mut Release, reference: &Json, deployer: &Deployer, inputs: &FluxInputs) {
    let config_map = inputs.config_map(reference, deployer);
    let key = text(reference, "/valuesKey").unwrap_or("values.yaml");
    let value = config_map.and_then(|it| it.content[key].as_str());
    let location = config_map.and_then(|it| it.location.clone());
    let text_of_leaf = value.unwrap_or(UNKNOWN);
    let leaf = || serde_json::from_str(text_of_leaf).unwrap_or(Json::from(text_of_leaf));
    let values = match (text(reference, "/targetPath"), value) {
        (Some(path), _) if path.contains('[') => {
            Values::Setting(format!("--set={path}={}", spelt(&leaf())), location)
        }
        // As a file, so that the inline values still come after it.
        (Some(path), _) => {
            let keys = path.replace("\\.", "\0");
            let nest = |inner, key: &str| Json::from_iter([(key.replace('\0', "."), inner)]);
            Values::Inline(keys.rsplit('.').fold(leaf(), nest).to_string(), location)
        }
        (None, Some(value)) => Values::Inline(value.to_owned(), location),
        (None, None) => {
            let [kind, name] = ["/kind", "/name"].map(|it| text(reference, it).unwrap_or_default());
            let what = clip(&format!("{kind} `{name}`"));
            return release.add_unseen(&what, deployer.location_of(&[]));
        }
    };
    release.values.push(values);
}
