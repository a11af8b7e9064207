//! A `sourcePath` names a field that the source lacks, and will not gain.
//!
//! The server and controllers add fields to any object. So a field counts as absent only where we
//! know every key, or where it looks like a misspelling.

use super::applier::{self, DeadEnd};
use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::mutation::Line;
use crate::object::known::{CONFIG_MAP, SECRET, SERVICE};
use crate::object::{GroupKind, Object};
use crate::path::{FieldPath, Query, Step};
use crate::wording::{self, clip};
use crate::yaml::Value;

const METADATA: &str = "annotations creationTimestamp deletionGracePeriodSeconds deletionTimestamp \
    finalizers generateName generation labels managedFields name namespace ownerReferences \
    resourceVersion uid";

/// The maps whose keys we know: all that the live object can have beyond those that are written.
#[rustfmt::skip]
const GAINED_KEYS: &[(GroupKind<'static>, &str, &str)] = &[
    (CONFIG_MAP, "$", "data binaryData"),
    (CONFIG_MAP, "$.data", ""),
    (CONFIG_MAP, "$.binaryData", ""),
    (SECRET, "$", "data type"),
    (SERVICE, "$", "spec status"),
    (SERVICE, "$.spec", "allocateLoadBalancerNodePorts clusterIP clusterIPs externalIPs \
        externalTrafficPolicy healthCheckNodePort internalTrafficPolicy ipFamilies ipFamilyPolicy \
        loadBalancerClass loadBalancerIP sessionAffinity sessionAffinityConfig type"),
    (SERVICE, "$.spec.ports[*]", "nodePort protocol targetPort"),
];

pub(super) fn check(context: &Context<'_>, _: &Object<'_>, line: &Line) -> Option<Diagnostic> {
    let (path, key) = (&line.entry.source_path, line.entry.source_ref.key());
    let source = applier::find(key, context.index)?;
    let help = advice(context, source, &Query::parse_for_applier(path).ok()?)?;
    let message = format!(
        "{key} has no `{}`, and is not likely to gain it",
        clip(path)
    );
    Some(line.flag(Diagnostic::new(Code::DoubtfulSource, message, help)))
}

/// There is none if the live object may have the field.
fn advice(context: &Context<'_>, source: &Object<'_>, query: &Query) -> Option<String> {
    if source.kind == SECRET
        && (query.starts_with_key("data") || query.starts_with_key("stringData"))
    {
        return for_secret(source, query);
    }
    // A CRD that rules the path out is an error of its own.
    let crd = context.index.kinds.crd(source.kind);
    if crd.is_some_and(|crd| crd.rules_out(query)) {
        return None;
    }
    if query.starts_with_key("status") && source.kind != CONFIG_MAP && source.kind != SECRET {
        return None;
    }
    let end = applier::dead_end(query, context.edits.applied(source))?;
    let mut absent = end.field.clone();
    let advice = match end.step {
        Step::Key(key) if end.value.is_map() => {
            absent.0.extend(end.step.segment());
            let is_declared = crd.is_some_and(|crd| crd.declares(query));
            for_key(source.kind, &end, key, is_declared)?
        }
        Step::Key(_) if end.value.text().is_some() => {
            format!("`{}` is a scalar; end the path there", end.field)
        }
        _ => for_item(source, &end)?,
    };
    let is_deferred = |deferred: &Query| {
        let places = deferred.places(source.node);
        places.iter().any(|place| place.overlaps(&absent))
    };
    let mut deferred = context.mapping.deferred_fields(source.kind);
    (!deferred.any(is_deferred) && !applier::may_be_replaced(context, source, &absent))
        .then_some(advice)
}

/// The server moves `stringData` into `data`.
fn for_secret(secret: &Object<'_>, query: &Query) -> Option<String> {
    if query.starts_with_key("stringData") {
        return Some("a live Secret has only `data`, which is in base64".to_owned());
    }
    let Some(Step::Key(key)) = query.0.get(1) else {
        return None;
    };
    let maps = ["data", "stringData"].map(|name| secret.node.get(name));
    let maps = maps.into_iter().flatten();
    let is_filled_later =
        secret.node.get_str("type") == Some("kubernetes.io/service-account-token");
    if is_filled_later || maps.clone().any(|map| map.get(key).is_some()) {
        return None;
    }
    nearest_key(key, maps.flat_map(|map| map.entries()).map(|(key, _)| key))
}

/// `is_declared` says that the kind's CRD has the field.
fn for_key(kind: GroupKind<'_>, end: &DeadEnd<'_>, key: &str, is_declared: bool) -> Option<String> {
    let written = end.value.entries().into_iter().map(|(key, _)| key);
    if let Some(gained) = gained_keys(kind, &end.field) {
        let gained = gained.split_whitespace();
        if gained.clone().any(|other| other == key) {
            return None;
        }
        // A map that is left empty is there for a controller to fill, and has no nearest key.
        return nearest_key(key, written.chain(gained));
    }
    if is_declared {
        return None;
    }
    let mut known: Vec<&str> = written.collect();
    if end.field.0.is_empty() {
        known.push("status");
    }
    // An API often has both `host` and `hosts`.
    let is_meant = |other: &&str| {
        wording::is_typo(key, other) && key.trim_end_matches('s') != other.trim_end_matches('s')
    };
    let meant = known.into_iter().find(is_meant)?;
    Some(format!("did you mean `{}`?", clip(meant)))
}

fn gained_keys(kind: GroupKind<'_>, map: &FieldPath) -> Option<&'static str> {
    let path = Query::any_index(map).to_string();
    if path == "$.metadata" {
        return Some(METADATA);
    }
    let row = GAINED_KEYS
        .iter()
        .find(|row| row.0 == kind && row.1 == path)?;
    Some(row.2)
}

fn nearest_key<'k>(key: &str, keys: impl Iterator<Item = &'k str>) -> Option<String> {
    let nearest = wording::nearest(key, keys)?;
    Some(format!(
        "correct the path; the nearest key is `{}`",
        clip(nearest)
    ))
}

/// A list that is written in a `spec` gains no items, except in a Pod.
fn for_item(source: &Object<'_>, end: &DeadEnd<'_>) -> Option<String> {
    let is_in_spec = end.field.starts_with(&FieldPath::of(&["spec"]));
    if !is_in_spec || source.kind == GroupKind::new("", "Pod") {
        return None;
    }
    let items: Vec<Value<'_>> = end.value.items().collect();
    let reads = end.step.reads();
    // A filter may test a field that the server has yet to default.
    let is_written = |field: &FieldPath| items.iter().all(|item| item.at(field).is_some());
    let is_decided = match end.step {
        Step::Index(_) | Step::Key(_) => true,
        _ => !reads.is_empty() && reads.iter().all(is_written),
    };
    (is_decided && !items.is_empty()).then(|| {
        format!(
            "correct the path; `{}` selects no item of `{}`",
            clip(&end.step.to_string()),
            end.field
        )
    })
}
