//! Runs a check and looks into what fails: again, on the base, and against the sandbox's limits.

use super::blame::Blame;
use super::excuse::Circumstances;
use super::hidden_files::HiddenFiles;
use super::sandbox_failure::SandboxLimits;
use super::{CheckResult, NOT_REPLAYED, Runs, TestIndex, load_error};
use crate::git::Oid;
use crate::languages::checks::{Check, Purpose};
use crate::languages::reports::{Outcome, TestResult};
use crate::replay::{Conclusion, Run};
use crate::verify::{Cause, Failure, OnBase, RunRole};

/// With the first run, a test that passes half the time fails them all once in 128 times.
const MAX_RETRIES: u32 = 6;
/// A test that fails one time in ten fails these too once in a hundred times.
const NEEDED_RETRIES: u32 = 2;
/// Any more than are needed are made only until the retries have taken this long.
const SPARE_RETRIES_MS: u64 = 10_000;
/// All retries stop once they have taken this long, or as long as the first run if that is more.
const RETRY_BUDGET_MS: u64 = 60_000;

/// Failures are few if they are at most one test in this many.
const FEW_IN: usize = 10;

/// One thing that failed in a run.
struct Failed<'r> {
    /// `None` for the command as a whole.
    test: Option<&'r TestResult>,
    output: &'r str,
    passed_on_retry: bool,
}

impl<'r> Failed<'r> {
    fn all_in(run: &'r Run) -> Vec<Self> {
        let mut all = Vec::new();
        for test in run.results.iter().flat_map(|results| results.failures()) {
            let output = if test.output.is_empty() { &run.output } else { &test.output };
            all.push(Self { test: Some(test), output, passed_on_retry: false });
        }
        if all.is_empty() {
            all.push(Self { test: None, output: &run.output, passed_on_retry: false });
        }
        all
    }

    /// `tests` are those of `run`.
    fn passes_in(&self, run: &Run, tests: &TestIndex) -> bool {
        match self.test.and_then(|test| tests.outcome_of(test)) {
            Some(outcome) => outcome == Outcome::Passed,
            None => run.conclusion == Conclusion::Passed,
        }
    }
}

impl<'a> Runs<'a> {
    pub fn examine(&mut self, tree: Oid, check: Check, role: RunRole) -> CheckResult {
        // An old test accuses nobody: at most it asks for review.
        let retries = if role == RunRole::OldTests { 1 } else { NEEDED_RETRIES };
        let mut run = self.obtain(tree, &check, role);
        if let Ok(Run { conclusion: Conclusion::NotStarted, output, .. }) = &run
            && let Some(limits) = self.sandbox_limits(tree, &check)
            && let Some(excuse) = limits.proven(output)
        {
            run = Err(format!("`{}` could not start: {}", check.as_typed(), excuse.words));
        }
        if run.as_ref().is_ok_and(Run::was_killed) {
            run = Err(format!(
                "`{}` was killed before it had finished, as when memory runs out; free some, and \
                run: git vow verify",
                check.as_typed()
            ));
        }
        if let Some(why) = run.as_ref().ok().and_then(|run| self.skipped_by_us(run, &check)) {
            run = Err(why);
        }
        let missed = self.missed;
        let failures = match &run {
            Ok(run) if run.conclusion == Conclusion::Failed => self.look_into(&check, run, retries),
            _ => Vec::new(),
        };
        if self.missed > missed {
            // A failure on record says nothing yet if its replay was cut short.
            return CheckResult { check, run: Err(NOT_REPLAYED.into()), failures: Vec::new() };
        }
        CheckResult { check, run, failures }
    }

    /// A test that skips itself for want of a server, which is only out of its reach, may hide a bug.
    fn skipped_by_us(&self, run: &Run, check: &Check) -> Option<String> {
        let skipped = run.tests().iter().filter(|it| it.outcome == Outcome::Skipped);
        let mut skipped = skipped.filter(|it| it.output.contains(char::is_numeric)).peekable();
        if run.conclusion != Conclusion::Passed || skipped.peek().is_none() {
            return None;
        }
        let limits = self.sandbox_limits(run.tree, check)?;
        skipped.find_map(|test| {
            let excuse = limits.server_named_in(&test.output)?;
            Some(format!("{} skipped itself, and {}", test.name, excuse.words))
        })
    }

    fn look_into(&mut self, check: &Check, run: &Run, retries: u32) -> Vec<Failure> {
        let mut failed = Failed::all_in(run);
        // A compiler or a linter says the same every time, and so does code that does not load.
        let may_vary = (run.results.is_some() || self.verification.is_given(check))
            && !failed.iter().all(|it| load_error::does_not_load(it.output));
        let is_worth_retrying = may_vary && !self.is_old_news(check, run, &failed);
        let needs_whole_suite = is_worth_retrying && self.retry(check, run, &mut failed, retries);
        let base = match self.base {
            Some(base) if base == run.tree => Some(run.clone()),
            Some(base) if any_still_fails(&failed) => {
                let fail_alone = is_worth_retrying && !needs_whole_suite;
                let few =
                    fail_alone.then(|| self.passing_alone(base, check, run, &failed)).flatten();
                few.or_else(|| self.obtain(base, check, RunRole::Base).ok())
            }
            _ => None,
        };
        let (tests, base_tests) = (TestIndex::of([run]), TestIndex::of(&base));
        let is_sessions = check.purpose == Purpose::Test && run.tree == self.question.tree;
        let circumstances = self.sandbox_limits(run.tree, check).map(|limits| Circumstances {
            check,
            limits,
            blame: Blame::of(self.verification.store.repo, run, base.as_ref()),
            session: is_sessions.then_some(&self.question.session_tests),
            has_results: run.results.is_some(),
        });

        let mut failures = Vec::new();
        for Failed { test, output, passed_on_retry } in failed {
            let on_base = match (&base, test) {
                (_, Some(test)) if base_tests.fails_as_often_after_a_shift(&tests, &test.name) => {
                    OnBase::Fails
                }
                (Some(base), Some(test)) => OnBase::of_test(test, base, &base_tests),
                (Some(base), None) => OnBase::of_command(run, base),
                (None, _) => OnBase::Unknown,
            };
            let alone = match test {
                Some(test) if !needs_whole_suite => check.only(&[test]),
                _ => None,
            };
            let excuse = circumstances.as_ref().and_then(|it| it.excuse(test, output, on_base));
            failures.push(Failure {
                test: test.map(|test| test.name.clone()),
                folder: check.folder.clone(),
                output: output.to_owned(),
                reproduce: alone.as_ref().unwrap_or(check).as_typed(),
                on_base,
                flaky: passed_on_retry,
                cause: excuse.as_ref().map_or(Cause::Unknown, |it| it.cause),
                excuse: excuse.map(|it| it.words),
                old_tests_tree: None,
            });
        }
        failures
    }

    /// The base's run of just the tests that fail, if they are few and all pass there. The rest of
    /// its suite would then tell nothing more.
    fn passing_alone(
        &mut self,
        base: Oid,
        check: &Check,
        run: &Run,
        failed: &[Failed],
    ) -> Option<Run> {
        let tests: Vec<_> = failed.iter().map(|it| it.test).collect::<Option<_>>()?;
        if tests.len() * FEW_IN > run.tests().len() || self.knows(base, check) {
            return None;
        }
        let alone = self.obtain(base, &check.only(&tests)?, RunRole::Base).ok()?;
        let index = TestIndex::of([&alone]);
        tests.iter().all(|test| index.outcome_of(test) == Some(Outcome::Passed)).then_some(alone)
    }

    /// What is red on the base too is no finding, steady or not, unless a claim is about it.
    fn is_old_news(&mut self, check: &Check, run: &Run, failed: &[Failed]) -> bool {
        let Some(base) = self.base else { return false };
        if self.question.budget(self.verification).is_none() || run.tree != self.question.tree {
            return false;
        }
        let Ok(base) = self.obtain(base, check, RunRole::Base) else { return false };
        let tests = TestIndex::of([&base]);
        failed.iter().all(|it| match it.test {
            Some(test) => tests.outcome_of(test) == Some(Outcome::Failed),
            None => OnBase::of_command(run, &base) == OnBase::Fails,
        })
    }

    /// Marks those that pass, and says whether some fail only with the rest of the suite.
    fn retry(&mut self, check: &Check, first: &Run, failed: &mut [Failed], needed: u32) -> bool {
        for later in self.later_runs(first.tree, check) {
            let tests = TestIndex::of([&later]);
            for failure in failed.iter_mut() {
                failure.passed_on_retry |= failure.passes_in(&later, &tests);
            }
        }
        let tests: Option<Vec<_>> = failed.iter().map(|it| it.test).collect();
        let mut narrowed = tests.and_then(|tests| check.only(&tests));
        let mut needs_whole_suite = false;
        let (mut retries, mut taken) = (0, 0);
        let mut allowed = RETRY_BUDGET_MS.max(first.milliseconds);
        if let Some(focus) = &self.focus {
            // One retry is always made, since a failure says nothing without it.
            let spent = self.summaries.iter().map(|run| run.milliseconds).sum();
            let rest = (focus.timeout().as_millis() as u64).saturating_sub(spent);
            allowed = allowed.min(rest.max(1));
        }
        while any_still_fails(failed) && is_retry_due(retries, needed, taken) && taken < allowed {
            let command = narrowed.as_ref().unwrap_or(check);
            let Ok(again) = self.run(first.tree, command, RunRole::Retry) else { break };
            let tests = TestIndex::of([&again]);
            let is_first_alone = retries == 0 && narrowed.is_some();
            if is_first_alone && failed.iter().any(|it| it.passes_in(&again, &tests)) {
                // Passing alone is also what a test does that another test breaks every time.
                narrowed = None;
                needs_whole_suite = true;
                continue;
            }
            for failure in failed.iter_mut() {
                failure.passed_on_retry |= failure.passes_in(&again, &tests);
            }
            retries += 1;
            taken += again.milliseconds;
        }
        needs_whole_suite
    }

    fn sandbox_limits<'c>(&self, tree: Oid, check: &'c Check) -> Option<SandboxLimits<'c>>
    where
        'a: 'c,
    {
        let replayer = self.replayer().ok()?;
        let repo = self.verification.store.repo;
        let checkout = repo.work_tree().ok()?;
        let view = replayer.view(tree, check).ok()?;
        let hidden_files = HiddenFiles { repo, checkout, tree, check, view };
        Some(SandboxLimits::of(&replayer.sandbox, hidden_files))
    }
}

fn is_retry_due(made: u32, needed: u32, milliseconds: u64) -> bool {
    made < needed || (made < MAX_RETRIES && milliseconds < SPARE_RETRIES_MS)
}

fn any_still_fails(failed: &[Failed]) -> bool {
    failed.iter().any(|failure| !failure.passed_on_retry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_quick_test_is_retried_more_than_is_needed() {
        let retries = |each: u64| {
            (0..).find(|&made| !is_retry_due(made, NEEDED_RETRIES, each * u64::from(made)))
        };
        assert_eq!([100, 3_000, 15_000].map(retries), [6, 4, 2].map(Some));
    }
}
