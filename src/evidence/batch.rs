//! Many checks at once. A tree is laid out once for each worker, not for each check.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::lane::Lane;
use super::runner::{self, Traces};
use super::{Check, Conclusion, Subject, stage};
use crate::env::Env;
use crate::error::{Error, Result};
use crate::formats::Results;
use crate::process::{Cancelled, Ending, Finished, Terms};
use crate::sandbox::{Job, Sandbox, Scratch, View};
use crate::text;

const POLL: Duration = Duration::from_millis(25);

pub struct Task<'a> {
    pub check: &'a Check,
    pub timeout: Duration,
    pub site: Site<'a>,
}

#[derive(Clone, Copy)]
pub enum Site<'a> {
    /// On a copy of the tree that no other check has written to.
    Copy(Subject<'a>, &'a Sandbox<'a>),
    /// In the check's folder under this real one, with no sandbox.
    InPlace(&'a Path),
}

/// What one task came to. Its text is inert, and not yet redacted.
pub struct Trial {
    pub conclusion: Conclusion,
    /// `None` after a timeout.
    pub exit: Option<i32>,
    pub milliseconds: u64,
    pub results: Option<Results>,
    pub stdout: String,
    pub stderr: String,
    /// The files of the tree that it opened, and the folders that it listed, each with a closing
    /// slash. `None` if that is not known.
    pub reads: Option<Vec<String>>,
}

impl Trial {
    pub(super) fn of(
        check: &Check,
        finished: Finished,
        started: Instant,
        read: impl FnOnce(&str) -> Option<Results>,
    ) -> Result<Self> {
        let milliseconds = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let exit = match finished.ending {
            Ending::Exited(code) => Some(code),
            Ending::TimedOut => None,
            Ending::Cancelled => return Err(Error::new("it was interrupted")),
        };
        let (stdout, stderr) = (text::inert(&finished.output), text::inert(&finished.errors));
        let results = read(&format!("{stdout}\n{stderr}"));
        let conclusion = Conclusion::of(exit, results.as_ref(), check);
        Ok(Self { conclusion, exit, milliseconds, results, stdout, stderr, reads: None })
    }
}

/// Tells `ended` of each task, by its index, with an error if it could not start. Once
/// `cancelled`, it hears of no more.
pub fn run(
    tasks: &[Task],
    workers: usize,
    env: &Env,
    cancelled: Cancelled,
    mut ended: impl FnMut(usize, Result<Trial>),
) {
    let stop = &AtomicBool::new(false);
    let (sender, endings) = mpsc::channel();
    let mut waiting = tasks.iter().enumerate();
    let (mut idle, mut running) = (Vec::new(), 0);
    thread::scope(|scope| {
        while !cancelled() {
            if running < workers
                && let Some((index, task)) = waiting.next()
            {
                match Seat::take(task.site, &mut idle) {
                    Ok(seat) => {
                        let (check, timeout, sender) = (task.check, task.timeout, sender.clone());
                        scope.spawn(move || {
                            let cancelled = &|| stop.load(Ordering::Relaxed);
                            let terms = Terms { timeout, cancelled, apart: true };
                            let _ = sender.send((index, seat.run(check, terms, env)));
                        });
                        running += 1;
                    }
                    Err(error) => ended(index, Err(error)),
                }
            } else if running == 0 {
                break;
            } else if let Ok((index, (trial, lane))) = endings.recv_timeout(POLL) {
                running -= 1;
                idle.extend(lane);
                ended(index, trial);
            }
        }
        stop.store(true, Ordering::Relaxed);
        for lane in idle {
            scope.spawn(move || drop(lane));
        }
    });
}

/// A site, made ready on the thread that has the repository.
enum Seat<'a> {
    Lane(Box<Lane<'a>>),
    InPlace(&'a Path),
}

impl<'a> Seat<'a> {
    fn take(site: Site<'a>, idle: &mut Vec<Lane<'a>>) -> Result<Self> {
        let lane = match site {
            Site::InPlace(root) => return Ok(Self::InPlace(root)),
            Site::Copy(subject, sandbox) => {
                match idle.iter().position(|lane| lane.backend() == sandbox.backend) {
                    Some(free) => idle.swap_remove(free),
                    None => Lane::lay(subject, sandbox)?,
                }
            }
        };
        Ok(Self::Lane(Box::new(lane)))
    }

    fn run(self, check: &Check, terms: Terms, env: &Env) -> (Result<Trial>, Option<Lane<'a>>) {
        match self {
            Self::Lane(mut lane) => (lane.run(check, terms), lane.cleared()),
            Self::InPlace(root) => (run_in_place(root, check, terms, env), None),
        }
    }
}

fn run_in_place(root: &Path, check: &Check, terms: Terms, env: &Env) -> Result<Trial> {
    let folder = root.join(&check.folder);
    if !folder.is_dir() {
        return Err(Error::new(format!("there is no folder {}", folder.display())));
    }
    let (sandbox, scratch) = (Sandbox::none(env), &Scratch::new()?);
    let (mut vars, _) = sandbox.variables();
    // The user's own caches are as writable here as overlays would make them.
    runner::prepare(check, &mut vars, &scratch.outbox(), true);
    let argv = stage::in_shell(check.instrumented(&scratch.outbox()), env);
    let job = Job { argv, cwd: folder.clone(), vars, view: View::default(), scratch, terms };
    let started = Instant::now();
    Trial::of(check, sandbox.run(job)?, started, |output| {
        runner::results(check, &Traces { output, scratch, export: root, root, folder, since: None })
    })
}
