//! Keeping a verdict on its tree, and finding the worktree's last one again.

use serde::{Deserialize, Serialize};

use super::{Status, Verdict};
use crate::base::error::{Context, Error, Result};
use crate::base::{files, state};
use crate::git::{Oid, Repo};
use crate::record::{Note, Seal, Store};

/// Which record is the worktree's last verdict.
#[derive(Serialize, Deserialize)]
struct Latest {
    tree: Oid,
    id: String,
}

impl Verdict {
    /// The one that stands on the tree of the last one given in this worktree.
    pub fn latest(repo: &Repo) -> Result<Option<(Self, Seal)>> {
        let Some(Latest { tree, id }) = files::read_json(&state::VERDICT.path(repo))? else {
            return Ok(None);
        };
        let note = Note::of_tree(repo, tree)?;
        let (last, mut all): (Vec<_>, Vec<_>) = note.bodies().partition(|(it, _)| it.id == id);
        all.retain(|(record, _)| record.seal.is_verified() && !last.is_empty());
        all.extend(last);
        let all = all.into_iter().map(|(record, verdict)| (verdict, record.seal.clone()));
        let mut all: Vec<_> = all.collect();
        let standing = Self::standing(all.clone());
        let is_clean = |(verdict, _): &(Self, Seal)| verdict.status == Status::NoContradiction;
        // Where nothing stands against the tree, the last one is what the reader is waiting for.
        Ok(match all.pop() {
            Some(last) if is_clean(&last) && standing.as_ref().is_some_and(is_clean) => Some(last),
            _ => standing,
        })
    }

    /// The id of the record of the last one given in this worktree.
    pub fn latest_id(repo: &Repo) -> Option<String> {
        files::json_if_readable(&state::VERDICT.path(repo)).map(|Latest { id, .. }| id)
    }

    /// Returns it as kept, with secrets redacted.
    pub fn keep(self, store: Store) -> Result<Self> {
        let record = store.add_to_tree(self.tree, &self)?;
        let latest = serde_json::to_vec(&Latest { tree: self.tree, id: record.id.clone() });
        files::replace(&state::VERDICT.path(store.repo), &latest.trying_to("encode a verdict")?)?;
        let kept = record.body().ok_or_else(|| {
            Error::new("a redaction rule masks the verdict's own fields")
                .hint("narrow the patterns in redact-rules.json")
        })?;
        Ok(Self { is_replay_due: self.is_replay_due, ..kept })
    }
}
