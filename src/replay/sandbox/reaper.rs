//! Supervision on Linux. Orphans become the supervisor's children, so not even `setsid` takes a
//! process out of its reach.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpid, kill_process, set_child_subreaper,
    wait, waitid,
};

use super::supervisor_config::SupervisorConfig;
use super::{procfs, restrict};
use crate::base::error::{Context, Result};
use crate::base::process;

/// The exit code once nobody waits for one.
const ABANDONED: i32 = 255;

pub(super) fn supervise(config: &SupervisorConfig) -> Result<i32> {
    set_child_subreaper(Some(getpid())).trying_to("adopt orphans")?;

    // Landlock, seccomp and capabilities bind one thread and what it starts, which leaves this
    // one free, and out of the command's reach.
    let start = || -> Result<Pid> {
        if !config.unconfined {
            restrict::this_thread(config)?;
        }
        config.spawn().map(|child| Pid::from_child(&child))
    };
    let command = thread::scope(|scope| scope.spawn(start).join());
    let command = command.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;

    let (ended, end) = mpsc::channel();
    let abandoned = ended.clone();
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandoned.send(ABANDONED)
    });
    thread::spawn(move || {
        // Runs until no child is left, so that killed processes do not linger as zombies.
        while let Ok(Some((pid, status))) = wait(WaitOptions::empty()) {
            if pid == command {
                let _ = ended.send(process::exit_code(ExitStatus::from_raw(status.as_raw())));
            }
        }
    });
    let code = end.recv().trying_to("wait for the command")?;
    end_descendants();
    Ok(code)
}

/// Killing a child makes its children ours, so repeating it reaches them all.
fn end_descendants() {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while waitid(WaitId::All, peek).is_ok() {
        for child in procfs::our_children().filter_map(|id| Pid::from_raw(id.cast_signed())) {
            let _ = kill_process(child, Signal::KILL);
        }
        thread::sleep(Duration::from_millis(1));
    }
}
