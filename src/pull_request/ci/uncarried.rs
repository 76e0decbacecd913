//! The records that a squash or a rebase has left behind, and that nobody has carried yet.

use std::collections::BTreeSet;

use super::repositories::{Repositories, first_line};
use crate::base::error::Result;
use crate::findings::Work;
use crate::notes::carry::{self, Due};
use crate::pull_request::Reason;
use crate::record::Records;

#[derive(Default)]
pub struct Uncarried {
    /// From any notes.
    pub all: Due,
    /// From the base repository's.
    pub believed: Due,
    pub doubt: Option<Reason>,
}

impl Uncarried {
    /// One search serves the whole range. It writes nothing but the commits that it fetches.
    pub fn of(work: &Work, repositories: &Repositories, is_merged: bool) -> Result<Self> {
        let repo = work.store.repo;
        let mut found = Self::default();
        let notes = repositories.base_notes(repo)?;
        let mut is_carried_here_only = false;
        let (mut commits, mut named) = (Vec::new(), BTreeSet::new());
        for change in work.commits.iter().rev().take(carry::MAX_COMMITS) {
            let request = carry::named_in(&repo.commit(change.account.commit)?.message);
            // What an agent proposes anew must not take the answers to an earlier attempt.
            let may_be_rewrite = is_merged || request.is_some() || !change.by_agent;
            let id = change.account.commit;
            let is_unpublished = change.account.note.records.iter().any(|it| it.commit != Some(id))
                && notes.of_commit(id)?.records.is_empty();
            is_carried_here_only |= is_unpublished;
            if is_unpublished || (may_be_rewrite && !change.account.is_recorded()) {
                commits.push(id);
                named.extend(request);
            }
        }
        let records = Records::for_carrying(repo)?;
        let Some(tip) = &work.tip else { return Ok(found) };
        if commits.is_empty() || records.commits()?.is_empty() {
            return Ok(found);
        }
        let mut heads = Vec::new();
        if let Some(base) = &repositories.base
            && (is_merged || !named.is_empty())
        {
            match carry::fetch_heads(base, &named) {
                Ok(fetched) => heads = fetched,
                Err(error) => {
                    found.doubt = Some(Reason::doubt(format!(
                        "the merged pull requests were not fetched, so an agent's work may pass \
                        for a person's: {}",
                        first_line(&error)
                    )));
                }
            }
        }
        found.all = carry::due_to(&records, tip.id, &commits, &heads)?;
        if is_carried_here_only || !found.all.is_empty() {
            found.believed = carry::due_to(&notes, tip.id, &commits, &heads)?;
        }
        Ok(found)
    }
}
