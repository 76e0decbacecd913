//! What this worktree's passes were shown to need. Only here can it be seen that such a thing was
//! taken away, since no other checkout ever had it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::suspect::Suspect;
use crate::base::{files, state};
use crate::git::Repo;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    /// From the root, those that are still there.
    pub needed: BTreeSet<String>,
    /// The one of them that a commit has left out. A need of another kind says nothing of a commit.
    pub left_out: Option<String>,
    /// Also those that are gone.
    pub once_needed: BTreeSet<String>,
    /// The version of each that the tests were last tried without.
    pub tried: BTreeMap<String, String>,
}

impl Memory {
    pub fn read(repo: &Repo) -> Self {
        files::json_if_readable(&state::LOCAL_NEEDS.path(repo)).unwrap_or_default()
    }

    pub fn needs(&self, path: &Path) -> bool {
        self.needed.contains(&*path.to_string_lossy())
    }

    pub fn was_left_out(&self, path: &Path) -> bool {
        self.left_out.as_deref() == Some(&*path.to_string_lossy())
    }

    pub fn has_tried(&self, suspect: &Suspect) -> bool {
        self.tried.get(&suspect.key()) == Some(&suspect.version)
    }

    /// Without it, the next turn only looks again.
    pub fn save(&self, repo: &Repo) {
        if *self != Self::read(repo) {
            let _ = files::save_json(&state::LOCAL_NEEDS.path(repo), self);
        }
    }
}
