//! Child processes: running one to its end, and stopping one that takes too long.

pub mod ancestry;

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::error::{Context, Result};
use crate::text;

/// Of longer output, this much is kept from each end.
const KEPT_OUTPUT: usize = 16 << 20;
const POLL: Duration = Duration::from_millis(25);
/// How long a supervisor gets to clear up before it is killed.
const GRACE: Duration = Duration::from_secs(5);

/// Says whether work in progress is no longer wanted.
pub type Cancelled<'a> = &'a dyn Fn() -> bool;

/// From now on Ctrl-C and its like only make this true, which leaves time to clear up.
pub fn interruption() -> Result<impl Fn() -> bool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, interrupted.clone()).trying_to("watch for Ctrl-C")?;
    }
    Ok(move || interrupted.load(Ordering::Relaxed))
}

pub fn output(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    if input.is_empty() {
        return command.stdin(Stdio::null()).output();
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // A child that stops reading says why through its status.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    TimedOut,
    Cancelled,
}

/// When to stop a command, and how to listen to it.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub timeout: Duration,
    pub cancelled: Cancelled<'a>,
    /// Keep stderr apart from stdout, at the price of their order.
    pub apart: bool,
}

pub struct Finished {
    pub ending: Ending,
    /// Stdout, and interleaved with it stderr unless that was kept apart.
    pub output: String,
    pub errors: String,
}

/// Runs a child that takes `orders` on stdin and ends everything it started once stdin closes,
/// which also happens if this process is killed.
pub fn supervise(mut command: Command, orders: &[u8], terms: Terms) -> io::Result<Finished> {
    let (stdout, drained) = listen()?;
    let (stderr, errors) = match terms.apart.then(listen).transpose()? {
        Some((stderr, errors)) => (stderr, Some(errors)),
        None => (stdout.try_clone()?, None),
    };
    let mut child = command.stdin(Stdio::piped()).stdout(stdout).stderr(stderr).spawn()?;
    drop(command);

    let mut lifeline = child.stdin.take();
    // A child that could not start says why in its output.
    let _ = lifeline.as_mut().map(|stdin| stdin.write_all(orders));
    let started = Instant::now();
    let rest = |drained: &Drained| drained.recv_timeout(GRACE).unwrap_or(Ok(Vec::new()));
    let (ending, output) = loop {
        let stopped = match drained.recv_timeout(POLL) {
            Ok(output) => break (Ending::Exited(exit_code(child.wait()?)), output),
            Err(RecvTimeoutError::Timeout) if (terms.cancelled)() => Ending::Cancelled,
            Err(RecvTimeoutError::Timeout) if started.elapsed() < terms.timeout => continue,
            Err(_) => Ending::TimedOut,
        };
        drop(lifeline);
        let output = rest(&drained);
        child.kill()?;
        child.wait()?;
        break (stopped, output);
    };
    let errors = errors.as_ref().map(rest).transpose()?.unwrap_or_default();
    Ok(Finished { ending, output: text::decode(&output?), errors: text::decode(&errors) })
}

/// As [`supervise`], for stdout and stderr interleaved.
pub fn supervised(
    command: Command,
    orders: &[u8],
    timeout: Duration,
    cancelled: Cancelled,
) -> io::Result<(Ending, Vec<u8>)> {
    let finished = supervise(command, orders, Terms { timeout, cancelled, apart: false })?;
    Ok((finished.ending, finished.output.into_bytes()))
}

type Drained = Receiver<io::Result<Vec<u8>>>;

/// A pipe, and what went into it once every writer has closed it.
fn listen() -> io::Result<(io::PipeWriter, Drained)> {
    let ((reader, writer), (sender, drained)) = (io::pipe()?, mpsc::channel());
    thread::spawn(move || sender.send(drain(reader)));
    Ok((writer, drained))
}

/// As a shell reports it: 128 and the number for a signal.
pub fn exit_code(status: std::process::ExitStatus) -> i32 {
    use std::os::unix::process::ExitStatusExt;
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

fn drain(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut kept = Vec::new();
    reader.by_ref().take(KEPT_OUTPUT as u64).read_to_end(&mut kept)?;
    let mut tail = VecDeque::new();
    while io::copy(&mut reader.by_ref().take(1 << 20), &mut tail)? > 0 {
        tail.drain(..tail.len().saturating_sub(KEPT_OUTPUT));
    }
    kept.extend(tail);
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_output_keeps_both_ends_in_bounded_memory() {
        let middle = io::repeat(b'.').take(3 * KEPT_OUTPUT as u64);
        let kept = drain(b"first".chain(middle).chain(&b"last"[..])).unwrap();
        assert_eq!(kept.len(), 2 * KEPT_OUTPUT);
        assert!(kept.starts_with(b"first") && kept.ends_with(b"last"));
    }
}
