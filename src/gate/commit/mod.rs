//! A commit: trailers before an agent makes it, and records after anyone does.

mod message;
mod records;

use super::git_hook::{Hook, Stage};
use crate::authorship::Watch;
use crate::error::{Error, Result};
use crate::git::{Commit, Move, Repo};
use crate::record::{Note, trailers};
use crate::session::{Journal, RunningCall, Session, SessionRecord};
use records::Made;

/// How far back the reflog is searched for the commits of one command.
const MAX_UNHOOKED_COMMITS: usize = 100;

/// Whoever runs git; `session` is `None` for a person.
pub fn follow(hook: &Hook, repo: &Repo, session: Option<&Session>) -> Result<()> {
    let is_watched = || Ok::<_, Error>(Watch::exists(repo) && repo.is_enabled()?);
    let is_combined = ["merge", "squash"].contains(&hook.word(1)) || repo.is_squashing();
    if hook.stage == Stage::PrepareCommitMsg && is_combined && is_watched()? {
        // Once the commit is made, nothing shows that these lines came from other commits.
        let mut watch = Watch::open_for_command(repo)?;
        watch.scan()?;
        watch.save()?;
    }
    match session {
        Some(_) if hook.is_after_commit() => after_commit(repo, session, hook.stage),
        Some(session) => message::follow(hook, repo, session),
        None if hook.stage == Stage::PostCommit && is_watched()? => {
            after_commit(repo, None, hook.stage)
        }
        None => Ok(()),
    }
}

fn after_commit(repo: &Repo, session: Option<&Session>, stage: Stage) -> Result<()> {
    let commit = repo.resolve("HEAD")?;
    let journal = session.map(|it| Journal::open(repo, &it.id)).transpose()?;
    let step = journal.as_ref().and_then(|journal| journal.pending(commit.tree));
    if step.is_none() && (stage == Stage::PostMerge || repo.is_replaying_commits()?) {
        return Ok(());
    }
    let moves = repo.moves_of("HEAD", 2)?;
    if moves.first().is_some_and(|it| it.is_pick()) {
        return Ok(());
    }
    let amended = amended(repo, &moves)?;
    if let (Some(session), None) = (session, step) {
        // `prepare-commit-msg` was killed, or could not write, before it had begun the step.
        return record_unhooked(repo, session, &commit, amended.as_ref());
    }
    Made { repo, commit: &commit, amended: amended.as_ref(), by: session.zip(step) }.record()?;
    journal.as_ref().zip(step).map_or(Ok(()), |(journal, step)| journal.complete(step, commit.id))
}

/// Records the commit that a command has just made, if its `post-commit` failed or was killed.
pub(super) fn catch_up(repo: &Repo, session: &Session) -> Result<()> {
    let (Some(head), journal) = (repo.head()?, Journal::open(repo, &session.id)?) else {
        return Ok(());
    };
    let Some(step) = journal.pending(head.tree) else { return Ok(()) };
    let this_step = (session.id.as_str(), step.number);
    let note = Note::of_commit(repo, head.id)?;
    let is_recorded =
        note.bodies::<SessionRecord>().any(|(_, it)| (&*it.session, it.step) == this_step);
    if is_recorded || !trailers::steps(&head.message).contains(&this_step) {
        return Ok(());
    }
    after_commit(repo, Some(session), Stage::PostCommit)
}

/// Records the commits that a command made with git's hooks off. They get no trailers, since a
/// commit is never amended.
pub(super) fn record_made_during(repo: &Repo, session: &Session, call: &RunningCall) -> Result<()> {
    let Some(began) = call.since else { return Ok(()) };
    let before = call.call.checkouts.get(repo.work_tree()?).copied().flatten();
    let moves = repo.moves_of("HEAD", MAX_UNHOOKED_COMMITS)?;
    let during = moves.iter().take_while(|it| it.at >= began.unix_timestamp()).count();
    // The reflog counts in seconds, so the start of the second may belong to an earlier command.
    let is_start = |it: &Move| it.at == began.unix_timestamp() && Some(it.to) == before;
    let during = moves[..during].iter().rposition(is_start).unwrap_or(during);
    for index in (0..during).rev().filter(|&index| moves[index].is_new_commit()) {
        let commit = repo.commit(moves[index].to)?;
        record_unhooked(repo, session, &commit, amended(repo, &moves[index..])?.as_ref())?;
    }
    Ok(())
}

/// Does nothing where hooks from git's config have run after all.
fn record_unhooked(
    repo: &Repo,
    session: &Session,
    commit: &Commit,
    amended: Option<&Commit>,
) -> Result<()> {
    let journal = Journal::open(repo, &session.id)?;
    if journal.step_of(commit.id).is_some() {
        return Ok(());
    }
    let step =
        Journal::begin_made(repo, session, commit, amended.and_then(|it| journal.step_of(it.id)))?;
    Made { repo, commit, amended, by: Some((session, &step)) }.record()?;
    journal.complete(&step, commit.id)
}

/// The commit that the first of these moves replaced.
fn amended(repo: &Repo, moves: &[Move]) -> Result<Option<Commit>> {
    match moves {
        [last, before, ..] if last.is_amend() => repo.find_commit(before.to),
        _ => Ok(None),
    }
}
