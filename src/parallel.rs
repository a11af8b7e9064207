//! Work spread over the cores, when there is enough of it to pay for starting threads.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// This many quick items are worth a job of their own.
const ITEMS_PER_JOB: usize = 48;

type Job<'j> = Box<dyn FnOnce() + Send + 'j>;

/// Maps `items`, keeping their order.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_in_jobs(items.into_iter(), ITEMS_PER_JOB, &work)
}

/// As [`map`], for work so slow that even two items are worth a thread each.
pub(crate) fn map_slow<T: Send, R: Send>(
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_in_jobs(items.into_iter(), 1, &work)
}

fn map_in_jobs<T: Send, R: Send>(
    mut items: impl ExactSizeIterator<Item = T>,
    per_job: usize,
    work: &(dyn Fn(T) -> R + Sync),
) -> Vec<R> {
    let count = items.len();
    if count <= per_job {
        return items.map(work).collect();
    }
    let mut results = Vec::new();
    results.resize_with(count.div_ceil(per_job), Vec::new);
    let mut jobs: Vec<Job<'_>> = Vec::new();
    for result in &mut results {
        let share: Vec<T> = items.by_ref().take(per_job).collect();
        jobs.push(Box::new(|| result.extend(share.into_iter().map(work))));
    }
    run(jobs);
    let mut all = Vec::with_capacity(count);
    for mut result in results {
        all.append(&mut result);
    }
    all
}

/// This is not generic, so rayon's plumbing is compiled only once.
fn run(jobs: Vec<Job<'_>>) {
    jobs.into_par_iter().with_max_len(1).for_each(|job| job());
}

/// Answers that threads share, so that a question which many ask is not worked out for each.
pub(crate) struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(crate) fn answer(&self, question: K, work: impl FnOnce() -> V) -> V {
        let answers = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = answers().get(&question) {
            return known.clone();
        }
        let answer = work();
        answers().entry(question).or_insert(answer).clone()
    }
}
