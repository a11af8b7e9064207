//! Puts off Ctrl-C, SIGTERM and SIGHUP until the builders are stopped and the temporary files removed.
//!
//! A builder has a process group of its own, so the terminal's signal does not reach it.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

struct State {
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
    /// While this is true, a signal ends the program at once.
    is_idle: Arc<AtomicBool>,
    delays: Mutex<usize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| {
    let state = State {
        signal: Arc::default(),
        is_idle: Arc::new(AtomicBool::new(true)),
        delays: Mutex::default(),
    };
    #[cfg(unix)]
    for signal in signals() {
        use signal_hook::flag::{register_conditional_default, register_usize};
        // The signal is noted before `is_idle` is read, so a delay that is just ending cannot miss it.
        let _ = register_usize(signal, Arc::clone(&state.signal), signal as usize)
            .and_then(|_| register_conditional_default(signal, Arc::clone(&state.is_idle)));
    }
    state
});

/// A handler would undo `nohup`, so SIGHUP gets none where the system shows that it is ignored.
#[cfg(unix)]
fn signals() -> Vec<i32> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.map(|mask| u64::from_str_radix(mask.trim(), 16)) {
        Some(Ok(mask)) if mask & (1 << (SIGHUP - 1)) != 0 => vec![SIGINT, SIGTERM],
        _ => vec![SIGINT, SIGTERM, SIGHUP],
    }
}

/// A signal ends the program only when the last of these is dropped.
pub struct Delay(());

impl Delay {
    /// An error once a signal has come, so that the delays run out.
    pub fn start() -> io::Result<Self> {
        check()?;
        let mut delays = STATE.delays.lock().unwrap_or_else(PoisonError::into_inner);
        *delays += 1;
        STATE.is_idle.store(false, SeqCst);
        Ok(Self(()))
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        let mut delays = STATE.delays.lock().unwrap_or_else(PoisonError::into_inner);
        *delays -= 1;
        if *delays > 0 {
            return;
        }
        STATE.is_idle.store(true, SeqCst);
        #[cfg(unix)]
        if let signal @ 1.. = STATE.signal.load(SeqCst) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// An error once a signal has come.
pub fn check() -> io::Result<()> {
    match STATE.signal.load(SeqCst) {
        0 => Ok(()),
        _ => Err(io::ErrorKind::Interrupted.into()),
    }
}
