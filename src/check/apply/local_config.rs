//! Our own kinds are not meant for the cluster.

use serde_json::json;

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Safety, Step};
use crate::object::known::{APPLY_TIME_MUTATION, LOCAL_CONFIG, SINK_MAPPING};
use crate::object::{Object, Owner};
use crate::path::FieldPath;

pub(super) fn check(_: &Context<'_>, object: &Object<'_>) -> Option<Diagnostic> {
    let is_ours = object.kind == APPLY_TIME_MUTATION
        || (object.kind == SINK_MAPPING && object.origin.owner == Owner::ThisPackage);
    if !is_ours || object.is_local_config() {
        return None;
    }
    let message = "this is not marked local-config, so an apply would send it to the cluster";
    let help = format!("add the annotation `{LOCAL_CONFIG}: \"true\"`");
    let metadata = FieldPath::of(&["metadata"]);
    let (map, key, value) = match object.annotations().filter(|it| it.is_map()) {
        Some(_) => (metadata.key("annotations"), LOCAL_CONFIG, json!("true")),
        None => (
            metadata.clone(),
            "annotations",
            json!({LOCAL_CONFIG: "true"}),
        ),
    };
    let step = object.edit(&map, Step::Add(key, value));
    let warning = Diagnostic::new(Code::NotLocalConfig, message, help);
    Some(object.flag(&metadata, warning.fixed_by(Safety::Safe, [step])))
}
