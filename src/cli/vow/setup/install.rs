use crate::agent::Agent;
use crate::env::Env;
use crate::error::{Error, Result};
use crate::install::{self, Change};
use crate::report::{Page, Tone};
use crate::ui;

/// Set up the git hooks and the agents' hooks, for all of your repositories
///
/// Sets the global core.hooksPath. Every hook that ran before still runs.
#[derive(clap::Args)]
pub struct Install {
    /// Set up this agent, found or not; may be repeated [default: those found]
    #[arg(long, value_enum)]
    agent: Vec<Agent>,
    #[command(flatten)]
    consent: Consent,
}

/// Undo `git vow install`
///
/// Keeps your own later changes to the same files, and every record.
#[derive(clap::Args)]
pub struct Uninstall {
    #[command(flatten)]
    consent: Consent,
}

#[derive(clap::Args)]
struct Consent {
    /// For this user (the default)
    #[arg(long)]
    user: bool,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
    /// List the changes and make none
    #[arg(long)]
    dry_run: bool,
}

impl Install {
    pub fn run(self, env: &Env) -> Result<()> {
        let found = || Agent::ALL.into_iter().filter(|agent| agent.is_installed(env)).collect();
        let agents: Vec<_> = if self.agent.is_empty() { found() } else { self.agent };
        let changes = install::plan_install(env, &agents)?;
        if changes.is_empty() {
            ui::say("git-vow is already installed.")?;
        } else if self.consent.apply(&changes, env)? {
            ui::show(
                (Page::of(Tone::Good, "Installed. To undo it, run: git vow uninstall"))
                    .line(Tone::Plain, "pre-commit, prek and lefthook refuse to install under a global core.hooksPath.")
                    .line(Tone::Plain, "Put GIT_CONFIG_GLOBAL=/dev/null before their install command."),
            )?;
        } else {
            return Ok(());
        }
        if agents.is_empty() {
            let advice = "No agent was found. To set one up, run: git vow install --agent claude";
            ui::show(&Page::of(Tone::Doubtful, advice))?;
        }
        install::confirm_in_force(env)
    }
}

impl Uninstall {
    pub fn run(self, env: &Env) -> Result<()> {
        let changes = install::plan_uninstall(env)?;
        if changes.is_empty() {
            ui::say("git-vow is not installed.")?;
        } else if self.consent.apply(&changes, env)? {
            ui::show(&Page::of(Tone::Good, "Uninstalled. Your repositories keep their records."))?;
        }
        Ok(())
    }
}

impl Consent {
    /// Returns whether the changes were made.
    fn apply(&self, changes: &[Change], env: &Env) -> Result<bool> {
        changes.iter().try_for_each(|change| ui::say(format!("  {change}")))?;
        let unasked = || {
            Error::new("nothing was changed")
                .because("there is no terminal to ask on")
                .hint("run it again with -y")
        };
        if self.dry_run || !(self.yes || ui::confirm("Make these changes?").ok_or_else(unasked)?) {
            return ui::say("Nothing was changed.").map(|()| false);
        }
        let half_done =
            "the earlier changes were made; mend this and run it again, or run: git vow uninstall";
        changes
            .iter()
            .try_for_each(|change| change.apply(env))
            .map_err(|error| error.hint(half_done))?;
        Ok(true)
    }
}
