//! The git hooks of all of a user's repositories.

use std::path::{Path, PathBuf};

use super::names::{HOOKS, NOTES_SETTINGS, SETTINGS};
use super::plan::{PLAIN, Plan};
use super::predecessors;
use super::receipt::{HookMode, Receipt};
use super::scripts::{self, ALL_HOOKS, Forwarding, Scripts};
use super::site::{Site, text_of};
use crate::base::error::Result;
use crate::git::GlobalConfig;
use crate::git::config::{ConfigDraft, HOOKS_PATH, section};

const INCLUDE: &str = "include.path";
/// True in every repository. A plain include would join the user's section of that name, which
/// may stand before the `core.hooksPath` that this one has to override.
const INCLUDE_LAST: &str = "includeIf.gitdir:/.path";
/// The repositories that have a costly hook, each of which includes the next file.
const REGISTRY: &str = "repositories.config";
const ALL_HOOKS_SETTING: &str = "all-hooks.config";
const PURPOSE: &str = "git settings";

/// The user's config file, being edited.
struct UserConfig<'a> {
    draft: ConfigDraft<'a>,
    /// Our folder as the file spells it, which may be from `~`.
    folder: String,
}

impl<'a> UserConfig<'a> {
    /// Entries that were written for another home or machine are first turned to our folder.
    /// Taken for the user's own, they would be forwarded to, and no repository's hook would run.
    fn open(site: &Site<'a>, plan: &Plan) -> Result<Self> {
        let found = ConfigDraft::of(&plan.content(&site.config_file())?, site.env)?;
        let suffix = format!("/{SETTINGS}");
        let named = found.entries.values(INCLUDE).filter_map(|path| path.strip_suffix(&suffix));
        let (here, elsewhere): (Vec<&str>, Vec<&str>) = named
            .filter(|folder| folder.ends_with("/git-vow"))
            .partition(|folder| GlobalConfig(site.env).expanded(folder) == site.folder);
        let folder = match here.first() {
            Some(&spelled) => spelled.to_owned(),
            None => site.text_of("")?,
        };
        for other in elsewhere {
            for (key, name) in [(HOOKS_PATH, HOOKS), (INCLUDE_LAST, REGISTRY), (INCLUDE, SETTINGS)]
            {
                let old = format!("{other}/{name}");
                if found.entries.has(key, &old) {
                    found.replace(key, &old, &format!("{folder}/{name}"))?;
                }
            }
        }
        Ok(Self { draft: ConfigDraft::of(&found.content()?, site.env)?, folder })
    }

    fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }
}

pub fn add(site: &Site, scripts: &Scripts, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    let config = UserConfig::open(site, plan)?;
    match receipt.mode {
        HookMode::Path => {
            take_hooks_path(site, &config, receipt)?;
            place_forwarders(site, receipt, scripts, plan)?;
        }
        HookMode::Config => give_back_hooks_path(site, &config, receipt, plan)?,
    }
    scripts.place_config_hooks(plan, "")?;
    config.draft.ensure(INCLUDE, &config.path_of(SETTINGS))?;
    for (key, value) in NOTES_SETTINGS {
        config.draft.ensure(key, value)?;
    }
    plan.edit(&site.config_file(), config.draft.content()?, PURPOSE)
}

pub fn remove(site: &Site, receipt: &Receipt, plan: &mut Plan) -> Result<()> {
    let config = UserConfig::open(site, plan)?;
    give_back_hooks_path(site, &config, receipt, plan)?;
    config.draft.remove(INCLUDE, &config.path_of(SETTINGS))?;
    for (key, value) in NOTES_SETTINGS {
        config.draft.remove(key, value)?;
    }
    plan.edit(&site.config_file(), config.draft.content()?, PURPOSE)
}

fn take_hooks_path(site: &Site, config: &UserConfig, receipt: &mut Receipt) -> Result<()> {
    let global = GlobalConfig(site.env);
    let draft = &config.draft;
    let ours = config.path_of(HOOKS);
    let registry = config.path_of(REGISTRY);
    let written = draft.entries.values(HOOKS_PATH).last();
    if written == Some(&ours) {
        // The home may have moved since.
        let from_home = receipt.replaced_hooks_path.as_deref().filter(|it| it.starts_with("~/"));
        if let Some((earlier, path)) = receipt.earlier_hooks.as_mut().zip(from_home) {
            *earlier = text_of(&global.expanded(path))?;
        }
        return draft.ensure(INCLUDE_LAST, &registry);
    }
    let in_force = global.hooks_path()?;
    // One that an include overrides is no place for ours.
    let replaced =
        written.filter(|it| in_force.as_deref().map(PathBuf::from) == Some(global.expanded(it)));
    let is_ours = |path: &str| Path::new(path) == site.folder.join(HOOKS);
    let is_retired = |path: &str| written.is_none() && predecessors::is_gitvows(path);
    // An empty path turns hooks off, and they must stay so.
    let in_force = in_force.map(|it| if it.is_empty() { "/dev/null".into() } else { it });
    receipt.earlier_hooks = in_force.filter(|it| !is_ours(it) && !is_retired(it));
    receipt.replaced_hooks_path = replaced.map(str::to_owned);
    match replaced {
        Some(old) => draft.replace(HOOKS_PATH, old, &ours)?,
        None => draft.append(HOOKS_PATH, &ours)?,
    }
    draft.remove(INCLUDE_LAST, &registry)?;
    draft.append(INCLUDE_LAST, &registry)
}

fn place_forwarders(
    site: &Site,
    receipt: &Receipt,
    scripts: &Scripts,
    plan: &mut Plan,
) -> Result<()> {
    let earlier = receipt.earlier_hooks.as_deref();
    let replaced = if receipt.replaced_hooks_path.is_some() { earlier } else { None };
    let registry = site.text_of(REGISTRY)?;
    let ask_git = GlobalConfig(site.env).sets_hooks_path_conditionally()?;
    let usual = Forwarding { earlier, replaced, ask_git, registry: Some(&registry) };
    let everyone_has = |name: &str| {
        let shared = earlier.map(Path::new).filter(|path| path.is_absolute());
        shared.is_some_and(|folder| scripts::is_executable(&folder.join(name)))
    };
    scripts.place_forwarders(plan, HOOKS, &usual, everyone_has)?;
    // This folder stays in force even if the user sets another global path, so it has to look.
    scripts.place_forwarders(plan, ALL_HOOKS, &Forwarding { ask_git: true, ..usual }, |_| true)?;
    let setting = section(HOOKS_PATH, &site.text_of(ALL_HOOKS)?);
    plan.place(&site.folder.join(ALL_HOOKS_SETTING), &setting, PLAIN, PURPOSE)?;

    if site.env.which("git-lfs").is_some() {
        let remark = "`git lfs install` stops at our hooks. Add --skip-repo, and they do the rest.";
        plan.remarks.push(remark.into());
    }
    Ok(())
}

fn give_back_hooks_path(
    site: &Site,
    config: &UserConfig,
    receipt: &Receipt,
    plan: &mut Plan,
) -> Result<()> {
    let draft = &config.draft;
    let ours = config.path_of(HOOKS);
    match &receipt.replaced_hooks_path {
        Some(old) if draft.entries.has(HOOKS_PATH, &ours) => draft.replace(HOOKS_PATH, &ours, old),
        _ => draft.remove(HOOKS_PATH, &ours),
    }?;
    draft.remove(INCLUDE_LAST, &config.path_of(REGISTRY))?;
    plan.discard(&site.folder.join(REGISTRY), PURPOSE)?;
    plan.discard(&site.folder.join(ALL_HOOKS_SETTING), PURPOSE)
}
