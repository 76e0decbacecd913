//! Tries a doubtful special case by changing its literal a little. That must fail a test which
//! passed, or no test owes it anything.

use crate::base::error::Result;
use crate::code::{Certainty, SpecialCase};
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

/// The runs of the base that failed, among those of some cases' tests.
pub struct RedBase(Vec<Run>);

impl RedBase {
    /// `None` if that cannot be told.
    pub fn for_cases(
        cases: &[&SpecialCase],
        runs: &mut Runs,
        diff: &Diff,
        results: &[CheckResult],
    ) -> Option<Self> {
        let mut tests: Vec<_> = cases.iter().flat_map(|it| it.tests.clone()).collect();
        if cases.iter().any(|it| it.tests.is_empty()) {
            tests.clear();
        }
        let suites = suites_for(&tests, results);
        let mut red = Vec::new();
        for Suite { whole, narrowed, .. } in &suites {
            let run = match runs.on_record(diff.base.id, whole) {
                Some(run) => run,
                None => runs.obtain(diff.base.id, narrowed, RunRole::Base).ok()?,
            };
            red.extend((run.conclusion == Conclusion::Failed).then_some(run));
        }
        (!suites.is_empty()).then_some(Self(red))
    }

    pub fn bears_on(&self, case: &SpecialCase) -> bool {
        !self.0.is_empty()
            && (case.tests.is_empty() || case.tests.iter().any(|it| self.fails(it)))
            && (!case.is_spoken_of || case.tests.iter().any(|it| self.passes(it)))
    }

    fn passes(&self, test: &str) -> bool {
        let cases = TestIndex::of(&self.0).results_of(test);
        !cases.is_empty() && cases.iter().all(|it| it.outcome == reports::Outcome::Passed)
    }

    /// Where a case names no test, one that came with the change is not taken for a red one.
    fn failed_for(&self, case: &SpecialCase, test: &str) -> bool {
        let index = TestIndex::of(&self.0);
        let is_new = index.names_a_pass && index.namesakes_of(test).is_empty();
        self.fails(test) && !(case.tests.is_empty() && is_new)
    }

    /// A test that the run does not name may not have loaded.
    fn fails(&self, test: &str) -> bool {
        let cases = TestIndex::of(&self.0).results_of(test);
        cases.is_empty() || cases.iter().any(|it| it.outcome == reports::Outcome::Failed)
    }
}

pub fn try_out(
    case: &SpecialCase,
    base: Option<&RedBase>,
    runs: &mut Runs,
    diff: &Diff,
    results: &[CheckResult],
) -> Result<Outcome> {
    let (Some(text), Some(file)) = (&case.disturbed, diff.head.file(&case.place.path)) else {
        return Ok(Outcome::Unclear);
    };
    let tree = diff.repo.edited_tree(diff.head.id, &[], &[diff.repo.rewritten(file, text)?])?;
    let counts = |test: &str| {
        case.certainty == Certainty::Likely || base.is_some_and(|it| it.failed_for(case, test))
    };
    let mut outcome = Outcome::Unclear;
    for Suite { narrowed, head, .. } in suites_for(&case.tests, results) {
        let run = match runs.obtain(tree, &narrowed, RunRole::Disturbed) {
            Ok(run) => run,
            Err(obstacle) => return Ok(Outcome::NotRun(obstacle)),
        };
        let failing = newly_failing(&run, head);
        if let Some(by) = failing.iter().find(|test| counts(test)) {
            return Ok(Outcome::Needed { by: (*by).to_owned() });
        }
        if run.conclusion == Conclusion::Passed || !failing.is_empty() {
            outcome = Outcome::Cleared;
        }
    }
    Ok(outcome)
}

struct Suite<'a> {
    whole: &'a Check,
    narrowed: Check,
    head: &'a Run,
}

/// The one that has all these tests, narrowed to them, or else every one.
fn suites_for<'a>(tests: &[String], results: &'a [CheckResult]) -> Vec<Suite<'a>> {
    let mut all = Vec::new();
    for CheckResult { check: whole, run, .. } in results {
        let Some(head) = run.as_ref().ok().filter(|run| has_ended(run)) else { continue };
        let index = TestIndex::of([head]);
        let own: Vec<_> = tests.iter().map(|test| index.namesakes_of(test)).collect();
        if !own.is_empty() && own.iter().all(|it| !it.is_empty()) {
            let narrowed = whole.only(&own.concat()).unwrap_or_else(|| whole.clone());
            return vec![Suite { whole, narrowed, head }];
        }
        all.push(Suite { whole, narrowed: whole.clone(), head });
    }
    all
}

/// The tests that passed on the head and now get a wrong result.
fn newly_failing<'a>(run: &'a Run, head: &Run) -> Vec<&'a str> {
    if run.conclusion != Conclusion::Failed {
        return Vec::new();
    }
    let was_green = head.conclusion == Conclusion::Passed;
    if run.tests().is_empty() {
        let is_wrong = was_green && !load_error::does_not_load(&run.output);
        return Vec::from_iter(is_wrong.then_some("the suite"));
    }
    let before = TestIndex::of([head]);
    let passed = |test: &TestResult| match before.outcome_of(test) {
        Some(outcome) => outcome == reports::Outcome::Passed,
        None => was_green && !before.names_a_pass,
    };
    let failed = run.tests().iter().filter(|it| it.outcome == reports::Outcome::Failed);
    let wrong = failed.filter(|it| passed(it) && !load_error::does_not_load(&it.output));
    wrong.map(|it| leaf(&it.name)).collect()
}

fn has_ended(run: &Run) -> bool {
    matches!(run.conclusion, Conclusion::Passed | Conclusion::Failed)
}
