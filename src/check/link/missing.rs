//! A link that Knative requires is absent.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::knative::positions;
use crate::object::Object;
use crate::path::FieldPath;
use crate::yaml::Node;

pub(crate) fn check(_: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let Some(key) = positions::of(object.kind).traits.required else {
        return;
    };
    let Some(spec) = object.node.get("spec").filter(|spec| spec.is_map()) else {
        return;
    };
    if spec.get(key).is_none_or(Node::is_null) {
        let message = format!("`spec.{key}` is missing, so Knative will refuse this object");
        let warning = Diagnostic::new(
            Code::MissingDestination,
            message,
            "add it, or check its spelling and indent",
        );
        diagnostics.push(object.flag(&FieldPath::of(&["spec"]), warning));
    }
}
