//! The runs that one verdict takes: a check on the head, then its failures again and on the base.

use std::cell::OnceCell;

use super::{Effort, Failure, OnBase, Question, RunSummary, Verifier, withheld};
use crate::error::Error;
use crate::evidence::{Check, Conclusion, Replayer, Run};
use crate::formats::{Outcome, TestResult};
use crate::git::Oid;
use crate::sandbox::Sandbox;

/// With the first run, a test that passes half the time fails them all once in 128 times.
const MAX_RETRIES: u32 = 6;
/// Retries stop once they have taken this long, or as long as the first run if that is more.
const RETRY_BUDGET_MS: u64 = 10_000;

/// What became of one check.
pub(super) struct Finding {
    pub check: Check,
    /// Or why there is none.
    pub head: Result<Run, String>,
    pub failures: Vec<Failure>,
}

pub(super) struct Inquiry<'a> {
    verifier: &'a Verifier<'a>,
    question: &'a Question,
    replayer: OnceCell<Result<Replayer<'a>, String>>,
    pub runs: Vec<RunSummary>,
}

impl<'a> Inquiry<'a> {
    pub fn new(verifier: &'a Verifier<'a>, question: &'a Question) -> Self {
        Self { verifier, question, replayer: OnceCell::new(), runs: Vec::new() }
    }

    pub fn examine(&mut self, check: Check) -> Finding {
        let head = self.obtain(self.question.tree, &check, "head");
        let failures = match &head {
            Ok(run) if run.conclusion == Conclusion::Failed => self.look_into(&check, run),
            _ => Vec::new(),
        };
        Finding { check, head, failures }
    }

    fn look_into(&mut self, check: &Check, head: &Run) -> Vec<Failure> {
        let mut failed: Vec<_> =
            head.results.iter().flat_map(|it| it.failures()).map(Some).collect();
        if failed.is_empty() {
            failed.push(None);
        }
        let steady = self.retry(check, head, failed.clone());
        let base = match self.question.base.tree {
            Some(tree) if tree == head.tree => Some(head.clone()),
            Some(tree) if !steady.is_empty() => self.obtain(tree, check, "base").ok(),
            _ => None,
        };
        let withheld = self
            .replayer()
            .ok()
            .map(|it| withheld::Withheld::by(&it.sandbox, self.verifier.store.repo.env()));
        let describe = |test: Option<&TestResult>| {
            let output =
                test.map(|it| &it.output).filter(|it| !it.is_empty()).unwrap_or(&head.output);
            let on_base =
                base.as_ref().map_or(OnBase::Unknown, |base| OnBase::of(test, head, base));
            let alone = test.and_then(|test| check.only(&[test]));
            Failure {
                test: test.map(|it| it.name.clone()),
                output: output.clone(),
                reproduce: alone.as_ref().unwrap_or(check).as_typed(),
                on_base,
                flaky: !steady.contains(&test),
                excuse: withheld.as_ref().and_then(|it| it.excuse(output, on_base)),
            }
        };
        failed.into_iter().map(describe).collect()
    }

    /// Returns the failures that never passed.
    fn retry<'t>(
        &mut self,
        check: &Check,
        head: &Run,
        mut failing: Vec<Option<&'t TestResult>>,
    ) -> Vec<Option<&'t TestResult>> {
        let named: Option<Vec<_>> = failing.iter().copied().collect();
        let mut narrowed = named.and_then(|tests| check.only(&tests));
        let (mut retries, mut spent) = (0, 0);
        while !failing.is_empty()
            && retries < MAX_RETRIES
            && spent < RETRY_BUDGET_MS.max(head.milliseconds)
        {
            let Ok(again) = self.run(head.tree, narrowed.as_ref().unwrap_or(check), "retry") else {
                break;
            };
            let passed = |test: &Option<&TestResult>| match test.and_then(|it| again.outcome_of(it))
            {
                Some(outcome) => outcome == Outcome::Passed,
                None => again.conclusion == Conclusion::Passed,
            };
            if retries == 0 && narrowed.is_some() && failing.iter().any(passed) {
                // Passing alone is also what a test does that another test breaks every time.
                narrowed = None;
                continue;
            }
            failing.retain(|test| !passed(test));
            retries += 1;
            spent += again.milliseconds;
        }
        failing
    }

    /// A pass on record, or else a run.
    fn obtain(&mut self, tree: Oid, check: &Check, role: &str) -> Result<Run, String> {
        if self.verifier.effort != Effort::Rerun
            && let Some(run) = self.replayer()?.recall(tree, check).map_err(explain)?
        {
            self.runs.push(RunSummary::of(&run, role, true));
            return Ok(run);
        }
        self.run(tree, check, role)
    }

    fn run(&mut self, tree: Oid, check: &Check, role: &str) -> Result<Run, String> {
        if self.verifier.effort == Effort::Recall {
            return Err(
                "the tests have not been replayed on this tree; to do so, run: git vow verify"
                    .into(),
            );
        }
        let replayer = self.replayer()?;
        (self.verifier.progress)(&format!("{role}: {}", check.as_typed()));
        let run = replayer.run(tree, check).map_err(explain)?;
        self.runs.push(RunSummary::of(&run, role, false));
        Ok(run)
    }

    fn replayer(&self) -> Result<&Replayer<'a>, String> {
        let &Verifier { store, settings, checkout, timeout, cancelled, .. } = self.verifier;
        let admit = || {
            let sandbox = Sandbox::admit(store.repo.env(), &settings.grants);
            let sandbox = sandbox
                .map_err(|error| format!("the tests were not run, because {}", explain(error)))?;
            Ok(Replayer::new(store, checkout, sandbox, timeout, cancelled))
        };
        self.replayer.get_or_init(admit).as_ref().map_err(String::clone)
    }
}

/// A run that could not be made leaves a claim unknown; it does not end the verdict.
fn explain(error: Error) -> String {
    error.hint.iter().fold(error.to_string(), |text, hint| format!("{text}; {hint}"))
}
