//! The replays that run in the background: in order within a worktree, and one at a time on a machine.
//!
//! A question waits in the worktree's queue as a locked file, which its worker gets as stdin. So
//! the lock is held from before the hook returns until the worker ends, however it ends. Removing
//! the file cancels the worker, and a worker that is done with its question empties the file.

use std::fs::{self, File};
use std::io::{Seek, stdin};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use rustix::fd::AsFd;

use super::Question;
use crate::base::env::{self, Env};
use crate::base::error::{Context, Error, Result};
use crate::base::{files, state};
use crate::git::{Oid, Repo};

const ARGUMENTS: [&str; 2] = ["hook", "replay"];
const NICENESS: i32 = 10;
/// The lowest level that still gets its share. An idle one could starve until its timeout.
const IO_PRIORITY: [&str; 4] = ["-c", "2", "-n", "7"];
const POLL: Duration = Duration::from_millis(100);
/// The endings of a question's file, before and after its worker was killed once.
const FIRST_TRY: &str = "json";
const SECOND_TRY: &str = "again";

/// The last turn's question, which no worker has yet.
pub struct Posed(Question);

/// A worker's turn on this machine. Dropping it lets the next one run.
pub struct Slot {
    _lock: Option<File>,
}

impl Drop for Slot {
    fn drop(&mut self) {
        // If that fails, the question is only asked once more.
        let _ = rustix::fs::ftruncate(stdin(), 0);
    }
}

/// Makes this the last turn's question. It cancels the earlier ones that it takes over, and starts
/// again those whose worker was killed.
pub fn pose(repo: &Repo, question: &Question) -> Result<Posed> {
    files::save_json(&state::BACKGROUND_QUESTION.path(repo), question)?;
    for path in queue(repo) {
        let has_worker = has_worker(&path);
        let is_over = match files::json_if_readable::<Question>(&path) {
            Some(earlier) if question.takes_over(&earlier, repo) => true,
            Some(earlier) => !has_worker && !start_again(repo, &path, &earlier),
            None => !has_worker,
        };
        if is_over {
            // Another session's hook may have been quicker.
            let _ = fs::remove_file(path);
        }
    }
    Ok(Posed(question.clone()))
}

/// The last turn's question, if that turn left this tree.
pub fn question_about(repo: &Repo, tree: Oid) -> Option<Question> {
    let path = state::BACKGROUND_QUESTION.path(repo);
    files::json_if_readable::<Question>(&path).filter(|it| it.tree == tree)
}

pub fn start(repo: &Repo, Posed(question): Posed) -> Result<()> {
    let is_under_way = waiting(repo).iter().filter_map(|it| files::json_if_readable(it)).any(
        |earlier: Question| (earlier.tree, &earlier.session) == (question.tree, &question.session),
    );
    if is_under_way && !question.reading.goes_beyond_deeds() {
        return Ok(());
    }
    let name = format!("{:020}.{FIRST_TRY}", env::now().unix_timestamp_nanos());
    let path = state::BACKGROUND_QUEUE.path(repo).join(name);
    let draft = files::draft(&path, &serde_json::to_vec(&question).writing(&path)?)?;
    draft.as_file().lock().writing(&path)?;
    spawn(repo, draft.persist(&path).writing(&path)?)
}

/// Only once, since the replay itself may be what gets its worker killed.
fn start_again(repo: &Repo, path: &Path, question: &Question) -> bool {
    let again = path.with_extension(SECOND_TRY);
    again != path
        && repo.has(question.tree)
        && File::options().read(true).write(true).open(path).is_ok_and(|file| {
            file.try_lock().is_ok() && fs::rename(path, again).is_ok() && spawn(repo, file).is_ok()
        })
}

fn spawn(repo: &Repo, mut question: File) -> Result<()> {
    question.rewind().trying_to("start the replay")?;
    let mut worker = repo.env().command(&repo.env().executable);
    worker.args(ARGUMENTS).current_dir(repo.work_tree()?).process_group(0);
    worker.stdin(question).stdout(Stdio::null()).stderr(Stdio::null());
    worker.spawn().map(drop).trying_to("start the replay")
}

/// The worker's side of `start`. It returns when its turn has come, and fails if it is cancelled.
pub fn receive(repo: &Repo) -> Result<(Question, Slot)> {
    give_way(repo.env());
    let question = serde_json::from_reader(stdin()).trying_to("read the question")?;
    let path = state::BACKGROUND_LOCK.path(repo.env());
    // Where no lock can be had, a replay beside another is better than none.
    let lock = files::create_parent(&path).ok().and_then(|_| File::create(&path).ok());
    let is_taken = |lock: &File| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
    loop {
        if is_superseded(repo, stdin()) {
            return Err(Error::new("a later turn has taken over the replay"));
        }
        let is_next = waiting(repo).first().is_none_or(|first| is_same_file(first, stdin()));
        if is_next && !lock.as_ref().is_some_and(is_taken) {
            return Ok((question, Slot { _lock: lock }));
        }
        std::thread::sleep(POLL);
    }
}

/// At normal priority the replay is only less polite.
fn give_way(env: &Env) {
    let _ = rustix::process::nice(NICENESS);
    if let Some(ionice) = env.which("ionice") {
        let mut lower = env.command(&ionice);
        lower.args(IO_PRIORITY).args(["-p", &std::process::id().to_string()]);
        let _ = lower.stdin(Stdio::null()).status();
    }
}

pub fn is_superseded(repo: &Repo, question: impl AsFd) -> bool {
    !queue(repo).iter().any(|path| is_same_file(path, &question))
}

/// Whether any of the worktree's replays runs or waits to. Probes are none.
pub fn is_running(repo: &Repo) -> bool {
    !waiting(repo).is_empty()
}

/// Whether a replay of any repository has its turn on this machine.
pub fn is_slot_taken(env: &Env) -> bool {
    has_worker(&state::BACKGROUND_LOCK.path(env))
}

/// Whether a worker was killed before it had answered its question.
pub fn has_lost_one(repo: &Repo) -> bool {
    queue(repo).iter().any(|path| path.metadata().is_ok_and(|it| it.len() > 0) && !has_worker(path))
}

pub fn wait_for_answers(repo: &Repo) {
    while is_running(repo) {
        std::thread::sleep(POLL);
    }
}

/// For the replays, and for the probes that their workers go on to.
pub fn wait(repo: &Repo) -> Result<()> {
    while let Some(path) = queue(repo).into_iter().rfind(|path| has_worker(path)) {
        if let Ok(file) = File::open(path) {
            file.lock_shared().trying_to("wait for the replay")?;
        }
    }
    Ok(())
}

/// Oldest first, without the drafts.
fn queue(repo: &Repo) -> Vec<PathBuf> {
    let mut paths = files::children(&state::BACKGROUND_QUEUE.path(repo));
    paths.retain(|path| path.extension().is_some_and(|it| it == FIRST_TRY || it == SECOND_TRY));
    paths
}

/// The questions that a worker has yet to answer.
fn waiting(repo: &Repo) -> Vec<PathBuf> {
    let mut paths = queue(repo);
    paths.retain(|path| path.metadata().is_ok_and(|it| it.len() > 0) && has_worker(path));
    paths
}

fn has_worker(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| file.try_lock_shared().is_err())
}

fn is_same_file(path: &Path, file: impl AsFd) -> bool {
    match (rustix::fs::stat(path), rustix::fs::fstat(file)) {
        (Ok(named), Ok(open)) => named.st_ino == open.st_ino,
        _ => false,
    }
}
