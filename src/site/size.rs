//! Refuses a package that would not fit in memory.

use crate::diagnostic::{Code, Diagnostic};
use crate::knative::positions;
use crate::limits::MAX_PACKAGE_BYTES;
use crate::mapping::Mapping;
use crate::object::{Object, Package};

// What each part costs at the peak of a run, as measured.
/// A text is held as it was read, as it will be written, and in its decoded scalars.
const COPIES_OF_TEXT: usize = 3;
const NODE_BYTES: usize = 16;
const OBJECT_BYTES: usize = 800;
const DESTINATION_BYTES: usize = 4000;
const TOKEN_BYTES: usize = 4000;

/// The parts of a package that take memory. It is known before any Destination is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    text_bytes: usize,
    nodes: usize,
    objects: usize,
    destinations: usize,
    tokens: usize,
}

impl Size {
    pub(crate) fn of(package: &Package<'_>, mapping: &Mapping<'_>) -> Self {
        let mut size = Self::default();
        for source in package.sources {
            size.text_bytes += source.tree.text().len();
            size.nodes += source.tree.node_count();
        }
        for object in &package.objects {
            size.objects += 1;
            size.destinations += count_destinations(object, mapping);
        }
        size
    }

    /// Each token needs a mutation. Only resolving tells how many there are.
    pub(crate) fn with_tokens(self, tokens: usize) -> Self {
        Self { tokens, ..self }
    }

    pub(crate) fn check(self) -> Result<(), Diagnostic> {
        let needed = self.text_bytes * COPIES_OF_TEXT
            + self.nodes * NODE_BYTES
            + self.objects * OBJECT_BYTES
            + self.destinations * DESTINATION_BYTES
            + self.tokens * TOKEN_BYTES;
        if needed <= MAX_PACKAGE_BYTES {
            return Ok(());
        }
        let message = format!(
            "the package would need {} MiB of memory, which is over the limit of {} MiB (objects: {}, Destinations: {})",
            needed >> 20,
            MAX_PACKAGE_BYTES >> 20,
            self.objects,
            self.destinations
        );
        let help = "split it into smaller packages";
        Err(Diagnostic::new(Code::InputTooLarge, message, help))
    }
}

fn count_destinations(object: &Object<'_>, mapping: &Mapping<'_>) -> usize {
    let of_knative = positions::of(object.kind).queries.iter();
    let queries = of_knative.chain(mapping.destinations(object.kind));
    queries
        .map(|query| object.node.count_matches(&query.0))
        .sum()
}
