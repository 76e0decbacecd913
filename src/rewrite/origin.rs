//! Giving a new commit the records of the commits that it was made from.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::likeness::contributors;
use super::search::Search;
use crate::error::{Context, Result};
use crate::files;
use crate::git::rewriting::Source;
use crate::git::{Caller, Move};
use crate::git::{Commit, Oid, Repo};
use crate::record::{self, Record, Records};

/// How far back a reset still counts. Splitting a commit takes several moves.
const RECENT_MOVES: usize = 12;
/// The most commits that one reset or squash is searched for.
const MAX_SOURCES: usize = 500;

/// From one hook to the next.
#[derive(Serialize, Deserialize)]
enum Pending {
    Surely(Oid),
    /// Skipping a fixup also amends, to tidy the message, but leaves this tree as it is.
    UnlessTreeStays(Oid, Oid),
    ByContent(Vec<Oid>),
}

/// `prepare-commit-msg`, which runs for every commit, so no earlier one's answer is left over.
pub fn before_commit(repo: &Repo) -> Result<()> {
    let pending = match repo.source_of_commit()? {
        None => return take_pending(repo).map(drop),
        Some(Source::Picked(commit)) => Pending::Surely(commit),
        Some(Source::Squashed(commits)) => Pending::ByContent(commits),
        Some(Source::Folded(id)) => match repo.commit(id)? {
            commit if commit.tree == repo.parent_tree(&commit)? => Pending::Surely(id),
            _ => Pending::UnlessTreeStays(id, repo.resolve("HEAD")?.tree),
        },
    };
    let path = pending_file(repo);
    files::replace(&path, &serde_json::to_vec(&pending).writing(&path)?)
}

/// `post-commit`.
pub fn after_commit(records: &Records) -> Result<()> {
    let (repo, head) = (records.repo, records.repo.resolve("HEAD")?);
    let pending = take_pending(repo)?;
    let moves = if pending.is_none() { moves_up_to(repo, &head)? } else { Vec::new() };
    let is_plain = pending.is_none();
    let sources = sources(records, pending, &moves, &head)?;
    if !sources.is_empty() {
        copy(records, &sources, head.id)?;
    }
    if is_plain { after_plain_commit(repo, &moves, &head) } else { Ok(()) }
}

/// The records that `after_commit` is about to copy.
pub fn coming_to(repo: &Repo, head: &Commit) -> Result<Vec<Record>> {
    let pending = files::read_json(&pending_file(repo)).ok().flatten();
    let (records, mut coming) = (Records::open(repo)?, Vec::new());
    if !records.is_empty() {
        for source in sources(&records, pending, &moves_up_to(repo, head)?, head)? {
            coming.extend(records.of_commit(source)?.records);
        }
    }
    Ok(coming)
}

/// `post-applypatch`.
pub fn after_patch(records: &Records) -> Result<()> {
    let head = records.repo.resolve("HEAD")?;
    match records.repo.source_of_patch()? {
        Some(source) if !records.of_commit(source)?.records.is_empty() => {
            copy(records, &[source], head.id)
        }
        _ => by_trailers(records, &head),
    }
}

fn moves_up_to(repo: &Repo, head: &Commit) -> Result<Vec<Move>> {
    // A commit with no change of its own is like every other such, so only its place can tell.
    let is_blank = head.parents.len() > 1 || head.tree == repo.parent_tree(head)?;
    repo.moves_of("HEAD", if is_blank { 3 } else { RECENT_MOVES })
}

fn sources(
    records: &Records,
    pending: Option<Pending>,
    moves: &[Move],
    head: &Commit,
) -> Result<Vec<Oid>> {
    match pending {
        Some(Pending::UnlessTreeStays(_, tree)) if tree == head.tree => Ok(Vec::new()),
        Some(Pending::Surely(commit) | Pending::UnlessTreeStays(commit, _)) => Ok(vec![commit]),
        Some(Pending::ByContent(commits)) => by_content(records, commits, head),
        None => by_content(records, dropped(records.repo, moves, head)?, head),
    }
}

/// The commits that resets have left behind.
fn dropped(repo: &Repo, moves: &[Move], head: &Commit) -> Result<Vec<Oid>> {
    let resets =
        moves.windows(2).filter(|it| it[0].reason.starts_with("reset:") && it[0].to != it[1].to);
    let tips: Vec<_> = resets.map(|it| it[1].to).collect();
    if tips.is_empty() { Ok(tips) } else { repo.commits_between(&tips, &[head.id], MAX_SOURCES) }
}

fn after_plain_commit(repo: &Repo, moves: &[Move], head: &Commit) -> Result<()> {
    match moves {
        [Move { reason, .. }, Move { to: old, .. }, ..] if reason.starts_with("commit (amend)") => {
            let caller = Caller::of_hook(repo.env());
            let words = caller.args_of("commit").unwrap_or_default();
            let is_unannounced = words.iter().any(|word| word.starts_with("--no-po"));
            if is_unannounced { super::after_amend(repo, &[(*old, head.id)]) } else { Ok(()) }
        }
        _ => by_trailers(&Records::open(repo)?, head),
    }
}

fn by_content(records: &Records, mut commits: Vec<Oid>, head: &Commit) -> Result<Vec<Oid>> {
    commits.truncate(MAX_SOURCES);
    commits.retain(|&commit| records.repo.has(commit));
    for &commit in &commits {
        if !records.of_commit(commit)?.records.is_empty() {
            return contributors(records.repo, &commits, head.id);
        }
    }
    Ok(Vec::new())
}

/// For `cherry-pick -n`, a patch that names no commit, and the like.
fn by_trailers(records: &Records, head: &Commit) -> Result<()> {
    if super::search::unrecorded_steps(records, head)?.is_empty() {
        return Ok(());
    }
    let search = Search::new(records)?;
    record::place(records.repo, search.by_trailers(head)?.into_iter().map(|it| (head.id, it)))
        .map(drop)
}

fn copy(records: &Records, sources: &[Oid], to: Oid) -> Result<()> {
    let notes =
        sources.iter().rev().map(|&it| records.of_commit(it)).collect::<Result<Vec<_>>>()?;
    record::place(records.repo, notes.iter().flat_map(|note| &note.records).map(|it| (to, it)))
        .map(drop)
}

fn take_pending(repo: &Repo) -> Result<Option<Pending>> {
    let path = pending_file(repo);
    let Some(text) = files::read_text(&path)? else { return Ok(None) };
    std::fs::remove_file(&path).writing(&path)?;
    Ok(serde_json::from_str(&text).ok())
}

fn pending_file(repo: &Repo) -> PathBuf {
    repo.worktree_state().join("origin.json")
}
