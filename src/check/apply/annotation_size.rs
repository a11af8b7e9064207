//! Kubernetes limits the size of an object's annotations, and we add to them.

use crate::check::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::MAX_ANNOTATION_BYTES;
use crate::object::Object;
use crate::path::FieldPath;

pub(super) fn check(context: &Context<'_>, object: &Object<'_>) -> Option<Diagnostic> {
    let edits = context.edits[object.id].as_ref()?;
    let bytes =
        Some(edits.annotation_bytes).filter(|&it| edits.is_changed && it > MAX_ANNOTATION_BYTES)?;
    let message = format!(
        "the annotations would take {bytes} bytes, and Kubernetes' limit is {} KiB",
        MAX_ANNOTATION_BYTES >> 10
    );
    let help = "split the object, or shorten its annotations";
    let error = Diagnostic::new(Code::AnnotationsTooLarge, message, help);
    Some(object.flag(&FieldPath::of(&["metadata", "annotations"]), error))
}
