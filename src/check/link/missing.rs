//! A link that Knative requires is absent.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::kinds::{EVENTING, MESSAGING, SOURCES, TRIGGER};
use crate::knative::{positions, versions};
use crate::object::{GroupKind, Object};
use crate::path::FieldPath;

/// Besides the Destination that `positions` requires, a kind needs one of these keys in its `spec`.
const REQUIRED: &[(&str, &str, &[&str])] = &[
    (EVENTING, "Trigger", &["broker", "brokerRef"]),
    (MESSAGING, "Subscription", &["channel"]),
    (MESSAGING, "Subscription", &["subscriber"]),
    (SOURCES, "SinkBinding", &["subject"]),
];

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if object.is_local_config() {
        return;
    }
    let Some(spec) = object.node.get("spec").filter(|spec| spec.is_map()) else {
        return;
    };
    let is_given = |key: &&'static str| {
        let is_written = spec
            .get(key)
            .is_some_and(|value| !value.is_null() && value.as_str() != Some(""));
        // `invalid-filter` reports a key that is indented into the filter.
        is_written
            || (object.kind == TRIGGER && spec.get_in(&["filter", key]).is_some())
            || context
                .sites
                .is_overwritten(object.id, &FieldPath::of(&["spec", key]))
    };
    let mut require = |keys: &[&'static str]| {
        if !keys.iter().any(is_given) {
            diagnostics.push(object.flag(&FieldPath::of(&["spec"]), missing(keys[0])));
        }
    };
    if let Some(key) = positions::of(object.kind).traits.required {
        require(&[key]);
    }
    // Retired versions had defaults, and get a warning of their own.
    if versions::successor(object.kind, object.api_version).is_some() {
        return;
    }
    for &(group, kind, keys) in REQUIRED {
        if object.kind == GroupKind::new(group, kind) {
            require(keys);
        }
    }
}

fn missing(key: &str) -> Diagnostic {
    let message = format!("`spec.{key}` is missing, so Knative will refuse this object");
    let help = match key {
        "broker" => "add it; leaving it out does not mean `broker: default`",
        _ => "add it, or check its spelling and indent",
    };
    Diagnostic::new(Code::MissingDestination, message, help)
}
