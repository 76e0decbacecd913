//! The process between us and a sandboxed command. It starts the command under Landlock, and
//! ends every process that the command left once it exits or our end of stdin closes.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::env::Env;
use crate::error::{Context, Result};

pub const ARGUMENTS: [&str; 2] = ["hook", "supervise"];

/// Paths are `OsString`s because serde refuses a `PathBuf` that is not UTF-8.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Orders {
    pub argv: Vec<OsString>,
    pub cwd: OsString,
    pub started_marker: OsString,
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// No namespaces stand around us, so Landlock must be there.
    pub alone: bool,
    pub deny_network: bool,
    /// The user has allowed the command everything.
    pub unconfined: bool,
    /// This system has neither Landlock nor a subreaper.
    pub by_group: bool,
}

/// Returns the command's exit code.
pub fn serve(env: &Env) -> Result<u8> {
    let line = std::io::stdin().lines().next().transpose().trying_to("read orders")?;
    let orders: Orders =
        serde_json::from_str(&line.unwrap_or_default()).trying_to("read orders")?;
    if orders.by_group { super::group::supervise(env, &orders) } else { supervise(env, &orders) }
}

#[cfg(not(target_os = "linux"))]
fn supervise(_: &Env, _: &Orders) -> Result<u8> {
    Err(crate::error::Error::new("Landlock needs Linux"))
}

#[cfg(target_os = "linux")]
fn supervise(env: &Env, orders: &Orders) -> Result<u8> {
    use std::io::{self, Read};
    use std::process::Stdio;
    use std::sync::mpsc;
    use std::thread;

    use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};

    // Orphans become our children, so not even `setsid` takes a process out of reach.
    set_child_subreaper(Some(getpid())).trying_to("adopt orphans")?;

    // Landlock, seccomp and capabilities bind one thread and what it starts, which leaves this
    // one free, and out of the command's reach.
    let start = || {
        if !orders.unconfined {
            super::restrict::this_thread(orders)?;
        }
        let (program, args) =
            orders.argv.split_first().ok_or("it is empty").trying_to("run a command")?;
        std::fs::write(&orders.started_marker, "").trying_to("write to the outbox")?;
        let mut command = env.command(program);
        command.args(args).current_dir(&orders.cwd).stdin(Stdio::null());
        command.spawn().map(|child| child.id()).trying_to(format_args!("run {}", program.display()))
    };
    let child = thread::scope(|scope| scope.spawn(start).join());
    let child = child.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;

    let (ended, end) = mpsc::channel();
    let abandoned = ended.clone();
    thread::spawn(move || {
        let _ = io::stdin().read_to_end(&mut Vec::new());
        abandoned.send(i32::from(u8::MAX))
    });
    thread::spawn(move || {
        // Runs until no child is left, so that killed processes do not linger as zombies.
        while let Ok(Some((pid, status))) = wait(WaitOptions::empty()) {
            if pid.as_raw_nonzero().get().cast_unsigned() == child {
                let status = std::os::unix::process::ExitStatusExt::from_raw(status.as_raw());
                let _ = ended.send(crate::process::exit_code(status));
            }
        }
    });
    let code = end.recv().trying_to("wait for the command")?;
    end_descendants();
    Ok(u8::try_from(code).unwrap_or(u8::MAX))
}

/// Killing a child makes its children ours, so repeating it reaches them all.
#[cfg(target_os = "linux")]
fn end_descendants() {
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, waitid};

    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let child_of_ours = |folder: &std::path::PathBuf| {
        let pid = Pid::from_raw(crate::files::name(folder).parse().ok()?)?;
        let stat = crate::files::read_text(&folder.join("stat")).ok()??;
        let parent = stat.rsplit_once(") ")?.1.split(' ').nth(1)?;
        (Pid::from_raw(parent.parse().ok()?)? == getpid()).then_some(pid)
    };
    while waitid(WaitId::All, peek).is_ok() {
        for child in crate::files::children("/proc".as_ref()).iter().filter_map(child_of_ours) {
            let _ = kill_process(child, Signal::KILL);
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}
