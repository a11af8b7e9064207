//! Runs a program that the user has installed, and that may never end.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use resolve_sinks::MAX_INPUT_BYTES;

use super::interrupt;

/// How long a wait goes on before it looks for a signal.
const GLANCE: Duration = Duration::from_millis(20);

/// A command for [`output`], with nothing on its stdin.
///
/// An empty or relative entry of PATH may lead into the repository that is being checked. So neither
/// the program nor any that it starts is sought there.
pub fn trusted(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("PATH", trusted_path()).stdin(Stdio::null());
    command
}

fn trusted_path() -> OsString {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let entries = env::split_paths(&inherited).filter(|entry| entry.is_absolute());
    match env::join_paths(entries) {
        Ok(path) if !path.is_empty() => path,
        // An empty PATH means the working directory.
        _ => "/usr/bin:/bin".into(),
    }
}

/// The files that [`trusted`] could start under this name.
pub fn candidates(program: &str) -> Vec<PathBuf> {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let path = trusted_path();
    let files = env::split_paths(&path).map(|directory| directory.join(&name));
    files.filter(|it| it.is_file()).collect()
}

/// What the program prints, up to the limit on input. If it fails, the error is its stderr.
/// If it is not installed, the error's kind is `NotFound`.
pub fn output(command: &mut Command, timeout: Duration) -> io::Result<Vec<u8>> {
    let _delay = interrupt::Delay::start()?;
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    // In a group of its own, it can be stopped together with all that it has started.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.spawn()?;
    limit_memory(&child);
    let printed = finish(&mut child, timeout);
    if matches!(child.try_wait(), Ok(None)) {
        stop(&mut child);
    }
    printed
}

/// A template can ask for any amount. Where this cannot be set, only the time limit holds.
fn limit_memory(_child: &Child) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Pid, Resource, Rlimit, prlimit};
        const MAX_BYTES: Option<u64> = Some(4 << 30);
        let limit = Rlimit {
            current: MAX_BYTES,
            maximum: MAX_BYTES,
        };
        let _ = prlimit(Some(Pid::from_child(_child)), Resource::Data, limit);
    }
}

pub fn timed_out(timeout: Duration) -> io::Error {
    let message = format!(
        "the builder timed out after {} s, and was stopped",
        timeout.as_secs()
    );
    io::Error::new(io::ErrorKind::TimedOut, message)
}

fn finish(child: &mut Child, timeout: Duration) -> io::Result<Vec<u8>> {
    let start = Instant::now();
    let (stdout, stderr) = (collect(child.stdout.take())?, collect(child.stderr.take())?);
    let may_go_on = || {
        if start.elapsed() > timeout {
            return Err(timed_out(timeout));
        }
        interrupt::check()
    };
    let mut wait_for = |stream: Receiver<io::Result<Vec<u8>>>| loop {
        match stream.recv_timeout(GLANCE) {
            Ok(printed) => return printed,
            Err(RecvTimeoutError::Disconnected) => return Err(io::ErrorKind::BrokenPipe.into()),
            // It may have ended, and left a process behind that holds the pipe.
            Err(RecvTimeoutError::Timeout) => may_go_on().inspect_err(|_| stop(child))?,
        }
    };
    let (stdout, stderr) = (wait_for(stdout)?, wait_for(stderr)?);
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(stdout),
            Some(status) if stderr.trim_ascii().is_empty() => {
                return Err(io::Error::other(format!("the builder ended with {status}")));
            }
            Some(_) => return Err(io::Error::other(String::from_utf8_lossy(&stderr))),
            None => may_go_on()?,
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// Reads a pipe on a thread of its own, so that the caller can give up on it.
fn collect(pipe: Option<impl Read + Send + 'static>) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(read_all(pipe))))?;
    Ok(receiver)
}

fn read_all(pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if pipe
        .take(MAX_INPUT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?
        > MAX_INPUT_BYTES
    {
        let limit = MAX_INPUT_BYTES >> 20;
        return Err(io::Error::other(format!(
            "the builder printed more than {limit} MiB"
        )));
    }
    Ok(bytes)
}

/// Each step fails only if there is nothing left to stop.
fn stop(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill();
    let _ = child.wait();
}
