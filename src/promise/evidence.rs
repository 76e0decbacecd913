//! What is on record about the tree that is being verified, and what the verification adds.

use super::past::Past;
use super::recorded::{self, RecordedOutcome, RecordedOutcomes};
use super::sites::VerifierTask;
use super::{Circumstances, RepoContext, VerifierOutcome, backing};
use crate::base::error::Result;
use crate::record::{Note, Store};
use crate::redact::Redactor;
use crate::replay::sandbox::Protection;
use crate::replay::{RecordedRuns, Run, Subject};

/// The default is for outside a repository, where nothing is on record and nothing is saved.
#[derive(Default)]
pub struct PromiseEvidence<'a> {
    repo: Option<RepoContext<'a>>,
    circumstances: Option<Circumstances<'a>>,
    compares_with_past: bool,
    pub runs: RecordedRuns,
    outcomes: RecordedOutcomes,
    unsaved: Vec<RecordedOutcome>,
}

impl<'a> PromiseEvidence<'a> {
    pub fn read(context: RepoContext<'a>) -> Result<Self> {
        let Subject { repo, tree, checkout } = context.subject;
        let note = Note::of_tree(repo, tree)?;
        Ok(Self {
            repo: Some(context),
            circumstances: Some(Circumstances::new(repo, Some(checkout))),
            compares_with_past: context.compares_with_past(),
            runs: RecordedRuns::in_note(&note, tree),
            outcomes: RecordedOutcomes::in_note(&note, tree),
            unsaved: Vec::new(),
        })
    }

    /// Whether the verifier failed when it last ran in these conditions, as it can after a pass of
    /// its command.
    pub fn last_failed(&self, job: &VerifierTask) -> bool {
        self.outcomes.last_in(&job.key, &job.task.conditions).is_some_and(|last| !last.passed)
    }

    /// Its last outcome in these conditions, if its command failed the last `count` times there.
    pub fn failed_lately(&self, job: &VerifierTask, count: usize) -> Option<&RecordedOutcome> {
        let conditions = &job.task.conditions;
        let latest = self.outcomes.latest_in(&job.key, conditions);
        let has_failed = |it: &&RecordedOutcome| !it.passed && it.exit != 0 && it.duration_ms > 0;
        let failures: Vec<_> = latest.take(count).take_while(has_failed).collect();
        if conditions.is_some() && failures.len() == count {
            failures.first().copied()
        } else {
            None
        }
    }

    /// `run` is `None` if it could not start.
    pub fn add(&mut self, job: &VerifierTask, outcome: &VerifierOutcome, run: Option<Run>) {
        let mut new = RecordedOutcome {
            key: job.key.clone(),
            run: outcome.run.clone(),
            passed: outcome.has_passed(),
            exit: outcome.exit.unwrap_or_default(),
            duration_ms: outcome.duration_ms,
            detail: outcome.detail.clone(),
            sandbox: job.site.backend(),
            conditions: job.task.conditions.clone(),
            tests: Vec::new(),
            reads: Vec::new(),
            uncompared: false,
            weakened: outcome.is_weakened,
            held_to: outcome.held_to,
            stamp: self.circumstances.as_ref().and_then(|it| it.stamp(job.verifier)),
        };
        if let Some(run) = run
            && new.passed
        {
            new.tests = backing::passed_tests(run.tests());
            new.uncompared = !self.compares_with_past;
            new.reads = run.reads;
        }
        if outcome.cached {
            if self.says_as_much_as(&new) {
                return;
            }
            // A record of many runs does not repeat what each of them read.
            if new.reads.is_empty()
                && let Some(earlier) = self.outcomes.last_in(&new.key, &new.conditions)
            {
                new.reads = earlier.reads.clone();
            }
        }
        self.unsaved.push(new);
    }

    pub fn save(self, redactor: &Redactor, protections: &[Protection]) -> Result<()> {
        let Some(context) = self.repo else { return Ok(()) };
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let Subject { repo, tree, .. } = context.subject;
        let store = Store { repo, redactor };
        self.runs.save(store)?;
        recorded::save(store, context.subject, self.unsaved, protections)?;
        if context.is_checkout {
            Past::remember(repo, tree)?;
        }
        Ok(())
    }

    /// Whether recording this pass would change nothing.
    fn says_as_much_as(&self, pass: &RecordedOutcome) -> bool {
        self.outcomes.last(&pass.key).is_some_and(|last| {
            let adds_comparison = last.uncompared && !pass.uncompared;
            let is_alike = last.conditions == pass.conditions && last.stamp == pass.stamp;
            last.passed && is_alike && !adds_comparison
        })
    }
}
