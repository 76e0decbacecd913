//! Child processes: running one to its end, and stopping one that takes too long.

pub mod ancestry;

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Of longer output, this much is kept from each end.
const KEPT_OUTPUT: usize = 16 << 20;
const POLL: Duration = Duration::from_millis(25);
/// How long a supervisor gets to clear up before it is killed.
const GRACE: Duration = Duration::from_secs(5);

/// Says whether work in progress is no longer wanted.
pub type Cancelled<'a> = &'a dyn Fn() -> bool;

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

/// Runs a child that takes `orders` on stdin and ends everything it started once stdin closes,
/// which also happens if this process is killed. Returns stdout and stderr, interleaved.
pub fn supervised(
    mut command: Command,
    orders: &[u8],
    timeout: Duration,
    cancelled: Cancelled,
) -> io::Result<(Ending, Vec<u8>)> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn()?;
    drop(command);
    let (sender, drained) = mpsc::channel();
    thread::spawn(move || sender.send(drain(reader)));

    let mut lifeline = child.stdin.take();
    // A child that could not start says why in its output.
    let _ = lifeline.as_mut().map(|stdin| stdin.write_all(orders));
    let started = Instant::now();
    let stopped = loop {
        match drained.recv_timeout(POLL) {
            Ok(output) => return Ok((Ending::Exited(exit_code(child.wait()?)), output?)),
            Err(RecvTimeoutError::Timeout) if cancelled() => break Ending::Cancelled,
            Err(RecvTimeoutError::Timeout) if started.elapsed() < timeout => {}
            Err(_) => break Ending::TimedOut,
        }
    };
    drop(lifeline);
    let output = drained.recv_timeout(GRACE);
    child.kill()?;
    child.wait()?;
    Ok((stopped, output.unwrap_or(Ok(Vec::new()))?))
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
