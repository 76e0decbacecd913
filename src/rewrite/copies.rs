//! `post-rewrite`: mending what `notes.rewriteRef` has just done. Git puts a skipped commit's note
//! on its neighbour, repeats lines, and overwrites what another worktree wrote meanwhile.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::likeness::contributors;
use crate::env;
use crate::error::Result;
use crate::git::notes::NotesTree;
use crate::git::{Oid, Repo};
use crate::record::{Body, COMMIT_NOTES, Note, Record, Records, Shelf, Store, journal, place};
use crate::redact::Redactor;

/// How many writes, by all worktrees, may come between git's and ours.
const RECENT_WRITES: usize = 32;
/// What the reflog says when git copies for an amend, and for each backend of rebase.
const GITS_COPIES: [&str; 3] = [
    "notes: Notes added by 'git commit --amend'",
    "notes: Notes added by 'git notes copy'",
    "notes: Notes added by 'git rebase'",
];

/// Says only which commit and tree came before.
#[derive(Serialize, Deserialize)]
struct Amended {}

impl Body for Amended {
    const KIND: &'static str = "amended";
}

/// The notes on both sides of one write by git.
struct Copying<'a> {
    before: NotesTree<'a>,
    after: NotesTree<'a>,
}

/// What git says of one commit.
#[derive(Default)]
struct Origins {
    /// Those that it really came from, and their records.
    right: Vec<Oid>,
    due: Vec<Record>,
    wrong: Vec<Oid>,
}

pub fn after_amend(repo: &Repo, pairs: &[(Oid, Oid)]) -> Result<()> {
    mend(repo, pairs, |_, _| Ok(true))?;
    pairs.iter().try_for_each(|&(old, new)| link_stale_evidence(repo, old, new))
}

/// Evidence is found through the trees that a commit's records name, and the records that named
/// the tree before an amend may just have been replaced.
fn link_stale_evidence(repo: &Repo, old: Oid, new: Oid) -> Result<()> {
    let (records, old) = (Records::open(repo)?, repo.commit(old)?);
    let standing = records.of_commit(new)?.records;
    let is_unlinked = !standing.is_empty() && standing.iter().all(|it| it.tree != Some(old.tree));
    if is_unlinked
        && old.tree != repo.commit(new)?.tree
        && !records.every_line(Shelf::Evidence, old.tree)?.records.is_empty()
    {
        let store = Store { repo, redactor: &Redactor::default() };
        place(repo, [(new, &store.dated(&old, &Amended {}, env::now())?)])?;
    }
    Ok(())
}

/// Each commit that a rebase makes has got its records by now, folded ones too. So a pair only
/// counts if it is plainly right, and otherwise what git has added for it is taken back.
pub fn after_rebase(repo: &Repo, pairs: &[(Oid, Oid)]) -> Result<()> {
    let (bounds, results) = (repo.rebase_bounds()?, Vec::from_iter(pairs.iter().map(|it| it.1)));
    let made = if bounds.is_empty() {
        results
    } else {
        repo.commits_between(&results, &bounds, i32::MAX as usize)?
    };
    let made: HashSet<_> = made.into_iter().collect();
    mend(repo, pairs, |old, new| {
        let is_first = pairs.iter().find(|it| it.1 == new) == Some(&(old, new));
        Ok(is_first
            && made.contains(&new)
            && (repo.commit(old)?.subject() == repo.commit(new)?.subject()
                || !contributors(repo, &[old], new)?.is_empty()))
    })
}

fn mend(
    repo: &Repo,
    pairs: &[(Oid, Oid)],
    is_right: impl Fn(Oid, Oid) -> Result<bool>,
) -> Result<()> {
    let (records, mut origins) = (Records::open(repo)?, BTreeMap::<_, Origins>::new());
    for &(old, new) in pairs.iter().filter(|(old, new)| old != new) {
        let (note, origins) = (records.of_commit(old)?, origins.entry(new).or_default());
        if is_right(old, new)? {
            origins.right.push(old);
            origins.due.extend(note.records);
        } else {
            origins.wrong.push(old);
        }
    }
    repo.notes(COMMIT_NOTES).edit("Follow a rewrite", |notes| {
        let copies = recent_copies(repo)?;
        copies.iter().try_for_each(|copy| copy.restore_overwritten(notes))?;
        for (&commit, origins) in &origins {
            let lines = origins.mended(commit, notes, copies.first())?;
            journal::write_ahead(
                repo,
                commit,
                origins.due.iter().filter(|it| lines.contains(&it.line())),
            )?;
            notes.set(commit, &lines)?;
        }
        Ok(())
    })
}

impl Origins {
    /// What the commit's note should be.
    fn mended(
        &self,
        commit: Oid,
        notes: &NotesTree,
        copy: Option<&Copying>,
    ) -> Result<Vec<String>> {
        let lines_of = |commits: &[Oid]| -> Result<Vec<_>> {
            Ok(commits.iter().map(|&it| notes.lines(it)).collect::<Result<Vec<_>>>()?.concat())
        };
        let (right, wrong) = (lines_of(&self.right)?, lines_of(&self.wrong)?);
        let added = copy.map(|copy| copy.added_to(commit)).transpose()?.unwrap_or_default();
        let mut lines = notes.lines(commit)?;
        lines.retain(|line| {
            !(added.contains(line) && wrong.contains(line) && !right.contains(line))
        });
        let present = Note::of_lines(&lines).records;
        let missing = self.due.iter().filter(|due| present.iter().all(|it| it.id != due.id));
        lines.extend(missing.map(Record::line));

        // What the new commit's own records replace stays behind, on the old commit.
        let standing = Note::of_lines(&lines).settled().records;
        let is_outdated = |record: Record| {
            let says_the_same = |it: &Record| it.kind == record.kind && it.fields == record.fields;
            standing.iter().all(|it| it.id != record.id)
                || standing
                    .iter()
                    .any(|it| it.commit == Some(commit) && it.id != record.id && says_the_same(it))
        };
        let is_inherited =
            |line: &String| right.contains(line) || self.due.iter().any(|it| it.line() == *line);
        lines.retain(|line| !(is_inherited(line) && Record::parse(line).is_some_and(is_outdated)));
        Ok(lines)
    }
}

impl Copying<'_> {
    fn added_to(&self, commit: Oid) -> Result<Vec<String>> {
        only_in(&self.after, &self.before, commit)
    }

    /// Copying only ever adds, so any line that went was lost.
    fn restore_overwritten(&self, notes: &mut NotesTree) -> Result<()> {
        for (commit, blob) in self.before.blobs_unlike(&self.after)? {
            if self.after.blob(commit)? != Some(blob) {
                notes.add(commit, only_in(&self.before, &self.after, commit)?)?;
            }
        }
        Ok(())
    }
}

/// The latest first. From the reflog, since a write that git overwrote is in no history.
fn recent_copies(repo: &Repo) -> Result<Vec<Copying<'_>>> {
    let (writes, mut copies) = (repo.moves_of(COMMIT_NOTES, RECENT_WRITES)?, Vec::new());
    for (index, write) in
        writes.iter().enumerate().filter(|it| GITS_COPIES.contains(&it.1.reason.as_str()))
    {
        let parent = repo.commit(write.to)?.parents.first().copied();
        let before = writes.get(index + 1).map(|it| it.to).or(parent);
        copies.push(Copying {
            before: repo.notes_at(before)?,
            after: repo.notes_at(Some(write.to))?,
        });
    }
    Ok(copies)
}

fn only_in(one: &NotesTree, other: &NotesTree, commit: Oid) -> Result<Vec<String>> {
    let others = other.lines(commit)?;
    Ok(one.lines(commit)?.into_iter().filter(|line| !others.contains(line)).collect())
}
