mod wizard;

use super::options::site::Options;
use super::{selftest, uninstall};
use crate::agents::Agent;
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::cli::manual;
use crate::cli::report::{Page, Tone, status};
use crate::cli::ui::{self, prompt};
use crate::install::{self, BlockedManagers, HookMode, InstallRequest, Plan, Site};

/// Set up the git hooks and the agents' hooks
///
/// Lists every change and asks first. Sets up the agents that it finds, unless some are named.
/// Every hook that ran before still runs, and running this again is safe.
///
/// For a user it sets the global core.hooksPath, and places the man pages and completions. For a
/// repository it joins whatever manages the hooks there.
#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  git vow install --dry-run
  git vow install --user --check
  git vow install -y --agent claude --agent codex
  git vow install --repo --scope project")]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// How git runs our hooks [default: as before, else path]
    #[arg(long, value_enum, value_name = "MODE")]
    hooks: Option<HookMode>,
    /// Which of a repository's settings files get the agents' hooks; implies --repo
    #[arg(long, value_enum, conflicts_with = "user")]
    scope: Option<Scope>,
    /// Take over from vow and gitvow, by removing their hooks
    #[arg(long)]
    force: bool,
    /// Then run `git vow selftest` for the agents that were set up, and exit with 1 if it fails
    #[arg(long, conflicts_with = "dry_run")]
    check: bool,
    /// With --dry-run, exit with 1 if installing would change something
    #[arg(long, requires = "dry_run")]
    exit_code: bool,
    /// Show the verdict in Claude Code's status line, for a user [default: as before, else true]
    #[arg(long, value_name = "BOOL", conflicts_with_all = ["repo", "worktree", "scope"])]
    status_line: Option<bool>,
    #[command(flatten)]
    parts: Parts,
    /// The same as `git vow uninstall`
    #[arg(long, conflicts_with_all = ["check", "exit_code"])]
    uninstall: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Scope {
    /// Yours alone, kept out of git (the default)
    Local,
    /// The team's, for you to commit
    Project,
}

/// As vow spells them.
#[derive(clap::Args)]
struct Parts {
    /// The git hooks, and no agent's; implies --repo
    #[arg(long, visible_alias = "husky")]
    git: bool,
    /// Claude Code's hooks, and not git's; implies --repo
    #[arg(long)]
    claude: bool,
    /// Both --git and --claude, and any other agent that is found; implies --repo
    #[arg(long)]
    all: bool,
}

const QUESTION: &str =
    "`git push` will then also publish the records of what it pushes. Make these changes?";

impl Args {
    pub fn run(mut self, env: &Env) -> Result<u8> {
        let Parts { git, claude, all } = self.parts;
        let implies_repo = git || claude || all || self.scope.is_some();
        if implies_repo && !self.options.user {
            self.options.repo = true;
        }
        if self.uninstall {
            return uninstall::Args { options: self.options }.run(env).map(|()| 0);
        }
        let env = &self.options.surroundings(env)?;
        let asks = prompt::is_attended() && !(self.options.yes || self.options.dry_run);
        if asks && !self.options.names_a_site() {
            self.options.repo = wizard::wants_only_this_repository(env)?;
        }
        let repo = self.options.repository(env)?;
        let site = self.options.site(repo.as_ref(), env)?;
        let agents = self.agents(&site, asks, env)?;
        let predecessors = install::predecessors_found(&site)?;
        let skips_git_hooks = claude && !(git || all);
        let asks_about_intents = asks && !skips_git_hooks && install::is_sharing_undecided(&site)?;
        let mut request = InstallRequest {
            agents: &agents,
            is_shared: self.scope == Some(Scope::Project),
            skips_git_hooks,
            mode: self.hooks,
            takes_over: self.force || (asks && wizard::wants_to_take_over(&predecessors)?),
            shares_intents: asks_about_intents.then(wizard::wants_to_share_intents),
            wants_status_line: self.status_line,
            manuals: &manual::all(),
        };
        let mut plan = plan_with_an_offer(&site, &mut request, asks)?;
        if !request.takes_over && !predecessors.is_empty() {
            let again = format!("git vow install {} --force", site.option());
            plan.remarks
                .push(format!("{}\nTo take over, run: {again}", wizard::offer(&predecessors)));
        }
        if agents.is_empty() && !git {
            let again = format!("git vow install --agent {}", Agent::DEFAULT.name());
            plan.remarks.push(format!("No agent was found. To set one up, run: {again}"));
        } else if !agents.is_empty() && !plan.changes().is_empty() {
            plan.remarks
                .push("Restart any agent that is running, so that it reads its hooks.".into());
        }
        if self.exit_code && !plan.changes().is_empty() {
            self.options.show(&plan)?;
            return ui::say("git-vow is not installed like this, or is out of date.").map(|()| 1);
        }
        let is_installed = self.carry_out(&plan, &site, !request.skips_git_hooks, env)?;
        if is_installed && self.check { self_test(&agents, env) } else { Ok(0) }
    }

    fn agents(&self, site: &Site, asks: bool, env: &Env) -> Result<Vec<Agent>> {
        let Parts { git, claude, all } = self.parts;
        let mut agents = self.options.agents(env)?;
        if agents.is_empty() && (all || !(git || claude)) {
            agents = install::agents_found(site)?;
            if asks {
                agents = wizard::choose_agents(&agents, env)?;
            }
        }
        if claude || all {
            agents.push(Agent::from_name("claude"));
        }
        Ok(agents)
    }

    /// Returns whether git-vow is now installed as planned.
    fn carry_out(&self, plan: &Plan, site: &Site, has_git_hooks: bool, env: &Env) -> Result<bool> {
        let mut page = Page::default();
        if plan.changes().is_empty() {
            page.line(Tone::Plain, "git-vow is already installed.");
        } else if self.options.apply(plan, QUESTION)? {
            let undo = format!("Installed. To undo it, run: git vow uninstall {}", site.option());
            page.gap().line(Tone::Good, undo);
        } else {
            return ui::show(&status::with_remarks(page, plan)).map(|()| false);
        }
        let mut page = status::with_remarks(page, plan);
        let trouble = if has_git_hooks { install::status::try_hooks_here(env)? } else { None };
        if let Some(check) = &trouble {
            status::add_check(page.gap(), check);
        }
        ui::show(&page)?;
        install::confirm_in_force(site)?;
        match trouble {
            Some(check) if !site.is_for_user() => {
                Err(Error::new("the git hooks are installed but not in force")
                    .because(check.detail))
            }
            _ => Ok(true),
        }
    }
}

/// Where our hooks path would stop a hook manager, asks for config hooks or says how to get round it.
fn plan_with_an_offer(site: &Site, request: &mut InstallRequest, asks: bool) -> Result<Plan> {
    let mut plan = install::plan_install(site, request)?;
    if request.skips_git_hooks {
        return Ok(plan);
    }
    let Some(blocked) = BlockedManagers::after(&plan, site)? else { return Ok(plan) };
    let is_open = request.mode.is_none() && (blocked.is_waiting || !site.is_installed());
    if asks
        && is_open
        && blocked.is_freed_by_switching(site)
        && wizard::wants_config_hooks(&blocked)?
    {
        request.mode = Some(HookMode::Config);
        return plan_with_an_offer(site, request, false);
    }
    plan.remarks.push(blocked.offer());
    Ok(plan)
}

/// An adapter's agent cannot be played.
fn self_test(agents: &[Agent], env: &Env) -> Result<u8> {
    let mut played: Vec<_> = Agent::ALL.into_iter().filter(|it| agents.contains(it)).collect();
    if played.is_empty() {
        played.push(Agent::DEFAULT);
    }
    ui::say("")?;
    selftest::Args { agent: played, json: false }.run(env)
}
