//! Refuses a package that would not fit in memory, before its links are read.

use crate::diagnostic::{Code, Diagnostic};
use crate::knative::positions;
use crate::limits::MAX_PACKAGE_BYTES;
use crate::mapping::Mapping;
use crate::object::{Object, Package};

// What each part costs at the peak of a run, as measured.
/// A text is held as it was read, as it will be written, and in its decoded scalars.
const COPIES_OF_TEXT: usize = 3;
const NODE_BYTES: usize = 16;
const OBJECT_BYTES: usize = 1000;
const DESTINATION_BYTES: usize = 3000;

pub(crate) fn check_size(package: &Package<'_>, mapping: &Mapping<'_>) -> Result<(), Diagnostic> {
    let (mut text_bytes, mut nodes) = (0, 0);
    for source in package.sources {
        text_bytes += source.tree.text().len();
        nodes += source.tree.node_count();
    }
    let objects = package.objects.len();
    let count = |object| count_destinations(object, mapping);
    let destinations: usize = package.objects.iter().map(count).sum();
    let needed = text_bytes * COPIES_OF_TEXT
        + nodes * NODE_BYTES
        + objects * OBJECT_BYTES
        + destinations * DESTINATION_BYTES;
    if needed <= MAX_PACKAGE_BYTES {
        return Ok(());
    }
    let message = format!(
        "the package would need {} MiB of memory, which is over the limit of {} MiB (objects: {objects}, Destinations: {destinations})",
        needed >> 20,
        MAX_PACKAGE_BYTES >> 20
    );
    let help = "split it into smaller packages";
    Err(Diagnostic::new(Code::InputTooLarge, message, help))
}

fn count_destinations(object: &Object<'_>, mapping: &Mapping<'_>) -> usize {
    let of_knative = positions::of(object.kind).queries.iter();
    let queries = of_knative.chain(mapping.destinations(object.kind));
    queries
        .map(|query| object.node.count_matches(&query.0))
        .sum()
}
