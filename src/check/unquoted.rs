//! Values that must be text, and that a YAML reader takes for something else.

use super::context::Context;
use crate::diagnostic::{Code, Diagnostic, Safety, Step};
use crate::object::Object;
use crate::path::FieldPath;
use crate::yaml::{Node, is_number_in_go};

/// True only if every applier agrees. They do not on a plain `no`.
pub(super) fn is_no_string(node: Node<'_>) -> bool {
    let is_number = node.is_plain() && node.as_str().is_some_and(is_number_in_go);
    is_number || !(node.is_null() || node.typed().is_string())
}

/// The error for a field that [`is_no_string`]. `what` is how the message names it.
pub(super) fn refusal(
    code: Code,
    what: &str,
    object: &Object<'_>,
    field: &FieldPath,
) -> Diagnostic {
    let message = format!("{what} is not a string, so the cluster refuses it");
    let error = Diagnostic::new(code, message, "write it as text, in quotes");
    error.fixed_by(Safety::Safe, [object.edit(field, Step::Quote)])
}

/// The warning for a plain `no` as the value of an attribute. kpt and kustomize keep it as text.
pub(super) fn boolean(
    context: &Context<'_>,
    object: &Object<'_>,
    field: &FieldPath,
    value: Node<'_>,
) -> Option<Diagnostic> {
    let stays_text = context.package.gets_tokens_filled || object.source.is_resource_list;
    if stays_text || !value.is_boolean_only_in_1_1() {
        return None;
    }
    let message = format!(
        "kubectl and Helm read a plain `{}` as a boolean, which the cluster refuses here",
        value.as_str()?
    );
    let warning = Diagnostic::new(Code::UnquotedBoolean, message, "put it in quotes");
    Some(warning.fixed_by(Safety::Safe, [object.edit(field, Step::Quote)]))
}
