//! Seeded properties. `PROPERTY_RUNS=100000` tries more seeds than CI has time for.

mod deferred;
mod edits;
mod fixes;
mod packages;
mod styles;

fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("PROPERTY_RUNS").map_or(default, |runs| runs.parse().unwrap())
}
