//! Setting up for a user or a repository, checking that it works, and undoing it.

mod agent_settings;
mod blocked_managers;
pub mod demo;
mod global;
mod hook_managers;
pub mod husky;
mod installations;
mod lfs;
mod manuals;
mod names;
mod plan;
mod predecessors;
mod program;
mod receipt;
mod removal;
mod repository;
mod routes;
pub mod scripted_agent;
mod scripts;
pub mod selftest;
mod sharing;
mod site;
pub mod status;
mod status_line;

use std::path::{Path, PathBuf};

use crate::agents::{Agent, Obstacle, SettingsScope};
use crate::base::error::{Error, Result};
use crate::git::config::{HOOKS_PATH, runs_config_hooks};
use crate::git::{GlobalConfig, Repo};
use agent_settings::SettingsFile;
pub use blocked_managers::BlockedManagers;
pub use manuals::Manual;
pub use plan::{Plan, PlannedChange};
pub use program::follow_upgrade;
use program::lasting_executable;
pub use receipt::HookMode;
use receipt::Receipt;
pub use removal::{plan_unhooking, plan_uninstall};
pub use routes::{RouteStrength, reach_of, why_not_recorded};
use scripts::Scripts;
pub use sharing::is_sharing_undecided;
pub use site::Site;

#[derive(Default)]
pub struct InstallRequest<'a> {
    pub agents: &'a [Agent],
    /// In a repository, whether the agents' hooks go in the files that the team shares.
    pub is_shared: bool,
    pub skips_git_hooks: bool,
    /// `None` keeps the mode of an earlier installation.
    pub mode: Option<HookMode>,
    /// Whether to take over from vow and gitvow.
    pub takes_over: bool,
    /// `None` if the person was not asked.
    pub shares_intents: Option<bool>,
    /// `None` keeps the choice of an earlier installation, and without one means yes.
    pub wants_status_line: Option<bool>,
    pub manuals: &'a [Manual],
}

/// Has no changes if all is in place.
pub fn plan_install(site: &Site, request: &InstallRequest) -> Result<Plan> {
    let mut receipt = Receipt::read(site)?;
    let mut plan = Plan::default();
    let executable = program::place(site.env, &mut receipt, &mut plan)?;
    if let Some(is_wanted) = request.wants_status_line {
        receipt.declined_status_line = !is_wanted;
    }
    if request.takes_over {
        retire_predecessors(site, &mut receipt, &mut plan)?;
    }
    if !request.skips_git_hooks {
        receipt.mode = request.mode.unwrap_or(receipt.mode);
        add_git_hooks(site, &Scripts::new(site, &executable)?, &mut receipt, &mut plan)?;
        sharing::set_up(site, request.shares_intents, &mut receipt, &mut plan)?;
    }
    add_agents(site, request, &mut receipt, &mut plan)?;
    if site.is_for_user() && !request.manuals.is_empty() {
        manuals::place(request.manuals, site.env, &mut receipt, &mut plan)?;
    }
    receipt.has_always_placed_lfs |= site.is_for_user() && !site.has_traces();
    installations::add(site, &mut plan)?;
    receipt.executable = Some(executable);
    if !request.skips_git_hooks {
        program::release_if_unnamed(site, &mut receipt, &mut plan)?;
    }
    receipt.created.extend(missing_paths(site, &plan));
    removal::keep_originals(site, &plan, &mut receipt)?;
    receipt.write(site, &mut plan)?;
    Ok(plan)
}

/// The agents that are on this machine, and those that were set up before.
pub fn agents_found(site: &Site) -> Result<Vec<Agent>> {
    let mut found: Vec<_> = Agent::ALL.into_iter().filter(|it| it.is_installed(site.env)).collect();
    for (name, _) in Receipt::read(site)?.settings_files {
        if let Ok(agent) = Agent::named(&name, site.env)
            && !found.contains(&agent)
        {
            found.push(agent);
        }
    }
    Ok(found)
}

/// The files through which vow or gitvow still runs.
pub fn predecessors_found(site: &Site) -> Result<Vec<PathBuf>> {
    let mut receipt = Receipt::read(site)?;
    let mut plan = Plan::default();
    let forwarded = receipt.earlier_hooks.clone().filter(|it| predecessors::is_gitvows(it));
    retire_predecessors(site, &mut receipt, &mut plan)?;
    let edited = plan.changes().into_iter().map(|it| it.path.clone());
    Ok(edited.chain(forwarded.map(PathBuf::from)).collect())
}

/// An error if another config file overrides the hooks path that was just installed.
pub fn confirm_in_force(site: &Site) -> Result<()> {
    let ours = site.text_of(names::HOOKS)?;
    let in_force = match site.repo {
        Some(repo) => repo.hooks_paths()?.pop(),
        None => GlobalConfig(site.env).hooks_path()?,
    };
    let has_hook_files = site.folder.join(names::HOOKS).join("post-commit").exists();
    match in_force {
        Some(path) if has_hook_files && path != ours => {
            Err(Error::new("the git hooks are installed but not in force")
                .because(format!("another setting makes {HOOKS_PATH} {path}"))
                .hint(format!(
                    "remove the setting shown by: git config --show-origin {HOOKS_PATH}"
                )))
        }
        _ => Ok(()),
    }
}

/// The folders that the plan will make, and the files too unless they are wholly ours.
fn missing_paths(site: &Site, plan: &Plan) -> Vec<PathBuf> {
    let mut paths: Vec<_> = site.folder.ancestors().collect();
    for change in plan.changes().into_iter().filter(|it| it.after.is_some()) {
        paths.extend(change.path.ancestors().skip(1));
        if !change.is_ours {
            paths.push(&change.path);
        }
    }
    paths.into_iter().filter(|path| !path.exists()).map(PathBuf::from).collect()
}

fn add_git_hooks(
    site: &Site,
    scripts: &Scripts,
    receipt: &mut Receipt,
    plan: &mut Plan,
) -> Result<()> {
    if receipt.mode == HookMode::Config && !runs_config_hooks(site.env)? {
        return Err(Error::new("this git would never run the hooks, so nothing was changed")
            .because("hooks in git's config need git 2.54 or newer")
            .hint("upgrade git, or run: git vow install --hooks path"));
    }
    scripts::discard_all(site, plan)?;
    match site.repo {
        Some(repo) => repository::add(site, repo, scripts, receipt, plan),
        None => global::add(site, scripts, receipt, plan),
    }
}

/// A bare repository has no place for them, so they go into each of its worktrees.
fn add_agents(
    site: &Site,
    request: &InstallRequest,
    receipt: &mut Receipt,
    plan: &mut Plan,
) -> Result<()> {
    let roots = site.repo.map_or(Ok(Vec::new()), site::checkouts)?;
    let scope = if request.is_shared { SettingsScope::Project } else { SettingsScope::Local };
    let mut scopes: Vec<_> = roots.iter().map(|root| scope(root)).collect();
    if site.is_for_user() {
        scopes.push(SettingsScope::User);
    } else if scopes.is_empty() && !request.agents.is_empty() {
        let cure = "add a worktree, and run this again";
        if request.skips_git_hooks {
            return Err(
                Error::new("a bare repository has no place for an agent's settings").hint(cure)
            );
        }
        plan.remarks
            .push(format!("A bare repository has no place for an agent's settings: {cure}."));
        return Ok(());
    }
    for &agent in request.agents {
        for &scope in &scopes {
            add_agent_hooks(site, agent, scope, receipt, plan)?;
        }
        plan.remarks.extend(agent.left_to_do().map(str::to_owned));
    }
    Ok(())
}

fn add_agent_hooks(
    site: &Site,
    agent: Agent,
    scope: SettingsScope,
    receipt: &mut Receipt,
    plan: &mut Plan,
) -> Result<()> {
    let executable = lasting_executable(site.env);
    let file = SettingsFile::of(agent, scope, site.env)?;
    if let Some(repo) = site.repo
        && matches!(scope, SettingsScope::Local(_))
    {
        receipt.ignore_if_new(plan, &file.path, repo)?;
    }
    let purpose = format!("the hooks for {}", agent.title());
    plan.edit_text(&file.path, &purpose, |text| file.with_hooks(text, &executable))?;
    if site.is_for_user() && agent.has_status_line() {
        set_status_line(&file, &executable, receipt, plan)?;
    }
    let content = plan.content(&file.path)?;
    let obstacle =
        agent.flaw(&file.path, &content).or_else(|| agent.off_switch(&file.path, &content));
    if let Some(Obstacle { why, mend }) = obstacle {
        let title = agent.title();
        plan.remarks
            .push(format!("The hooks for {title} will not run, because {why}\nTo mend it, {mend}"));
    }
    receipt.settings_files.insert((agent.name().into(), file.path));
    Ok(())
}

fn set_status_line(
    file: &SettingsFile,
    executable: &Path,
    receipt: &mut Receipt,
    plan: &mut Plan,
) -> Result<()> {
    let purpose = format!("the hooks and the status line for {}", file.agent.title());
    plan.edit_text(&file.path, &purpose, |text| {
        if receipt.declined_status_line {
            status_line::remove(file, text, std::mem::take(&mut receipt.added_status_interval))
        } else {
            status_line::add(file, text, executable, &mut receipt.added_status_interval)
        }
    })
}

/// For a user also in the repository at hand, since vow lives nowhere else.
fn retire_predecessors(site: &Site, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    if site.is_for_user() {
        predecessors::retire_for_user(site.env, receipt, plan)?;
    }
    let Ok(repo) = Repo::current(site.env) else { return Ok(()) };
    site::checkouts(&repo).map_or(Ok(()), |roots| predecessors::retire_in(&repo, &roots, plan))
}
