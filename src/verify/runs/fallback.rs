//! Gives up a learnt command for the next, where it does not work on this machine.

use std::cmp::Reverse;
use std::ops::Range;

use super::{CheckResult, Runs, TestIndex};
use crate::languages::checks::{Check, Fallback, FallbackKind, Origin, failure_text};
use crate::languages::reports::Results;
use crate::replay::Conclusion;
use crate::verify::made::GivenUp;
use crate::verify::{Failure, OnBase, RunRole, RunSummary, Signal, SignalKind};

const ITS_JOB: &str = "so it does on the base, and its job may set up what this machine lacks";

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
    /// `None` for a tentative one that does not work.
    pub(super) fn examine_suite(&mut self, check: &Check) -> Option<CheckResult> {
        let (head, mut listed, missed) = (self.question.tree, self.summaries.len(), self.missed);
        let mut best = self.examine(head, check.clone(), RunRole::Head);
        let may_give_way = !check.fallbacks.is_empty() || check.is_tentative;
        let cannot_run = self.missed > missed || self.replayer().is_err();
        if !may_give_way || cannot_run || self.has_broken(&best) {
            return Some(best);
        }
        let trouble = trouble(&best);
        for Fallback { check: next, kind } in &check.fallbacks {
            let is_due = match kind {
                FallbackKind::Control | FallbackKind::Besides => {
                    Worth::of(&best) != Worth::NewFailure
                }
                FallbackKind::Plainer => may_be_bettered(&best),
                FallbackKind::Script => may_be_bettered(&best) && self.is_the_bases(next),
                // It must not leave out a test that plainly fails, or one that the base's ran.
                FallbackKind::Narrower | FallbackKind::Prepared => {
                    may_be_bettered(&best)
                        && !best.failures.iter().any(is_plain)
                        && self.is_the_bases(next)
                }
            };
            if !is_due {
                continue;
            }
            let before = self.summaries.len();
            let other = self.examine(head, next.clone(), RunRole::Head);
            if self.missed > missed {
                return Some(other);
            }
            let is_control = *kind == FallbackKind::Control;
            if (is_control && !adds_to(&best, &other)) || (!is_control && is_better(&other, &best))
            {
                listed = self.give_up(listed..before);
                best = other;
            } else {
                self.give_up(before..self.summaries.len());
            }
        }

        let is_useless = match Worth::of(&best) {
            Worth::Nothing => check.is_tentative && !has_an_unreadable_report(&best),
            // It may be written for a machine with a network or a browser.
            Worth::Part => check.is_further && !best.failures.iter().all(is_plain),
            Worth::Pass | Worth::NewFailure => false,
        };
        if check.is_further && !self.question.session_tests.saw_it_fail {
            let old = best.failures.iter_mut().filter(|it| it.on_base == OnBase::Fails);
            old.for_each(|failure| _ = failure.excuse.get_or_insert_with(|| ITS_JOB.into()));
        }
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

    /// Whether the base may fall back on the same command, so that the change did not bring it.
    fn is_the_bases(&self, fallback: &Check) -> bool {
        let old = self.base.and_then(|base| self.verification.test_suites(base).ok());
        let mut old = old.iter().flat_map(|it| &it.checks).flat_map(|it| &it.fallbacks);
        old.any(|it| it.check.as_typed() == fallback.as_typed())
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
            Conclusion::Passed => "runs no more tests than the plain command, or hides some".into(),
            Conclusion::TimedOut => "takes too long here".into(),
            Conclusion::NoTests => "runs no tests here".into(),
            _ => format!("does not work here ({})", failure_text::cause(&run.output)),
        },
        (None, Err(why)) => format!("does not work here ({why})"),
    }
}

fn has_an_unreadable_report(result: &CheckResult) -> bool {
    result.run.iter().flat_map(|run| &run.results).any(|it| !it.unreadable.is_empty())
}

fn is_plain(failure: &Failure) -> bool {
    failure.is_certain() && failure.test.is_some()
}

fn may_be_bettered(result: &CheckResult) -> bool {
    match Worth::of(result) {
        Worth::Nothing => true,
        Worth::Part => !result.failures.iter().any(|failure| failure.flaky),
        Worth::Pass | Worth::NewFailure => false,
    }
}

/// Whether a session's way gets further than the plain one, and hides none of its tests or regressions.
fn adds_to(session: &CheckResult, plain: &CheckResult) -> bool {
    match (Worth::of(session), Worth::of(plain)) {
        (Worth::Nothing, _) => return false,
        (_, Worth::Nothing) => return true,
        _ => {}
    }
    let count = |result: &CheckResult, of: fn(&Results) -> usize| -> usize {
        result.run.iter().flat_map(|run| &run.results).map(of).sum()
    };
    let ran = |result| count(result, |it| it.passed + it.failed);
    let passed = |result| count(result, |it| it.passed);
    let hides = !TestIndex::of(&plain.run).missing_from(&TestIndex::of(&session.run)).is_empty()
        || ran(plain) > ran(session)
        || plain.failures.iter().any(|it| it.on_base == OnBase::Passes && !it.flaky);
    !hides && (ran(session) > ran(plain) || passed(session) > passed(plain))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::testing::{result_of, run_of};

    #[test]
    fn a_sessions_way_counts_only_if_it_adds_and_hides_nothing() {
        for (session, plain, on_base, expected) in [
            ("+a +b", "+a ~b", OnBase::Unknown, true),
            ("+a +b", "+a -b", OnBase::Fails, true),
            ("+a +b", "+a -b", OnBase::Absent, true),
            ("+a +b", "+a -b", OnBase::Passes, false),
            ("+a", "+a -b", OnBase::Fails, false),
            ("+a +c +d", "+a +b", OnBase::Unknown, false),
            ("+a", "+a", OnBase::Unknown, false),
        ] {
            let [with, without] = [session, plain].map(|it| result_of(run_of(it), on_base));
            assert_eq!(adds_to(&with, &without), expected, "{session} against {plain}");
        }
    }
}
