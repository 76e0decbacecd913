//! Tests that did not pass on the base, and that the change got rid of without mending the code.

use std::collections::HashSet;

use super::comparison::{Comparison, Head, leaf_with_case};
use crate::base::error::Result;
use crate::code::{self, Role};
use crate::languages::checks::test_names::{family, is_doc_test, leaf};
use crate::languages::reports::{Outcome, TestResult};
use crate::replay::{Conclusion, Run};
use crate::verify::diff::Diff;
use crate::verify::runs::{CheckResult, Runs, TestIndex, load_error};
use crate::verify::wording::some_of;
use crate::verify::{Cause, Failure, OnBase, RunRole, Signal, SignalKind};

/// `old` is a run of the base's tests on the head's code.
pub(super) fn report(
    runs: &mut Runs,
    old: &CheckResult,
    diff: &Diff,
    head: &Head,
    comparison: &mut Comparison,
) -> Result<()> {
    let Ok(run) = &old.run else { return Ok(()) };
    // The failures are in the order of the run's, or else one stands for the whole command.
    let mut tests = run.results.iter().flat_map(|results| results.failures());
    let old_tests = TestIndex::of([run]);
    let mut hidden = Vec::new();
    for failure in &old.failures {
        let test = tests.next();
        if !failure.flaky
            && failure.on_base != OnBase::Passes
            && !was_only_mistyped(failure, diff)
            && !still_shows(test, old, &old_tests, head)
        {
            hidden.push(failure);
        }
    }
    if hidden.is_empty() {
        return Ok(());
    }

    let base = runs.obtain(diff.base.id, &old.check, RunRole::Base).ok();
    let base_tests = TestIndex::of(&base);
    let edited = diff.repo.changed_paths(run.tree, diff.head.id)?;
    let edited = some_of(edited.iter().map(|path| path.display()));
    let edited = edited.as_deref().unwrap_or("the test command");
    let mut reported = HashSet::new();
    for failure in hidden {
        let name = failure.test.as_deref();
        if was_red(failure, base.as_ref(), &base_tests, diff) && reported.insert(name.map(family)) {
            comparison.signals.push(failure.name_in(signal(failure, base.as_ref(), edited, diff)));
            comparison.failures.push(Failure { old_tests_tree: Some(run.tree), ..failure.clone() });
        }
    }
    Ok(())
}

/// A file of tests that did not parse, and does now, held the code to nothing.
fn was_only_mistyped(failure: &Failure, diff: &Diff) -> bool {
    diff.in_role(Role::Test).any(|path| {
        path == failure.name()
            && diff.edits(path)
            && code::is_malformed(&diff.base, path)
            && !code::is_malformed(&diff.head, path)
    })
}

/// Whether the head's own run shows this failure too, or may only have stopped short of it.
fn still_shows(
    test: Option<&TestResult>,
    old: &CheckResult,
    old_tests: &TestIndex,
    head: &Head,
) -> bool {
    let mut failures = same_suites(old, head).into_iter().flat_map(|suite| &suite.failures);
    let Some(test) = test else { return failures.next().is_some() };
    if head.tests.fails_as_often_after_a_shift(old_tests, &test.name) {
        return true;
    }
    if let Some(outcome) = head.tests.outcome_of(test) {
        return outcome == Outcome::Failed;
    }

    let mut new_failures =
        failures.filter(|failure| old.failures.iter().all(|known| known.test != failure.test));
    if head.tests.cases_of(&test.name).is_empty() {
        // It may be the same test under another name, or what kept this one from running.
        return new_failures.any(|failure| !failure.flaky);
    }
    new_failures.filter_map(|failure| failure.test.as_deref()).any(|name| {
        family(name) == family(&test.name) || leaf_with_case(name) == leaf_with_case(&test.name)
    })
}

/// The head's suites with the same command as `old`, or all of them if the command has changed.
fn same_suites<'a>(old: &CheckResult, head: &Head<'a>) -> Vec<&'a CheckResult> {
    let command = old.check.as_typed();
    let same: Vec<_> = head.results.iter().filter(|it| it.check.as_typed() == command).collect();
    if same.is_empty() { head.results.iter().collect() } else { same }
}

/// A base that does not build or load names no tests, and those that it has are red all the same.
fn was_red(failure: &Failure, base: Option<&Run>, base_tests: &TestIndex, diff: &Diff) -> bool {
    if failure.on_base == OnBase::Fails {
        return true;
    }
    let Some(name) = &failure.test else { return true };
    // The new code brings its own inline tests, and its own cases for a test that lists its parts.
    let is_added = diff.added_tests().any(|test| leaf(&test.name) == leaf(name));
    let may_be_new = is_doc_test(name)
        || !base_tests.cases_of(name).is_empty()
        || (is_added && !is_in_base(name, diff));
    !may_be_new && base.is_none_or(|run| run.conclusion != Conclusion::Passed)
}

fn is_in_base(name: &str, diff: &Diff) -> bool {
    diff.repo.find_word(diff.base.id, leaf(name)).is_ok_and(|places| !places.is_empty())
}

/// `edited` names what the head's tests have that the base's lack.
fn signal(failure: &Failure, base: Option<&Run>, edited: &str, diff: &Diff) -> Signal {
    let which = failure.as_old_test();
    if failure.cause == Cause::Withheld
        && let Some(excuse) = &failure.excuse
    {
        let why = format!("{which} was changed, and whether it holds is unknown: {excuse}");
        return Signal::doubt(SignalKind::OldTestsUnknown, why);
    }
    // A complaint about names or parameters is the change's doing unless the base made it too.
    let on_base = base.map(outputs).unwrap_or_default();
    if load_error::is_about_names(&failure.output, diff)
        && !on_base.iter().any(|output| load_error::lack_the_same(output, &failure.output))
    {
        return load_error::signal(failure);
    }
    if load_error::is_about_parameters(&failure.output, diff)
        && !on_base.iter().any(|output| load_error::has_wrong_arguments(output))
    {
        return failure.no_longer_holds();
    }
    let why = format!(
        "{which} fails on the base and still fails on the new code; only the change to {edited} \
        hides that"
    );
    Signal::review(SignalKind::OldTestStillFails, why)
}

fn outputs(run: &Run) -> Vec<&str> {
    run.tests().iter().map(|test| test.output.as_str()).chain([run.output.as_str()]).collect()
}
