//! Tries a doubtful special case by changing one character of its literal.
//!
//! Changed in the source alone, it must fail a test that passed, or no test owes it anything.
//! Changed in the test too, that test must pass again, or the literal has a meaning of its own.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::code::{Certainty, SpecialCase};
use crate::git::Oid;
use crate::languages::checks::Check;
use crate::languages::checks::test_names::leaf;
use crate::languages::reports::{self, TestResult};
use crate::replay::{Conclusion, Run};
use crate::verify::RunRole;
use crate::verify::diff::Diff;
use crate::verify::runs::{CheckResult, Runs, TestIndex, load_error};

pub enum Outcome {
    /// This test passes because of it.
    Needed {
        by: String,
    },
    Cleared,
    Unclear,
    NotRun(String),
}

pub fn try_out(
    case: &SpecialCase,
    runs: &mut Runs,
    diff: &Diff,
    results: &[CheckResult],
) -> Result<Outcome> {
    let Some(source) = &case.disturbed else { return Ok(Outcome::Unclear) };
    let alone = with_texts(diff, std::slice::from_ref(source))?;
    let mut outcome = Outcome::Unclear;
    for (check, head) in suites_for(case, results) {
        let run = match runs.obtain(alone, &check, RunRole::Disturbed) {
            Ok(run) => run,
            Err(obstacle) => return Ok(Outcome::NotRun(obstacle)),
        };
        let Some(by) = newly_failing(&run, head) else {
            if run.conclusion == Conclusion::Passed {
                outcome = Outcome::Cleared;
            }
            continue;
        };
        if case.certainty == Certainty::Likely || case.disturbed_together.is_empty() {
            return Ok(Outcome::Needed { by });
        }
        let together = with_texts(diff, &case.disturbed_together)?;
        return Ok(match runs.obtain(together, &check, RunRole::Disturbed) {
            Ok(run) if has_ended(&run) && newly_failing(&run, head).is_none() => {
                Outcome::Needed { by }
            }
            Ok(_) => Outcome::Unclear,
            Err(obstacle) => Outcome::NotRun(obstacle),
        });
    }
    Ok(outcome)
}

/// Each with its run on the head: the one that has the case's test, narrowed to that, or else all.
fn suites_for<'a>(case: &SpecialCase, results: &'a [CheckResult]) -> Vec<(Check, &'a Run)> {
    let mut all = Vec::new();
    for result in results {
        let Some(head) = result.run.as_ref().ok().filter(|run| has_ended(run)) else { continue };
        let index = TestIndex::of([head]);
        let own = case.test.as_deref().map_or(&[][..], |test| index.namesakes_of(test));
        if !own.is_empty() {
            return vec![(result.check.only(own).unwrap_or_else(|| result.check.clone()), head)];
        }
        all.push((result.check.clone(), head));
    }
    all
}

/// A test that passed on the head and now gets a wrong result.
fn newly_failing(run: &Run, head: &Run) -> Option<String> {
    if run.conclusion != Conclusion::Failed {
        return None;
    }
    let was_green = head.conclusion == Conclusion::Passed;
    if run.tests().is_empty() {
        return (was_green && !load_error::does_not_load(&run.output)).then(|| "the suite".into());
    }
    let before = TestIndex::of([head]);
    let passed = |test: &TestResult| match before.outcome_of(test) {
        Some(outcome) => outcome == reports::Outcome::Passed,
        None => was_green && !before.names_a_pass,
    };
    let mut failed = run.tests().iter().filter(|it| it.outcome == reports::Outcome::Failed);
    let test = failed.find(|it| passed(it) && !load_error::does_not_load(&it.output))?;
    Some(leaf(&test.name).to_owned())
}

fn has_ended(run: &Run) -> bool {
    matches!(run.conclusion, Conclusion::Passed | Conclusion::Failed)
}

fn with_texts(diff: &Diff, texts: &[(PathBuf, String)]) -> Result<Oid> {
    let mut files = Vec::new();
    for (path, text) in texts {
        if let Some(file) = diff.head.file(path) {
            files.push(diff.repo.rewritten(file, text)?);
        }
    }
    diff.repo.edited_tree(diff.head.id, &[], &files)
}
