//! Supervision where orphans cannot be adopted. The command gets a process group of its own, and
//! the group is ended with it. A process that leaves the group lives on, still in the sandbox.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::thread;

use rustix::process::{Pid, Signal, kill_process_group};

use super::supervisor::Orders;
use crate::env::Env;
use crate::error::{Context, Result};
use crate::process;

pub(super) fn supervise(env: &Env, orders: &Orders) -> Result<u8> {
    let (program, args) =
        orders.argv.split_first().ok_or("it is empty").trying_to("run a command")?;
    std::fs::write(&orders.started_marker, "").trying_to("write to the outbox")?;
    let mut command = env.command(program);
    command.args(args).current_dir(&orders.cwd).stdin(Stdio::null()).process_group(0);
    let mut child = command.spawn().trying_to(format_args!("run {}", program.display()))?;

    let group = Pid::from_child(&child);
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        kill_process_group(group, Signal::KILL)
    });
    let status = child.wait();
    // It fails if the command left nothing behind.
    let _ = kill_process_group(group, Signal::KILL);
    let code = process::exit_code(status.trying_to("wait for the command")?);
    Ok(u8::try_from(code).unwrap_or(u8::MAX))
}
