//! The decisions that stand in a history.

use super::model::Decision;
use crate::base::error::Result;
use crate::git::{Commit, Oid};
use crate::record::{Note, Records, Store, trailers};
use crate::redact::Redactor;

impl Decision {
    /// One for each finding. A record says more than a trailer, and a later one revisits it.
    pub fn of_commit(message: &str, note: &Note, redactor: &Redactor) -> Vec<Self> {
        let recorded = note.bodies().map(|(_, decision)| decision);
        let mut named = Self::in_message(message);
        named.iter_mut().for_each(|decision| decision.mask(redactor));
        Self::last_for_each_finding(named.into_iter().chain(recorded))
    }
}

/// The decisions of these commits, which come newest first, each beside the commit that it is
/// about. gitvow revisits a finding in a later commit; that answer takes the earlier one's place.
pub fn standing(store: Store, commits: &[Commit]) -> Result<Vec<(Oid, Decision)>> {
    let records = Records::open(store.repo)?;
    let mut standing = Vec::<(Oid, Decision)>::new();
    for commit in commits.iter().rev() {
        let revisited: Vec<_> = trailers::revisited(&commit.message).collect();
        let note = records.of_commit(commit.id)?;
        for decision in Decision::of_commit(&commit.message, &note, store.redactor) {
            let earlier = revisited.iter().find_map(|start| {
                standing.iter().position(|(id, earlier)| {
                    earlier.identity() == decision.identity() && id.to_string().starts_with(start)
                })
            });
            match earlier {
                Some(place) => standing[place].1 = decision,
                None => standing.push((commit.id, decision)),
            }
        }
    }
    standing.reverse();
    Ok(standing)
}
