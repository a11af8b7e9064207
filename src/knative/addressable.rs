//! Whether the objects of a kind publish an address.

use super::addresses::predictable_kinds;
use super::kinds::{MESSAGING, SINKS};
use crate::object::{GroupKind, Kinds, is_built_in};
use crate::path::{FieldPath, Query};

pub(crate) const EVENT_LISTENER: GroupKind<'static> =
    GroupKind::new("triggers.tekton.dev", "EventListener");
pub(crate) const INFERENCE_SERVICE: GroupKind<'static> =
    GroupKind::new("serving.kserve.io", "InferenceService");
pub(crate) const SELDON_DEPLOYMENT: GroupKind<'static> =
    GroupKind::new("machinelearning.seldon.io", "SeldonDeployment");

/// Groups whose kinds publish an address that cannot be predicted, each with the end of the kinds' names.
const UNPREDICTABLE: &[(&str, &str)] = &[
    (MESSAGING, "Channel"),
    (SINKS, "Sink"),
    ("targets.triggermesh.io", ""),
    ("flow.triggermesh.io", ""),
    ("routing.triggermesh.io", ""),
    ("extensions.triggermesh.io", ""),
    ("eventing.triggermesh.io", "Broker"),
];

pub(crate) enum Addressability {
    Publishes,
    Unknown,
    /// With the reason.
    Never(&'static str),
}

pub(crate) fn of(kind: GroupKind<'_>, kinds: &Kinds<'_>) -> Addressability {
    if predictable_kinds().any(|known| known == kind)
        || [EVENT_LISTENER, INFERENCE_SERVICE, SELDON_DEPLOYMENT].contains(&kind)
        || UNPREDICTABLE
            .iter()
            .any(|(group, ending)| *group == kind.group && kind.kind.ends_with(ending))
    {
        return Addressability::Publishes;
    }
    if is_built_in(kind) {
        return Addressability::Never("of Kubernetes' own kinds only a Service has one");
    }
    let Some(crd) = kinds.crd(kind) else {
        return Addressability::Unknown;
    };
    let paths = ["address", "addresses"].map(|key| Query::from(&FieldPath::of(&["status", key])));
    if paths.iter().all(|path| crd.rules_out(path)) {
        Addressability::Never("its CRD rules out `status.address`")
    } else if paths.iter().any(|path| crd.declares(path))
        || crd.object.label("duck.knative.dev/addressable").is_some()
    {
        Addressability::Publishes
    } else {
        Addressability::Unknown
    }
}

/// A kind with an address that has this name, in any letter case.
pub(crate) fn kind_with_name(name: &str) -> Option<GroupKind<'static>> {
    predictable_kinds().find(|known| known.kind.eq_ignore_ascii_case(name))
}
