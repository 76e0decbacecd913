//! Whom an installation is for, and where it keeps its own files.

use std::path::{Path, PathBuf};

use super::names::{HOOKS, RECEIPT, SETTINGS};
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::base::{files, state};
use crate::git::config::HOOKS_PATH;
use crate::git::{GlobalConfig, Repo};

/// After a git folder, the pattern for those of its linked worktrees.
pub const OTHER_WORKTREES: &str = "/worktrees/*";

pub struct Site<'a> {
    pub(super) env: &'a Env,
    pub(super) folder: PathBuf,
    /// `None` for all of a user's repositories.
    pub(super) repo: Option<&'a Repo>,
    pub(super) one_worktree: bool,
}

impl<'a> Site<'a> {
    /// Fails if git cannot read its config.
    pub fn user(env: &'a Env) -> Result<Self> {
        // The data folder may have been elsewhere when we were installed.
        let config = GlobalConfig(env).entries()?;
        let named = config.values(HOOKS_PATH).chain(config.values("include.path"));
        let found = named
            .filter_map(|path| Path::new(path).parent())
            .find(|folder| folder.ends_with("git-vow") && folder.join(RECEIPT).exists());
        let folder = found.unwrap_or(&env.data_dir).to_owned();
        Ok(Self { env, folder, repo: None, one_worktree: false })
    }

    pub fn repository(repo: &'a Repo) -> Self {
        let folder = state::REPOSITORY_INSTALLATION.path(repo);
        Self { env: repo.env(), folder, repo: Some(repo), one_worktree: false }
    }

    pub fn worktree(repo: &'a Repo) -> Self {
        let folder = state::WORKTREE_INSTALLATION.path(repo);
        Self { folder, one_worktree: true, ..Self::repository(repo) }
    }

    /// The installation that serves this worktree alone, or else its repository's.
    pub fn nearest(repo: &'a Repo) -> Self {
        let worktree = Self::worktree(repo);
        let repository = Self::repository(repo);
        let is_apart = worktree.is_installed() && worktree.folder != repository.folder;
        if is_apart { worktree } else { repository }
    }

    /// As [`Self::nearest`], but also tells the main worktree's installation from the repository's,
    /// which have one folder.
    pub(super) fn as_installed(repo: &'a Repo) -> Result<Self> {
        let nearest = Self::nearest(repo);
        let settings = repo.all_settings()?;
        let ours = Path::new(state::INSTALLATION_NAME).join(SETTINGS);
        let mut includes = settings.0.iter().filter(|(_, value)| Path::new(value) == ours);
        let is_alone = includes.clone().next().is_some()
            && !includes.any(|(key, _)| key.ends_with(&format!("{OTHER_WORKTREES}.path")));
        let is_in_main = repo.worktree_name().is_empty();
        Ok(if is_alone && is_in_main { Self::worktree(repo) } else { nearest })
    }

    pub fn is_installed(&self) -> bool {
        self.folder.join(RECEIPT).exists()
    }

    pub fn is_for_user(&self) -> bool {
        self.repo.is_none()
    }

    /// The option of `install` and `uninstall` that names it.
    pub fn option(&self) -> &'static str {
        match self.repo {
            None => "--user",
            Some(_) if self.one_worktree => "--worktree",
            Some(_) => "--repo",
        }
    }

    /// One of our files, as a setting or a script names it.
    pub(super) fn text_of(&self, name: &str) -> Result<String> {
        text_of(&self.folder.join(name)).map(|path| path.trim_end_matches('/').to_owned())
    }

    /// What moves when the repository or the home is moved.
    pub(super) fn base(&self) -> Option<&Path> {
        self.repo.map_or(Some(self.env.home.as_path()), |repo| repo.common_dir().parent())
    }

    /// The config file that gets our entries.
    pub(super) fn config_file(&self) -> PathBuf {
        match self.repo {
            Some(repo) => repo.common_dir().join("config"),
            None => self.global_config_in_use().unwrap_or_else(|| GlobalConfig(self.env).path()),
        }
    }

    /// Also true if our folder is gone, or the user's config was copied from another machine.
    pub(super) fn has_traces(&self) -> bool {
        self.is_installed() || (self.is_for_user() && self.global_config_in_use().is_some())
    }

    /// The one that has our entries, which git stops writing to if the other appears.
    fn global_config_in_use(&self) -> Option<PathBuf> {
        GlobalConfig(self.env).files().into_iter().find(|file| {
            let text = files::text_if_readable(file).unwrap_or_default();
            text.contains(&format!("/git-vow/{SETTINGS}"))
        })
    }
}

/// The work tree at hand, or each that a bare repository has.
pub fn checkouts(repo: &Repo) -> Result<Vec<PathBuf>> {
    if !repo.is_bare()? {
        return Ok(vec![repo.work_tree()?.to_owned()]);
    }
    Ok(repo.worktrees()?.into_iter().map(|it| it.root).filter(|root| root.is_dir()).collect())
}

/// Where a person runs git for this repository, and so where git runs its hooks.
pub fn top_of(repo: &Repo) -> &Path {
    repo.work_tree().unwrap_or(repo.common_dir())
}

/// Whether a hooks path is that of a repository's or a worktree's installation.
pub fn is_repositorys_hooks(path: &str) -> bool {
    Path::new(path).ends_with(Path::new(state::INSTALLATION_NAME).join(HOOKS))
}

pub fn text_of(path: &Path) -> Result<String> {
    path.to_str().filter(|text| !text.contains('\n')).map(str::to_owned).ok_or_else(|| {
        Error::new(format!("{} cannot be written into a setting", path.display()))
            .because("it is not UTF-8, or has a line break")
            .hint("rename the folder; for a repository, `git vow install --user` works as it is")
    })
}
