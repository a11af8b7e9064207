//! Bounds the work that one filter may cause.

use std::cell::Cell;

use crate::limits::FILTER_FUEL;

/// Whatever finds it empty must answer that it does not know.
pub(super) struct Fuel(Cell<usize>);

impl Fuel {
    pub(super) fn full() -> Self {
        Self(Cell::new(FILTER_FUEL))
    }

    /// False if there was not that much left.
    pub(super) fn spend(&self, steps: usize) -> bool {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.unwrap_or(0));
        left.is_some()
    }
}
