//! Starts threads once it is clear that the work pays for them. Only the first call has an effect.

use rayon::ThreadPoolBuilder;
use resolve_sinks::{File, Input, Listing};

/// More threads than this gain nothing, and each reserves address space.
const MAX_THREADS: usize = 8;
const THREAD_STACK_BYTES: usize = 8 << 20;
/// Less than this is done before threads would have started.
const SMALL_BYTES: usize = 32 << 10;

pub fn start() {
    let threads = std::thread::available_parallelism().map_or(1, |it| it.get().min(MAX_THREADS));
    let pool = ThreadPoolBuilder::new().num_threads(threads);
    // If threads cannot be had, rayon works on the calling one.
    drop(pool.stack_size(THREAD_STACK_BYTES).build_global());
}

pub fn start_for<'f>(files: impl Iterator<Item = &'f File> + Clone) {
    let bytes: usize = files.clone().map(|file| file.bytes.len()).sum();
    // Each overlay or chart is a process to wait for, however small it is.
    let is_built = |file: &File| {
        file.name.to_lowercase().contains("kustomization") || file.name.ends_with("Chart.yaml")
    };
    if bytes > SMALL_BYTES || files.into_iter().any(is_built) {
        return start();
    }
    let pool = ThreadPoolBuilder::new().num_threads(1);
    drop(pool.use_current_thread().build_global());
}

pub fn start_for_inputs(inputs: &[Input]) {
    start_for(inputs.iter().flat_map(|input| match input {
        Input::Directory(Listing { files, .. }) | Input::Files(files) => &files[..],
        Input::Stream(file) => std::slice::from_ref(file),
    }));
}
