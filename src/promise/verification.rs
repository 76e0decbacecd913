//! Runs verifiers, each where its scope says, unless a pass on record will do.

use super::evidence::PromiseEvidence;
use super::judge::Judge;
use super::sites::{Allowed, Sites, VerifierTask};
use super::{Choice, Promises, RepoContext, Verifier, VerifierOutcome};
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::base::process::Cancelled;
use crate::redact::Redactor;
use crate::replay::{Run, batch};

pub struct PromiseVerification<'a> {
    pub promises: &'a Promises,
    pub env: &'a Env,
    pub redactor: &'a Redactor,
    /// `None` outside a repository.
    pub repo: Option<RepoContext<'a>>,
    pub allowed: Allowed,
    /// Whether to run even what has passed before.
    pub fresh: bool,
    /// A failure is taken from the record too, if this many runs in a row have ended so.
    pub enough_failures: Option<usize>,
    /// Whether a test that backed an earlier pass may be gone.
    pub accept_lost: bool,
    pub workers: usize,
    pub cancelled: Cancelled<'a>,
    pub progress: &'a dyn Fn(Progress),
}

/// Of the verifiers that have to run.
#[derive(Clone, Copy)]
pub struct Progress {
    pub done: usize,
    pub failed: usize,
    pub total: usize,
}

pub fn default_workers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).saturating_mul(2).min(8)
}

impl PromiseVerification<'_> {
    /// As `run`, but a verifier that is not wanted is only reported as skipped.
    pub fn run_wanted(&self, choices: &[Choice]) -> Result<Vec<VerifierOutcome>> {
        let wanted = choices.iter().filter(|choice| choice.is_wanted);
        let verifiers: Vec<_> = wanted.map(|choice| choice.verifier).collect();
        let mut of_wanted = self.run(&verifiers)?.into_iter();
        let mut outcomes = Vec::new();
        for choice in choices {
            if choice.is_wanted {
                outcomes.extend(of_wanted.next());
            } else {
                outcomes.push(VerifierOutcome::skipped(choice.verifier));
            }
        }
        Ok(outcomes)
    }

    /// An outcome for each, in the same order. They are kept as evidence.
    pub fn run(&self, verifiers: &[&Verifier]) -> Result<Vec<VerifierOutcome>> {
        if verifiers.is_empty() {
            return Ok(Vec::new());
        }
        let sites = Sites::new(self.promises, self.env, self.repo, self.allowed);
        let judge = Judge::new(
            self.promises,
            self.env,
            self.redactor,
            self.repo,
            self.accept_lost,
            self.cancelled,
        );
        let mut evidence = match self.repo {
            Some(repo) => PromiseEvidence::read(repo)?,
            None => PromiseEvidence::default(),
        };

        let mut outcomes = Vec::new();
        let mut to_run = Vec::new();
        for (position, verifier) in verifiers.iter().enumerate() {
            match sites.job(verifier) {
                Ok(job) => {
                    let reused = self.reuse(&job, &judge, &mut evidence);
                    if reused.is_none() {
                        to_run.push((position, job));
                    }
                    outcomes.push(reused);
                }
                Err(why) => {
                    outcomes.push(Some(VerifierOutcome::not_started(
                        verifier,
                        format!("not run: {why}"),
                    )));
                }
            }
        }

        let tasks: Vec<_> = to_run.iter().map(|(_, job)| (&job.task, job.site)).collect();
        let mut progress = Progress { done: 0, failed: 0, total: tasks.len() };
        (self.progress)(progress);
        batch::run(&tasks, self.workers, self.cancelled, |index, run| {
            let (position, job) = &to_run[index];
            let Some(outcome) = conclude(job, run, &judge, &mut evidence, self.cancelled) else {
                return;
            };
            progress.done += 1;
            progress.failed += usize::from(outcome.has_failed());
            (self.progress)(progress);
            outcomes[*position] = Some(outcome);
        });

        evidence.save(self.redactor, sites.protections())?;
        let all: Option<_> = outcomes.into_iter().collect();
        all.ok_or_else(|| Error::new("the verifiers were interrupted"))
    }

    /// Unless there are `enough_failures`, what would fail is run, to see it fail now.
    fn reuse(
        &self,
        job: &VerifierTask,
        judge: &Judge,
        evidence: &mut PromiseEvidence,
    ) -> Option<VerifierOutcome> {
        if let Some(last) =
            self.enough_failures.and_then(|count| evidence.failed_lately(job, count))
        {
            return Some(VerifierOutcome::failed_before(job.verifier, last));
        }
        if self.fresh || evidence.last_failed(job) {
            return None;
        }
        let mut run = evidence.runs.pass_for(&job.task)?;
        let outcome =
            VerifierOutcome { cached: true, is_reusable: true, ..judge.outcome(job, &mut run) };
        if outcome.has_failed() {
            return None;
        }
        evidence.add(job, &outcome, Some(run));
        Some(outcome)
    }
}

/// `None` if the run of its earlier tests was interrupted.
fn conclude(
    job: &VerifierTask,
    run: Result<Run>,
    judge: &Judge,
    evidence: &mut PromiseEvidence,
    cancelled: Cancelled,
) -> Option<VerifierOutcome> {
    match run {
        Ok(mut run) => {
            evidence.runs.add(&run);
            let is_reusable = evidence.runs.pass_for(&job.task).is_some();
            let outcome = VerifierOutcome { is_reusable, ..judge.outcome(job, &mut run) };
            if outcome.did_not_run() && cancelled() {
                return None;
            }
            evidence.add(job, &outcome, Some(run));
            Some(outcome)
        }
        Err(error) => {
            let outcome =
                VerifierOutcome::not_started(job.verifier, format!("could not start: {error}"));
            evidence.add(job, &outcome, None);
            Some(outcome)
        }
    }
}
