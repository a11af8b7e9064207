//! A template that knows where in the mapping it was written.

use crate::diagnostic::{Diagnostic, Location, Mark};
use crate::mapping::MappingField;
use crate::path::FieldPath;
use crate::template::{CompileError, Spot};

pub(crate) struct Located<'a, T> {
    pub(crate) template: T,
    field: Option<MappingField<'a>>,
}

impl<'a, T> Located<'a, T> {
    pub(super) fn new(
        compiled: Result<T, CompileError>,
        field: Option<MappingField<'a>>,
    ) -> Result<Self, Diagnostic> {
        match (compiled, field) {
            (Ok(template), field) => Ok(Self { template, field }),
            (Err(error), Some(field)) => {
                let (path, mark) = place_of(&field, error.spot);
                Err(error.problem.anchored(field.object.anchor(&path, mark)))
            }
            (Err(error), None) => Err(error.problem),
        }
    }

    /// Says where in the mapping a render failed, unless an inner template has said so.
    pub(crate) fn blame(&self, mut diagnostic: Diagnostic, spot: Spot) -> Diagnostic {
        let Some(field) = self.field.as_ref().filter(|_| !diagnostic.has_template()) else {
            return diagnostic;
        };
        let (path, mark) = place_of(field, spot);
        diagnostic.message = format!(
            "{} (in `{}` of the mapping)",
            diagnostic.message,
            path.dotted()
        );
        let location = field.object.location(&path, &mark);
        diagnostic.in_template(location.unwrap_or_else(|| Location::file("functionConfig")))
    }
}

/// The field and the bytes that hold `spot` of the template at `field`.
fn place_of(field: &MappingField<'_>, spot: Spot) -> (FieldPath, Mark) {
    let path = if spot.in_macros {
        FieldPath::of(&["spec", "macros"])
    } else {
        field.path.clone()
    };
    let bytes = field
        .object
        .node
        .at(&path)
        .and_then(|node| node.span_of_offset(spot.offset));
    (path, bytes.map_or(Mark::Field, Mark::Bytes))
}
