//! How a ref came to be where it is.

use super::{Oid, Repo};
use crate::error::Result;

/// One entry of a reflog.
#[derive(Debug)]
pub struct Move {
    pub to: Oid,
    /// Seconds since 1970.
    pub at: i64,
    /// Such as `commit (amend): Subject`.
    pub reason: String,
}

impl Move {
    pub fn is_amend(&self) -> bool {
        self.reason.starts_with("commit (amend)")
    }

    pub fn is_pick(&self) -> bool {
        ["commit (cherry-pick)", "cherry-pick"].iter().any(|it| self.reason.starts_with(it))
    }

    /// Whether it made a commit that is no copy of another.
    pub fn is_new_commit(&self) -> bool {
        let is_merge = self.reason.starts_with("merge") && self.reason.contains(": Merge made");
        let is_plain = ["commit", "revert"].iter().any(|it| self.reason.starts_with(it));
        is_merge || is_plain && !self.is_pick()
    }
}

impl Repo {
    /// The latest first. Empty where git keeps no reflog.
    pub fn moves_of(&self, name: &str, limit: usize) -> Result<Vec<Move>> {
        let mut git = self.git(["log", "--walk-reflogs", "--no-show-signature", "--date=unix"]);
        git.args(["--format=%H %gd %gs", &format!("-{limit}"), name, "--"]);
        let entry = |line: &str| {
            let (id, rest) = line.split_once(' ')?;
            let (at, reason) = rest.split_once("@{")?.1.split_once("} ")?;
            Some(Move { to: Oid::parse(id).ok()?, at: at.parse().ok()?, reason: reason.into() })
        };
        Ok(git.answer()?.unwrap_or_default().lines().filter_map(entry).collect())
    }
}
