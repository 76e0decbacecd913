//! How each event in a repository reaches git-vow, if it does.

use std::path::{Path, PathBuf};

use super::scripts::{self, CONFIG_PREFIX, PROBE, SERVED};
use super::{Site, joining};
use crate::error::Result;
use crate::git::config::{Entries, HOOKS_PATH, runs_config_hooks};
use crate::git::{GlobalConfig, Repo};
use crate::{process, text};

pub struct Routes<'a> {
    repo: &'a Repo,
    pub folder: PathBuf,
    pub settings: Entries,
    has_config_hooks: bool,
}

enum Route {
    File,
    /// Another tool's hook runs this file of ours.
    Chained(PathBuf),
    Config,
}

/// What is wrong, and the command that mends it.
pub struct Fault {
    pub why: String,
    pub mend: String,
}

/// Why git would not run our hooks in this repository, if it would not.
pub fn why_not_recorded(repo: &Repo) -> Result<Option<String>> {
    Ok(Routes::of(repo)?.displacement()?.map(|Fault { why, mend }| {
        format!("commits here will not be recorded, because {why}; to mend it, run: {mend}")
    }))
}

impl<'a> Routes<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        let (folder, settings) = (repo.hooks_folder()?, repo.all_settings()?);
        Ok(Self { repo, folder, settings, has_config_hooks: runs_config_hooks(repo.env())? })
    }

    /// Whether some event reaches us only because git runs the hooks in its config.
    pub fn relies_on_config(&self) -> bool {
        SERVED.split_whitespace().any(|name| matches!(self.route(name), Some(Route::Config)))
    }

    /// Found by reading files, with nothing run.
    pub fn displacement(&self) -> Result<Option<Fault>> {
        let Some(name) = SERVED.split_whitespace().find(|name| self.route(name).is_none()) else {
            return Ok(None);
        };
        let (user, own) = (Site::user(self.repo.env())?, Site::nearest(self.repo));
        let file = self.folder.join(name);
        let is_users = self.folder.starts_with(&user.folder);
        let path = self.repo.hooks_paths()?.pop();
        let why = match &path {
            Some(path) if !is_users && !self.folder.starts_with(&own.folder) => {
                format!("{HOOKS_PATH} is {}", text::shell_word(path))
            }
            None if !own.is_installed() => "git-vow's git hooks are not installed".into(),
            _ if scripts::is_executable(&file) => {
                format!("another tool replaced {}", file.display())
            }
            _ => format!("{} is missing or not executable", file.display()),
        };
        let is_local = path != GlobalConfig(self.repo.env()).hooks_path()?;
        let mend = match own.option() {
            _ if is_users || !(is_local || own.is_installed()) => "git vow install -y".into(),
            option => format!("git vow install {option} --git -y"),
        };
        Ok(Some(Fault { why, mend }))
    }

    /// Fires each hook, and no one else's. Returns the first that does not start git-vow, with
    /// what it said.
    pub fn first_silent(&self) -> Result<Option<(&'static str, String)>> {
        let declared = self.settings.0.iter().filter_map(|(key, _)| key.strip_suffix(".event"));
        let off = |hook: &str| format!("{hook}.enabled=false");
        let declared: Vec<_> = declared.filter(|key| key.starts_with("hook.")).collect();
        for name in SERVED.split_whitespace() {
            let ours = format!("{CONFIG_PREFIX}{name}");
            let others = declared.iter().filter(|hook| **hook != ours).map(|hook| off(hook));
            let mut settings: Vec<_> = others.collect();
            let said = match self.route(name) {
                Some(Route::Chained(file)) => self.run_directly(&file),
                Some(Route::File) => {
                    settings.push(off(&ours));
                    self.repo.fire_hook(name, PROBE, &settings)?
                }
                Some(Route::Config) => {
                    settings.push(format!("{HOOKS_PATH}=/dev/null"));
                    self.repo.fire_hook(name, PROBE, &settings)?
                }
                None => None,
            };
            let said = said.unwrap_or_default();
            if !said.lines().any(|line| line.starts_with("git-vow ")) {
                return Ok(Some((name, text::one_line(&said))));
            }
        }
        Ok(None)
    }

    fn route(&self, name: &str) -> Option<Route> {
        let file = self.folder.join(name);
        if scripts::is_executable(&file) && scripts::is_ours(&file) || joining::is_joined(&file) {
            return Some(Route::File);
        }
        let ours = format!("{CONFIG_PREFIX}{name}");
        let is_off = |hook: &str| {
            let key = format!("{hook}.enabled");
            self.settings.values(&key).last().is_some_and(|it| text::lists("false no off 0", it))
        };
        let is_declared = self.settings.has(&format!("{ours}.event"), name)
            && !is_off(&ours)
            && !is_off(&format!("hook.{name}"));
        (joining::chained_by(&file).map(Route::Chained))
            .or((self.has_config_hooks && is_declared).then_some(Route::Config))
    }

    fn run_directly(&self, hook: &Path) -> Option<String> {
        let output = process::output(self.repo.env().command(hook).arg(PROBE), &[]).ok()?;
        Some(text::decode(&output.stderr))
    }
}
