//! An open repository. The other files of this module give it most of its methods.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::program::Git;
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::state::{GitDirs, StandIn};

pub struct Repo {
    pub(super) env: Env,
    pub(super) objects: gix::Repository,
    pub(super) git_dir: PathBuf,
    pub(super) common_dir: PathBuf,
    pub(super) work_tree: Option<PathBuf>,
    pub(super) cache: Cache,
    pub(super) stand_in: Option<StandIn>,
}

/// What is read from git's config once, when it is first needed.
#[derive(Default)]
pub(super) struct Cache {
    pub conversion: OnceCell<Conversion>,
    pub committer: OnceCell<Committer>,
}

/// What git's config says about converting files. A scan asks for each file.
pub(super) struct Conversion {
    pub attributes_file: PathBuf,
    pub strips_crlf: bool,
    pub adds_crlf: bool,
}

pub(super) struct Committer {
    pub name: String,
    pub email: String,
}

impl Repo {
    pub fn env(&self) -> &Env {
        &self.env
    }

    pub fn work_tree(&self) -> Result<&Path> {
        self.work_tree.as_deref().ok_or_else(|| {
            Error::new("this needs a work tree").hint("run it in a checkout, outside .git")
        })
    }

    /// Not so in a bare repository's linked worktree, or inside a checkout's `.git`.
    pub fn is_bare(&self) -> Result<bool> {
        Ok(self.work_tree.is_none()
            && self.git(["rev-parse", "--is-bare-repository"]).answer()?.as_deref() == Some("true"))
    }

    /// The same for all of a repository's worktrees, so it identifies the repository.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// Git's name for a linked worktree, which outlasts a move. Empty for the main one.
    pub fn worktree_name(&self) -> &str {
        if self.git_dir == self.common_dir { "" } else { files::name(&self.git_dir) }
    }

    /// Our own reads and writes are none of the user's hooks' business.
    pub(super) fn git<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Git {
        let mut git = self.git_as_configured();
        git.args(["-c", "core.hooksPath=/dev/null"]).args(args);
        git
    }

    pub(super) fn git_as_configured(&self) -> Git {
        let mut git = Git::new(&self.env);
        git.repository(&self.git_dir, self.work_tree.as_deref());
        git
    }

    /// A key of the repository's own config file.
    pub(super) fn own_setting(&self, key: &str) -> Option<String> {
        self.objects.config_snapshot().string(key).map(|value| value.to_string())
    }

    pub(super) fn own_switch(&self, key: &str) -> Option<bool> {
        self.objects.config_snapshot().boolean(key)
    }

    /// Neither shallow nor partial.
    pub fn is_whole(&self) -> bool {
        !self.is_shallow() && !self.is_partial_clone()
    }

    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").exists()
    }

    pub(super) fn is_partial_clone(&self) -> bool {
        let is_promisor =
            |remote| self.own_switch(&format!("remote.{remote}.promisor")) == Some(true);
        self.own_setting("extensions.partialClone").is_some()
            || self.objects.remote_names().into_iter().any(is_promisor)
    }
}

impl GitDirs for Repo {
    fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    fn stand_in(&self) -> Option<&StandIn> {
        self.stand_in.as_ref()
    }
}
