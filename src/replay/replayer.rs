//! One check at a time, each on a new copy of its tree and with a record of its own.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use super::clean_env::CleanEnv;
use super::clean_env_builder::CleanEnvBuilder;
use super::replay_dir::ReplayDir;
use super::sandbox::{Sandbox, View};
use super::worker::{Started, Worker};
use super::{Conditions, Omissions, Preparation, RecordedRuns, Run, Subject, Task, needs};
use crate::base::error::{Error, Result};
use crate::base::process::{Cancelled, RunOptions};
use crate::base::text;
use crate::git::{CheckoutState, Oid};
use crate::languages::checks::Check;
use crate::record::{Note, Store};

pub struct Replayer<'a> {
    store: Store<'a>,
    checkout: &'a CheckoutState,
    pub sandbox: Sandbox<'a>,
    timeout: Duration,
    cancelled: Cancelled<'a>,
    preparation: Option<&'a Preparation>,
    tracks_reads: bool,
    conditions: OnceCell<Conditions>,
    clean_env: OnceCell<Result<CleanEnv>>,
}

impl<'a> Replayer<'a> {
    pub fn new(
        store: Store<'a>,
        checkout: &'a CheckoutState,
        sandbox: Sandbox<'a>,
        timeout: Duration,
        cancelled: Cancelled<'a>,
    ) -> Self {
        Self {
            store,
            checkout,
            sandbox,
            timeout,
            cancelled,
            preparation: None,
            tracks_reads: false,
            conditions: OnceCell::new(),
            clean_env: OnceCell::new(),
        }
    }

    /// Replays in a clean environment, which is set up on the checkout's tree before the first run.
    pub fn prepared_by(self, preparation: Option<&'a Preparation>) -> Self {
        Self { preparation, ..self }
    }

    /// Whether to record what a pass read, as a promise that it serves wants to know.
    pub fn tracking_reads(self, tracks_reads: bool) -> Self {
        Self { tracks_reads, ..self }
    }

    /// A pass on record that stands in for a run of this check.
    pub fn recall(&self, tree: Oid, check: &Check) -> Result<Option<Run>> {
        let Some(recorded) = self.recorded(tree)? else { return Ok(None) };
        Ok(recorded.pass_for(&self.task(check)?))
    }

    /// The runs of this check that are on record, from the first that did not pass.
    pub fn recall_since_failure(&self, tree: Oid, check: &Check) -> Result<Vec<Run>> {
        let Some(recorded) = self.recorded(tree)? else { return Ok(Vec::new()) };
        Ok(recorded.since_failure(&self.task(check)?))
    }

    pub fn start(&self, tree: Oid, check: &Check, timeout: Duration) -> Result<Replay<'_>> {
        self.start_without(tree, check, timeout, &Omissions::default())
    }

    /// The runs on record that did without these.
    pub fn recall_without(
        &self,
        tree: Oid,
        check: &Check,
        omissions: &Omissions,
    ) -> Result<Vec<Run>> {
        let Some(recorded) = self.recorded(tree)? else { return Ok(Vec::new()) };
        Ok(recorded.tries_of(&self.task_without(check, omissions)?))
    }

    pub fn start_without(
        &self,
        tree: Oid,
        check: &Check,
        timeout: Duration,
        omissions: &Omissions,
    ) -> Result<Replay<'_>> {
        let task = Task { timeout, ..self.task_without(check, omissions)? };
        let dir = ReplayDir::new(self.subject(tree), &self.sandbox, self.clean_env()?, omissions)?;
        dir.ensure_folder(Path::new(&check.folder))?;
        let worker = Worker::for_one(dir, check, self.tracks_reads)?;
        let started = worker.start(&task, self.cancelled)?;
        Ok(Replay { started, worker, task, store: self.store, keeps_output: omissions.is_empty() })
    }

    /// The machine around the checkout, as a run of this check sees it.
    pub fn view(&self, tree: Oid, check: &Check) -> Result<View> {
        let needs = needs::of(self.subject(tree))?;
        let wider = needs::with_programs_of(check, &needs, &self.sandbox.env.home);
        Ok(self.sandbox.view(&wider.unwrap_or(needs)))
    }

    /// Whether a run of this check can go on beside another, with neither the worse for it. They
    /// must share no port, file or server, and each must have a processor to itself.
    pub fn can_overlap(&self, check: &Check) -> bool {
        let grants = self.sandbox.grants;
        let is_isolated = self.sandbox.can_mount() && !grants.network && grants.ports.is_empty();
        let has_room = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        // A set-up lays every tree at the same path.
        is_isolated && has_room && self.preparation.is_none() && check.is_sequential()
    }

    /// `None` if there are none, which spares the end of a turn a look at every installed file.
    fn recorded(&self, tree: Oid) -> Result<Option<RecordedRuns>> {
        let recorded = RecordedRuns::in_note(&Note::of_tree(self.store.repo, tree)?, tree);
        Ok((!recorded.is_empty()).then_some(recorded))
    }

    fn subject(&self, tree: Oid) -> Subject<'a> {
        Subject { repo: self.store.repo, checkout: self.checkout, tree }
    }

    fn task(&self, check: &Check) -> Result<Task> {
        Ok(Task {
            check: check.clone(),
            timeout: self.timeout,
            stderr_apart: false,
            conditions: Some(self.conditions()?.digest_for(check, self.sandbox.env)),
        })
    }

    fn task_without(&self, check: &Check, omissions: &Omissions) -> Result<Task> {
        let mut task = self.task(check)?;
        if !omissions.is_empty() {
            task.conditions = task.conditions.map(|it| text::digest(it + &omissions.digest()));
        }
        Ok(task)
    }

    fn conditions(&self) -> Result<&Conditions> {
        if let Some(known) = self.conditions.get() {
            return Ok(known);
        }
        let found =
            Conditions::of(self.store.repo, self.checkout, &self.sandbox, self.preparation)?;
        Ok(self.conditions.get_or_init(|| found))
    }

    /// A set-up that failed is not tried again.
    fn clean_env(&self) -> Result<Option<&CleanEnv>> {
        let Some(preparation) = self.preparation else { return Ok(None) };
        let builder = CleanEnvBuilder {
            subject: self.subject(self.checkout.tree),
            sandbox: &self.sandbox,
            terms: RunOptions { timeout: self.timeout, cancelled: self.cancelled, apart: false },
            redactor: self.store.redactor,
        };
        match self.clean_env.get_or_init(|| builder.build(preparation)) {
            Ok(clean_env) => Ok(Some(clean_env)),
            Err(Error { what, why, hint }) => {
                Err(Error { what: what.clone(), why: why.clone(), hint: hint.clone() })
            }
        }
    }
}

/// A check that is running. Dropping it stops the command.
pub struct Replay<'a> {
    // First, so that the command ends before its copy of the tree is removed.
    started: Started<'a>,
    worker: Worker<'a>,
    task: Task,
    store: Store<'a>,
    /// A failure that we bring about by changing an ignored file may well print that file.
    keeps_output: bool,
}

impl Replay<'_> {
    /// Waits for the run, and keeps it as evidence.
    pub fn finish(self) -> Result<Run> {
        let (store, keeps_output) = (self.store, self.keeps_output);
        let mut run = self.finish_unrecorded()?;
        if !keeps_output {
            run.clear_output();
        }
        store.add_to_tree(run.tree, &run)?;
        Ok(run)
    }

    pub fn finish_unrecorded(mut self) -> Result<Run> {
        Ok(self.worker.finish(&self.task, self.started)?.trimmed(self.store.redactor))
    }
}
