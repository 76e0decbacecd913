//! Setting up for one user, and undoing it. Both are planned in full before anything changes.

mod agent_settings;
mod change;
mod hooks;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::env::Env;
use crate::error::{Context, Error, Result};
use crate::files;
use crate::git::{GlobalConfig, Repo};
pub use change::Change;

const RECEIPT: &str = "install.json";
const HOOKS_PATH: &str = "core.hooksPath";
const REWRITE_REF: &str = "notes.rewriteRef";
/// A pattern, because with the exact name git warns on every amend wherever the ref is absent.
const OUR_NOTES: &str = "refs/notes/vow*";

/// What `uninstall` must know and cannot see.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Receipt {
    /// The value of `core.hooksPath` that ours replaced, as it was written.
    replaced_hooks_path: Option<String>,
    /// The hooks path that was in force, from any config file.
    earlier_hooks: Option<String>,
    /// Files and folders that did not exist.
    created: BTreeSet<PathBuf>,
    /// Agents' settings files, which a variable may have moved.
    settings_files: BTreeSet<(String, PathBuf)>,
}

impl Receipt {
    fn read(env: &Env) -> Result<Self> {
        let receipt = files::read_json(&receipt_file(env));
        Ok(receipt
            .map_err(|error| error.hint("remove that file and run this again"))?
            .unwrap_or_default())
    }
}

fn receipt_file(env: &Env) -> PathBuf {
    env.data_dir.join(RECEIPT)
}

pub fn hooks_folder(env: &Env) -> PathBuf {
    env.data_dir.join("hooks")
}

/// Empty if all is in place.
pub fn plan_install(env: &Env, agents: &[Agent]) -> Result<Vec<Change>> {
    let config = GlobalConfig(env);
    config.check()?;
    let mut receipt = Receipt::read(env)?;
    // A link on `PATH` outlives an upgrade, which the file behind it may not.
    let on_path =
        env.which("git-vow").filter(|it| it.canonicalize().is_ok_and(|it| it == env.executable));
    let executable = on_path.unwrap_or(env.executable.clone());
    let ours = hooks_folder(env).to_string_lossy().into_owned();
    let mut changes = Vec::new();

    let written = config.values(HOOKS_PATH)?.pop();
    if written.as_ref() != Some(&ours) {
        receipt.earlier_hooks = config.effective_path(HOOKS_PATH)?.filter(|it| *it != ours);
        // An empty path turns hooks off, and they must stay so.
        receipt
            .earlier_hooks
            .iter_mut()
            .filter(|it| it.is_empty())
            .for_each(|it| *it = "/dev/null".into());
        receipt.replaced_hooks_path = written.clone();
        changes.push(Change::Setting { key: HOOKS_PATH, old: written, new: Some(ours) });
    }
    if !config.values(REWRITE_REF)?.iter().any(|it| it == OUR_NOTES) {
        changes.push(Change::Setting { key: REWRITE_REF, old: None, new: Some(OUR_NOTES.into()) });
    }
    let mut touched = vec![config.path(), receipt_file(env)];
    for &agent in agents {
        let settings = agent.hook_settings(env);
        let text = files::read_text(&settings.file)?.unwrap_or_default();
        let text = agent_settings::with_hooks(&text, agent, &settings, &executable)?;
        receipt.settings_files.insert((agent.name().into(), settings.file.clone()));
        touched.push(settings.file.clone());
        changes.push(Change::Write {
            path: settings.file,
            text,
            purpose: format!("the hooks for {}", agent.name()),
        });
    }
    let missing = touched.iter().flat_map(|path| path.ancestors()).filter(|path| !path.exists());
    receipt.created.extend(missing.map(PathBuf::from));

    // The receipt and the scripts go first: an interrupted install can then be undone, and no
    // setting ever names a hook that is not there.
    let scripts = hooks::scripts(
        &executable,
        receipt.earlier_hooks.as_deref(),
        config.is_set_conditionally("hooksPath")?,
    );
    let text = serde_json::to_string_pretty(&receipt).trying_to("encode the receipt")?;
    let first = [
        Change::Write { path: receipt_file(env), text, purpose: "what uninstall will undo".into() },
        Change::Hooks { folder: hooks_folder(env), scripts },
    ];
    Ok(first.into_iter().chain(changes).filter(Change::is_needed).collect())
}

/// An error if another config file overrides what was just installed.
pub fn confirm_in_force(env: &Env) -> Result<()> {
    match GlobalConfig(env).effective_path(HOOKS_PATH)? {
        Some(path) if hooks_folder(env) != Path::new(&path) => Err(Error::new("the git hooks are installed but not in force")
            .because(format!("another setting makes {HOOKS_PATH} {path}"))
            .hint(format!("git-vow now forwards to that folder, so remove the setting shown by: git config --show-origin {HOOKS_PATH}"))),
        _ => Ok(()),
    }
}

/// Why git would not run our hooks in this repository, if it would not.
pub fn why_not_recorded(repo: &Repo) -> Result<Option<String>> {
    let ours = hooks_folder(repo.env());
    let in_force = repo.setting(HOOKS_PATH)?.unwrap_or("not set".into());
    if ours != Path::new(&in_force) {
        return Ok(Some(format!(
            "commits here will not be recorded, because {HOOKS_PATH} is {in_force}"
        )));
    }
    let displaced = hooks::names().map(|name| ours.join(name)).find(|path| !hooks::is_ours(path));
    Ok(displaced.map(|it| {
        format!("another tool replaced {}; to put it back, run: git vow install", it.display())
    }))
}

/// Empty if nothing is installed. Records and the ledger stay.
pub fn plan_uninstall(env: &Env) -> Result<Vec<Change>> {
    let config = GlobalConfig(env);
    config.check()?;
    // The data folder may have been elsewhere when we were installed.
    let installed_in =
        config.values(HOOKS_PATH)?.pop().and_then(|it| Some(Path::new(&it).parent()?.to_owned()));
    let installed_in =
        installed_in.filter(|it| it.ends_with("git-vow") && it.join(RECEIPT).exists());
    let env = &Env { data_dir: installed_in.unwrap_or(env.data_dir.clone()), ..env.clone() };
    let receipt = Receipt::read(env)?;
    let ours = hooks_folder(env).to_string_lossy().into_owned();
    let mut changes = Vec::new();
    for (key, value, before) in
        [(HOOKS_PATH, ours, receipt.replaced_hooks_path), (REWRITE_REF, OUR_NOTES.into(), None)]
    {
        if config.values(key)?.contains(&value) {
            changes.push(Change::Setting { key, old: Some(value), new: before });
        }
    }
    for agent in Agent::ALL {
        let usual = agent.hook_settings(env);
        let noted = receipt.settings_files.iter().filter(|(name, _)| name == agent.name());
        for file in BTreeSet::from_iter(noted.map(|(_, file)| file).chain([&usual.file])) {
            let Some(text) = files::read_text(file)? else { continue };
            let settings = crate::agent::HookSettings { file: file.clone(), ..usual };
            let text = agent_settings::without_hooks(&text, agent, &settings)?;
            changes.push(Change::Write {
                path: settings.file,
                text,
                purpose: format!("without the hooks for {}", agent.name()),
            });
        }
    }
    let scripts =
        hooks::names().map(|name| hooks_folder(env).join(name)).filter(|it| hooks::is_ours(it));
    let files: Vec<_> = scripts.chain([receipt_file(env)]).filter(|path| path.exists()).collect();
    let if_empty =
        [hooks_folder(env)].into_iter().chain(receipt.created.into_iter().rev()).collect();
    changes.push(Change::Remove { folder: env.data_dir.clone(), files, if_empty });
    Ok(changes.into_iter().filter(Change::is_needed).collect())
}
