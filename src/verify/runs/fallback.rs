//! Gives up a learnt command for the next, where it does not work on this machine.

use std::cmp::Reverse;
use std::ops::Range;

use super::{CheckResult, Runs};
use crate::languages::checks::{Check, Fallback, Origin, failure_text};
use crate::replay::Conclusion;
use crate::verify::made::GivenUp;
use crate::verify::{Failure, OnBase, RunRole, RunSummary, Signal, SignalKind};

/// How much a result tells of the change, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Nothing,
    /// Tests ran, and those that fail are not shown to be the change's doing.
    Part,
    Pass,
    NewFailure,
}

impl Worth {
    fn of(result: &CheckResult) -> Self {
        let Ok(run) = &result.run else { return Self::Nothing };
        let any = |on_base| result.failures.iter().any(|it| it.on_base == on_base && !it.flaky);
        // Beside old failures, a new test may only lack what those lack.
        let fails_anew = (any(OnBase::Absent) && !any(OnBase::Fails))
            || result.failures.iter().any(|it| it.on_base == OnBase::Absent && is_plain(it));
        if any(OnBase::Passes) || fails_anew {
            Self::NewFailure
        } else if run.conclusion == Conclusion::Passed {
            Self::Pass
        } else if run.results.as_ref().is_some_and(|it| it.passed + it.failed > 0) {
            Self::Part
        } else {
            Self::Nothing
        }
    }
}

impl Runs<'_> {
    /// Runs each suite on the head, by the first of its commands that works here.
    pub fn examine_suites(&mut self, checks: Vec<Check>) -> Vec<CheckResult> {
        checks.into_iter().filter_map(|check| self.examine_suite(&check)).collect()
    }

    /// `None` for a tentative one that does not work.
    fn examine_suite(&mut self, check: &Check) -> Option<CheckResult> {
        let (head, mut listed, missed) = (self.question.tree, self.summaries.len(), self.missed);
        let mut best = self.examine(head, check.clone(), RunRole::Head);
        let may_give_way = !check.fallbacks.is_empty() || check.is_tentative;
        let cannot_run = self.missed > missed || self.replayer().is_err();
        if !may_give_way || cannot_run || self.has_broken(&best) {
            return Some(best);
        }
        let trouble = trouble(&best);
        for Fallback { check: next, is_narrower } in &check.fallbacks {
            if !may_be_bettered(&best, next) || (*is_narrower && self.would_hide(next, &best)) {
                continue;
            }
            let before = self.summaries.len();
            let other = self.examine(head, next.clone(), RunRole::Head);
            if self.missed > missed {
                return Some(other);
            }
            if is_better(&other, &best) {
                listed = self.give_up(listed..before);
                best = other;
            } else {
                self.give_up(before..self.summaries.len());
            }
        }

        let is_useless = check.is_tentative && Worth::of(&best) == Worth::Nothing;
        if is_useless {
            self.give_up(listed..self.summaries.len());
        }
        let chosen = (!is_useless).then_some(best);
        let instead = chosen.as_ref().map(|it| it.check.clone());
        if instead.as_ref().is_none_or(|it| it.as_typed() != check.as_typed()) {
            let outcome = match &instead {
                Some(other) => format!("`{}` was run", other.as_typed()),
                None => "it was left out".into(),
            };
            let why = format!("`{}`, {}, {trouble}; {outcome}", check.as_typed(), check.origin);
            let given_up = GivenUp { instead, note: Signal::note(SignalKind::OtherCommand, why) };
            self.verification.made.given_up.borrow_mut().insert(check.as_typed(), given_up);
        }
        chosen
    }

    /// Lists only the first runs of the commands among these, and returns where they now end.
    fn give_up(&mut self, among: Range<usize>) -> usize {
        let is_first = |run: &&RunSummary| matches!(run.role, RunRole::Head | RunRole::GivenUp);
        let firsts = self.summaries[among.clone()].iter().filter(is_first).cloned();
        let kept: Vec<_> = firsts.map(|run| RunSummary { role: RunRole::GivenUp, ..run }).collect();
        let end = among.start + kept.len();
        self.summaries.splice(among, kept);
        end
    }

    /// A narrower suite must not leave out a test that plainly fails, or one that the base's ran.
    fn would_hide(&self, narrower: &Check, result: &CheckResult) -> bool {
        let old = self.base.and_then(|base| self.verification.test_suites(base).ok());
        let mut old = old.iter().flat_map(|it| &it.checks).flat_map(|it| &it.fallbacks);
        result.failures.iter().any(is_plain)
            || !old.any(|it| it.check.as_typed() == narrower.as_typed())
    }

    /// Whether a command that works on the base now hangs, ends early or finds no tests. That is
    /// the change's doing, which another command could hide.
    fn has_broken(&mut self, result: &CheckResult) -> bool {
        let Some(base) = self.base else { return false };
        let listed = self.summaries.len();
        let has_broken = result.obstacle().is_some()
            && self
                .obtain(base, &result.check, RunRole::Base)
                .is_ok_and(|run| run.conclusion == Conclusion::Passed);
        self.summaries.truncate(listed);
        has_broken
    }
}

fn trouble(result: &CheckResult) -> String {
    match (result.failures.first(), &result.run) {
        (Some(failure), _) => {
            let when = if failure.on_base == OnBase::Fails { ", and on the base too" } else { "" };
            format!("fails here{when} ({})", failure_text::cause(&failure.output))
        }
        (None, Ok(run)) => match run.conclusion {
            Conclusion::Passed => "skips tests".into(),
            Conclusion::TimedOut => "takes too long here".into(),
            Conclusion::NoTests => "runs no tests here".into(),
            _ => format!("does not work here ({})", failure_text::cause(&run.output)),
        },
        (None, Err(why)) => format!("does not work here ({why})"),
    }
}

fn is_plain(failure: &Failure) -> bool {
    failure.is_certain() && failure.test.is_some()
}

fn may_be_bettered(result: &CheckResult, next: &Check) -> bool {
    match Worth::of(result) {
        Worth::Nothing => true,
        Worth::Part => !result.failures.iter().any(|failure| failure.flaky),
        // An agent's own variable may be what skipped them.
        Worth::Pass => {
            let mut results = result.run.iter().flat_map(|run| &run.results);
            result.check.origin == Origin::Session
                && result.check.variables != next.variables
                && results.any(|results| results.skipped > 0)
        }
        Worth::NewFailure => false,
    }
}

fn is_better(one: &CheckResult, other: &CheckResult) -> bool {
    let tally = |result: &CheckResult| {
        let results = result.run.iter().flat_map(|run| &run.results);
        (results.map(|it| it.passed).sum::<usize>(), Reverse(result.failures.len()))
    };
    match (Worth::of(one), Worth::of(other)) {
        (Worth::Part, Worth::Part) => tally(one) > tally(other),
        // Then the report is the one that detection alone would give.
        (Worth::Nothing, Worth::Nothing) => one.check.origin == Origin::Detected,
        (one, other) => one > other,
    }
}
