//! All that a pull request needs from CI, in one step.
//!
//! `forge` and `repositories` tell where it comes from and where it goes, and `ends` gets its
//! commits, and `uncarried` the records of those that a forge made. `findings` then replays it,
//! whole or in `shards`, under its base's policy.

mod ends;
mod forge;
mod reasons;
mod repositories;
mod shards;
mod uncarried;

use crate::base::error::{Error, Result};
use crate::findings::{Replayed, Work};
use crate::gate::Policy;
use crate::git::Repo;
use crate::git::remote::Remotes;
use crate::notes::share;
use crate::promise::Shard;
use crate::pull_request::checked::promises_of;
use crate::pull_request::{Checked, HeadVerdict, PullRequest, Range, Reason, Source};
use crate::record::Seal;
use crate::verify::Verification;
pub use ends::Typed;
use ends::{Ends, Finder};
use forge::Forge;
use repositories::Repositories;
use uncarried::Uncarried;

/// How much of the range this machine runs.
#[derive(Clone, Copy)]
pub enum Share {
    All,
    Shard(Shard),
    /// Nothing: it takes the results of these many shards.
    Gather(usize),
}

pub struct Job<'a> {
    pub range: Range,
    forge: Forge,
    repositories: Repositories<'a>,
    is_merged: bool,
    reasons: Vec<Reason>,
}

impl<'a> Job<'a> {
    /// Fetches the base, the history and the notes.
    pub fn fetch(repo: &'a Repo, remotes: &'a Remotes<'a>, typed: Typed) -> Result<Self> {
        let forge = Forge::of(repo.env());
        let repositories = Repositories::of(remotes, &forge, typed.base);
        let finder =
            Finder { repo, forge: &forge, repositories: &repositories, reasons: Vec::new() };
        let Ends { range, is_merged, mut reasons } = finder.find(typed)?;
        reasons.extend(repositories.fetch_notes());
        Ok(Self { range, forge, repositories, is_merged, reasons })
    }

    /// `verification` and `policy` are by the base's configuration.
    pub fn run(
        &self,
        verification: &Verification,
        policy: &Policy,
        share: Share,
    ) -> Result<PullRequest> {
        let mut work = self.range.work(verification.store, policy)?;
        let notes = self.repositories.base_notes(verification.store.repo)?;
        let uncarried = Uncarried::of(&work, &self.repositories, self.is_merged)?;
        work.add_records(uncarried.all)?;
        work.believe_only(&notes, uncarried.believed)?;
        let shard = if let Share::Shard(shard) = share { Some(shard) } else { None };
        let replayed = match share {
            Share::Gather(count) => shards::gather(&work, &self.range, count)?,
            _ => Ok(work.replay(verification, shard)?),
        };

        let mut checked = match replayed {
            Ok(replayed) => self.checked(&work, verification, policy, replayed, shard)?,
            Err(reasons) => {
                let mut standing = work.standing(policy)?;
                // Only a replay can tell about the others.
                standing.retain(|it| it.finding.is_by_a_rule());
                Checked { standing, reasons, ..Checked::default() }
            }
        };
        checked.source = Source::Replay;
        checked.reasons.extend(self.reasons.iter().cloned().chain(uncarried.doubt));
        let standing = &checked.standing;
        let advice = reasons::about_answers(&work, standing, &self.forge, &self.repositories);
        checked.reasons.extend(advice);
        let mut pull_request = PullRequest::of(&self.range, work, checked, &[])?;
        pull_request.shard = shard.map(|shard| shard.to_string());
        Ok(pull_request)
    }

    /// Sends the evidence about the head's tree to the base repository's notes.
    pub fn publish(&self, verification: &Verification) -> Result<()> {
        let remote = self.repositories.base.as_ref().ok_or_else(|| {
            Error::new("there is no remote to publish to").hint("leave out --publish")
        })?;
        let redactor = verification.store.redactor;
        share::publish_evidence(remote, &self.range.head, redactor, verification.progress)
    }

    fn checked(
        &self,
        work: &Work,
        verification: &Verification,
        policy: &Policy,
        replayed: Replayed,
        shard: Option<Shard>,
    ) -> Result<Checked> {
        let repo = work.store.repo;
        if let Some(shard) = shard {
            shards::keep(work, &self.range, shard, &replayed)?;
        }
        let Replayed { mut verdict, found, cleared } = replayed;
        let mut reasons = reasons::of_signals(work, &verdict)?;
        let is_first = shard.is_none_or(Shard::is_first);
        let mut standing = if is_first {
            reasons.extend(reasons::about_the_suites(work, verification, &verdict)?);
            reasons.extend(reasons::about_the_policy(work)?);
            work.after_replay(policy, found, &cleared)?
        } else {
            work.with_only(found, &cleared)?
        };
        let notes = self.repositories.base_notes(repo)?;
        work.find_answers_from_before_a_rewrite(&notes, self.is_merged, &mut standing)?;
        work.take_in(&mut verdict, &mut standing)?;
        let promises = promises_of(work, &standing, Some(verification.checkout))?;
        if is_first {
            reasons.extend(reasons::about_deployments(&promises));
        }
        if shard.is_none() && !work.commits.is_empty() {
            verdict = verdict.keep(work.store)?;
        }
        let verdict = Some(HeadVerdict { verdict, seal: Seal::Sealed });
        Ok(Checked { standing, verdict, promises, reasons, ..Checked::default() })
    }
}
