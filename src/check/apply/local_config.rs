//! Our own kinds are not meant for the cluster.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::object::known::{APPLY_TIME_MUTATION, LOCAL_CONFIG, SINK_MAPPING};
use crate::object::{Object, Owner};
use crate::path::FieldPath;

pub(crate) fn check(_: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let is_ours = object.kind == APPLY_TIME_MUTATION
        || (object.kind == SINK_MAPPING && object.origin.owner == Owner::ThisPackage);
    if is_ours && !object.is_local_config() {
        let message = "this is not marked local-config, so an apply would send it to the cluster";
        let help = format!("add the annotation `{LOCAL_CONFIG}: \"true\"`");
        diagnostics.push(object.flag(
            &FieldPath::of(&["metadata"]),
            Diagnostic::new(Code::NotLocalConfig, message, help),
        ));
    }
}
