//! All that can be reached from some places.

use rustc_hash::FxHashSet;

/// The places, and all that `next` leads to from them.
pub(crate) fn closure<I: Iterator<Item = usize>>(
    places: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> I,
) -> FxHashSet<usize> {
    let (mut found, mut waiting) = (FxHashSet::default(), Vec::from_iter(places));
    while let Some(place) = waiting.pop() {
        if found.insert(place) {
            waiting.extend(next(place));
        }
    }
    found
}
