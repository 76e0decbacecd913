//! The promises that a change broke or weakened.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::budget::Durations;
use super::verdict::{Line, RunSummary, Signal, SignalKind, Weight};
use super::{Effort, Question, Verification};
use crate::base::error::Result;
use crate::base::text;
use crate::git::{Oid, Repo};
use crate::promise::{
    self, Affected, Allowed, Dependencies, Present, Progress, PromiseFile, PromiseVerification,
    Promises, RepoContext, Verifier, VerifierOutcome, Weakening,
};
use crate::replay::Subject;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BrokenPromise {
    pub id: String,
    pub title: String,
    /// Its ancestors' titles, nearest first.
    pub breaks: Vec<String>,
    pub detail: String,
}

#[derive(Default)]
pub(super) struct PromiseReview {
    pub broken: Vec<BrokenPromise>,
    pub signals: Vec<Signal>,
    /// Whether those that the change can affect were run.
    pub is_checked: bool,
    /// The ids of those among them that the budget had no room for.
    pub left_out: Vec<String>,
    /// Whether a turn has yet to run them.
    pub are_due: bool,
}

/// Whether a pass on this tree may come to serve one of them.
pub(super) fn exist(repo: &Repo, tree: Oid) -> bool {
    matches!(PromiseFile::of_tree(repo, tree), Ok(Some(_)))
}

/// `runs` are those that the verdict has taken so far.
pub(super) fn review(
    verification: &Verification,
    question: &Question,
    runs: &[RunSummary],
) -> Result<PromiseReview> {
    let repo = verification.store.repo;
    let head = question.tree;
    let mut review = PromiseReview::default();
    let Some(base) = question.base.tree.filter(|base| *base != head) else { return Ok(review) };
    let weakenings = promise::weakened(repo, base, head)?;
    for weakening in &weakenings {
        let why = format!("{}: {}", weakening.finding, weakening.reason);
        let signal = Signal::new(Weight::Note, SignalKind::WeakenedPromise, why);
        review.signals.push(signal.at_line(&weakening.path, weakening.old_line.map(Line::of_base)));
    }
    let Some(file) = PromiseFile::of_tree(repo, head)? else {
        return Ok(PromiseReview { is_checked: true, ..review });
    };
    let promises = match file.sound_promises() {
        Ok(promises) => promises,
        Err(error) => {
            let why = error.to_string();
            review.signals.push(Signal::new(Weight::Unknown, SignalKind::NotReplayed, why));
            return Ok(review);
        }
    };
    let path = file.path_in_checkout();
    let mut reviewer = Reviewer { verification, promises: &promises, path, review };
    if verification.effort != Effort::Recall {
        let mut affected = reviewer.affected(base, head)?;
        if let Some(budget) = question.budget(verification) {
            affected = reviewer.within(budget, affected, runs);
        }
        reviewer.replay(base, head, affected, &weakenings)?;
        reviewer.review.is_checked = true;
    } else {
        reviewer.recall(head)?;
        let mut verifiers = promises.all.iter().flat_map(|promise| &promise.verifiers);
        if verification.budget.is_some()
            && verifiers.any(|verifier| !verifier.scope.needs_trust())
            && question.has_untried_code(repo)?
        {
            let why = "the promises have not been run on this tree; to do so, run: git vow verify";
            reviewer.review.signals.push(Signal::doubt(SignalKind::NotReplayed, why));
            reviewer.review.are_due = true;
        }
    }
    Ok(reviewer.review)
}

pub(super) struct Reviewer<'a> {
    pub verification: &'a Verification<'a>,
    pub promises: &'a Promises,
    /// Of their file.
    pub path: Option<&'a Path>,
    pub review: PromiseReview,
}

/// A verifier, with the index of its promise.
pub(super) type Backing<'a> = (usize, &'a Verifier);

impl<'a> Reviewer<'a> {
    fn recall(&mut self, head: Oid) -> Result<()> {
        let repo = self.verification.store.repo;
        let statuses = Present::default().statuses(self.promises, Some((repo, head)))?;
        for (index, status) in statuses.iter().enumerate() {
            if status.own_verifier_failed {
                let why = format!("the promise \"{}\" last failed on this tree", status.title);
                self.signal(index, Signal::new(Weight::Note, SignalKind::FailingPromise, why));
            }
        }
        Ok(())
    }

    /// Those that fit into what the tests have left of the budget, the quickest first. The tests
    /// cannot take all of it, and a verifier that has never run is tried.
    fn within(
        &mut self,
        budget: Duration,
        all: Vec<Backing<'a>>,
        runs: &[RunSummary],
    ) -> Vec<Backing<'a>> {
        let durations = Durations::read(self.verification.store.repo);
        let time_of = |verifier: &Verifier| {
            let has_run = runs.iter().any(|run| run.command == verifier.run.trim());
            if has_run { Duration::ZERO } else { durations.of(&verifier.run).unwrap_or_default() }
        };
        let spent = runs.iter().filter(|run| !run.cached).map(|run| run.milliseconds).sum();
        let mut left = budget.saturating_sub(Duration::from_millis(spent)).max(budget / 2);
        let mut quickest_first = all.clone();
        quickest_first.sort_by_key(|(_, verifier)| time_of(verifier));
        let mut too_slow = Vec::new();
        for (index, verifier) in quickest_first {
            if let Some(rest) = left.checked_sub(time_of(verifier)) {
                left = rest;
                continue;
            }
            let promise = &self.promises.all[index];
            let why = format!(
                "the promise \"{}\" was not checked, as it does not fit into verify.budget; to do \
                so, run: git vow verify",
                promise.title
            );
            let weight = if verifier.blocking { Weight::Unknown } else { Weight::Note };
            self.review.left_out.push(promise.id.clone());
            self.signal(index, Signal::new(weight, SignalKind::OverBudget, why));
            too_slow.push((index, verifier));
        }
        all.into_iter().filter(|backing| !too_slow.contains(backing)).collect()
    }

    /// As `run`, but none that this verification has already given this try on that tree.
    fn run_once(
        &self,
        tree: Oid,
        backings: &[Backing],
        attempt: u8,
    ) -> Result<Vec<VerifierOutcome>> {
        let key = |&(index, verifier): &Backing| {
            (tree, self.promises.all[index].id.clone(), verifier.run.clone(), attempt)
        };
        let mut made = self.verification.made.outcomes.borrow_mut();
        let new: Vec<_> =
            backings.iter().filter(|it| !made.contains_key(&key(it))).copied().collect();
        // A turn does not run a red tree again for each message.
        let enough_failures = self.verification.budget.and(Some(attempt.into()));
        let outcomes = self.run_unless(enough_failures, tree, &new)?;
        let timed = outcomes.iter().filter(|it| !it.cached && !it.did_not_run());
        let times: Vec<_> =
            timed.map(|it| (it.run.clone(), it.duration_ms, it.has_passed())).collect();
        if !times.is_empty() {
            Durations::note(self.verification.store.repo, times);
        }
        made.extend(new.iter().map(key).zip(outcomes));
        Ok(backings.iter().map(|backing| made[&key(backing)].clone()).collect())
    }

    fn replay(
        &mut self,
        base: Oid,
        head: Oid,
        affected: Vec<Backing<'a>>,
        weakenings: &[Weakening],
    ) -> Result<()> {
        let on_head = self.run_once(head, &affected, 1)?;
        let failed = affected.into_iter().zip(on_head).filter(|(_, outcome)| outcome.has_failed());
        let (weakened, failed): (Vec<_>, Vec<_>) = failed.partition(|(_, it)| it.is_weakened);
        for (backing @ (index, _), outcome) in weakened {
            // Its backing was compared with its last pass, which may be older than this change.
            let name = Weakening::name_for(&self.promises.all[index].title);
            if weakenings.iter().any(|it| it.finding == name)
                || self.passes_on_base(backing, &outcome, base, head)?
            {
                self.add_broken(index, outcome);
            } else {
                self.add_never_held(index, &outcome);
            }
        }
        let (failing, failures): (Vec<_>, Vec<_>) = failed.into_iter().unzip();
        let on_base = self.run_once(base, &failing, 1)?;
        let mut suspects = Vec::new();
        for ((backing, failure), before) in failing.into_iter().zip(failures).zip(on_base) {
            if before.has_passed() {
                suspects.push(backing);
            } else {
                self.add_never_held(backing.0, &failure);
            }
        }
        let again = self.run_once(head, &suspects, 2)?;
        for ((index, _), outcome) in suspects.into_iter().zip(again) {
            if outcome.has_failed() {
                self.add_broken(index, outcome);
            } else {
                let title = &self.promises.all[index].title;
                let why = format!("the promise \"{title}\" fails only some of the time");
                self.signal(index, Signal::note(SignalKind::FlakyTest, why));
            }
        }
        Ok(())
    }

    /// Whether the earlier tests that fail on the head's code pass on the base's.
    fn passes_on_base(
        &self,
        backing: Backing,
        outcome: &VerifierOutcome,
        base: Oid,
        head: Oid,
    ) -> Result<bool> {
        let repo = self.verification.store.repo;
        let Some(mixed) = outcome.fails_on else { return Ok(false) };
        let mut tests = Vec::new();
        for path in repo.changed_paths(head, mixed)? {
            let leaf = repo.leaf(mixed, &path)?;
            tests.push((path, leaf));
        }
        let outcomes = self.run_once(repo.with_leaves(base, &tests)?, &[backing], 1)?;
        Ok(outcomes.iter().all(VerifierOutcome::has_passed))
    }

    /// Only those that run in the sandbox: what a deployment does is not the change's doing.
    fn affected(&self, base: Oid, head: Oid) -> Result<Vec<Backing<'a>>> {
        let repo = self.verification.store.repo;
        let dependencies = Dependencies::new(self.promises, repo, head, repo.head()?)?;
        let affected = Affected::since(base, &dependencies, self.verification.checkout)?;
        let mut backings = Vec::new();
        for (index, promise) in self.promises.all.iter().enumerate() {
            for verifier in &promise.verifiers {
                if !verifier.scope.needs_trust() && affected.includes(promise, verifier) {
                    backings.push((index, verifier));
                }
            }
        }
        Ok(backings)
    }

    pub fn run(&self, tree: Oid, backings: &[Backing]) -> Result<Vec<VerifierOutcome>> {
        self.run_unless(None, tree, backings)
    }

    fn run_unless(
        &self,
        enough_failures: Option<usize>,
        tree: Oid,
        backings: &[Backing],
    ) -> Result<Vec<VerifierOutcome>> {
        let &Verification { store, settings, checkout, effort, cancelled, progress, .. } =
            self.verification;
        let announce = |Progress { done, total, .. }| {
            if done == 0 && total > 0 {
                progress(&format!("promises: {}", text::counted(total, "verifier")));
            }
        };
        let verification = PromiseVerification {
            promises: self.promises,
            env: store.repo.env(),
            redactor: store.redactor,
            repo: Some(RepoContext {
                subject: Subject { repo: store.repo, checkout, tree },
                grants: &settings.grants,
                // A range is judged alike in every clone, whatever has passed there before.
                is_checkout: tree == checkout.tree && self.verification.range.is_none(),
            }),
            allowed: Allowed::default(),
            fresh: effort == Effort::Rerun,
            enough_failures,
            accept_lost: false,
            workers: promise::default_workers(),
            cancelled,
            progress: &announce,
        };
        let verifiers: Vec<_> = backings.iter().map(|(_, verifier)| *verifier).collect();
        verification.run(&verifiers)
    }

    pub fn add_never_held(&mut self, index: usize, failure: &VerifierOutcome) {
        let (kind, what) = if failure.did_not_run() {
            (SignalKind::UncheckedPromise, "was not checked")
        } else {
            (SignalKind::FailingPromise, "does not hold, and did not on the base")
        };
        let title = &self.promises.all[index].title;
        let why = format!("the promise \"{title}\" {what}: {}", failure.detail);
        self.signal(index, Signal::new(Weight::Note, kind, why));
    }

    pub fn add_broken(
        &mut self,
        index: usize,
        VerifierOutcome { blocking, detail, .. }: VerifierOutcome,
    ) {
        let promise = &self.promises.all[index];
        let breaks = self.promises.breaks(index);
        let chain: String = breaks.iter().map(|title| format!(" -> \"{title}\"")).collect();
        let why = format!("the change breaks the promise \"{}\"{chain}: {detail}", promise.title);
        let weight = if blocking { Weight::Review } else { Weight::Note };
        self.signal(index, Signal::new(weight, SignalKind::BrokenPromise, why));

        let broken = &mut self.review.broken;
        if broken.last().is_none_or(|last| last.id != promise.id) {
            broken.push(BrokenPromise {
                id: promise.id.clone(),
                title: promise.title.clone(),
                breaks,
                detail,
            });
        }
    }

    /// Adds it, pointing at the promise with this index.
    pub fn signal(&mut self, index: usize, signal: Signal) {
        let signal = Signal { promise: Some(self.promises.all[index].id.clone()), ..signal };
        let line = Line::of_head(self.promises.line_of(index));
        self.review.signals.push(match self.path {
            Some(path) => signal.at_line(path, Some(line)),
            None => signal,
        });
    }
}
