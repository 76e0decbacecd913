//! Which parts of a change no test notices.
//!
//! `trials` takes the parts out one by one, on the tests that `nearest` picks and within an
//! `allowance`, and `outcome` reads each run. `untested` takes out all of the change at once, where
//! the message says that it is tested.

mod allowance;
mod nearest;
mod outcome;
mod parts;
mod trials;
pub mod untested;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::diff::Diff;
use super::runs::{LazyReplayer, Runs};
use super::{
    Effort, ProbeOutcome, Probes, Question, RunRole, RunSummary, SuiteRun, Verdict, Verification,
};
use crate::base::error::{Error, Result};
use crate::git::Oid;
use crate::promise::Shard;
use crate::record::{Body, Note};
use allowance::Allowance;
use trials::{Baseline, Trials};

/// The only trace that probes leave. It is on the checked tree, and no pass or verdict.
#[derive(Serialize, Deserialize)]
struct Probed {
    base: Oid,
    /// Those of each suite's run on the head.
    conditions: Vec<Option<String>>,
    /// A turn's budget left less time than probes usually get.
    was_hurried: bool,
    probes: Probes,
}

impl Body for Probed {
    const KIND: &'static str = "probes";
}

impl Verification<'_> {
    /// Adds to the question's verdict the probes that are on record, or new ones if it `probes`.
    pub fn probe(&self, question: &Question, verdict: &mut Verdict) -> Result<()> {
        let shard = self.range.and_then(|range| range.shard);
        let has_run = matches!(verdict.suite, Some(SuiteRun::Whole | SuiteRun::Given));
        let (Some(base), true) = (verdict.base_tree, has_run) else { return Ok(()) };
        // The first shard has the tests that the range changes.
        if !shard.is_none_or(Shard::is_first) {
            return Ok(());
        }
        let is_wanted = self.probes && self.effort != Effort::Recall;
        let mut known: Vec<Probed> = Vec::new();
        if self.effort != Effort::Rerun {
            known.extend(Note::of_tree(self.store.repo, question.tree)?.verified());
            known.retain(|it| it.base == base);
        }
        if known.is_empty() && !is_wanted {
            return Ok(());
        }

        let replayer = LazyReplayer::new();
        let mut runs = Runs::new(self, question, &replayer);
        let own = self.own_suites(question.tree)?;
        let is_whole =
            verdict.suite == Some(SuiteRun::Whole) && own.left_out.is_empty() && shard.is_none();
        let mut suites = Vec::new();
        for check in own.checks {
            let Ok(run) = runs.obtain(question.tree, &check, RunRole::Head) else { return Ok(()) };
            suites.push(Baseline { check, run });
        }
        let conditions: Vec<_> = suites.iter().map(|it| it.run.conditions.clone()).collect();
        let wants_more = |it: &Probed| it.was_hurried && is_wanted && self.budget.is_none();
        known.retain(|it| it.conditions == conditions && !wants_more(it));

        if let Some(Probed { probes, .. }) = known.pop() {
            add_to(verdict, probes);
        } else if is_wanted && let Some(allowance) = self.allowance(&suites, &verdict.runs) {
            let diff = Diff::between(self.store.repo, base, question.tree)?;
            let was_hurried = allowance.is_hurried();
            let trials = Trials::new(&runs, &diff, suites, is_whole, allowance);
            let probes = trials.of(&parts::of(&diff))?;
            if (self.cancelled)() {
                return Err(Error::new("the probes were interrupted"));
            }
            let probed = Probed { base, conditions, was_hurried, probes };
            self.store.add_to_tree(question.tree, &probed)?;
            add_to(verdict, probed.probes);
        }
        Ok(())
    }

    /// `None` where a turn's budget has no room for one more run of the suites.
    fn allowance(&self, suites: &[Baseline], made: &[RunSummary]) -> Option<Allowance> {
        let time = |run: &RunSummary| Duration::from_millis(run.milliseconds);
        let suite_time = suites.iter().map(Baseline::time).sum();
        let ceiling = match self.budget {
            Some(budget) => {
                budget.checked_sub(made.iter().map(time).sum()).filter(|&it| it >= suite_time)?
            }
            None => Duration::MAX,
        };
        let spent = made.iter().filter(|run| run.role == RunRole::Probe).map(time).sum();
        Some(Allowance::new(suite_time, ceiling, spent))
    }
}

fn add_to(verdict: &mut Verdict, probes: Probes) {
    verdict.signals.extend(probes.with_outcome(ProbeOutcome::Unnoticed).map(|it| it.signal()));
    verdict.probes = Some(probes);
}
