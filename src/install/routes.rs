//! How each event in a repository reaches git-vow, if it does.

use std::path::{Path, PathBuf};

use super::hook_managers;
use super::scripts::{self, CONFIG_PREFIX, PROBE, SERVED};
use super::site::Site;
use crate::base::error::Result;
use crate::base::words::Words;
use crate::base::{files, process, text};
use crate::git::config::{Entries, HOOKS_PATH, runs_config_hooks};
use crate::git::{GlobalConfig, Repo};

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

/// How firmly one of git's events leads to us.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RouteStrength {
    None,
    /// Until someone sets a hooks path.
    File,
    /// Through the repository's own installation, which wins over a hooks path in its config.
    PinnedFile,
    /// Whatever the hooks path is.
    Config,
}

/// What is wrong, and the command that mends it.
pub struct Fault {
    pub why: String,
    pub mend: String,
}

/// Why git would not run our hooks in this repository, if it would not.
pub fn why_not_recorded(repo: &Repo) -> Result<Option<String>> {
    let fault = Routes::of(repo)?.fault()?;
    Ok(fault.map(|Fault { why, mend }| format!("{why}; to mend it, run: {mend}")))
}

pub fn reach_of(repo: &Repo, hook: &str) -> Result<RouteStrength> {
    let routes = Routes::of(repo)?;
    Ok(match routes.route(hook) {
        None => RouteStrength::None,
        Some(_) if routes.is_in_config(hook) => RouteStrength::Config,
        Some(_) if routes.folder.starts_with(Site::nearest(repo).folder) => {
            RouteStrength::PinnedFile
        }
        Some(_) => RouteStrength::File,
    })
}

impl<'a> Routes<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        Ok(Self {
            repo,
            folder: repo.hooks_folder()?,
            settings: repo.all_settings()?,
            has_config_hooks: runs_config_hooks(repo.env())?,
        })
    }

    /// Whether some event reaches us only because git runs the hooks in its config.
    pub fn relies_on_config(&self) -> bool {
        SERVED.iter().any(|name| matches!(self.route(name), Some(Route::Config)))
    }

    /// What keeps an event from reaching us, found by reading files and with no hook run.
    pub fn fault(&self) -> Result<Option<Fault>> {
        let user = Site::user(self.repo.env())?;
        let own = Site::nearest(self.repo);
        let is_ours = self.folder.starts_with(&user.folder) || self.folder.starts_with(&own.folder);
        let lost = SERVED.iter().find(|name| self.route(name).is_none());
        let broken = if is_ours { scripts::first_broken(&self.folder) } else { None };
        let Some(file) = broken.or(lost.map(|name| self.folder.join(name))) else {
            return Ok(None);
        };
        let what = match self.settings.values(HOOKS_PATH).last() {
            Some(path) if !is_ours => format!("{HOOKS_PATH} is {}", text::shell_word(path)),
            None if !own.is_installed() => "git-vow's git hooks are not installed".into(),
            _ => what_happened_to(&file),
        };
        let why = match lost {
            Some(_) => format!(
                "your own commits here will not be recorded, and agents' get no trailers, because {what}"
            ),
            None => format!("repositories' own {} hooks no longer run: {what}", files::name(&file)),
        };
        Ok(Some(Fault { why, mend: self.reinstall()? }))
    }

    /// The command that puts our hooks back for this repository.
    pub fn reinstall(&self) -> Result<String> {
        let user = Site::user(self.repo.env())?;
        let own = Site::as_installed(self.repo)?;
        let is_local = self.repo.hooks_paths()?.pop() != GlobalConfig(user.env).hooks_path()?;
        let has_own = is_local || own.is_installed();
        Ok(if has_own && !(user.is_installed() && self.folder.starts_with(&user.folder)) {
            format!("git vow install {} --git -y", own.option())
        } else {
            "git vow install -y".into()
        })
    }

    /// Fires each hook, and no one else's. Returns the first that does not start git-vow, with
    /// what it said.
    pub fn first_not_firing(&self) -> Result<Option<(&'static str, String)>> {
        for name in SERVED.iter() {
            let said = match self.route(name) {
                Some(Route::Chained(file)) => self.run_directly(&file),
                Some(Route::File) => self.repo.fire_hook(name, PROBE, &self.all_off_but(""))?,
                Some(Route::Config) => {
                    let mut settings = self.all_off_but(&format!("{CONFIG_PREFIX}{name}"));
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

    /// Settings that turn off the other hooks that are declared in git's config.
    fn all_off_but(&self, spared: &str) -> Vec<String> {
        let declared = self.settings.0.iter().filter_map(|(key, _)| key.strip_suffix(".event"));
        let others = declared.filter(|hook| hook.starts_with("hook.") && *hook != spared);
        others.map(|hook| format!("{hook}.enabled=false")).collect()
    }

    fn route(&self, name: &str) -> Option<Route> {
        let file = self.folder.join(name);
        if (scripts::is_executable(&file) && scripts::is_ours(&file))
            || hook_managers::is_joined(&file)
        {
            return Some(Route::File);
        }
        match hook_managers::chained_by(&file) {
            Some(legacy) => Some(Route::Chained(legacy)),
            None => self.is_in_config(name).then_some(Route::Config),
        }
    }

    fn is_in_config(&self, name: &str) -> bool {
        let ours = format!("{CONFIG_PREFIX}{name}");
        let is_off = |hook: &str| {
            let key = format!("{hook}.enabled");
            self.settings.values(&key).last().is_some_and(|it| Words("false no off 0").contains(it))
        };
        self.has_config_hooks
            && self.settings.has(&format!("{ours}.event"), name)
            && !is_off(&ours)
            && !is_off(&format!("hook.{name}"))
    }

    fn run_directly(&self, hook: &Path) -> Option<String> {
        let output = process::output(self.repo.env().command(hook).arg(PROBE), &[]).ok()?;
        Some(text::decode(&output.stderr))
    }
}

fn what_happened_to(hook: &Path) -> String {
    if scripts::is_executable(hook) {
        format!("another tool replaced {}", hook.display())
    } else {
        format!("{} is missing or not executable", hook.display())
    }
}
