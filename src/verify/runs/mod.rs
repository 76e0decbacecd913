//! The runs that one verdict takes. Each is made once, and listed for the report.

mod blame;
mod check_result;
mod commands;
pub mod coverage;
mod examine;
mod excuse;
mod fallback;
mod further;
mod hidden_files;
pub mod load_error;
mod sandbox_failure;
mod services;
mod test_index;
mod unheard;
mod without;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::time::Duration;

use super::budget::{Durations, Focus};
use super::made::{KnownRun, RunKey};
use super::{Effort, Question, RunRole, RunSummary, Verification, promises};
use crate::base::error::Error;
use crate::git::Oid;
use crate::languages::checks::{Check, Purpose};
use crate::replay::sandbox::Sandbox;
use crate::replay::{Conclusion, Replay, Replayer, Run, Symptom};
pub use check_result::CheckResult;
pub use test_index::TestIndex;

pub const NOT_REPLAYED: &str =
    "it has not been replayed on this tree; to do so, run: git vow verify";

/// The sandbox is probed only once something is to be run or recalled.
pub type LazyReplayer<'a> = OnceCell<Result<Replayer<'a>, String>>;

/// A run that cannot be made leaves a claim unknown and does not end the verdict, so the errors
/// here are reasons to report.
pub struct Runs<'a> {
    pub verification: &'a Verification<'a>,
    pub question: &'a Question,
    /// The tree that a failure is tried on: the question's base, after any move of a project.
    pub base: Option<Oid>,
    pub summaries: Vec<RunSummary>,
    /// Set where the suite takes longer than the budget.
    pub focus: Option<Focus>,
    /// How many runs were wanted that are not on record, where nothing is to be run.
    pub missed: usize,
    replayer: &'a LazyReplayer<'a>,
    /// How many of each check's known runs this verdict has used.
    used: HashMap<RunKey, usize>,
    /// For the checks that get less than the usual time, as they are typed.
    allowances: HashMap<String, Duration>,
    /// A run that was started before it was asked for.
    early: Option<(RunKey, Replay<'a>)>,
}

/// A check as it is run on one tree.
struct Planned {
    key: RunKey,
    check: Check,
    timeout: Duration,
    is_narrowed: bool,
}

impl<'a> Runs<'a> {
    pub fn new(
        verification: &'a Verification<'a>,
        question: &'a Question,
        replayer: &'a LazyReplayer<'a>,
    ) -> Self {
        Self {
            verification,
            question,
            base: question.base.tree,
            summaries: Vec::new(),
            focus: None,
            missed: 0,
            replayer,
            used: HashMap::new(),
            allowances: HashMap::new(),
            early: None,
        }
    }

    /// Whether the budget lets any of this suite run.
    pub fn admits(&mut self, check: &Check) -> bool {
        let repo = self.verification.store.repo;
        self.focus.as_mut().is_none_or(|focus| focus.admits(repo, check))
    }

    /// Whether a verdict could be had of this check with no run.
    pub fn knows(&self, tree: Oid, check: &Check) -> bool {
        self.plan(tree, check).is_some_and(|planned| matches!(self.known(&planned, 0), Ok(Some(_))))
    }

    /// One that takes no replay. It is not listed among the verdict's.
    pub fn on_record(&self, tree: Oid, check: &Check) -> Option<Run> {
        Some(self.known(&self.plan(tree, check)?, 0).ok()??.run)
    }

    /// Starts a run that will be needed after the next one, if the two can go on side by side.
    /// Why it cannot start is said when it is asked for.
    pub fn start_early(&mut self, tree: Oid, check: &Check) {
        if self.verification.effort != Effort::Recall
            && let Ok(replayer) = self.replayer()
            && replayer.can_overlap(check)
            && let Some(planned) = self.plan(tree, check)
            && matches!(self.known(&planned, 0), Ok(None))
            && let Ok(replay) = replayer.start(tree, &planned.check, planned.timeout)
        {
            self.early = Some((planned.key, replay));
        }
    }

    /// The first run of a check: one that this verification has made, one on record, or a new one.
    pub fn obtain(&mut self, tree: Oid, check: &Check, role: RunRole) -> Result<Run, String> {
        let Some(planned) = self.plan(tree, check) else {
            return Ok(Run::of_no_tests(tree, check));
        };
        if self.used.contains_key(&planned.key)
            && let Some(first) = self.known(&planned, 0)?
        {
            return Ok(first.run);
        }
        self.next(&planned, role)
    }

    /// A run that is neither listed nor kept, so that it is never taken for evidence about a tree.
    pub fn trial(&self, tree: Oid, check: &Check, timeout: Duration) -> Result<Run, String> {
        let replay = self.replayer()?.start(tree, check, timeout.min(self.verification.timeout));
        replay.and_then(Replay::finish_unrecorded).map_err(explain)
    }

    /// One that this verdict has not used yet.
    fn run(&mut self, tree: Oid, check: &Check, role: RunRole) -> Result<Run, String> {
        let Some(planned) = self.plan(tree, check) else {
            return Ok(Run::of_no_tests(tree, check));
        };
        if self.verification.budget.is_none() {
            // A person who waits wants to see it run.
            self.verification.made.runs.borrow_mut().entry(planned.key.clone()).or_default();
        }
        self.next(&planned, role)
    }

    /// The known runs of a check that came after its first.
    fn later_runs(&self, tree: Oid, check: &Check) -> Vec<Run> {
        let made = self.verification.made.runs.borrow();
        let known = self.plan(tree, check).and_then(|planned| made.get(&planned.key));
        known.into_iter().flatten().skip(1).map(|it| it.run.clone()).collect()
    }

    fn next(&mut self, planned: &Planned, role: RunRole) -> Result<Run, String> {
        let index = self.used.get(&planned.key).copied().unwrap_or_default();
        let KnownRun { run, is_from_record } = match self.known(planned, index)? {
            Some(known) => known,
            None => self.make(planned, &role)?,
        };
        self.used.insert(planned.key.clone(), index + 1);
        self.summaries.push(RunSummary { cached: is_from_record, ..RunSummary::of(&run, role) });
        Ok(run)
    }

    /// `None` if the tree has none of the tests that the check is narrowed to.
    fn plan(&self, tree: Oid, check: &Check) -> Option<Planned> {
        let focus = self.focus.as_ref().filter(|focus| focus.narrows(check));
        let (check, timeout) = match focus {
            Some(focus) => {
                (focus.narrow(self.verification.store.repo, tree, check)?, focus.timeout())
            }
            None => {
                let allowance = self.allowances.get(&check.as_typed()).unwrap_or(&Duration::MAX);
                (check.clone(), self.verification.timeout.min(*allowance))
            }
        };
        let key = RunKey { tree, command: check.as_typed(), measures: check.measures };
        Some(Planned { key, check, timeout, is_narrowed: focus.is_some() })
    }

    fn known(&self, planned: &Planned, index: usize) -> Result<Option<KnownRun>, String> {
        let mut made = self.verification.made.runs.borrow_mut();
        if !made.contains_key(&planned.key) {
            let recorded = self.recorded(planned)?.into_iter();
            let known = recorded.map(|run| KnownRun { run, is_from_record: true });
            made.insert(planned.key.clone(), known.collect());
        }
        Ok(made[&planned.key].get(index).cloned())
    }

    /// A pass. A turn also takes what did not pass, so that a red tree is not run for each message.
    fn recorded(&self, Planned { key, check, timeout, .. }: &Planned) -> Result<Vec<Run>, String> {
        if self.verification.effort == Effort::Rerun || check.measures {
            return Ok(Vec::new());
        }
        let replayer = self.replayer()?;
        if let Some(pass) = replayer.recall(key.tree, check).map_err(explain)? {
            return Ok(vec![pass]);
        }
        if self.verification.budget.is_none() {
            return Ok(Vec::new());
        }
        let mut runs = replayer.recall_since_failure(key.tree, check).map_err(explain)?;
        let had_its_time =
            |run: &Run| Duration::from_millis(run.milliseconds) >= timeout.mul_f64(0.9);
        runs.retain(|run| run.conclusion != Conclusion::TimedOut || had_its_time(run));
        Ok(runs)
    }

    fn make(&mut self, planned: &Planned, role: &RunRole) -> Result<KnownRun, String> {
        let Planned { key, check, timeout, is_narrowed } = planned;
        if self.verification.effort == Effort::Recall {
            self.missed += 1;
            return Err(NOT_REPLAYED.into());
        }
        let replayer = self.replayer()?;
        (self.verification.progress)(&format!("{role}: {}", check.as_typed()));
        let replay = match self.early.take_if(|(early, _)| early == key) {
            Some((_, replay)) => replay,
            None => replayer.start(key.tree, check, *timeout).map_err(explain)?,
        };
        let run = replay.finish().map_err(explain)?;
        if *role == RunRole::Head && check.purpose == Purpose::Test && !is_narrowed {
            Durations::note_suite(self.verification.store.repo, check, &run);
        }
        let known = KnownRun { run, is_from_record: false };
        self.verification
            .made
            .runs
            .borrow_mut()
            .entry(key.clone())
            .or_default()
            .push(known.clone());
        Ok(known)
    }

    fn replayer(&self) -> Result<&'a Replayer<'a>, String> {
        self.replayer.get_or_init(|| self.new_replayer()).as_ref().map_err(String::clone)
    }

    fn new_replayer(&self) -> Result<Replayer<'a>, String> {
        let &Verification { store, settings, checkout, timeout, effort, cancelled, .. } =
            self.verification;
        let sandbox = Sandbox::admit(store.repo.env(), &settings.grants)
            .map_err(|error| format!("nothing was run, because {}", explain(error)))?;
        // Where nothing is run, no pass is too slow.
        let timeout = if effort == Effort::Recall { Duration::MAX } else { timeout };
        Ok(Replayer::new(store, checkout, sandbox, timeout, cancelled)
            .prepared_by(self.verification.preparation)
            .tracking_reads(promises::exist(store.repo, self.question.tree)))
    }
}

fn explain(error: Error) -> String {
    match &error.hint {
        Some(hint) => format!("{error}; {hint}"),
        None if Symptom::FullDisk.shows_in(&error.to_string()) => {
            format!("{error}; free some room, or point TMPDIR at a larger disk")
        }
        None => error.to_string(),
    }
}
