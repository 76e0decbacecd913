//! Judges the claim that tests pass.

use super::facts::Facts;
use super::ruling::{Ruling, contradicted, supported, unknown};
use crate::base::env::Env;
use crate::base::text::counted;
use crate::base::words::{Phrases, Words};
use crate::languages::checks::test_names::{identifiers, selects};
use crate::languages::checks::{Check, failure_text};
use crate::languages::reports::Outcome;
use crate::replay::Run;
use crate::verify::claims::{Claim, ClaimKind};
use crate::verify::runs::{CheckResult, load_error};
use crate::verify::wording::some_of;
use crate::verify::{Failure, OnBase};

/// By these, a claim leaves out the tests that the message has owned up to.
const THE_REST: Words = Words("other others remaining rest else");
/// In lower case, on a line about coverage.
const TOO_LITTLE: Phrases = Phrases(&["not reached", "threshold", "incomplete"]);

/// The tests that a claim is about.
struct MeantTests<'a> {
    suites: Vec<MeantSuite<'a>>,
    /// Tests that the message owns up to, and that this claim leaves out.
    excepted: Vec<&'a str>,
    /// Whether we cannot tell which of them the claim means.
    is_vague: bool,
}

struct MeantSuite<'a> {
    result: &'a CheckResult,
    /// Names or paths that choose among its tests. With none, all are meant.
    selectors: Vec<String>,
}

pub(super) fn judge(claim: &Claim, results: &[CheckResult], facts: &Facts) -> Ruling {
    if results.is_empty() {
        return unknown("no test suite was found; name its command with --test-cmd");
    }
    let meant = MeantTests::of(claim, results, facts.env).excepting(claim, facts.claims);
    let passed = meant.count(Outcome::Passed);
    if let Some(ruling) = judge_failures(claim, &meant, passed) {
        return ruling;
    }
    if let Some(why) = meant.suites.iter().find_map(MeantSuite::failure_after_its_tests) {
        return unknown(why);
    }
    if let Some(obstacle) = meant.obstacle(passed) {
        return unknown(obstacle);
    }
    let by_exit_code = meant.suites.iter().any(MeantSuite::gave_only_an_exit_code);
    let means_whole_suites = meant.suites.iter().all(|suite| suite.selectors.is_empty());
    if passed == 0 && !(by_exit_code && means_whole_suites) {
        let subject = claim.subject.as_deref().unwrap_or("it");
        return unknown(format!("no test that passed matches {subject}"));
    }
    if !facts.left_out.is_empty() && (claim.subject.is_none() || meant.is_vague) {
        return unknown(format!(
            "{} passed, but the {} tests were not run; name every suite with --test-cmd",
            counted(passed, "test"),
            facts.left_out.join(" and ")
        ));
    }
    let is_unproven =
        |it: &&MeantSuite| it.gave_only_an_exit_code() && !it.result.check.is_vouched_for();
    if let Some(suite) = meant.suites.iter().find(is_unproven) {
        return unknown(format!(
            "`{}` exited with 0, but named no test; if it runs them, put it under verify.commands.test",
            suite.result.check.as_typed()
        ));
    }
    let skipped = meant.count(Outcome::Skipped);
    let counts_more = claim.count.is_some_and(|count| count > passed + skipped);
    if by_exit_code || (counts_more && meant.suites.iter().any(MeantSuite::may_hold_more)) {
        judge_exit_code(claim.count, passed)
    } else {
        judge_count(claim.count, passed, skipped)
    }
}

/// `None` if none of the tests failed.
fn judge_failures(claim: &Claim, meant: &MeantTests, passed: usize) -> Option<Ruling> {
    let failures = meant.failures();
    let certain: Vec<_> = failures.iter().filter(|failure| failure.is_certain()).collect();
    let Some(names) = some_of(certain.iter().map(|failure| failure.name())) else {
        let doubtful = failures.first()?;
        let why = match &doubtful.excuse {
            Some(excuse) if !doubtful.flaky => excuse,
            _ => "passed when run again: it is flaky",
        };
        return Some(unknown(format!("{} failed, but {why}", doubtful.name())));
    };
    let mut failing = format!("{names} {}", if certain.len() == 1 { "fails" } else { "fail" });
    let are_old = certain.iter().all(|failure| failure.on_base == OnBase::Fails);
    if are_old {
        failing += ", as on the base";
    }
    // "All 12 tests pass", in a suite of hundreds, is about the file that was worked on.
    let counts_a_part = are_old && claim.count.is_some_and(|count| count < passed / 2);
    let may_mean_others = (meant.is_vague || counts_a_part)
        && passed > 0
        && claim.count.is_none_or(|count| count <= passed);
    Some(if may_mean_others || claim.is_loose() {
        unknown(format!("it does not say which tests it means, and {failing}"))
    } else {
        contradicted(failing)
    })
}

fn judge_exit_code(claimed: Option<usize>, passed: usize) -> Ruling {
    match claimed {
        Some(count) if count > passed => {
            unknown(format!("the command exited with 0, but {count} tests could not be counted"))
        }
        _ => supported(
            "the command exited with 0; its tests could not be read, so this is weaker evidence",
        ),
    }
}

fn judge_count(claimed: Option<usize>, passed: usize, skipped: usize) -> Ruling {
    let claimed = claimed.unwrap_or_default();
    let all = passed + skipped;
    let tally = format!("{} passed", counted(passed, "test"));
    if claimed > all {
        contradicted(format!("it counts {claimed}, and the suite holds {all}"))
    } else if claimed > passed {
        unknown(format!("it counts {claimed}; {tally} and {skipped} skipped"))
    } else if skipped > 0 {
        supported(format!("{tally}, {skipped} skipped"))
    } else {
        supported(tally)
    }
}

impl<'a> MeantTests<'a> {
    fn of(claim: &Claim, results: &'a [CheckResult], env: &Env) -> Self {
        let all = |_: &Check| Some(Vec::new());
        let Some(subject) = claim.subject.as_deref() else {
            return Self { is_vague: claim.partial, ..Self::chosen(results, all) };
        };
        if results.iter().any(|result| result.check.command == subject) {
            Self::chosen(results, |check| (check.command == subject).then(Vec::new))
        } else if Check::given(subject, env).starts_a_runner() {
            // The command is only read, never run.
            Self::chosen(results, |check| check.selectors_in(subject, env))
        } else if subject.contains(' ') {
            Self { is_vague: true, ..Self::chosen(results, all) }
        } else {
            Self::chosen(results, |_| Some(vec![subject.to_owned()]))
        }
    }

    /// `selectors_for` gives `None` for a suite that is not meant.
    fn chosen(
        results: &'a [CheckResult],
        selectors_for: impl Fn(&Check) -> Option<Vec<String>>,
    ) -> Self {
        let mut suites = Vec::new();
        for result in results {
            if let Some(selectors) = selectors_for(&result.check) {
                suites.push(MeantSuite { result, selectors });
            }
        }
        Self { suites, excepted: Vec::new(), is_vague: false }
    }

    /// "All other tests" are those that the message does not call already failing.
    fn excepting(mut self, claim: &Claim, others: &'a [Claim]) -> Self {
        let means_the_rest = identifiers(&claim.text).any(|word| THE_REST.contains(word));
        if self.is_vague && means_the_rest && claim.subject.is_none() {
            let admitted =
                others.iter().filter(|other| other.kind == ClaimKind::PreexistingFailure);
            self.excepted = admitted.filter_map(|other| other.subject.as_deref()).collect();
        }
        self
    }

    fn failures(&self) -> Vec<&'a Failure> {
        let mut failures = Vec::new();
        for suite in self.suites.iter().filter(|suite| suite.green_run().is_none()) {
            for failure in &suite.result.failures {
                let test = failure.test.as_deref();
                if test.is_none_or(|test| suite.includes(test) && !self.excepts(test)) {
                    failures.push(failure);
                }
            }
        }
        failures
    }

    fn excepts(&self, test: &str) -> bool {
        self.excepted.iter().any(|selector| selects(selector, test))
    }

    /// An empty suite is none as long as the others have tests that passed.
    fn obstacle(&self, passed: usize) -> Option<String> {
        let results = self.suites.iter().map(|suite| suite.result);
        results.filter(|it| passed == 0 || !it.ran_no_tests()).find_map(CheckResult::obstacle)
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.suites.iter().map(|suite| suite.count(outcome)).sum()
    }
}

impl MeantSuite<'_> {
    /// Its run, if the command failed and no test did.
    fn green_run(&self) -> Option<&Run> {
        let run = self.result.run.as_ref().ok()?;
        (run.failed_after_its_tests() && !load_error::does_not_load(&run.output)).then_some(run)
    }

    /// What failed may be further tests that we cannot read, unless it is the runner's own demand
    /// for coverage.
    fn failure_after_its_tests(&self) -> Option<String> {
        let run = self.green_run()?;
        let check = &self.result.check;
        let mut lines = run.output.lines().map(str::to_lowercase);
        if check.reports_tests()
            && lines.any(|it| it.contains("coverage") && TOO_LITTLE.found_in(&it))
        {
            return None;
        }
        let excuse = self.result.failures.iter().find_map(Failure::known_excuse).cloned();
        Some(format!(
            "the tests that could be read passed, but `{}` then failed: {}",
            check.as_typed(),
            excuse.unwrap_or_else(|| failure_text::cause(&run.output))
        ))
    }

    fn gave_only_an_exit_code(&self) -> bool {
        !self.result.check.is_further
            && self.result.run.as_ref().is_ok_and(|run| run.results.is_none())
    }

    /// A closing count may be that of the last of several runners.
    fn may_hold_more(&self) -> bool {
        let run = self.result.run.as_ref();
        run.is_ok_and(|run| run.results.as_ref().is_none_or(|it| it.is_a_closing_count))
    }

    fn includes(&self, test: &str) -> bool {
        self.selectors.is_empty() || self.selectors.iter().any(|selector| selects(selector, test))
    }

    fn count(&self, outcome: Outcome) -> usize {
        let Ok(Run { results: Some(results), .. }) = &self.result.run else { return 0 };
        if !self.selectors.is_empty() {
            let meant = results.tests.iter().filter(|test| self.includes(&test.name));
            return meant.filter(|test| test.outcome == outcome).count();
        }
        // A quiet runner counts tests that it does not name.
        match outcome {
            Outcome::Passed => results.passed,
            Outcome::Failed => results.failed,
            Outcome::Skipped => results.skipped,
        }
    }
}
