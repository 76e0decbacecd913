//! The changes that a checkout's files have had while no agent's call could have made them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use crate::base::error::Result;
use crate::base::{files, state};
use crate::git::{Leaf, Repo};

const MAX_KEPT: usize = 5000;

/// One file, between two looks at it. Unlike a line's origin, it also tells who removed something.
#[derive(Clone, Serialize, Deserialize)]
pub struct PersonsEdit {
    pub path: PathBuf,
    pub old: Option<Leaf>,
    pub new: Option<Leaf>,
    /// The same for all that one look has found.
    #[serde(with = "time::serde::rfc3339")]
    pub seen_at: OffsetDateTime,
}

impl PersonsEdit {
    /// Oldest first. Without them, all of a file's change counts as that of an agent who touched it.
    pub fn all(repo: &Repo) -> Vec<Self> {
        files::json_if_readable(&state::PERSONS_EDITS.path(repo)).unwrap_or_default()
    }

    pub(super) fn note(repo: &Repo, mut new: Vec<Self>) -> Result<()> {
        // JSON has no room for other names.
        new.retain(|edit| edit.old != edit.new && edit.path.to_str().is_some());
        if new.is_empty() {
            return Ok(());
        }
        let all = [Self::all(repo), new].concat();
        let latest = &all[all.len().saturating_sub(MAX_KEPT)..];
        files::save_json(&state::PERSONS_EDITS.path(repo), &latest)
    }

    pub(super) fn keep_only(repo: &Repo, is_wanted: impl Fn(&Self) -> bool) -> Result<()> {
        let (kept, spent): (Vec<_>, Vec<_>) = Self::all(repo).into_iter().partition(is_wanted);
        if spent.is_empty() {
            Ok(())
        } else {
            files::save_json(&state::PERSONS_EDITS.path(repo), &kept)
        }
    }
}
