//! The extensions in a source's `ceOverrides` must be valid CloudEvent extensions.

use crate::check::context::Context;
use crate::check::unquoted::{self, is_no_string};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Safety, Step};
use crate::event::attributes::STANDARD;
use crate::knative::kinds::SOURCES;
use crate::knative::versions;
use crate::object::{Object, has_placeholder};
use crate::path::FieldPath;
use crate::wording::clip;
use crate::yaml::Node;

/// These set the extensions themselves.
const SENDERS: [&str; 2] = ["PingSource", "ApiServerSource"];
/// These hand them to a container, which may make anything of them.
const RELAYS: [&str; 2] = ["ContainerSource", "SinkBinding"];

pub(super) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let kind = object.kind.kind;
    if object.kind.group != SOURCES
        || !(SENDERS.contains(&kind) || RELAYS.contains(&kind))
        || versions::is_retired(object)
    {
        return;
    }
    let path = FieldPath::of(&["spec", "ceOverrides", "extensions"]);
    for (name, value) in object.node.at(&path).map(Node::entries).unwrap_or_default() {
        let field = path.named(name);
        let no_string = || {
            let what = format!("the extension `{}`", clip(name));
            unquoted::refusal(Code::InvalidAttribute, &what, object, &field)
        };
        let fault = wrong_name(object, &field, name)
            .or_else(|| is_no_string(value).then(no_string))
            .or_else(|| unquoted::boolean(context, object, &field, value));
        if let Some(fault) = fault.filter(|_| !has_placeholder(name)) {
            diagnostics.extend(context.flag_as_written(object, &field, fault));
        }
    }
}

fn wrong_name(source: &Object<'_>, field: &FieldPath, name: &str) -> Option<Diagnostic> {
    let (kind, mut valid) = (source.kind.kind, name.to_ascii_lowercase());
    valid.retain(|c| c.is_ascii_alphanumeric());
    if valid.len() != name.len() || name.is_empty() {
        let message = format!("Knative refuses the extension name `{}`", clip(name));
        let help = format!("use only letters and digits, such as `{}`", clip(&valid));
        let error = Diagnostic::new(Code::InvalidAttribute, message, help);
        return Some(error.fixed_by(Safety::Unsafe, [source.edit(field, Step::rename(&valid))]));
    }
    // An event with an extension of such a name is invalid.
    (SENDERS.contains(&kind) && STANDARD.contains(&valid.as_str())).then(|| {
        let message = format!(
            "an extension cannot be called `{name}`, so the {kind} will send no event at all"
        );
        let help =
            format!("choose another name; to change the `{valid}`, send through an EventTransform");
        Diagnostic::new(Code::InvalidAttribute, message, help)
    })
}
