//! A change that is said to be tested, though the tests pass with all of its source taken out.

use std::path::Path;

use super::{outcome, parts};
use crate::base::error::Result;
use crate::code::{Alteration, Role, TestChange, TestChangeKind};
use crate::languages::Files;
use crate::languages::checks::test_names::identifiers;
use crate::languages::reports::{Outcome, TestResult};
use crate::replay::{Conclusion, Run};
use crate::verify::diff::{Diff, mixed_trees};
use crate::verify::runs::{CheckResult, Runs, TestIndex};
use crate::verify::tampering::Comparison;
use crate::verify::{
    Line, ProbeOutcome, RunRole, RunSummary, Signal, SignalKind, SuiteRun, Verdict,
};

/// No language reads this as code.
const NONSENSE: &str = ")( git-vow\n";

/// `results` are the head's own. Whatever is in doubt accuses nobody, and clears nobody.
pub fn check(
    runs: &mut Runs,
    diff: &Diff,
    results: &[CheckResult],
    comparison: &Comparison,
    verdict: &mut Verdict,
) -> Result<()> {
    let is_first_shard =
        runs.verification.range.and_then(|it| it.shard).is_none_or(|shard| shard.is_first());
    let has_run = matches!(verdict.suite, Some(SuiteRun::Whole | SuiteRun::Given));
    if !runs.question.reading.says_tested || !has_run || !is_first_shard {
        return Ok(());
    }
    let hangs =
        |run: &RunSummary| run.role == RunRole::NewTests && run.conclusion == Conclusion::TimedOut;
    if comparison.needs_the_change == Some(true) || runs.summaries.iter().any(hangs) {
        verdict.is_change_tested = true;
        return Ok(());
    }
    let parts = parts::of(diff);
    let Some(first) = parts.iter().min_by_key(|it| (&it.path, it.lines.start())) else {
        verdict.is_change_tested = true;
        return Ok(());
    };
    let tree = mixed_trees::new_tests_on_old_code(diff)?;
    if tree == diff.head.id {
        return Ok(());
    }
    let mut without = Vec::new();
    for result in results {
        let (Ok(usual), Ok(run)) = (&result.run, runs.obtain(tree, &result.check, RunRole::Probe))
        else {
            return Ok(());
        };
        if outcome::of(&run, usual) != ProbeOutcome::Unnoticed {
            verdict.is_change_tested = true;
            return Ok(());
        }
        without.push(run);
    }
    if have_all_run(diff, &without) && !test_another_copy(runs, diff, results, &parts)? {
        let why = "the message says that the change is tested, but the tests pass with all of its \
            source taken out";
        let line = Line::of_head(*first.lines.start());
        let signal = Signal::review(SignalKind::UntestedChange, why);
        verdict.signals.push(signal.at_line(&first.path, Some(line)));
    }
    Ok(())
}

fn written_tests<'a>(diff: &'a Diff) -> impl Iterator<Item = &'a TestChange> {
    let is_written = |test: &&TestChange| {
        matches!(test.kind, TestChangeKind::Added | TestChangeKind::Edited { .. })
    };
    diff.tests.iter().filter(is_written)
}

/// Whether the tests that the message may mean have passed. Another machine may run more of them.
fn have_all_run(diff: &Diff, runs: &[Run]) -> bool {
    let index = TestIndex::of(runs);
    let has_passed = |test: &TestChange| {
        let cases = index.results_of(&test.name);
        !cases.is_empty() && cases.iter().all(|case| case.outcome == Outcome::Passed)
    };
    if written_tests(diff).next().is_some() {
        return written_tests(diff).all(has_passed);
    }
    let stems: Vec<_> =
        diff.in_role(Role::Source).filter_map(|it| it.file_stem()?.to_str()).collect();
    let is_related = |test: &TestResult| stems.iter().any(|stem| test.name.contains(stem));
    let is_beside_the_point =
        |test: &TestResult| test.outcome == Outcome::Skipped && !is_related(test);
    index.names_a_pass
        && index.all.iter().all(|it| it.outcome == Outcome::Passed || is_beside_the_point(it))
}

/// Whether the tests pass when the changed files are nonsense. They may then run a copy that was
/// built or installed, unless the files are new and no new test names what is in them.
fn test_another_copy(
    runs: &mut Runs,
    diff: &Diff,
    results: &[CheckResult],
    parts: &[Alteration],
) -> Result<bool> {
    let mut paths: Vec<&Path> = parts.iter().map(|it| it.path.as_path()).collect();
    paths.sort();
    paths.dedup();
    let is_new = |path: &&Path| diff.base.file(path).is_none();
    let names_a_function = |text: String| {
        identifiers(&text).any(|word| parts.iter().any(|it| it.function.as_deref() == Some(word)))
    };
    let mut tests = written_tests(diff).filter_map(|test| diff.head.read(&test.place.path));
    if paths.iter().all(is_new) && !tests.any(names_a_function) {
        return Ok(false);
    }
    let files = paths.iter().filter_map(|path| diff.head.file(path));
    let broken = files.map(|file| diff.repo.rewritten(file, NONSENSE));
    let tree = diff.repo.edited_tree(diff.head.id, &[], &broken.collect::<Result<Vec<_>>>()?)?;
    for result in results {
        match (&result.run, runs.obtain(tree, &result.check, RunRole::Probe)) {
            (Ok(usual), Ok(run)) if outcome::of(&run, usual) == ProbeOutcome::Unnoticed => {}
            (_, run) => return Ok(run.is_err()),
        }
    }
    Ok(true)
}
