//! How `HEAD` came to be where it is.

use super::{Oid, Repo};
use crate::error::Result;

/// An entry of `HEAD`'s reflog.
#[derive(Debug)]
pub struct Move {
    pub commit: Oid,
    /// Seconds since 1970.
    pub at: i64,
    /// Such as `commit (amend): Subject`.
    action: String,
}

impl Move {
    pub fn is_amend(&self) -> bool {
        self.action.starts_with("commit (amend)")
    }

    pub fn is_pick(&self) -> bool {
        ["commit (cherry-pick)", "cherry-pick"].iter().any(|it| self.action.starts_with(it))
    }

    /// Whether it made a commit that is no copy of another.
    pub fn is_new_commit(&self) -> bool {
        let is_merge = self.action.starts_with("merge") && self.action.contains(": Merge made");
        let is_plain = ["commit", "revert"].iter().any(|it| self.action.starts_with(it));
        is_merge || is_plain && !self.is_pick()
    }
}

impl Repo {
    /// The latest first. Empty where git keeps no reflog.
    pub fn head_moves(&self, limit: usize) -> Result<Vec<Move>> {
        let mut git = self.git(["log", "--walk-reflogs", "--no-show-signature", "--date=unix"]);
        git.args(["--format=%H %gd %gs", &format!("-{limit}"), "HEAD", "--"]);
        let entry = |line: &str| {
            let (commit, rest) = line.split_once(" HEAD@{")?;
            let (at, action) = rest.split_once("} ")?;
            Some(Move {
                commit: Oid::parse(commit).ok()?,
                at: at.parse().ok()?,
                action: action.into(),
            })
        };
        Ok(git.answer()?.unwrap_or_default().lines().filter_map(entry).collect())
    }

    /// Whether the work tree holds changes that git took from other commits for one to come.
    pub fn is_combining(&self) -> bool {
        self.is_squashing() || self.git_dir.join("MERGE_MSG").exists()
    }

    pub fn is_squashing(&self) -> bool {
        self.git_dir.join("SQUASH_MSG").exists()
    }
}
