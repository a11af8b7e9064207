//! Kubernetes limits the size of an object's annotations, and we add to them.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::limits::MAX_ANNOTATION_BYTES;
use crate::object::Object;
use crate::path::FieldPath;
use crate::yaml::Value;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    if !context.edits[object.id]
        .as_ref()
        .is_some_and(|edits| edits.is_changed)
    {
        return;
    }
    let path = FieldPath::of(&["metadata", "annotations"]);
    let mut bytes = 0;
    for (key, value) in context
        .edits
        .applied(object)
        .at(&path)
        .map(Value::entries)
        .unwrap_or_default()
    {
        if !(context.package.is_host_annotation)(key) {
            bytes += key.len() + value.as_str().map_or(0, str::len);
        }
    }
    if bytes > MAX_ANNOTATION_BYTES {
        let message = format!(
            "the annotations would take {bytes} bytes, and Kubernetes' limit is {} KiB",
            MAX_ANNOTATION_BYTES >> 10
        );
        let help = "split the object, or shorten its annotations";
        diagnostics.push(object.flag(
            &path,
            Diagnostic::new(Code::AnnotationsTooLarge, message, help),
        ));
    }
}
