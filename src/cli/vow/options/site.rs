//! The options that `install` and `uninstall` share.

use std::path::PathBuf;

use crate::agents::Agent;
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::cli::report::status::{self, Detail};
use crate::cli::ui::{self, prompt};
use crate::git::Repo;
use crate::install::{Plan, Site};

#[derive(clap::Args)]
pub struct Options {
    /// The repository, if it is not the one at hand; implies --repo
    #[arg(value_name = "DIR", conflicts_with = "user")]
    folder: Option<PathBuf>,
    /// For all of your repositories (the default)
    #[arg(long, alias = "global", conflicts_with_all = ["repo", "worktree"])]
    pub user: bool,
    /// For this repository, with all of its worktrees
    #[arg(long)]
    pub repo: bool,
    /// For this worktree alone
    #[arg(long)]
    pub worktree: bool,
    #[arg(long, value_name = "AGENT", value_delimiter = ',', help = agent_help())]
    pub agent: Vec<String>,
    /// Do not ask first
    #[arg(short, long)]
    pub yes: bool,
    /// Show the exact changes and make none
    #[arg(long)]
    pub dry_run: bool,
    /// Name every file, and show how yours change
    #[arg(short, long)]
    pub verbose: bool,
}

fn agent_help() -> String {
    let names = Agent::ALL.map(Agent::name).join(", ");
    format!("This agent: {names}, or an adapter's name; may be repeated")
}

impl Options {
    /// As seen from the repository that was named, if one was.
    pub fn surroundings(&mut self, env: &Env) -> Result<Env> {
        let Some(folder) = &self.folder else { return Ok(env.clone()) };
        self.repo = true;
        Ok(Repo::containing(folder, env)?.env().clone())
    }

    pub fn names_a_site(&self) -> bool {
        self.user || self.repo || self.worktree
    }

    /// `None` when the command is about the user.
    pub fn repository(&self, env: &Env) -> Result<Option<Repo>> {
        if self.repo || self.worktree { Repo::current(env).map(Some) } else { Ok(None) }
    }

    pub fn site<'a>(&self, repo: Option<&'a Repo>, env: &'a Env) -> Result<Site<'a>> {
        match repo {
            Some(repo) if self.worktree => Ok(Site::worktree(repo)),
            Some(repo) => Ok(Site::repository(repo)),
            None => Site::user(env),
        }
    }

    pub fn agents(&self, env: &Env) -> Result<Vec<Agent>> {
        self.agent.iter().map(|name| Agent::named(name, env)).collect()
    }

    pub fn show(&self, plan: &Plan) -> Result<()> {
        let detail = Detail { diffs: self.dry_run || self.verbose, every_file: self.verbose };
        ui::show(&status::changes(&plan.changes(), detail))
    }

    /// Returns whether the changes were made.
    pub fn apply(&self, plan: &Plan, question: &str) -> Result<bool> {
        self.show(plan)?;
        if self.dry_run || !self.is_confirmed(question)? {
            ui::say("Nothing was changed.")?;
            return Ok(false);
        }
        plan.apply()?;
        Ok(true)
    }

    fn is_confirmed(&self, question: &str) -> Result<bool> {
        if self.yes {
            return Ok(true);
        }
        prompt::confirm(question).ok_or_else(|| {
            Error::new("nothing was changed")
                .because("there is no terminal to ask on")
                .hint("run it again with -y")
        })
    }
}
