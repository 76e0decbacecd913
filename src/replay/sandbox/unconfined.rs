//! No sandbox at all, for commands that the user has allowed: only the supervisor.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::job::Job;
use super::supervisor;
use super::supervisor_config::SupervisorConfig;
use super::view::Access;
use crate::base::env::{Env, Vars};
use crate::base::error::{Context, Result};
use crate::base::words::Words;

/// These would lead a command that runs on a copy back to the checkout.
const TIES: Words =
    Words("GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY PWD");

pub(super) fn prepare(job: Job, env: &Env) -> Result<(Command, SupervisorConfig)> {
    for (path, access) in job.view.rules() {
        if let Access::Borrowed(source) = access {
            symlink(source, path).writing(path)?;
        }
    }
    let mut command = Command::new(&env.executable);
    command.args(supervisor::ARGUMENTS);
    let by_group = !cfg!(target_os = "linux");
    Ok((command, SupervisorConfig { unconfined: true, by_group, ..SupervisorConfig::new(&job) }))
}

pub(super) fn variables(env: &Env) -> Vars {
    let mut vars = env.vars.clone();
    vars.retain(|name, _| !TIES.iter().any(|tie| name == tie));
    vars
}
