//! How a ref came to be where it is.

use std::os::unix::fs::MetadataExt;

use super::{Oid, Repo};
use crate::error::{Context, Result};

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
        let is_plain = ["commit", "revert"].iter().any(|it| self.reason.starts_with(it));
        self.is_clean_merge() || is_plain && !self.is_pick()
    }

    /// Whether git made a commit's content by itself, with nothing staged by anyone.
    pub fn is_mechanical(&self) -> bool {
        self.is_clean_merge() || self.reason.starts_with("revert")
    }

    fn is_clean_merge(&self) -> bool {
        let merges = ["merge", "pull"].iter().any(|it| self.reason.starts_with(it));
        merges && self.rebase_step().is_none() && self.reason.contains(": Merge made")
    }

    /// The `pick` of `rebase (pick): Subject`, or of `pull --rebase (pick): Subject`.
    pub fn rebase_step(&self) -> Option<&str> {
        let (action, _) = self.reason.split_once(": ")?;
        let (command, step) = action.strip_suffix(')')?.rsplit_once(" (")?;
        (command != "commit").then_some(step)
    }
}

impl Repo {
    /// Told by a file's time alone, so it may be wrong in saying yes.
    pub fn head_may_have_moved_since(&self, second: i64) -> bool {
        let logs = ["logs/HEAD", "reftable/tables.list"].map(|it| self.git_dir.join(it));
        // A file system's clock runs behind the system's, and some count in two seconds.
        logs.iter().any(|log| log.metadata().is_ok_and(|it| it.mtime() >= second - 2))
    }

    /// The author and the date, which every copy of a commit keeps.
    pub fn author_line(&self, id: Oid) -> Result<String> {
        let action = || format!("read commit {id}");
        let commit = self.objects.find_commit(id.0).trying_to(action())?;
        let author = commit.author().trying_to(action())?;
        Ok(format!("{} <{}> {}", author.name, author.email, author.seconds()))
    }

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
