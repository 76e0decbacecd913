//! A run of fixups. Git makes a commit for each and replaces it with the next, so giving every one
//! the records so far would cost the square of their number. They are held back for the last.

use serde::{Deserialize, Serialize};

use crate::base::error::{Context, Result};
use crate::base::{files, state};
use crate::git::{Oid, Repo};

/// The commits whose records are due to a commit that git is about to replace.
#[derive(Serialize, Deserialize)]
pub(super) struct Held {
    pub on: Oid,
    /// The newest first.
    pub sources: Vec<Oid>,
}

impl Held {
    pub fn keep(&self, repo: &Repo) -> Result<()> {
        files::save_json(&state::HELD_FOLDS.path(repo), self)
    }

    pub fn read(repo: &Repo) -> Option<Self> {
        files::json_if_readable(&state::HELD_FOLDS.path(repo))
    }

    pub fn clear(repo: &Repo) -> Result<()> {
        let path = state::HELD_FOLDS.path(repo);
        std::fs::remove_file(&path).writing(&path)
    }
}
