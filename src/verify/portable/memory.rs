//! What this worktree's passes were shown to need. Only here can it be seen that such a thing was
//! taken away, since no other checkout ever had it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::{files, state};
use crate::git::Repo;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    /// From the root, those that are still there.
    pub needed: BTreeSet<String>,
    /// Also those that are gone.
    pub once_needed: BTreeSet<String>,
    /// A digest of the suspects that were last tried. Empty for none.
    pub tried: String,
}

impl Memory {
    pub fn read(repo: &Repo) -> Self {
        files::json_if_readable(&state::LOCAL_NEEDS.path(repo)).unwrap_or_default()
    }

    pub fn needs(&self, path: &Path) -> bool {
        self.needed.contains(&*path.to_string_lossy())
    }

    /// Without it, the next turn only looks again.
    pub fn save(&self, repo: &Repo) {
        if *self != Self::read(repo) {
            let _ = files::save_json(&state::LOCAL_NEEDS.path(repo), self);
        }
    }
}
