//! What the supervisor is told on its stdin: the command, and how to confine it.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use serde::{Deserialize, Serialize};

use super::job::Job;
use crate::base::error::{Context, Result};

/// Paths are `OsString`s because serde refuses a `PathBuf` that is not UTF-8.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SupervisorConfig {
    pub argv: Vec<OsString>,
    pub vars: Vec<(OsString, OsString)>,
    pub cwd: OsString,
    pub started_marker: OsString,
    pub readable: Vec<OsString>,
    /// Folders whose names can be seen, though not every file in them can be read.
    pub listable: Vec<OsString>,
    pub writable: Vec<OsString>,
    /// No namespaces stand around us, so Landlock must be there.
    pub alone: bool,
    pub deny_network: bool,
    /// Those of the machine's loopback that stay in reach.
    #[serde(default)]
    pub ports: Vec<u16>,
    /// In a network of its own, the sockets that lead to such ports.
    #[serde(default)]
    pub relays: Vec<OsString>,
    /// The user has allowed the command everything.
    pub unconfined: bool,
    /// This system has neither Landlock nor a subreaper.
    pub by_group: bool,
}

impl SupervisorConfig {
    pub fn new(job: &Job) -> Self {
        Self {
            argv: job.argv.clone(),
            vars: job.vars.clone().into_iter().collect(),
            cwd: job.cwd.clone().into(),
            started_marker: job.scratch.started_marker().into(),
            ..Self::default()
        }
    }

    pub fn spawn(&self) -> Result<Child> {
        let (program, args) =
            self.argv.split_first().ok_or("it is empty").trying_to("run a command")?;
        std::fs::write(&self.started_marker, "").trying_to("write to the output folder")?;
        let mut command = Command::new(program);
        command.args(args).env_clear().envs(self.vars.iter().cloned());
        command.current_dir(&self.cwd).stdin(Stdio::null());
        if self.by_group {
            command.process_group(0);
        }
        command.spawn().trying_to(format_args!("run {}", program.display()))
    }
}
