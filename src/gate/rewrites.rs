//! The hooks that see history being rewritten.

use super::git_hook::Hook;
use crate::error::Result;
use crate::git::{Repo, rewriting};
use crate::record::Records;
use crate::rewrite::{self, origin};

/// Called for every hook but `pre-push`, whoever runs git.
pub fn follow(hook: &Hook) -> Result<()> {
    let pairs = rewriting::rewritten(hook.input);
    let act: &dyn Fn(&Records) -> Result<()> = match (hook.name, hook.word(0)) {
        ("prepare-commit-msg", _) => &|records| origin::before_commit(records.repo),
        ("post-commit", _) => &origin::after_commit,
        ("post-applypatch", _) => &origin::after_patch,
        ("post-rewrite", "rebase") => &|records| rewrite::after_rebase(records.repo, &pairs),
        ("post-rewrite", _) => &|records| rewrite::after_amend(records.repo, &pairs),
        _ => return Ok(()),
    };
    let repo = Repo::current(hook.env)?;
    let records = Records::open(&repo)?;
    if records.is_empty() { Ok(()) } else { act(&records) }
}
