//! Runs a check on a tree, in the sandbox, and keeps the result as evidence.

pub mod batch;
mod check;
mod clients;
mod coverage;
mod detect;
pub mod fingerprint;
mod lane;
pub mod names;
mod preparation;
mod python;
mod run;
mod runner;
mod selection;
mod stage;
pub mod symptoms;
mod tree;
mod watch;
mod workshop;

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use crate::error::{Context, Error, Result};
use crate::git::{Oid, Snapshot};
use crate::process::{Cancelled, Ending, Terms};
use crate::record::{Note, Store};
use crate::sandbox::{Sandbox, Scratch};
pub use check::Check;
use check::Control;
pub use coverage::{Coverage, coverage_from_text};
use detect::Tools;
pub use detect::{Purpose, Suites, detect, detect_for};
pub use preparation::{Preparation, StepKind, TOOLS_VARIABLE, VIRTUAL_ENVIRONMENT};
pub use run::{Conclusion, Run};
pub use selection::Selection;
use stage::Stage;
pub use stage::Subject;
pub use tree::Tree;
use workshop::Workshop;
pub use workshop::machine_path;

pub struct Replayer<'a> {
    store: Store<'a>,
    checkout: &'a Snapshot,
    pub sandbox: Sandbox<'a>,
    terms: Terms<'a>,
    machine: OnceCell<String>,
    preparation: Option<&'a Preparation>,
    workshop: OnceCell<Result<Workshop>>,
}

impl<'a> Replayer<'a> {
    pub fn new(
        store: Store<'a>,
        checkout: &'a Snapshot,
        sandbox: Sandbox<'a>,
        timeout: Duration,
        cancelled: Cancelled<'a>,
    ) -> Self {
        let (machine, workshop) = (OnceCell::new(), OnceCell::new());
        let terms = Terms { timeout, cancelled, apart: false };
        Self { store, checkout, sandbox, terms, machine, preparation: None, workshop }
    }

    /// Replays in a clean environment, which is set up on the checkout's tree before the first run.
    pub fn prepared_by(self, preparation: Option<&'a Preparation>) -> Self {
        Self { preparation, ..self }
    }

    /// A pass of the same check in the same conditions, unless it has also been seen not to pass.
    pub fn recall(&self, tree: Oid, check: &Check) -> Result<Option<Run>> {
        let conditions = self.conditions(check)?;
        let note = Note::of_tree(self.store.repo, tree)?;
        let same = |run: &Run| run.tree == tree && run.conditions == conditions;
        let mut runs: Vec<_> = note.verified::<Run>().filter(same).collect();
        let failed = runs.iter().any(|run| run.conclusion == Conclusion::Failed);
        Ok(runs.pop().filter(|last| !failed && last.conclusion == Conclusion::Passed))
    }

    pub fn run(&self, tree: Oid, check: &Check) -> Result<Run> {
        let stage = Stage::set(self.subject(tree), &self.sandbox, self.workshop()?)?;
        // An older tree may lack the folder; the command then fails there like any other.
        let folder = stage.export.join(&check.folder);
        std::fs::create_dir_all(&folder).writing(&folder)?;
        let since = check.may_leave_reports().then(|| stage.mark()).transpose()?;
        let (scratch, started) = (Scratch::new()?, Instant::now());
        let finished = stage.perform(check, &scratch, self.terms)?;
        let exit = match finished.ending {
            Ending::Exited(code) => Some(code),
            Ending::TimedOut => None,
            Ending::Cancelled => return Err(Error::new("the replay was interrupted")),
        };
        let output = crate::text::inert(&finished.output);
        let traces = stage.traces(check, &scratch, &output, since);
        let results = runner::results(check, &traces);
        let run = Run {
            tree,
            command: check.command.clone(),
            folder: check.folder.clone(),
            sandbox: self.sandbox.backend,
            protections: self.sandbox.protections.clone(),
            surroundings: stage.borrowed(),
            conditions: self.conditions(check)?,
            conclusion: Conclusion::of(exit, results.as_ref(), check),
            exit,
            milliseconds: started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            results,
            coverage: coverage::read(check, &traces),
            output,
        };
        let run = run.trimmed(self.store.redactor);
        self.store.add_to_tree(tree, &run)?;
        Ok(run)
    }

    fn subject(&self, tree: Oid) -> Subject<'a> {
        Subject { repo: self.store.repo, checkout: self.checkout, tree }
    }

    /// A set-up that failed is not tried again.
    fn workshop(&self) -> Result<Option<&Workshop>> {
        let Some(preparation) = self.preparation else { return Ok(None) };
        match self.workshop.get_or_init(|| Workshop::build(self, preparation)) {
            Ok(workshop) => Ok(Some(workshop)),
            Err(Error { what, why, hint }) => {
                Err(Error { what: what.clone(), why: why.clone(), hint: hint.clone() })
            }
        }
    }

    fn conditions(&self, check: &Check) -> Result<String> {
        let machine = match self.machine.get() {
            Some(known) => known,
            None => {
                let fresh = fingerprint::of_machine(self.store.repo, self.checkout, &self.sandbox)?;
                self.machine.get_or_init(|| fingerprint::with_preparation(fresh, self.preparation))
            }
        };
        Ok(fingerprint::of_check(machine, check, self.store.repo.env()))
    }
}
