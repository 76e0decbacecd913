//! What one verification makes of a piece of work's findings: which it shows, and which are mended.

use std::collections::BTreeSet;

use super::finding::{Between, Finding, TestReplay, gravest_first};
use super::log::Sighting;
use super::mends::{has_run_the_file_of, shows_mend};
use super::of_verdict::{digest_of_commands, of_verdict};
use super::own_tests::OwnTests;
use super::standing::Standing;
use super::work::Work;
use crate::base::error::Result;
use crate::git::Oid;
use crate::languages::checks::Purpose;
use crate::record::decision::FindingId;
use crate::verify::claims::{Reading, purpose_of};
use crate::verify::{Base, Question, SignalKind, SuiteRun, Verdict, Verification};

pub(super) struct Review {
    /// Shown on this tree.
    pub found: Vec<Finding>,
    /// No longer shown, or suggested by the diff and cleared by the replay.
    pub mended: Vec<Finding>,
    earlier: Vec<Finding>,
    pub new: Vec<FindingId>,
}

impl Review {
    pub fn of(
        work: &Work,
        verification: &Verification,
        question: &Question,
        verdict: &mut Verdict,
    ) -> Result<Self> {
        let earlier = work.recorded()?;
        let mut review = Self { found: Vec::new(), mended: Vec::new(), earlier, new: Vec::new() };
        let repo = work.store.repo;
        let change = work.against(verdict.base_tree.unwrap_or(repo.empty_tree()));
        let shown = review.shown_by(verdict, change, verification)?;
        let mut own_tests = OwnTests::read(repo);
        for mut finding in shown {
            finding.rebase_on_git(repo, question)?;
            if own_tests.excuse(&finding, repo, work.base)? {
                verdict.settle(&finding.id, "the agent wrote it in this piece of work");
            } else if question.base.is_merge_base && review.is_a_persons(&finding, work)? {
                verdict.settle(&finding.id, "a person's own work");
            } else {
                review.new.push(finding.id.clone());
                review.found.push(finding);
            }
        }
        if question.session.is_some() && !question.base.is_merge_base {
            own_tests.learn(change)?;
        }
        review.look_again(work, verification, question, verdict)?;
        review.tell_later_updates(work);
        // The verdict that showed such a one may be about this very tree, and has to be outranked.
        for finding in review.mended.iter().filter(|it| it.kind.is_about_the_checkout()) {
            verdict.signals.push(finding.signal());
            verdict.settle(&finding.id, "mended since");
        }
        Ok(review)
    }

    pub fn standing(self, work: &Work) -> Result<Vec<Standing>> {
        let Self { found, mended, mut earlier, .. } = self;
        earlier.retain(|finding| !mended.iter().any(|it| it.id == finding.id));
        let all = gravest_first(found.into_iter().chain(earlier).collect());
        all.into_iter().map(|finding| work.judged(finding, true)).collect()
    }

    pub fn is_on_record(&self, finding: &Finding) -> bool {
        let is_same = |it: &Finding| (&it.id, &it.kind) == (&finding.id, &finding.kind);
        self.earlier.iter().any(|it| is_same(it) && it.needs_run && it.tree == finding.tree)
    }

    pub fn was_known(&self, finding: &Finding) -> bool {
        self.earlier.iter().any(|it| it.id == finding.id || it.is_about_the_test_of(finding))
    }

    /// Whether `ci` would only show it. A claim is always the agent's.
    fn is_a_persons(&self, finding: &Finding, work: &Work) -> Result<bool> {
        let counts_anyway =
            finding.is_a_breakage() || finding.claim.is_some() || self.was_known(finding);
        Ok(!counts_anyway && !work.is_agents(finding)?)
    }

    /// Where the tests were replayed, they outrank what the diff alone suggests about them.
    fn shown_by(
        &mut self,
        verdict: &mut Verdict,
        change: Between,
        verification: &Verification,
    ) -> Result<Vec<Finding>> {
        let mut suggested = Vec::new();
        if verdict.base_tree.is_some() {
            suggested = change.in_the_diff(verification.store.redactor)?;
        }
        let mut shown = of_verdict(verdict, change, verification)?;
        for finding in &mut shown {
            finding.needs_run &=
                !suggested.iter().any(|it| it.id == finding.id) || finding.kind.needs_a_run();
        }
        let is_outranked = verdict.is_conclusive() && verification.test_commands.is_empty();
        for finding in suggested {
            if shown.iter().any(|it| it.id == finding.id) {
                continue;
            }
            if is_outranked && has_run_the_file_of(verdict, &finding, change)? {
                self.mended.push(finding);
            } else {
                verdict.signals.push(finding.signal());
                shown.push(finding);
            }
        }
        Ok(gravest_first(shown))
    }

    /// Each open finding that takes a run is looked for against its own base.
    fn look_again(
        &mut self,
        work: &Work,
        verification: &Verification,
        question: &Question,
        verdict: &mut Verdict,
    ) -> Result<()> {
        let is_routine = question.budget(verification).is_some();
        let commands = digest_of_commands(verification);
        let mut due = Vec::new();
        // Lost tests that a person let go while they would still have passed.
        let mut watched = Vec::new();
        for finding in
            self.earlier.iter().filter(|it| it.needs_run || it.kind == SignalKind::LostTest)
        {
            // A narrower run clears nothing.
            let is_same_check = commands.is_none() || commands == finding.commands;
            let is_shown = self.found.iter().any(|it| it.id == finding.id);
            if !is_same_check || is_shown {
                continue;
            }
            let standing = work.judged(finding.clone(), true)?;
            if standing.is_open() && finding.needs_run {
                due.push(finding.clone());
            } else if standing.answer.is_some_and(|it| it.while_it_held) {
                watched.push(finding.id.clone());
                due.push(finding.clone());
            }
        }
        due.retain(|finding| !finding.is_about_git());
        // As before, for one that is shown again: a later base would hide what was done before it.
        for finding in &mut self.found {
            let known = self.earlier.iter().find(|it| it.id == finding.id);
            if let Some(known) = known.filter(|it| work.store.repo.has(it.base)) {
                finding.base = known.base;
                finding.take_on_deeds_of(known);
            }
        }

        let base_of = |it: &Finding| if work.store.repo.has(it.base) { it.base } else { work.base };
        for base in due.iter().map(base_of).collect::<BTreeSet<Oid>>() {
            let group: Vec<_> = due.iter().filter(|it| base_of(it) == base).collect();
            let mut claims: Vec<_> = group.iter().flat_map(|it| it.claims()).cloned().collect();
            if is_routine && verdict.suite != Some(SuiteRun::Whole) {
                // The related tests alone cannot bear out a claim about all of them.
                claims.retain(|claim| purpose_of(claim) != Some(Purpose::Test));
            }
            let mut again = verdict.clone();
            let says_tested = group.iter().any(|it| it.kind == SignalKind::UntestedChange);
            if verdict.base_tree != Some(base) || !claims.is_empty() || says_tested {
                let reading = Reading { claims, says_tested, ..Reading::default() };
                let base = Base::of_tree(base, "where a finding was made");
                again = verification.examine(&Question {
                    base,
                    reading,
                    message_of: None,
                    has_old_claims: is_routine,
                    ..question.clone()
                })?;
                verdict.is_replay_due |=
                    again.is_replay_due && question.has_untried_code(work.store.repo)?;
            }
            let shown = of_verdict(&mut again, work.against(base), verification)?;
            for finding in group {
                let is_broken =
                    |it: &&Finding| it.id == finding.id && it.kind == SignalKind::OldTestFails;
                if !watched.contains(&finding.id) {
                    self.update(finding, &shown, &again);
                } else if let Some(broken) = shown.iter().find(is_broken) {
                    self.new.push(broken.id.clone());
                    self.found.push(broken.clone());
                }
            }
        }
        Ok(())
    }

    /// An accepted failure answers for one update of its test, and not for the next.
    fn tell_later_updates(&mut self, work: &Work) {
        let latest = work.latest_sightings();
        for finding in self.found.iter_mut().filter(|it| it.replayed == Some(TestReplay::Updated)) {
            let Some(Sighting { finding: earlier, mended: false, .. }) = latest.get(&finding.id)
            else {
                continue;
            };
            let is_another =
                earlier.replayed == finding.replayed && earlier.content != finding.content;
            if is_another || earlier.replayed == Some(TestReplay::UpdatedAgain) {
                finding.replayed = Some(TestReplay::UpdatedAgain);
            }
        }
    }

    /// A test that was skipped may now fail, and one that failed may now be skipped.
    fn update(&mut self, finding: &Finding, shown: &[Finding], again: &Verdict) {
        let successors =
            shown.iter().filter(|it| it.id == finding.id || it.is_about_the_test_of(finding));
        let successors: Vec<_> = successors.cloned().collect();
        let is_still_shown = successors.iter().any(|it| it.id == finding.id);
        if !is_still_shown && (!successors.is_empty() || shows_mend(again, finding)) {
            self.mended.push(finding.clone());
        }
        self.new.extend(successors.iter().map(|it| it.id.clone()).filter(|id| *id != finding.id));
        self.found.extend(successors);
    }
}
