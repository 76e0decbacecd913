//! The hooks that see history being rewritten.

use super::git_hook::Hook;
use crate::error::Result;

/// Called for every hook but `pre-push`, whoever runs git.
pub fn follow(_hook: &Hook) -> Result<()> {
    Ok(())
}
