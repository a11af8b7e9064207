//! Refuses a package that would not fit in memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::diagnostic::{Code, Diagnostic};
use crate::knative::{links, positions};
use crate::limits::MAX_PACKAGE_BYTES;
use crate::mapping::Mapping;
use crate::mutation::comment;
use crate::object::known::{DEPENDS_ON, MUTATIONS, RECORD};
use crate::object::{Object, Package};

// What each part costs at the peak of a run, as measured.
/// A text is held as it was read, as it will be written, and in its decoded scalars.
const COPIES_OF_TEXT: usize = 3;
/// The largest holder is also held as it is edited, and as that is parsed again.
const COPIES_OF_HOLDER: usize = 4;
const NODE_BYTES: usize = 16;
const OBJECT_BYTES: usize = 800;
const POINTER_BYTES: usize = 1000;
/// Of a Destination, or of a token.
const LINK_BYTES: usize = 4000;
const COMMENT_BYTES: usize = 2 * LINK_BYTES;
/// For each byte of an annotation that we parse, beyond [`ANNOTATION_OF_LINK`].
const ANNOTATION_FACTOR: usize = 32;
const ANNOTATION_OF_LINK: usize = 600;

/// What a package will need in memory. It is known before any Destination is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    bytes: usize,
    objects: usize,
    destinations: usize,
}

impl Size {
    pub(crate) fn of(package: &Package<'_>, mapping: &Mapping<'_>) -> Self {
        let mut size = Self::default();
        for source in &package.sources {
            size.bytes += source.tree.text().len() * COPIES_OF_TEXT
                + source.tree.node_count() * NODE_BYTES
                + comment::count(source) * COMMENT_BYTES;
        }
        let mut largest_holder = 0;
        for object in &package.objects {
            let destinations = count_destinations(object, mapping);
            size.objects += 1;
            size.destinations += destinations;
            size.bytes += bytes_for(object, destinations);
            if destinations > 0 {
                largest_holder = largest_holder.max(object.node.span().len());
            }
        }
        size.bytes += largest_holder * COPIES_OF_HOLDER;
        size
    }

    /// Each token needs a mutation. Only resolving tells how many there are.
    pub(crate) fn of_tokens(self, tokens: usize) -> Self {
        Self {
            bytes: tokens * LINK_BYTES,
            ..self
        }
    }

    /// Adds it to what the run's other packages have taken, since all are held until the report.
    pub(crate) fn reserve(self, taken: &AtomicUsize) -> Result<(), Diagnostic> {
        let bytes = taken.fetch_add(self.bytes, Ordering::Relaxed) + self.bytes;
        if bytes <= MAX_PACKAGE_BYTES {
            return Ok(());
        }
        let message = format!(
            "with this package, the run would need {} MiB of memory, which is over the limit of {} MiB (objects: {}, Destinations: {})",
            bytes >> 20,
            MAX_PACKAGE_BYTES >> 20,
            self.objects,
            self.destinations
        );
        let help = "split it into smaller packages, and run on one at a time";
        Err(Diagnostic::new(Code::InputTooLarge, message, help))
    }
}

fn bytes_for(object: &Object<'_>, destinations: usize) -> usize {
    let pointers = links::of(object.kind).map(|(_, query)| object.node.count_matches(&query.0));
    let parsed = [RECORD, MUTATIONS, DEPENDS_ON].map(|key| object.annotation(key));
    let annotation_bytes: usize = parsed.into_iter().flatten().map(str::len).sum();
    OBJECT_BYTES
        + pointers.sum::<usize>() * POINTER_BYTES
        + destinations * LINK_BYTES
        + annotation_bytes.saturating_sub(destinations * ANNOTATION_OF_LINK) * ANNOTATION_FACTOR
}

fn count_destinations(object: &Object<'_>, mapping: &Mapping<'_>) -> usize {
    let of_knative = positions::of(object.kind).queries.iter();
    let queries = of_knative.chain(mapping.destinations(object.kind));
    queries
        .map(|query| object.node.count_matches(&query.0))
        .sum()
}
