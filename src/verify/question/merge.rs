//! A merge that is about to be committed.

use super::take_back::{Stretch, without};
use crate::base::error::Result;
use crate::git::{Oid, Repo};

/// Its trees.
pub struct Merge {
    pub ancestor: Oid,
    pub theirs: Oid,
}

impl Merge {
    pub fn in_progress(repo: &Repo) -> Result<Option<Self>> {
        let Some(theirs) = repo.target_of("MERGE_HEAD")? else { return Ok(None) };
        let Some(ours) = repo.head()? else { return Ok(None) };
        let Some(ancestor) = repo.common_ancestor(ours.id, theirs)? else { return Ok(None) };
        Ok(Some(Self { ancestor: repo.commit(ancestor)?.tree, theirs: repo.commit(theirs)?.tree }))
    }

    /// `ours` with all that the other side has changed, but for the conflicts.
    pub fn onto(&self, repo: &Repo, ours: Oid) -> Result<Oid> {
        without(repo, ours, &[Stretch { from: self.theirs, to: self.ancestor, written: None }])
    }
}
