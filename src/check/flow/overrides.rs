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

/// These set the extensions themselves.
const SENDERS: [&str; 2] = ["PingSource", "ApiServerSource"];
/// These hand them to a container, which may make anything of them.
const RELAYS: [&str; 2] = ["ContainerSource", "SinkBinding"];

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let kind = object.kind.kind;
    if object.kind.group != SOURCES
        || !(SENDERS.contains(&kind) || RELAYS.contains(&kind))
        || versions::successor(object.kind, object.api_version).is_some()
    {
        return;
    }
    let path = FieldPath::of(&["spec", "ceOverrides", "extensions"]);
    let Some(extensions) = object.node.at(&path) else {
        return;
    };
    for (name, value) in extensions.entries() {
        let field = path.named(name);
        if has_placeholder(name) || context.sites.is_overwritten(object.id, &field) {
            continue;
        }
        let mut valid = name.to_ascii_lowercase();
        valid.retain(|c| c.is_ascii_alphanumeric());
        let mut fix = (Safety::Safe, None);
        let (message, help) = if valid.len() != name.len() || name.is_empty() {
            fix = (Safety::Unsafe, Some(Step::rename(&valid)));
            (
                format!("Knative refuses the extension name `{}`", clip(name)),
                format!("use only letters and digits, such as `{}`", clip(&valid)),
            )
        } else if SENDERS.contains(&kind) && STANDARD.contains(&valid.as_str()) {
            // An event with an extension of such a name is invalid.
            (
                format!(
                    "an extension cannot be called `{name}`, so the {kind} will send no event at all"
                ),
                format!(
                    "choose another name; to change the `{valid}`, send through an EventTransform"
                ),
            )
        } else if is_no_string(value) {
            fix.1 = Some(Step::Quote);
            (
                format!(
                    "the extension `{}` is not a string, so the cluster refuses it",
                    clip(name)
                ),
                "write it as text, in quotes".to_owned(),
            )
        } else {
            let warning = unquoted::boolean(context, object, &field, value);
            diagnostics.extend(warning.map(|it| object.flag(&field, it)));
            continue;
        };
        let (safety, step) = fix;
        let error = Diagnostic::new(Code::InvalidAttribute, message, help);
        let error = error.fixed_by(safety, step.map(|it| object.edit(&field, it)));
        diagnostics.push(object.flag(&field, error));
    }
}
