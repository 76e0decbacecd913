//! The work that a command could lose: what is not committed, and what only one branch holds.

use std::path::PathBuf;

use super::Repo;
use crate::error::Result;

/// A file or folder whose content no commit holds.
#[derive(Clone, Debug)]
pub struct Uncommitted {
    /// Absolute.
    pub path: PathBuf,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Changed,
    Untracked,
    Ignored,
}

impl Repo {
    /// A deleted file is not among them: undoing that loses nothing.
    pub fn uncommitted(&self, with_ignored: bool) -> Result<Vec<Uncommitted>> {
        let root = self.work_tree()?;
        let mut options = vec!["--untracked-files=normal", "--ignore-submodules=untracked"];
        options.extend(with_ignored.then_some("--ignored=matching"));
        let entries = self.status(&options)?.into_iter().filter_map(|(status, path)| {
            let state = match &status {
                b" D" | b"D " => return None,
                b"??" => State::Untracked,
                b"!!" => State::Ignored,
                _ => State::Changed,
            };
            Some(Uncommitted { path: root.join(path), state })
        });
        Ok(entries.collect())
    }

    /// The newest commit that nothing would hold any more if a branch, or else `HEAD`, were
    /// removed or moved to another revision. Our own refs do not count as holding it.
    pub fn orphaned_by(
        &self,
        branch: Option<&str>,
        moved_to: Option<&str>,
    ) -> Result<Option<String>> {
        let tip = branch.map_or("HEAD".to_owned(), |name| format!("refs/heads/{name}"));
        let branch = branch.map(str::to_owned).or(self.checked_out_branch()?);
        let mut git = self.git(["rev-list", "--max-count=1", &tip, "--not"]);
        git.args(branch.map(|name| format!("--exclude={name}")));
        git.args(["--branches", "--tags", "--remotes", "--end-of-options"]).args(moved_to);
        let newest = git.args(["--"]).bytes()?;
        Ok(Some(crate::text::decode(newest.trim_ascii())).filter(|id| !id.is_empty()))
    }

    pub fn newest_stash(&self) -> Result<Option<String>> {
        Ok(self.target_of("refs/stash")?.map(|id| id.to_string()))
    }
}
