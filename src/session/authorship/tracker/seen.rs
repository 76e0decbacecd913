//! What the tracker keeps on disk from one hook to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::left_out::LeftOut;
use crate::git::{Oid, Repo};
use crate::session::authorship::calls::Calls;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Seen {
    pub tree: Option<Oid>,
    pub copies: Option<Oid>,
    /// `HEAD`'s tree at the last scan.
    pub head: Option<Oid>,
    /// The tree last kept as a snapshot, and the day, since 1970.
    pub kept: Option<(Oid, i64)>,
    pub kept_copies: Option<Oid>,
    #[serde(rename = "unkept")]
    pub since_snapshot: SinceSnapshot,
    pub calls: Calls,
    /// The files last seen to change, the latest first.
    pub recent: Vec<PathBuf>,
    /// The files that `git status` has been told to overlook.
    pub overlooked: Vec<PathBuf>,
    /// Those of the present copies that came during a call. The others are a person's.
    pub calls_copies: BTreeMap<Oid, Work>,
    pub left_out: LeftOut,
    /// Whether a prompt has been given here. Elsewhere, a script can write with no call open.
    pub is_prompted: bool,
}

impl Seen {
    pub fn without_pruned_trees(&self, repo: &Repo) -> Self {
        let unless_pruned = |tree: Option<Oid>| tree.filter(|&id| repo.has(id));
        Self {
            tree: unless_pruned(self.tree),
            copies: unless_pruned(self.copies),
            head: unless_pruned(self.head),
            ..self.clone()
        }
    }
}

/// Whose uncommitted work a snapshot is the first to hold, the easiest to replace first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    #[default]
    Agent,
    Unknown,
    Person,
}

/// What has been seen since the last snapshot.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SinceSnapshot {
    pub work: Work,
    /// Of the new blobs.
    pub bytes: u64,
    pub longest_copy: u64,
    /// The copies that hold a person's version of a file.
    pub persons_copies: BTreeSet<Oid>,
    /// The copies that hold a version which a call has overwritten or removed, and had not made.
    pub replaced_copies: BTreeSet<Oid>,
    /// The tree in which a turn made its first change.
    pub before_turn: Option<Oid>,
}
