//! The git hooks of one repository or worktree.
//!
//! Where it can, git-vow joins the files in `.git/hooks`. Where a manager sets a hooks path or
//! rewrites those files, a folder of ours goes in front and forwards to whatever it has set up.

use std::path::{Path, PathBuf};

use super::names::{HOOKS, NOTES_SETTINGS, SETTINGS};
use super::plan::Plan;
use super::receipt::{HookMode, Receipt};
use super::scripts::{self, Forwarding, Scripts};
use super::site::{OTHER_WORKTREES, Site, checkouts, is_repositorys_hooks, text_of, top_of};
use super::{hook_managers, husky, predecessors};
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Words;
use crate::git::Repo;
use crate::git::config::{ConfigDraft, HOOKS_PATH, section};

/// These write their hooks afresh whenever the project's packages are installed.
const REWRITERS: Words = Words("husky simple-git-hooks");
const PURPOSE: &str = "git settings";

pub fn add(
    site: &Site,
    repo: &Repo,
    scripts: &Scripts,
    receipt: &mut Receipt,
    plan: &mut Plan,
) -> Result<()> {
    if site.one_worktree {
        repo.work_tree()?;
    }
    let config = ConfigDraft::of(&plan.content(&site.config_file())?, site.env)?;
    let earlier = earlier_hooks(repo, &config)?;
    let mut settings: String =
        NOTES_SETTINGS.iter().map(|(key, value)| section(key, value)).collect();
    match receipt.mode {
        HookMode::Config => leave_hook_files(site, repo, plan)?,
        HookMode::Path if can_join(site, repo, earlier.as_deref())? => {
            scripts.place_join(plan)?;
            hook_managers::join(repo, receipt, plan)?;
        }
        HookMode::Path => {
            leave_hook_files(site, repo, plan)?;
            let theirs = earlier.unwrap_or_else(|| repo.common_dir().join("hooks"));
            let forwarding =
                Forwarding { earlier: None, replaced: None, ask_git: true, registry: None };
            let they_have = |name: &str| scripts::is_executable(&theirs.join(name));
            scripts.place_forwarders(plan, HOOKS, &forwarding, they_have)?;
            settings += &section(HOOKS_PATH, &site.text_of(HOOKS)?);
            let remark =
                "git-vow now stands in front of this repository's hooks, and runs them first.";
            plan.remarks.push(remark.into());
        }
    }
    scripts.place_config_hooks(plan, &settings)?;
    include_under(&conditions(site, repo)?, site, repo, &config)?;
    plan.edit(&site.config_file(), config.content()?, PURPOSE)
}

pub fn remove(site: &Site, repo: &Repo, plan: &mut Plan) -> Result<()> {
    leave_hook_files(site, repo, plan)?;
    let config = ConfigDraft::of(&plan.content(&site.config_file())?, site.env)?;
    include_under(&[], site, repo, &config)?;
    plan.edit(&site.config_file(), config.content()?, PURPOSE)
}

/// They are the whole repository's, so a linked worktree's installation has no line in them.
fn leave_hook_files(site: &Site, repo: &Repo, plan: &mut Plan) -> Result<()> {
    if site.folder == Site::repository(repo).folder {
        hook_managers::leave(repo, plan)
    } else {
        Ok(())
    }
}

/// The hooks path that git would use without this installation.
fn earlier_hooks(repo: &Repo, config: &ConfigDraft) -> Result<Option<PathBuf>> {
    let is_retired =
        |path: &str| predecessors::is_gitvows(path) && !config.entries.has(HOOKS_PATH, path);
    let earlier =
        repo.hooks_paths()?.into_iter().rfind(|it| !is_repositorys_hooks(it) && !is_retired(it));
    let Some(path) = earlier else { return Ok(None) };
    Ok(Some(top_of(repo).join(path)))
}

fn can_join(site: &Site, repo: &Repo, earlier: Option<&Path>) -> Result<bool> {
    let user = Site::user(site.env)?;
    let runs_own_hooks = match earlier {
        Some(path) => {
            path.starts_with(&user.folder) && Receipt::read(&user)?.earlier_hooks.is_none()
        }
        None => true,
    };
    let is_rewritten = checkouts(repo)?.iter().any(|root| has_a_rewriter(root));
    Ok(!site.one_worktree
        && runs_own_hooks
        && !is_rewritten
        && hook_managers::is_possible(repo, REWRITERS))
}

fn has_a_rewriter(root: &Path) -> bool {
    let package = files::text_if_readable(&root.join("package.json")).unwrap_or_default();
    husky::is_used_in(root) || REWRITERS.iter().any(|name| package.contains(&format!("\"{name}\"")))
}

/// The keys of includes that hold only at this path. A repository that is moved or copied falls
/// back on its own hooks, where a plain setting would name a folder that is gone.
fn conditions(site: &Site, repo: &Repo) -> Result<Vec<String>> {
    let git_dir = text_of(site.folder.parent().unwrap_or(repo.common_dir()))?;
    let escape = |c| if r"*?[]\".contains(c) { format!(r"\{c}") } else { String::from(c) };
    let pattern: String = git_dir.chars().map(escape).collect();
    let suffixes: &[_] = if site.one_worktree { &[""] } else { &["", OTHER_WORKTREES] };
    Ok(suffixes.iter().map(|suffix| format!("includeIf.gitdir:{pattern}{suffix}.path")).collect())
}

/// Includes our settings under these keys and no others. They go last, so they win over the
/// `core.hooksPath` that husky sets again and again.
fn include_under(keys: &[String], site: &Site, repo: &Repo, config: &ConfigDraft) -> Result<()> {
    let settings = site.folder.join(SETTINGS);
    let file = text_of(settings.strip_prefix(repo.common_dir()).unwrap_or(&settings))?;
    for (key, value) in &config.entries.0 {
        if *value == file && !keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key)) {
            config.remove(key, value)?;
        }
    }
    for key in keys {
        config.ensure(key, &file)?;
    }
    Ok(())
}
