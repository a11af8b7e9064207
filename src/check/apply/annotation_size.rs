//! Kubernetes limits the size of an object's annotations, and we add to them.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::limits::MAX_ANNOTATION_BYTES;
use crate::object::Object;
use crate::path::FieldPath;

pub(crate) fn check(context: &Context<'_>, object: &Object<'_>, diagnostics: &mut Diagnostics) {
    let Some(edits) = &context.edits[object.id] else {
        return;
    };
    let bytes = edits.annotation_bytes;
    if edits.is_changed && bytes > MAX_ANNOTATION_BYTES {
        let path = FieldPath::of(&["metadata", "annotations"]);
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
