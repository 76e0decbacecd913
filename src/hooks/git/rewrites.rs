//! The hooks that see history being rewritten, whoever runs git. With no records, there is nothing
//! to carry from one commit to another.

use super::context::GitContext;
use crate::base::error::Result;
use crate::git::rewriting;
use crate::notes::carry::{self, origin};
use crate::record::Records;

pub fn before_commit(ctx: &GitContext) -> Result<()> {
    if Records::open(ctx.repo)?.is_empty() { Ok(()) } else { origin::before_commit(ctx.repo) }
}

pub fn after_commit(ctx: &GitContext) -> Result<()> {
    let records = Records::open(ctx.repo)?;
    if records.is_empty() { Ok(()) } else { origin::after_commit(&records) }
}

/// `post-applypatch`.
pub fn after_patch(ctx: &GitContext) -> Result<()> {
    let records = Records::open(ctx.repo)?;
    if records.is_empty() { Ok(()) } else { origin::after_patch(&records) }
}

/// `post-rewrite`.
pub fn after_rewrite(ctx: &GitContext) -> Result<()> {
    if Records::open(ctx.repo)?.is_empty() {
        return Ok(());
    }
    let pairs = rewriting::rewritten(ctx.hook.input);
    match ctx.argument(0) {
        "rebase" => {
            carry::after_rebase(ctx.repo, &pairs)?;
            origin::release_held(ctx.repo)
        }
        _ => carry::after_amend(ctx.repo, &pairs),
    }
}
