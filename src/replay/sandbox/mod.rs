//! Runs untrusted commands where they can do no harm.
//!
//! A [`View`] says what a command may see and change. A back end makes it so, through a
//! [`supervisor`] that is this same executable. A back end is used only after the [`probe`] has
//! tried to get out of it.

mod backend;
mod bubblewrap;
mod credentials;
mod group;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod guard;
mod installation;
mod job;
mod landlock_alone;
mod machine;
mod mirror;
mod places;
pub mod probe;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(target_os = "linux")]
mod reaper;
mod relay;
#[cfg(target_os = "linux")]
mod restrict;
mod scratch;
mod seatbelt;
mod secrets;
mod shortfall;
pub mod supervisor;
mod supervisor_config;
#[cfg(target_os = "linux")]
mod syscalls;
mod terminal;
mod tool_settings;
mod unconfined;
mod variables;
mod view;

use crate::base::env::{Env, Vars};
use crate::base::error::{Error, Result};
use crate::base::process::RunOptions;
use crate::config::Grants;
use backend::Launcher;
pub use backend::{Backend, Running};
pub use credentials::Credentials;
pub use job::Job;
pub use machine::Needs;
pub use probe::Protection;
pub use scratch::Scratch;
pub use variables::filter_variables;
pub use view::{Access, View};

/// Names the one back end to try: `bubblewrap`, `landlock`, `seatbelt` or `none`.
pub const CHOICE_VARIABLE: &str = "GIT_VOW_SANDBOX";

/// A back end that the probe has admitted.
pub struct Sandbox<'a> {
    pub env: &'a Env,
    pub grants: &'a Grants,
    pub backend: Backend,
    /// Whether a folder can be made writable without copying it.
    pub overlays: bool,
    /// What the probe saw hold.
    pub protections: Vec<Protection>,
    /// Why bubblewrap is not used, though it is installed.
    pub shortfall: Option<Error>,
}

impl<'a> Sandbox<'a> {
    /// The strongest back end that holds on this machine, now.
    pub fn admit(env: &'a Env, grants: &'a Grants) -> Result<Self> {
        let mut refusals = Vec::new();
        let mut shortfall = None;
        for &backend in candidates(env)? {
            let overlays_to_try: &[_] =
                if backend == Backend::Bubblewrap { &[true, false] } else { &[false] };
            for &overlays in overlays_to_try {
                match probe::examine(&Launcher { env, grants, backend, overlays }) {
                    Ok(protections) => {
                        return Ok(Self { env, grants, backend, overlays, protections, shortfall });
                    }
                    Err(why) => {
                        refusals.push(format!("{}: {why}", backend.name()));
                        let is_last_try = backend == Backend::Bubblewrap && !overlays;
                        if is_last_try && env.which("bwrap").is_some() {
                            shortfall = Some(shortfall::of_bubblewrap(&why));
                        }
                    }
                }
            }
        }
        refusals.dedup();
        Err(Error::new("there is no sandbox that holds")
            .because(refusals.join("; "))
            .hint(shortfall::cure(shortfall.as_ref())))
    }

    /// What would let bubblewrap be used.
    pub fn way_to_bubblewrap(&self) -> String {
        shortfall::cure(self.shortfall.as_ref())
    }

    /// Confines nothing, and only sees to it that no process outlives its command.
    pub fn none(env: &'a Env) -> Self {
        static EVERYTHING: Grants =
            Grants { network: true, ports: Vec::new(), env: Vec::new(), read: Vec::new() };
        let backend = Backend::None;
        Self {
            env,
            grants: &EVERYTHING,
            backend,
            overlays: false,
            protections: Vec::new(),
            shortfall: None,
        }
    }

    /// Whether a folder can be shown at another path than its own.
    pub fn can_mount(&self) -> bool {
        self.backend == Backend::Bubblewrap
    }

    /// The machine as a replay of one project sees it.
    pub fn view(&self, needs: &Needs) -> View {
        machine::view(self.env, self.grants, needs)
    }

    /// The environment that a replay gets, and the names of the secrets left out of it.
    pub fn variables(&self) -> (Vars, Vec<String>) {
        match self.backend {
            Backend::None => (unconfined::variables(self.env), Vec::new()),
            _ => filter_variables(self.env, self.grants),
        }
    }

    pub fn start<'t>(&self, job: Job, terms: RunOptions<'t>) -> Result<Running<'t>> {
        let Self { env, grants, backend, overlays, .. } = *self;
        Launcher { env, grants, backend, overlays }.start(job, terms)
    }
}

/// The strongest first.
fn candidates(env: &Env) -> Result<&'static [Backend]> {
    match env.var(CHOICE_VARIABLE) {
        None if cfg!(target_os = "macos") => Ok(&[Backend::Seatbelt]),
        None => Ok(&[Backend::Bubblewrap, Backend::Landlock]),
        Some("bubblewrap") => Ok(&[Backend::Bubblewrap]),
        Some("landlock") => Ok(&[Backend::Landlock]),
        Some("seatbelt") => Ok(&[Backend::Seatbelt]),
        Some(other) => Err(Error::new("there is no sandbox")
            .because(format!("{CHOICE_VARIABLE} is {other}"))
            .hint(format!(
                "unset {CHOICE_VARIABLE}, or set it to bubblewrap, landlock or seatbelt"
            ))),
    }
}
