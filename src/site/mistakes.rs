//! The mistakes that reading finds.

use crate::diagnostic::Diagnostics;

#[derive(Default)]
pub(crate) struct Mistakes {
    /// Text that does not parse. These hold whatever the mapping says.
    pub(crate) malformed: Diagnostics,
    /// Names that lead to no one object.
    pub(crate) dangling: Diagnostics,
}
