//! What a verdict has learnt of the things that only its checkout has.

use std::collections::BTreeSet;

/// Each by its path from the root.
#[derive(Clone, Debug, Default)]
pub struct LocalThings {
    /// Those that a pass may lean on.
    pub present: BTreeSet<String>,
    /// Those that no run has done without.
    pub untried: BTreeSet<String>,
    /// Those that a pass in this worktree has ever been shown to need.
    pub once_needed: BTreeSet<String>,
}
