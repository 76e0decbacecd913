//! The findings of a whole range, by a replay of its own. No pass is taken on anyone's word.

use super::answers::Given;
use super::finding::Finding;
use super::review::Review;
use super::standing::Standing;
use super::work::Work;
use crate::base::error::Result;
use crate::gate::Policy;
use crate::notes::carry::Due;
use crate::promise::Shard;
use crate::record::Records;
use crate::record::decision::FindingId;
use crate::verify::claims::{self, Reading};
use crate::verify::{
    self, Base, Question, RangeReplay, SessionTests, SignalKind, Verdict, Verification,
};

/// What a replay of a range, or of one shard's share of it, has shown.
#[derive(Clone)]
pub struct Replayed {
    pub verdict: Verdict,
    pub found: Vec<Finding>,
    /// Those on record that it has looked for, and shown to be mended.
    pub cleared: Vec<FindingId>,
}

/// With the same ids as a turn gives its findings. Nothing is put on record but the runs.
pub(super) fn replay_range(
    work: &Work,
    verification: &Verification,
    policy: &Policy,
) -> Result<Vec<Standing>> {
    let Replayed { found, cleared, .. } = work.replay(verification, None)?;
    work.after_replay(policy, found, &cleared)
}

impl Work<'_> {
    pub fn replay(&self, verification: &Verification, shard: Option<Shard>) -> Result<Replayed> {
        let verification =
            verification.of_range(RangeReplay { base: self.base, head: self.tree, shard });
        let question = Question {
            branch: None,
            has_old_claims: false,
            reading: Reading { says_tested: self.is_said_to_be_tested()?, ..Reading::default() },
            source: "the range".into(),
            message_of: None,
            tree: self.tree,
            base: Base::of_tree(self.base, "the merge base"),
            head: self.tip.as_ref().map(|tip| tip.id),
            session_tests: SessionTests::default(),
            session: None,
        };
        let mut verdict = verification.examine(&question)?;
        verification.probe(&question, &mut verdict)?;
        verify::sharpen(&mut verdict);
        let Review { mut found, mended, .. } =
            Review::of(self, &verification, &question, &mut verdict)?;
        let mut cleared: Vec<_> = mended.into_iter().map(|finding| finding.id).collect();

        if let Some(shard) = shard {
            let has_suites = !verification.own_suites(self.tree)?.checks.is_empty();
            // The first shard tells of those that need no run, and of all that no other can clear.
            let is_own = |finding: &Finding| {
                shard.is_first()
                    || finding.kind == SignalKind::BrokenPromise
                    || (has_suites && finding.needs_run)
            };
            let recorded = self.recorded()?;
            cleared.extend(recorded.iter().filter(|it| !is_own(it)).map(|it| it.id.clone()));
            found.retain(is_own);
            let is_kept = |id: &FindingId| found.iter().any(|it| it.id == *id);
            verdict.signals.retain(|signal| signal.finding.as_ref().is_none_or(is_kept));
            verdict.conclude();
        }
        Ok(Replayed { verdict, found, cleared })
    }

    fn is_said_to_be_tested(&self) -> Result<bool> {
        for change in &self.commits {
            if claims::read(&self.store.repo.commit(change.account.commit)?.message).says_tested {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What a replay has found, what the rules and the commits show, and what is on record and was
    /// not cleared.
    pub fn after_replay(
        &self,
        policy: &Policy,
        mut found: Vec<Finding>,
        cleared: &[FindingId],
    ) -> Result<Vec<Standing>> {
        found.extend(self.against(self.base).by_rules(policy)?);
        found.extend(self.committed_secrets()?);
        Ok(without_cleared(self.with_decided(found.clone())?, &found, cleared))
    }

    /// As `after_replay`, for a shard that leaves the rules and the commits to the first.
    pub fn with_only(&self, found: Vec<Finding>, cleared: &[FindingId]) -> Result<Vec<Standing>> {
        Ok(without_cleared(self.with_found(found.clone())?, &found, cleared))
    }

    /// Forgets every answer but those that these notes have on its commits, or that are `due` to
    /// them from there. A trailer is none. Nor is anyone else's word on what a person did by hand.
    pub fn believe_only(&mut self, notes: &Records, mut due: Due) -> Result<()> {
        self.take_precedent_from(notes)?;
        self.answers.clear();
        for change in &mut self.commits {
            let tree = Some(self.store.repo.commit(change.account.commit)?.tree);
            let mut note = notes.of_commit(change.account.commit)?;
            note.records.extend(due.remove(&change.account.commit).into_iter().flatten());
            let note = note.settled();
            self.answers.extend(note.bodies().map(|(_, decision)| Given { decision, tree }));
            change.account.note = note;
        }
        Ok(())
    }
}

fn without_cleared(
    mut standing: Vec<Standing>,
    found: &[Finding],
    cleared: &[FindingId],
) -> Vec<Standing> {
    let is_shown = |id: &FindingId| found.iter().any(|it| it.id == *id);
    standing.retain(|it| is_shown(&it.finding.id) || !cleared.contains(&it.finding.id));
    standing
}
