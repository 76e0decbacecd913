//! Giving a new commit the records of the commits that it was made from.

use serde::{Deserialize, Serialize};

use super::folds::Held;
use super::post_rewrite::after_amend;
use super::search::{Search, unrecorded_steps};
use super::similarity::contributors;
use crate::base::error::{Context, Result};
use crate::base::{files, state};
use crate::git::rewriting::RewriteSource;
use crate::git::{Caller, Commit, Move, Oid, Repo};
use crate::record::{self, Record, Records};

/// How far back a reset still counts. Splitting a commit takes several moves.
const RECENT_MOVES: usize = 12;
/// The most commits that one reset or squash is searched for.
pub(super) const MAX_SOURCES: usize = 500;

/// Where the commit in progress comes from. It is kept from one hook to the next.
#[derive(Serialize, Deserialize)]
enum Pending {
    Surely(Oid),
    /// A fixup, and the tree before it. Skipping one also amends, to tidy the message, but leaves
    /// that tree as it is.
    UnlessTreeStays(Oid, Oid),
    /// Those of these commits whose lines it holds.
    ByContent(Vec<Oid>),
}

/// `prepare-commit-msg`, which runs for every commit, so no earlier one's answer is left over.
pub fn before_commit(repo: &Repo) -> Result<()> {
    if let Some(held) = Held::read(repo)
        && !(repo.is_amid_folds()? && held.on == repo.resolve("HEAD")?.id)
    {
        release_held(repo)?;
    }
    let pending = match repo.source_of_commit()? {
        None => return take_pending(repo).map(drop),
        Some(RewriteSource::Picked(commit)) => Pending::Surely(commit),
        Some(RewriteSource::Squashed(commits)) => Pending::ByContent(commits),
        Some(RewriteSource::Folded(id)) => match repo.commit(id)? {
            commit if commit.tree == repo.parent_tree(&commit)? => Pending::Surely(id),
            _ => Pending::UnlessTreeStays(id, repo.resolve("HEAD")?.tree),
        },
    };
    let path = state::COMMIT_ORIGIN.path(repo);
    files::replace(&path, &serde_json::to_vec(&pending).writing(&path)?)
}

/// `post-commit`.
pub fn after_commit(records: &Records) -> Result<()> {
    let repo = records.repo;
    let head = repo.resolve("HEAD")?;
    if let Some(pending) = take_pending(repo)? {
        let mut sources = sources(records, pending, &head)?;
        if !repo.is_amid_folds()? {
            return copy(records, &sources, head.id);
        }
        sources.extend(Held::read(repo).into_iter().flat_map(|held| held.sources));
        return Held { on: head.id, sources }.keep(repo);
    }
    let moves = moves_up_to(repo, &head)?;
    copy(records, &sources(records, left_by_resets(repo, &moves, &head)?, &head)?, head.id)?;
    match &moves[..] {
        [last, before, ..] if last.is_amend() => after_unannounced_amend(repo, before.to, head.id),
        // Opened again, to see what was just copied.
        _ => by_trailers(&Records::open(repo)?, &head),
    }
}

/// Gives the last commit of a run of fixups what was held back for it.
pub fn release_held(repo: &Repo) -> Result<()> {
    let Some(Held { on, sources }) = Held::read(repo) else { return Ok(()) };
    if repo.has(on) {
        inherit(repo, &sources, on)?;
    }
    Held::clear(repo)
}

/// The records that `after_commit` is about to copy.
pub fn coming_to(repo: &Repo, head: &Commit) -> Result<Vec<Record>> {
    let records = Records::open(repo)?;
    if records.is_empty() {
        return Ok(Vec::new());
    }
    let pending = match files::read_json(&state::COMMIT_ORIGIN.path(repo)) {
        Ok(Some(pending)) => pending,
        _ => left_by_resets(repo, &moves_up_to(repo, head)?, head)?,
    };
    records_of(repo, &sources(&records, pending, head)?)
}

/// For a commit that a tool with no hooks has made out of these.
pub fn inherit(repo: &Repo, sources: &[Oid], new_commit: Oid) -> Result<()> {
    copy(&Records::open(repo)?, sources, new_commit)
}

/// The same, from those of these commits whose lines it holds.
pub fn inherit_by_content(repo: &Repo, commits: &[Oid], new_commit: Oid) -> Result<()> {
    let records = Records::open(repo)?;
    copy(&records, &by_content(&records, commits.to_vec(), &repo.commit(new_commit)?)?, new_commit)
}

/// The same, from the commits that resets left behind on the way to the first of these moves.
pub fn inherit_from_resets(repo: &Repo, moves: &[Move], new_commit: &Commit) -> Result<()> {
    let recent = &moves[..moves.len().min(moves_that_count(repo, new_commit)?)];
    let records = Records::open(repo)?;
    copy(
        &records,
        &sources(&records, left_by_resets(repo, recent, new_commit)?, new_commit)?,
        new_commit.id,
    )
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
    repo.moves_of("HEAD", moves_that_count(repo, head)?)
}

fn moves_that_count(repo: &Repo, head: &Commit) -> Result<usize> {
    // A commit with no change of its own is like every other such, so only its place can tell.
    let is_blank = head.parents.len() > 1 || head.tree == repo.parent_tree(head)?;
    Ok(if is_blank { 3 } else { RECENT_MOVES })
}

fn sources(records: &Records, pending: Pending, head: &Commit) -> Result<Vec<Oid>> {
    match pending {
        Pending::UnlessTreeStays(_, tree) if tree == head.tree => Ok(Vec::new()),
        Pending::Surely(commit) | Pending::UnlessTreeStays(commit, _) => Ok(vec![commit]),
        Pending::ByContent(commits) => by_content(records, commits, head),
    }
}

/// A plain commit may be made of the commits that recent resets have left behind.
fn left_by_resets(repo: &Repo, moves: &[Move], head: &Commit) -> Result<Pending> {
    let tips: Vec<_> = moves
        .array_windows()
        .filter(|[next, previous]| next.reason.starts_with("reset:") && next.to != previous.to)
        .map(|[_, previous]| previous.to)
        .collect();
    if tips.is_empty() {
        return Ok(Pending::ByContent(Vec::new()));
    }
    repo.commits_between(&tips, &[head.id], MAX_SOURCES).map(Pending::ByContent)
}

/// With `--no-post-rewrite`, git neither copies the note nor calls the hook that mends it.
fn after_unannounced_amend(repo: &Repo, old: Oid, new: Oid) -> Result<()> {
    const SHORTEST_SPELLING: &str = "--no-po";
    let caller = Caller::of_hook(repo.env());
    let words = caller.args_of("commit").unwrap_or_default();
    if words.iter().any(|word| word.starts_with(SHORTEST_SPELLING)) {
        after_amend(repo, &[(old, new)])?;
    }
    Ok(())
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
    if unrecorded_steps(records, head)?.is_empty() {
        return Ok(());
    }
    let records = Records::for_carrying(records.repo)?;
    let search = Search::new(&records)?;
    let found = search.by_trailers(head)?;
    record::place(records.repo, found.into_iter().map(|record| (head.id, record))).map(drop)
}

fn copy(records: &Records, sources: &[Oid], to: Oid) -> Result<()> {
    let copied = records_of(records.repo, sources)?;
    record::place(records.repo, copied.iter().map(|record| (to, record))).map(drop)
}

/// `commits` come newest first, and their records oldest first.
fn records_of(repo: &Repo, commits: &[Oid]) -> Result<Vec<Record>> {
    let mut found = Vec::new();
    if commits.is_empty() {
        return Ok(found);
    }
    let records = Records::for_carrying(repo)?;
    for &commit in commits.iter().rev() {
        found.extend(records.of_commit(commit)?.records);
    }
    Ok(found)
}

fn take_pending(repo: &Repo) -> Result<Option<Pending>> {
    let path = state::COMMIT_ORIGIN.path(repo);
    let Some(text) = files::read_text(&path)? else { return Ok(None) };
    std::fs::remove_file(&path).writing(&path)?;
    Ok(serde_json::from_str(&text).ok())
}
