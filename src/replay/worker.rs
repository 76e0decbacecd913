//! The one way to run a check: start it where a worker stands, and make a `Run` of what it left.

use std::path::Path;

use super::inventory::{FileUsage, Inventory};
use super::job;
use super::replay_dir::ReplayDir;
use super::sandbox::{Backend, Job, Running, Sandbox, Scratch, View};
use super::{Conclusion, Omissions, Run, RunSite, Task, coverage};
use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::base::process::{Cancelled, Finished, RunOptions};
use crate::base::text;
use crate::git::Oid;
use crate::languages::checks::{Check, FileTime, RunOutput};

/// A site that is ready for a check. It no longer needs the repository, so it can change threads.
pub(super) enum Worker<'a> {
    OnCopy {
        dir: Box<ReplayDir<'a>>,
        /// Without it, we cannot tell what a check read, and the copy serves only one.
        inventory: Option<Inventory>,
        /// Without it, the copy is not searched for reports.
        laid_at: Option<FileTime>,
    },
    InPlace(&'a Path, &'a Env),
}

/// A command that is running. Dropping it stops the command.
pub(super) struct Started<'a> {
    // First, so that the command ends before its folder is removed.
    running: Running<'a>,
    scratch: Scratch,
}

impl<'a> Worker<'a> {
    /// For one check after another, each of which finds a copy as it was laid out.
    pub fn at(site: RunSite<'a>) -> Result<Self> {
        match site {
            RunSite::InPlace(root, env) => Ok(Self::InPlace(root, env)),
            RunSite::Copy(subject, sandbox) => {
                let dir = Box::new(ReplayDir::new(subject, sandbox, None, &Omissions::default())?);
                let inventory = Some(Inventory::of(&dir.export)?);
                Ok(Self::OnCopy { laid_at: Some(dir.mark()?), dir, inventory })
            }
        }
    }

    /// For this check alone, which spares it what the check has no use for.
    pub fn for_one(dir: ReplayDir<'a>, check: &Check, tracks_reads: bool) -> Result<Self> {
        let inventory = if tracks_reads { Some(Inventory::of(&dir.export)?) } else { None };
        let laid_at = if check.may_leave_reports() { Some(dir.mark()?) } else { None };
        Ok(Self::OnCopy { dir: Box::new(dir), inventory, laid_at })
    }

    /// Whether it stands on a copy of the same tree, in the same kind of sandbox.
    pub fn has_copy_for(&self, site: RunSite) -> bool {
        match (self, site) {
            (Self::OnCopy { dir, .. }, RunSite::Copy(subject, sandbox)) => {
                dir.tree == subject.tree && dir.sandbox.backend == sandbox.backend
            }
            _ => false,
        }
    }

    /// Removes what the last check added. Says whether there is then a copy for the next.
    pub fn restore_copy(&mut self) -> bool {
        match self {
            Self::OnCopy { inventory: Some(inventory), .. } => inventory.restore(),
            _ => false,
        }
    }

    pub fn run(&mut self, task: &Task, cancelled: Cancelled) -> Result<Run> {
        let started = self.start(task, cancelled)?;
        self.finish(task, started)
    }

    pub fn start<'t>(&self, task: &Task, cancelled: Cancelled<'t>) -> Result<Started<'t>> {
        let terms = RunOptions { timeout: task.timeout, cancelled, apart: task.splits_output() };
        let scratch = Scratch::new()?;
        let running = match self {
            Self::OnCopy { dir, .. } => dir.start(&task.check, &scratch, terms)?,
            Self::InPlace(root, env) => start_in_place(root, &task.check, &scratch, terms, env)?,
        };
        Ok(Started { running, scratch })
    }

    /// Waits for the command.
    pub fn finish(&mut self, task: &Task, started: Started) -> Result<Run> {
        let check = &task.check;
        let finished = started.running.finish()?;
        let exit = finished.exit()?;
        let Finished { output, errors, milliseconds, .. } = finished;
        let (output, stderr) = (text::sanitize(&output), text::sanitize(&errors));

        let usage = self.usage();
        let may_hold_reports = usage.may_have_written && check.may_leave_reports();
        let both = if stderr.is_empty() { &output } else { &format!("{output}\n{stderr}") };
        let run_output = self.run_output(check, &started.scratch, both, may_hold_reports);
        let results = check.results(&run_output);
        let may_hide_a_failure = exit == Some(0)
            && matches!(
                Conclusion::of(exit, results.as_ref(), check),
                Conclusion::Passed | Conclusion::CutShort
            );
        let exit = if may_hide_a_failure { Check::hidden_exit(&run_output).or(exit) } else { exit };
        let coverage = coverage::read(check, &run_output);
        let counted =
            (exit == Some(0) && results.is_none()).then(|| check.closing_count(&run_output));
        let lacks_order = results.is_some() && !stderr.is_empty() && {
            let reversed = RunOutput { output: &format!("{stderr}\n{output}"), ..run_output };
            check.results(&reversed) != results
        };

        let results = results.or(counted.flatten());

        let dir = self.dir();
        Ok(Run {
            tree: dir.map_or(Oid::NULL, |dir| dir.tree),
            command: check.line(),
            folder: check.folder.clone(),
            sandbox: dir.map_or(Backend::None, |dir| dir.sandbox.backend),
            protections: dir.map(|dir| dir.sandbox.protections.clone()).unwrap_or_default(),
            ignored_paths: dir.map(ReplayDir::ignored_paths).unwrap_or_default(),
            conditions: task.conditions.clone(),
            conclusion: Conclusion::of(exit, results.as_ref(), check),
            exit,
            milliseconds,
            results,
            lacks_order,
            coverage,
            output,
            stderr,
            reads: usage.reads,
        })
    }

    fn dir(&self) -> Option<&ReplayDir<'a>> {
        match self {
            Self::OnCopy { dir, .. } => Some(dir),
            Self::InPlace(..) => None,
        }
    }

    fn usage(&mut self) -> FileUsage {
        match self {
            Self::OnCopy { inventory: Some(inventory), .. } => inventory.usage(),
            _ => FileUsage::UNKNOWN,
        }
    }

    /// A real folder is never searched for reports, since others may write there too.
    fn run_output<'t>(
        &'t self,
        check: &Check,
        scratch: &Scratch,
        output: &'t str,
        may_hold_reports: bool,
    ) -> RunOutput<'t> {
        let (export, root, laid_at) = match self {
            Self::OnCopy { dir, laid_at, .. } => (dir.export.as_path(), dir.root(), *laid_at),
            Self::InPlace(root, _) => (*root, *root, None),
        };
        let since = if may_hold_reports { laid_at } else { None };
        let folder = export.join(&check.folder);
        RunOutput { output, output_folder: scratch.output_folder(), export, root, folder, since }
    }
}

fn start_in_place<'t>(
    root: &Path,
    check: &Check,
    scratch: &Scratch,
    terms: RunOptions<'t>,
    env: &Env,
) -> Result<Running<'t>> {
    let cwd = root.join(&check.folder);
    if !cwd.is_dir() {
        return Err(Error::new(format!("there is no folder {}", cwd.display())));
    }
    let sandbox = Sandbox::none(env);
    let (mut vars, _) = sandbox.variables();
    // The user's own caches are as writable here as overlays would make them.
    check.prepare(&mut vars, &scratch.output_folder(), true);
    let argv = job::in_shell(check.instrumented(&scratch.output_folder()), env);
    sandbox.start(Job { argv, cwd, vars, view: View::default(), scratch }, terms)
}
