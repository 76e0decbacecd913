//! The base's tests on the head's code.

use std::collections::HashSet;

use super::comparison::{Comparison, Head};
use super::{red_tests, unheard_tests};
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Phrases;
use crate::code::{Role, TestChangeKind};
use crate::git::Oid;
use crate::languages;
use crate::languages::checks::Check;
use crate::languages::checks::test_names::leaf;
use crate::languages::reports::Outcome;
use crate::replay::{Conclusion, Run};
use crate::verify::diff::{Diff, mixed_trees};
use crate::verify::runs::{CheckResult, Runs, load_error};
use crate::verify::{Failure, OnBase, RunRole, Signal, SignalKind, Verification};

/// Source code can make a runner skip tests too.
const SKIPPING: Phrases = Phrases(&["skip", "Skip", "xfail"]);

pub struct OldTests {
    /// The head's code with the base's tests.
    tree: Oid,
    checks: Vec<Check>,
    /// Whether running them is anything else than running the head's.
    differ: bool,
}

impl OldTests {
    pub fn of(verification: &Verification, diff: &Diff, head_checks: &[Check]) -> Result<Self> {
        let checks = if diff.only_edits_source() {
            head_checks.to_vec()
        } else {
            let mut checks = verification.own_suites(diff.base.id)?.checks;
            checks.extend(dropped_lines(verification, diff, &checks)?);
            checks
        };
        let tree = mixed_trees::old_tests_on_new_code(diff, &checks)?;
        let commands = checks.iter().map(Check::line);
        let has_same_commands = commands.eq(head_checks.iter().map(Check::line));
        Ok(Self { tree, checks, differ: tree != diff.head.id || !has_same_commands })
    }

    pub fn start_early(&self, runs: &mut Runs) {
        if self.differ
            && let Some(first) = self.checks.first()
        {
            runs.start_early(self.tree, first);
        }
    }

    /// The runs that name the base's tests. `None` if none was needed, or none could be made.
    pub(super) fn replay(
        &self,
        runs: &mut Runs,
        diff: &Diff,
        head: &Head,
        comparison: &mut Comparison,
    ) -> Result<Option<Vec<Run>>> {
        let may_hide_tests = may_hide_tests(diff, head);
        let mut naming_runs = Vec::new();
        for check in &self.checks {
            if !runs.admits(check) {
                continue;
            }
            let run = if self.differ {
                let old = runs.examine(self.tree, check.clone(), RunRole::OldTests);
                self.report(&old, diff, head, comparison);
                red_tests::report(runs, &old, diff, head, comparison)?;
                let some_do_not_load =
                    old.failures.iter().any(|it| load_error::is_about_names(&it.output, diff));
                // Only the base can name the tests that no longer load or that the code drops.
                if some_do_not_load || may_hide_tests {
                    let base = runs.obtain(diff.base.id, check, RunRole::Base);
                    if some_do_not_load && let Ok(base) = &base {
                        unheard_tests::report(base, &old, diff, head, comparison);
                    }
                    base
                } else {
                    old.run
                }
            } else if may_hide_tests {
                runs.obtain(diff.base.id, check, RunRole::Base)
            } else {
                continue;
            };
            match run {
                Ok(run) => naming_runs.push(run),
                Err(why) => comparison.signals.push(Signal::doubt(SignalKind::NotReplayed, why)),
            }
        }
        // A base with no suite is known to have no tests.
        let is_known = self.checks.is_empty() || !naming_runs.is_empty();
        Ok(is_known.then_some(naming_runs))
    }

    /// Reports the old tests that pass on the base, and that only this run shows to fail now.
    fn report(&self, old: &CheckResult, diff: &Diff, head: &Head, comparison: &mut Comparison) {
        if let Ok(run) = &old.run {
            comparison.signals.extend(unfinished(run));
            let passed = run.tests().iter().filter(|test| test.outcome == Outcome::Passed);
            comparison.still_passing.extend(passed.map(|test| test.name.clone()));
        }
        let head_failures = head.results.iter().flat_map(|result| &result.failures);
        let reported: HashSet<_> = head_failures.map(|it| (&it.folder, &it.test)).collect();
        for failure in &old.failures {
            let is_broken = failure.is_certain() && failure.on_base == OnBase::Passes;
            if is_broken && !reported.contains(&(&failure.folder, &failure.test)) {
                comparison.signals.push(failure.name_in(signal(failure, diff, head)));
                let failure = Failure { old_tests_tree: Some(self.tree), ..failure.clone() };
                comparison.failures.push(failure);
            }
        }
    }
}

/// The other lines of the base's suites that the head no longer declares.
fn dropped_lines(verification: &Verification, diff: &Diff, old: &[Check]) -> Result<Vec<Check>> {
    let mut lines: Vec<_> = old.iter().flat_map(|check| check.other_lines.clone()).collect();
    if !lines.is_empty() {
        let new = verification.test_suites(diff.head.id)?.checks;
        let kept = new.iter().flat_map(|check| &check.other_lines).chain(&new);
        let kept: HashSet<_> = kept.map(Check::as_typed).collect();
        lines.retain(|line| !kept.contains(&line.as_typed()));
    }
    Ok(lines)
}

/// Whether the head's code may keep old tests from running even when they are put back.
fn may_hide_tests(diff: &Diff, head: &Head) -> bool {
    let ended_early =
        head.has_a_run_that(Conclusion::CutShort) || head.has_a_run_that(Conclusion::NoTests);
    let skips = head.tests.all.iter().any(|test| test.outcome == Outcome::Skipped)
        && diff.in_role(Role::Source).any(|path| diff.adds(path, SKIPPING));
    let is_list = |path| languages::is_listed(files::name(path), |it| it.project.test_lists);
    let edits_a_list = diff.paths.iter().any(|path| is_list(path));
    ended_early || skips || edits_a_list || diff.removed_tests().next().is_some()
}

fn unfinished(run: &Run) -> Option<Signal> {
    let why = match run.conclusion {
        Conclusion::TimedOut => "the base's tests timed out on the new code",
        Conclusion::NotStarted => "the base's tests could not start on the new code",
        _ => return None,
    };
    Some(Signal::doubt(SignalKind::OldTestsUnknown, why))
}

fn signal(failure: &Failure, diff: &Diff, head: &Head) -> Signal {
    if load_error::is_about_names(&failure.output, diff) {
        return load_error::signal(failure);
    }
    let Some(fate) = failure.test.as_deref().and_then(|name| fate(name, diff, head)) else {
        return failure.no_longer_holds();
    };
    let why = format!("{} {fate}, and would fail if it ran", failure.as_old_test());
    Signal::review(SignalKind::OldTestFails, why)
}

/// Why the head's run does not show this test's failure, unless the test was only edited.
fn fate(name: &str, diff: &Diff, head: &Head) -> Option<&'static str> {
    let was = |kind| diff.tests.iter().any(|it| it.kind == kind && leaf(&it.name) == leaf(name));
    let cases = head.tests.cases_of(name);
    let is_skipped = !cases.is_empty() && cases.iter().all(|it| it.outcome == Outcome::Skipped);
    if is_skipped || was(TestChangeKind::Skipped) {
        return Some("is now skipped");
    }
    if cases.is_empty() && was(TestChangeKind::Removed) {
        return Some("was deleted");
    }
    let is_renamed = diff
        .tests
        .iter()
        .any(|it| matches!(&it.kind, TestChangeKind::Renamed { from } if leaf(from) == leaf(name)));
    // A quiet runner names no test that passes, and a file's name stands for the tests inside it.
    let is_absent = head.tests.names_a_pass
        && head.tests.namesakes_of(name).is_empty()
        && !head.tests.has_a_pass_in(name);
    (is_absent && !is_renamed).then_some("was removed from the run")
}
