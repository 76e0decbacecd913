//! Which of a project's further suites are run, and for how long.

use std::time::Duration;

use super::{CheckResult, Runs};
use crate::languages::checks::Check;
use crate::replay::Conclusion;
use crate::verify::budget::Durations;
use crate::verify::made::GivenUp;
use crate::verify::{Effort, Signal, SignalKind};

/// A further suite may be one that its project lets run for an hour. Outside CI it gets twice the
/// time of the main ones, or this if that is more.
const LEAST_ALLOWANCE: Duration = Duration::from_secs(30);

impl Runs<'_> {
    /// Runs each suite on the head, by the first of its commands that works here.
    pub fn examine_suites(&mut self, checks: Vec<Check>) -> Vec<CheckResult> {
        let (further, main): (Vec<_>, Vec<_>) = checks.iter().partition(|it| it.is_further);
        let mut results: Vec<_> = main.iter().filter_map(|it| self.examine_suite(it)).collect();
        let taken = results.iter().flat_map(|it| &it.run).map(|run| run.milliseconds).sum();
        let allowance = LEAST_ALLOWANCE.max(2 * Duration::from_millis(taken));
        results.extend(further.iter().filter_map(|it| self.examine_within(allowance, it)));

        for line in checks.iter().flat_map(|check| &check.other_lines) {
            let is_new = checks.iter().all(|it| it.as_typed() != line.as_typed());
            if is_new
                && self.admits(line)
                && (line.is_a_variant || self.may_add_tests(line, &results))
            {
                self.verification.made.other_lines.borrow_mut().insert(line.as_typed());
                results.extend(self.examine_within(allowance, line));
            }
        }
        results
    }

    /// One that was too slow on both trees is not tried again.
    fn examine_within(&mut self, allowance: Duration, check: &Check) -> Option<CheckResult> {
        if self.verification.range.is_some() {
            return self.examine_suite(check);
        }
        let (repo, typed) = (self.verification.store.repo, check.as_typed());
        let mark = format!("too slow: {typed}");
        let tried_for = Durations::read(repo).of(&mark).unwrap_or_default();
        if 2 * tried_for < allowance || self.verification.effort == Effort::Rerun {
            self.allowances.insert(typed.clone(), allowance);
            let result = self.examine_suite(check);
            let run = self.on_record(self.question.tree, check);
            if result.is_some() || run.is_none_or(|run| run.conclusion != Conclusion::TimedOut) {
                return result;
            }
            Durations::note(repo, [(mark, allowance.as_millis() as u64, true)]);
        }
        let why = format!(
            "`{typed}`, {}, takes too long beside the other tests; it was left out, and `git vow ci` runs it",
            check.origin
        );
        let given_up = GivenUp { instead: None, note: Signal::note(SignalKind::OtherCommand, why) };
        self.verification.made.given_up.borrow_mut().insert(typed, given_up);
        None
    }
}
