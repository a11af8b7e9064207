//! A template that knows where in the mapping it was written.

use crate::diagnostic::{Diagnostic, Location, Mark};
use crate::mapping::MappingField;
use crate::object::Object;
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
                let mark = mark_at(field.object, &field.path, error.offset);
                Err(error
                    .problem
                    .anchored(field.object.anchor(&field.path, mark)))
            }
            (Err(error), None) => Err(error.problem),
        }
    }

    /// Says where in the mapping a render failed, unless an inner template has said so.
    pub(crate) fn blame(&self, mut diagnostic: Diagnostic, spot: Spot) -> Diagnostic {
        let Some(field) = self.field.as_ref().filter(|_| !diagnostic.has_template()) else {
            return diagnostic;
        };
        let macros = FieldPath::of(&["spec", "macros"]);
        let path = if spot.in_macros { &macros } else { &field.path };
        diagnostic.message += &format!(" (in `{}` of the mapping)", path.dotted());
        let mark = mark_at(field.object, path, spot.offset);
        let location = field.object.location(path, &mark);
        diagnostic.in_template(location.unwrap_or_else(|| Location::file("functionConfig")))
    }
}

/// The bytes that hold `offset` of the template at `path`.
fn mark_at(mapping: &Object<'_>, path: &FieldPath, offset: usize) -> Mark {
    let node = mapping.node.at(path);
    let bytes = node.and_then(|node| node.span_of_offset(offset));
    bytes.map_or(Mark::Field, Mark::Bytes)
}
