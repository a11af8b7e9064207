//! A spinner for a terminal, which appears only once the run has taken a second.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::output::plural;

const QUIET_FOR: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
static BUILDS: AtomicUsize = AtomicUsize::new(0);

/// One more overlay or chart is done.
pub fn count_build() {
    BUILDS.fetch_add(1, Ordering::Relaxed);
}

fn message(doing: &str, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs();
    match BUILDS.load(Ordering::Relaxed) {
        0 => format!("{doing} ({seconds} s)"),
        builds => format!("{doing}, {} done ({seconds} s)", plural(builds, "build")),
    }
}

/// Dropping it clears the spinner.
pub struct Progress(Option<(Sender<String>, JoinHandle<()>)>);

impl Progress {
    pub fn start(doing: &str) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let (sender, receiver) = mpsc::channel();
        let (started, mut doing) = (*STARTED, doing.to_owned());
        let spin = move || {
            let mut spinner = None;
            loop {
                match receiver.recv_timeout(TICK) {
                    Ok(next) => doing = next,
                    Err(RecvTimeoutError::Timeout) if started.elapsed() < QUIET_FOR => {}
                    Err(RecvTimeoutError::Timeout) => {
                        let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
                        spinner.set_message(message(&doing, started.elapsed()));
                        spinner.tick();
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        return spinner.iter().for_each(ProgressBar::finish_and_clear);
                    }
                }
            }
        };
        Self(
            thread::Builder::new()
                .spawn(spin)
                .ok()
                .map(|thread| (sender, thread)),
        )
    }

    pub fn now(&self, doing: String) {
        self.0
            .iter()
            .for_each(|(sender, _)| drop(sender.send(doing.clone())));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            drop(thread.join());
        }
    }
}
