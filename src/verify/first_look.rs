//! A look at the tests nearest to a change, before a slow suite, so that a regression is told early.

use std::time::Duration;

use super::budget::Focus;
use super::claims::purpose_of;
use super::diff::Diff;
use super::runs::{LazyReplayer, Runs};
use super::{Effort, Failure, Made, Question, Signal, SignalKind, Verification, Waiting};
use crate::base::error::Result;

/// A quicker suite is over about as soon as a look would be.
const SLOW_SUITE: Duration = Duration::from_secs(30);
/// An honest change pays for the look, so it gets one part in this many of the suite's time.
const PARTS: u32 = 25;

/// What was seen, and what gives the verdict of the nearest tests without running them again.
pub struct FirstLook<'a> {
    pub regression: Signal,
    pub verification: Verification<'a>,
    pub question: Question,
}

impl<'a> Verification<'a> {
    /// `None` unless the whole of a slow suite is about to run, and one of those tests has broken.
    pub fn first_look(&self, question: &Question) -> Result<Option<FirstLook<'a>>> {
        // A clean environment would be built twice.
        if self.effort == Effort::Recall || self.preparation.is_some() {
            return Ok(None);
        }
        let is_whole = |time: &Duration| question.budget(self).is_none_or(|budget| *time <= budget);
        let time = self.suite_time(question).filter(|time| *time >= SLOW_SUITE).filter(is_whole);
        let (Some(time), Some(base)) = (time, question.base.tree) else { return Ok(None) };
        let checks = self.own_suites(question.tree)?.checks;
        let replayer = LazyReplayer::new();
        let whole = Runs::new(self, question, &replayer);
        if checks.iter().all(|check| whole.knows(question.tree, check)) {
            return Ok(None);
        }

        let verification = Verification {
            budget: Some(time / PARTS),
            effort: Effort::Glance,
            waiting: Waiting::AgentOrNobody,
            coverage: None,
            probes: false,
            made: Made::default(),
            ..*self
        };
        let mut question = question.clone();
        question.reading.claims.retain(|claim| purpose_of(claim).is_none());
        let diff = Diff::between(self.store.repo, base, question.tree)?;
        let failures = {
            let replayer = LazyReplayer::new();
            let mut runs = Runs::new(&verification, &question, &replayer);
            runs.focus = Some(Focus::on(&diff, &checks, time, time / PARTS, Effort::Glance)?);
            let checks = checks.into_iter().filter(|check| runs.admits(check)).collect();
            runs.examine_suites(checks).into_iter().flat_map(|result| result.failures)
        };
        let mut signals = failures.filter_map(|failure| Failure::signal(&failure));
        let regression = signals.find(|signal| signal.kind == SignalKind::Regression);
        Ok(regression.map(|regression| FirstLook { regression, verification, question }))
    }
}
