//! The git hooks of all of a user's repositories.

use std::path::Path;

use super::plan::{PLAIN, Plan};
use super::receipt::Receipt;
use super::scripts::{self, ALL_HOOKS, Forwarding, Scripts};
use super::site::{HOOKS, SETTINGS};
use super::{Mode, NOTES_SETTINGS, Site, predecessors};
use crate::error::Result;
use crate::git::GlobalConfig;
use crate::git::config::{ConfigDraft, HOOKS_PATH, quoted};

const INCLUDE: &str = "include.path";
/// True in every repository. A plain include would join the user's section of that name, which
/// may stand before the `core.hooksPath` that this one has to override.
const INCLUDE_LAST: &str = "includeIf.gitdir:/.path";
/// The repositories that have a costly hook, each of which includes the next file.
const REGISTRY: &str = "repositories.config";
const ALL_HOOKS_SETTING: &str = "all-hooks.config";
const PURPOSE: &str = "git settings";

pub fn add(site: &Site, scripts: &Scripts, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    let config = ConfigDraft::of(&plan.content(&site.config_file())?, site.env)?;
    match receipt.mode {
        Mode::Path => take_hooks_path(site, &config, receipt, scripts, plan)?,
        Mode::Config => give_back_hooks_path(site, &config, receipt, plan)?,
    }
    scripts.place_config_hooks(plan, "")?;
    config.ensure(INCLUDE, &site.text_of(SETTINGS)?)?;
    NOTES_SETTINGS.iter().try_for_each(|(key, value)| config.ensure(key, value))?;
    plan.edit(&site.config_file(), config.content()?, PURPOSE)
}

pub fn remove(site: &Site, receipt: &Receipt, plan: &mut Plan) -> Result<()> {
    let config = ConfigDraft::of(&plan.content(&site.config_file())?, site.env)?;
    give_back_hooks_path(site, &config, receipt, plan)?;
    config.remove(INCLUDE, &site.text_of(SETTINGS)?)?;
    NOTES_SETTINGS.iter().try_for_each(|(key, value)| config.remove(key, value))?;
    plan.edit(&site.config_file(), config.content()?, PURPOSE)
}

fn take_hooks_path(
    site: &Site,
    config: &ConfigDraft,
    receipt: &mut Receipt,
    scripts: &Scripts,
    plan: &mut Plan,
) -> Result<()> {
    let (global, ours) = (GlobalConfig(site.env), site.text_of(HOOKS)?);
    let written = config.entries.values(HOOKS_PATH).last();
    if written != Some(&ours) {
        // An empty path turns hooks off, and they must stay so.
        let in_force =
            global.hooks_path()?.map(|it| if it.is_empty() { "/dev/null".into() } else { it });
        let is_retired = |path: &str| written.is_none() && predecessors::is_gitvows(path);
        receipt.earlier_hooks = in_force.filter(|it| *it != ours && !is_retired(it));
        receipt.replaced_hooks_path = written.map(str::to_owned);
        match written {
            Some(old) => config.replace(HOOKS_PATH, old, &ours)?,
            None => config.ensure(HOOKS_PATH, &ours)?,
        }
    }
    let (earlier, registry) = (receipt.earlier_hooks.as_deref(), site.text_of(REGISTRY)?);
    config.ensure(INCLUDE_LAST, &registry)?;

    let ask_git = global.sets_hooks_path_conditionally()?;
    let usual = Forwarding { earlier, ask_git, registry: Some(&registry) };
    let everyone_has = |name: &str| {
        let shared = earlier.map(Path::new).filter(|path| path.is_absolute());
        shared.is_some_and(|folder| scripts::is_executable(&folder.join(name)))
    };
    scripts.place_forwarders(plan, HOOKS, &usual, everyone_has)?;
    // This folder stays in force even if the user sets another global path, so it has to look.
    scripts.place_forwarders(plan, ALL_HOOKS, &Forwarding { ask_git: true, ..usual }, |_| true)?;
    let setting = format!("[core]\n\thooksPath = {}\n", quoted(&site.text_of(ALL_HOOKS)?));
    plan.place(&site.folder.join(ALL_HOOKS_SETTING), &setting, PLAIN, PURPOSE)?;

    plan.remarks.push(
        "pre-commit, prek, lefthook and `git lfs install` refuse to write hooks under a global \
         core.hooksPath.\nPut GIT_CONFIG_GLOBAL=/dev/null before `pre-commit install` and the \
         like; for LFS, add --skip-repo."
            .into(),
    );
    Ok(())
}

fn give_back_hooks_path(
    site: &Site,
    config: &ConfigDraft,
    receipt: &Receipt,
    plan: &mut Plan,
) -> Result<()> {
    let ours = site.text_of(HOOKS)?;
    match &receipt.replaced_hooks_path {
        Some(old) if config.entries.has(HOOKS_PATH, &ours) => {
            config.replace(HOOKS_PATH, &ours, old)
        }
        _ => config.remove(HOOKS_PATH, &ours),
    }?;
    config.remove(INCLUDE_LAST, &site.text_of(REGISTRY)?)?;
    plan.discard(&site.folder.join(REGISTRY), PURPOSE)?;
    plan.discard(&site.folder.join(ALL_HOOKS_SETTING), PURPOSE)
}
