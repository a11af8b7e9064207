//! A link that Knative requires is absent.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::kinds::{PARALLEL, REQUEST_REPLY, SINK_BINDING, SUBSCRIPTION, TRIGGER};
use crate::knative::{positions, versions};
use crate::object::{GroupKind, Object};
use crate::path::{FieldPath, Query};

const SPEC: &str = "$.spec";

/// Besides the Destination that `positions` requires, each map at a path of a kind needs one of these keys.
const REQUIRED: &[(GroupKind<'static>, &str, &[&str])] = &[
    (TRIGGER, SPEC, &["broker", "brokerRef"]),
    (REQUEST_REPLY, SPEC, &["brokerRef"]),
    (SUBSCRIPTION, SPEC, &["channel"]),
    (SUBSCRIPTION, SPEC, &["subscriber"]),
    (SINK_BINDING, SPEC, &["subject"]),
    (PARALLEL, "$.spec.branches[*]", &["subscriber"]),
];

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if object.is_local_config() {
        return;
    }
    for (map, key) in fields(context, object) {
        let field = map.key(key).dotted();
        let message = format!("`{field}` is missing, so Knative will refuse this object");
        let help = match key {
            "broker" => "add it; leaving it out does not mean `broker: default`",
            _ => "add it, or check its spelling and indent",
        };
        let warning = Diagnostic::new(Code::MissingDestination, message, help);
        diagnostics.push(object.flag(&map, warning));
    }
}

/// Each map of the object that lacks a link, with the key that it lacks.
pub(crate) fn fields(context: &Context<'_>, object: &Object<'_>) -> Vec<(FieldPath, &'static str)> {
    let mut missing = Vec::new();
    let mut require = |maps: &str, keys: &[&'static str]| {
        let maps = Query::parse(maps).into_iter();
        for (path, map) in maps.flat_map(|query| object.node.matches(&query)) {
            let is_given = |key: &&'static str| {
                let is_written = map
                    .get(key)
                    .is_some_and(|value| !value.is_null() && value.as_str() != Some(""));
                // `invalid-filter` reports a key that is indented into the filter.
                is_written
                    || (object.kind == TRIGGER && map.get_in(&["filter", key]).is_some())
                    || context.sites.is_overwritten(object.id, &path.key(key))
            };
            if map.is_map() && !keys.iter().any(is_given) {
                missing.push((path, keys[0]));
            }
        }
    };
    if let Some(key) = positions::of(object.kind).traits.required {
        require(SPEC, &[key]);
    }
    if !versions::is_retired(object) {
        for (_, maps, keys) in REQUIRED.iter().filter(|row| row.0 == object.kind) {
            require(maps, keys);
        }
    }
    missing
}
