use super::options::site::Options;
use crate::base::env::Env;
use crate::base::error::Result;
use crate::cli::report::{Page, Tone, status};
use crate::cli::ui;
use crate::git::Repo;
use crate::install::{self, Site};

/// Undo `git vow install`
///
/// Leaves each file as it was, but for your own later changes. Never deletes a tracked file or a
/// record. Names the repositories that keep an installation of their own. With --agent, takes out
/// only that agent's hooks.
#[derive(clap::Args)]
#[group(id = "uninstalling")]
#[command(after_long_help = "Examples:
  git vow uninstall --dry-run
  git vow uninstall --repo -y
  git vow uninstall --agent codex")]
pub struct Args {
    #[command(flatten)]
    pub(super) options: Options,
}

impl Args {
    pub fn run(self, env: &Env) -> Result<()> {
        let mut options = self.options;
        let env = &options.surroundings(env)?;
        let repo = options.repository(env)?.or_else(|| Repo::current(env).ok());
        let site = site_meant(&options, repo.as_ref(), env)?;
        let agents = options.agents(env)?;
        let (plan, nothing_to_do, done) = if agents.is_empty() {
            let done = "Uninstalled. Your repositories keep their records.";
            (install::plan_uninstall(&site)?, "git-vow is not installed.", done)
        } else {
            let done = "Those hooks are gone. The rest of git-vow stays installed.";
            (install::plan_unhooking(&site, &agents)?, "Those hooks are not installed.", done)
        };
        if plan.changes().is_empty() {
            ui::show(&status::with_remarks(Page::of(Tone::Plain, nothing_to_do), &plan))?;
        } else if options.apply(&plan, "Make these changes?")? {
            ui::show(&status::with_remarks(Page::of(Tone::Good, done), &plan))?;
        }
        Ok(())
    }
}

fn site_meant<'a>(options: &Options, repo: Option<&'a Repo>, env: &'a Env) -> Result<Site<'a>> {
    let named =
        if options.repo || options.worktree { options.site(repo, env)? } else { Site::user(env)? };
    if options.user || named.is_installed() {
        return Ok(named);
    }
    // Where only this repository has git-vow, there is no doubt what is meant.
    Ok(repo.map(Site::nearest).filter(Site::is_installed).unwrap_or(named))
}
