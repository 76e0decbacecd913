//! `pre-push`.

use super::git_hook::{Hook, Passage};
use crate::error::Result;
use crate::git::Repo;
use crate::record::signature;

/// The only place that signs, because a hardware key asks for a touch each time.
pub fn before_push(hook: &Hook) -> Result<Passage> {
    let repo = Repo::current(hook.env)?;
    if repo.is_enabled()? {
        signature::sign_pushed(&repo, hook.word(0), hook.input, hook.tell)?;
    }
    Ok(Passage::Open)
}
