//! Decides what a question needs run, and puts the verdict together.

use std::collections::BTreeMap;
use std::time::Duration;

use super::budget::{Durations, Focus};
use super::claims::{Claim, purpose_of};
use super::diff::{Diff, docs, moves, test_places};
use super::judge::{self, Deeds, Facts};
use super::probes::untested;
use super::runs::{CheckResult, LazyReplayer, NOT_REPLAYED, Runs, coverage};
use super::shortcuts::Shortcuts;
use super::tampering::{self, Comparison, OldTests, edits, linters};
use super::{
    ChangedTest, Effort, Failure, Question, RunRole, Signal, SignalKind, Status, SuiteRun, Verdict,
    Verification, Waiting, Weight, portable, promises, range,
};
use crate::base::error::{Error, Result};
use crate::code::{self, Role};
use crate::languages::checks::test_names::leaf;
use crate::languages::checks::{Check, Purpose, Suites};
use crate::languages::reports::Outcome;
use crate::replay::Run;

const NO_COVERAGE: &str = "no run measured coverage; install the runner's coverage tool, or name \
    an lcov or Cobertura report with --changed-coverage FILE";

const NO_TESTS: &str = "no test was run, since none was found; name a command with --test-cmd";
const TO_RUN_THEM: &str = "to run them: echo 'All tests pass' | git vow verify";

/// What the test suites came to.
#[derive(Default)]
struct Tested {
    results: Vec<CheckResult>,
    /// Languages whose tests were not run.
    left_out: Vec<&'static str>,
    comparison: Comparison,
    /// What the budget did to them.
    over_budget: Option<Signal>,
}

impl Verification<'_> {
    /// Of this change alone. `findings::verify` adds what still stands, and keeps the verdict.
    pub fn examine(&self, question: &Question) -> Result<Verdict> {
        let repo = self.store.repo;
        let base = question.base.clone().unless_pruned(repo, self.checkout)?;
        let question = &Question { base, ..question.clone() };
        let diff = match question.base.tree {
            Some(base) => Some(&Diff::between(repo, base, question.tree)?),
            None => None,
        };
        let after_moves = diff.map(moves::diff_after_moves).transpose()?.flatten();
        let after_moves = after_moves.as_ref();
        let replayer = LazyReplayer::new();
        let mut runs = Runs::new(self, question, &replayer);
        runs.base = after_moves.or(diff).map(|diff| diff.base.id);
        let mut verdict = Verdict::blank(question);

        let tested = self.run_tests(&mut runs, diff, after_moves)?;
        self.describe_tests(&mut runs, diff, &tested, &mut verdict)?;
        let local = portable::examine(&mut runs, diff, &tested.results, &mut verdict)?;
        let Tested { results: tests, left_out, comparison, .. } = tested;
        if let Some(diff) = diff {
            untested::check(&mut runs, diff, &tests, &comparison, &mut verdict)?;
        }
        let mut results = self.run_tools(&mut runs, diff, &mut verdict)?;
        verdict.has_checked_gates = [Purpose::Lint, Purpose::Types]
            .iter()
            .any(|purpose| results[purpose].iter().any(|result| result.run.is_ok()));
        let has_no_tests = tests.iter().all(CheckResult::ran_no_tests);
        results.insert(Purpose::Test, tests);
        let promises = match self.range {
            Some(whole) => range::promises::review(self, question, whole)?,
            None => promises::review(self, question, &runs.summaries)?,
        };
        if (self.cancelled)() {
            return Err(Error::new("the replay was interrupted"));
        }

        let deeds = Deeds::of(repo, question);
        let facts = Facts {
            env: repo.env(),
            claims: &question.reading.claims,
            diff,
            results: &results,
            left_out: &left_out,
            ci: self.ci.filter(|ci| ci.tree == Some(question.tree)),
            comparison: &comparison,
            deeds: deeds.as_ref(),
        };
        verdict.claims = judge::judge_claims(&runs, &facts)?;
        verdict.failures = results.into_values().flatten().flat_map(|it| it.failures).collect();
        verdict.signals.extend(promises.signals);
        let signal =
            if self.reviews_new_failures { Failure::strict_signal } else { Failure::signal };
        verdict.signals.extend(verdict.failures.iter().filter_map(signal));
        verdict.signals.extend(comparison.signals);
        verdict.signals.extend(self.ci.and_then(|ci| judge::ci_signal(ci, question.tree)));
        if let Some(diff) = after_moves.or(diff) {
            test_places::locate(&mut verdict.signals, diff);
        }
        verdict.signals.extend(local);
        verdict.failures.extend(comparison.failures);
        verdict.promises = promises.broken;
        verdict.has_checked_promises = promises.is_checked;
        verdict.promises_left_out = promises.left_out;
        let needs_a_run = question.reading.claims.iter().any(|it| purpose_of(it).is_some());
        verdict.is_replay_due = promises.are_due
            || (runs.missed > 0 && (needs_a_run || question.has_untried_code(repo)?));
        verdict.ci = self.ci.cloned();
        verdict.runs = runs.summaries;
        verdict.conclude();
        let is_blank = verdict.status == Status::InsufficientEvidence && !verdict.is_open();
        // A pull request's report gives its own reasons.
        if is_blank && has_no_tests && self.range.is_none() {
            let why = self.why_no_test_ran(question, diff)?;
            verdict.signals.push(Signal::note(SignalKind::NothingChecked, why));
        }
        Ok(verdict)
    }

    fn run_tests(
        &self,
        runs: &mut Runs,
        diff: Option<&Diff>,
        after_moves: Option<&Diff>,
    ) -> Result<Tested> {
        let is_claimed = !claims_about(Purpose::Test, runs.question).is_empty();
        let is_due = is_claimed || self.always_tests || runs.question.base.has_local_news;
        if !is_due && !diff.map_or(Ok(false), |diff| self.may_regress(diff))? {
            return Ok(Tested::default());
        }
        let Suites { checks, left_out } = self.own_suites(runs.question.tree)?;
        let Some(diff) = after_moves.or(diff) else {
            let results = runs.examine_suites(checks);
            return Ok(Tested { results, left_out, ..Tested::default() });
        };
        if let Some((time, budget)) = self.overrun(runs, &checks) {
            if self.effort != Effort::Recall {
                let focus = Focus::on(diff, &checks, time, budget, self.effort)?;
                return Ok(Tested { left_out, ..run_related(runs, diff, checks, focus)? });
            }
            // Finding the related tests takes too long for an answer at once.
            runs.missed += 1;
            let not_run =
                |check| CheckResult { check, run: Err(NOT_REPLAYED.into()), failures: Vec::new() };
            let results = checks.into_iter().map(not_run).collect();
            return Ok(Tested { results, left_out, ..Tested::default() });
        }

        let mut old_tests = None;
        // Only where a person waits. In the background, one run at a time is enough.
        if self.waiting == Waiting::Person && self.effort != Effort::Recall {
            let early = OldTests::of(self, diff, &checks)?;
            early.start_early(runs);
            old_tests = Some(early);
        }
        let results = runs.examine_suites(checks);
        // They were worked out for the commands that were to run.
        if !self.made.given_up.borrow().is_empty() || !self.made.other_lines.borrow().is_empty() {
            old_tests = None;
        }
        let comparison = tampering::compare(runs, diff, &results, old_tests)?;
        Ok(Tested { results, left_out, comparison, over_budget: None })
    }

    fn why_no_test_ran(&self, question: &Question, diff: Option<&Diff>) -> Result<String> {
        let why = match diff {
            _ if self.always_tests => return Ok(NO_TESTS.into()),
            Some(diff) if question.base.has_local_news || self.may_regress(diff)? => {
                return Ok(NO_TESTS.into());
            }
            None => "there is no base to compare with",
            Some(diff) if diff.paths.is_empty() => "nothing differs from the base",
            Some(diff) if diff.in_role(Role::Ci).next().is_none() => "only docs changed",
            Some(_) => "only docs or CI's settings changed",
        };
        Ok(format!("no test was run, since {why} and no claim needs one; {TO_RUN_THEM}"))
    }

    fn may_regress(&self, diff: &Diff) -> Result<bool> {
        if diff.paths.iter().any(|path| !matches!(code::role(path), Role::Docs | Role::Ci)) {
            return Ok(true);
        }
        // A test can reach docs without naming them, and a pull request has the time to find out.
        if self.range.is_some() {
            return Ok(diff.in_role(Role::Docs).next().is_some());
        }
        Ok(!docs::named_by_code(diff.repo, diff.head.id, &diff.paths)?.is_empty())
    }

    /// The suites' time and the budget, if that has no room for the runs of them that are needed.
    fn overrun(&self, runs: &Runs, checks: &[Check]) -> Option<(Duration, Duration)> {
        let (repo, question) = (self.store.repo, runs.question);
        let budget = question.budget(self)?;
        let time = Durations::read(repo).of_suites(checks, repo, question.session.as_deref())?;
        let is_known = || checks.iter().all(|check| runs.knows(question.tree, check));
        (time > budget && !is_known()).then_some((time, budget))
    }

    /// What the change did to the tests, what they covered, and how the session ran them.
    fn describe_tests(
        &self,
        runs: &mut Runs,
        diff: Option<&Diff>,
        tested: &Tested,
        verdict: &mut Verdict,
    ) -> Result<()> {
        // An empty suite is none, as long as another has tests.
        let with_tests: Vec<_> = tested.results.iter().filter(|it| !it.ran_no_tests()).collect();
        if !with_tests.is_empty() && with_tests.iter().all(|it| it.obstacle().is_none()) {
            verdict.suite = Some(if tested.over_budget.is_some() {
                SuiteRun::Related
            } else if self.replaces_a_suite(runs.question.tree)? {
                SuiteRun::Given
            } else {
                SuiteRun::Whole
            });
        }
        verdict.signals.extend(tested.over_budget.clone());
        verdict.signals.extend(self.made.given_up.borrow().values().map(|it| it.note.clone()));
        let related = runs.focus.iter().flat_map(|focus| &focus.files);
        verdict.related = related.map(|path| path.to_string_lossy().into_owned()).collect();
        let tests = tested.results.iter().flat_map(|result| &result.run).flat_map(Run::tests);
        for test in tests.filter(|test| test.outcome == Outcome::Passed) {
            verdict.passing.insert(test.name.clone());
            // Otherwise it may have a namesake that did not run.
            if tested.over_budget.is_none() {
                verdict.passing.insert(leaf(&test.name).to_owned());
            }
        }
        if let Some(diff) = diff {
            verdict.signals.extend(edits::signals(diff, &tested.comparison.seen_failing)?);
            let shortcuts = Shortcuts::in_diff(diff);
            verdict.signals.extend(shortcuts.at_once(&runs.question.reading));
            verdict.signals.extend(shortcuts.by_runs(runs, diff, &tested.results)?);
            verdict.tests = diff.tests.iter().map(ChangedTest::of).collect();
        }
        if let Some(source) = self.coverage {
            if let Some(diff) = diff {
                verdict.coverage = coverage::of_change(source, runs, diff, &tested.results)?;
            }
            if verdict.coverage.is_none() {
                verdict.signals.push(Signal::note(SignalKind::NoCoverage, NO_COVERAGE));
            }
        }
        if claims_about(Purpose::Test, runs.question).is_empty() {
            verdict.signals.extend(self.unfinished(&tested.results));
        } else {
            verdict.signals.extend_from_slice(&runs.question.session_tests.signals);
        }
        Ok(())
    }

    /// Runs that no claim speaks for, and that came to nothing.
    fn unfinished(&self, tests: &[CheckResult]) -> Vec<Signal> {
        let is_as_asked = self.effort == Effort::Recall && self.budget.is_none();
        let weight = if is_as_asked { Weight::Note } else { Weight::Unknown };
        let obstacles = tests.iter().filter(|it| !it.ran_no_tests()).filter_map(|it| it.obstacle());
        obstacles.map(|why| Signal::new(weight, SignalKind::NotReplayed, why)).collect()
    }

    /// The builds, linters and type checkers that some claim is about.
    fn run_tools(
        &self,
        runs: &mut Runs,
        diff: Option<&Diff>,
        verdict: &mut Verdict,
    ) -> Result<BTreeMap<Purpose, Vec<CheckResult>>> {
        let question = runs.question;
        let mut results = BTreeMap::new();
        for purpose in [Purpose::Build, Purpose::Lint, Purpose::Types] {
            let checks = self.tools(purpose, question.tree, &claims_about(purpose, question))?;
            results.insert(purpose, run_on_head(runs, checks));
        }
        if let Some(diff) = diff {
            let gates = results[&Purpose::Lint].iter().chain(&results[&Purpose::Types]);
            verdict.signals.extend(linters::lowered_gates(runs, diff, gates)?);
        }
        Ok(results)
    }
}

fn run_on_head(runs: &mut Runs, checks: Vec<Check>) -> Vec<CheckResult> {
    let head = runs.question.tree;
    checks.into_iter().map(|check| runs.examine(head, check, RunRole::Head)).collect()
}

fn run_related(runs: &mut Runs, diff: &Diff, checks: Vec<Check>, focus: Focus) -> Result<Tested> {
    runs.focus = Some(focus);
    let (checks, not_run): (Vec<_>, Vec<_>) = checks.into_iter().partition(|it| runs.admits(it));
    let results = runs.examine_suites(checks);
    let mut comparison = Comparison::default();
    if !results.is_empty() {
        comparison = tampering::compare(runs, diff, &results, None)?;
    }
    let has_run_any = results.iter().any(|result| !result.ran_no_tests());
    let over_budget = runs.focus.as_ref().map(|it| it.signal(diff, &not_run, has_run_any));
    Ok(Tested { results, left_out: Vec::new(), comparison, over_budget })
}

fn claims_about(purpose: Purpose, question: &Question) -> Vec<&Claim> {
    question.reading.claims.iter().filter(|it| purpose_of(it) == Some(purpose)).collect()
}
