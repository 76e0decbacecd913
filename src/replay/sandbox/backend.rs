//! The ways to confine a job, and starting one in any of them.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::job::Job;
use super::relay::Relay;
use super::{bubblewrap, landlock_alone, seatbelt, unconfined};
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::process::{Ending, Finished, RunOptions, Supervised};
use crate::base::text;
use crate::config::Grants;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backend {
    Bubblewrap,
    Landlock,
    Seatbelt,
    /// The user has allowed the command to run outside any.
    None,
}

impl Backend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bubblewrap => "bubblewrap",
            Self::Landlock => "landlock",
            Self::Seatbelt => "seatbelt",
            Self::None => "none",
        }
    }
}

/// A back end with its options, whether or not it holds.
pub(super) struct Launcher<'a> {
    pub env: &'a Env,
    pub grants: &'a Grants,
    pub backend: Backend,
    pub overlays: bool,
}

/// A job that has been started.
pub struct Running<'a> {
    child: Supervised<'a>,
    backend: Backend,
    started_marker: PathBuf,
    _relays: Vec<Relay>,
}

impl Launcher<'_> {
    pub fn start<'t>(&self, job: Job, terms: RunOptions<'t>) -> Result<Running<'t>> {
        let started_marker = job.scratch.started_marker();
        let mut relays = Vec::new();
        if self.backend == Backend::Bubblewrap && !self.grants.network {
            relays = Relay::open_all(&self.grants.ports, &job.scratch.relay_folder())?;
        }
        let (mut command, config) = match self.backend {
            Backend::Bubblewrap => bubblewrap::prepare(job, self.env, self.grants, self.overlays)?,
            Backend::Landlock => landlock_alone::prepare(job, self.env, self.grants)?,
            Backend::Seatbelt => seatbelt::prepare(job, self.env, self.grants)?,
            Backend::None => unconfined::prepare(job, self.env)?,
        };
        // The job's variables travel in the config. In this environment, a recipe's `LD_PRELOAD`
        // would load code before anything confines it.
        let libraries = self.env.var_os("LD_LIBRARY_PATH").map(|it| ("LD_LIBRARY_PATH", it));
        command.env_clear().envs(libraries).current_dir("/");
        // Its own group, so that Ctrl-C reaches only us and we get to clear up.
        command.process_group(0);

        let action = format!("start {}", self.backend.name());
        let config = serde_json::to_string(&config).trying_to(&action)? + "\n";
        let child = Supervised::start(command, config.as_bytes(), terms).trying_to(&action)?;
        Ok(Running { child, backend: self.backend, started_marker, _relays: relays })
    }
}

impl Running<'_> {
    pub fn finish(self) -> Result<Finished> {
        let backend = self.backend.name();
        let finished = self.child.finish().trying_to(format_args!("wait for {backend}"))?;
        if matches!(finished.ending, Ending::Exited(_)) && !self.started_marker.exists() {
            let complaint = text::one_line(&(finished.output + &finished.errors));
            return Err(Error::new(format!("could not start {backend}")).because(complaint));
        }
        Ok(finished)
    }
}
