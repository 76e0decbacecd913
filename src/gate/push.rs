//! `pre-push`.

use super::git_hook::{Hook, Passage};
use crate::error::Result;
use crate::git::Repo;
use crate::record::{Extent, signature};

/// The only place that signs, because a hardware key asks for a touch each time.
pub fn before_push(hook: &Hook) -> Result<Passage> {
    let repo = Repo::current(hook.env)?;
    if repo.is_enabled()? {
        let trees = repo.pushed_trees(hook.word(0), hook.input)?;
        signature::sign(&repo, &trees, Extent::Full, hook.tell)?;
    }
    Ok(Passage::Open)
}
