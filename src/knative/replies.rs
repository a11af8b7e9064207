//! Who replies to an event, and where the reply goes.

use super::kinds::{BROKER, EVENTING, FLOWS, MESSAGING, PARALLEL, SEQUENCE, SINKS, SUBSCRIPTION};
use crate::object::GroupKind;
use crate::path::{FieldPath, Segment};

/// Each group with the end of the names of its kinds that accept an event and answer with none.
const NEVER: &[(&str, &str)] = &[
    (BROKER.group, BROKER.kind),
    (MESSAGING, "Channel"),
    (FLOWS, "Sequence"),
    (FLOWS, "Parallel"),
    (SINKS, "JobSink"),
    (EVENTING, "KafkaSink"),
];

/// True for a kind that passes each event on as its links say. What any other does is unknown.
pub(crate) fn forwards(kind: GroupKind<'_>) -> bool {
    [EVENTING, MESSAGING, FLOWS].contains(&kind.group)
}

pub(crate) fn never_replies(kind: GroupKind<'_>) -> bool {
    let fits = |(group, ending): &(&str, &str)| *group == kind.group && kind.kind.ends_with(ending);
    NEVER.iter().any(fits)
}

/// The Destinations of a holder that may get the reply of the one at `path`. The first that is there does.
pub(crate) fn takers(holder: GroupKind<'_>, path: &FieldPath) -> Vec<FieldPath> {
    let spec = FieldPath::of(&["spec"]);
    let reply = spec.key("reply");
    match (holder, &path.0[..]) {
        (SUBSCRIPTION, _) if *path == spec.key("subscriber") => vec![reply],
        (SEQUENCE, [_, _, Segment::Index(at)]) => {
            vec![spec.key("steps").index(at + 1), reply]
        }
        (PARALLEL, [_, _, Segment::Index(at), Segment::Key(key)]) => {
            let branch = spec.key("branches").index(*at);
            match key.as_ref() {
                "filter" => vec![branch.key("subscriber")],
                "subscriber" => vec![branch.key("reply"), reply],
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}
