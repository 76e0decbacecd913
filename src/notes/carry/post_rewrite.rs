//! `post-rewrite`: mending what `notes.rewriteRef` has just done. Git puts a skipped commit's note
//! on its neighbour, repeats lines, and overwrites what another worktree wrote meanwhile.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::similarity::contributors;
use crate::base::env;
use crate::base::error::Result;
use crate::git::notes::NotesTree;
use crate::git::{Oid, Repo};
use crate::record::{Anchor, Body, COMMIT_NOTES, Note, Record, Records, Store, place, write_ahead};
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
struct CopyByGit<'a> {
    /// Seconds since 1970.
    at: i64,
    before: NotesTree<'a>,
    after: NotesTree<'a>,
}

/// The old commits that git has paired with one new commit.
#[derive(Default)]
struct Origins {
    /// Those that it really came from.
    right: Vec<Oid>,
    /// Their records, which it should have.
    due: Vec<Record>,
    /// Those that were skipped or became empty.
    wrong: Vec<Oid>,
}

pub fn after_amend(repo: &Repo, pairs: &[(Oid, Oid)]) -> Result<()> {
    follow(repo, pairs)?;
    for &(old, new) in pairs {
        link_stale_evidence(repo, old, new)?;
    }
    Ok(())
}

/// Evidence is found through the trees that a commit's records name, and the records that named
/// the tree before an amend may just have been replaced.
fn link_stale_evidence(repo: &Repo, old: Oid, new: Oid) -> Result<()> {
    let records = Records::open(repo)?;
    let old = repo.commit(old)?;
    let standing = records.of_commit(new)?.records;
    let is_unlinked = !standing.is_empty() && standing.iter().all(|it| it.tree != Some(old.tree));
    if is_unlinked && old.tree != repo.commit(new)?.tree && records.has_evidence(old.tree)? {
        let store = Store { repo, redactor: &Redactor::default() };
        let link = store.dated(Anchor::of(repo, &old)?, &Amended {}, env::now())?;
        place(repo, [(new, &link)])?;
    }
    Ok(())
}

/// Each commit that a rebase makes has got its records by now, folded ones too. So a pair only
/// counts if it is plainly right, and otherwise what git has added for it is taken back.
pub fn after_rebase(repo: &Repo, pairs: &[(Oid, Oid)]) -> Result<()> {
    let bounds = repo.rebase_bounds()?;
    let mut made: Vec<_> = pairs.iter().map(|&(_, new)| new).collect();
    if !bounds.is_empty() {
        made = repo.commits_between(&made, &bounds, i32::MAX as usize)?;
    }
    let made: HashSet<_> = made.into_iter().collect();
    let first_origins: HashMap<_, _> = pairs.iter().rev().map(|&(old, new)| (new, old)).collect();
    mend(repo, pairs, |old, new| {
        Ok(first_origins[&new] == old
            && made.contains(&new)
            && (repo.commit(old)?.subject() == repo.commit(new)?.subject()
                || !contributors(repo, &[old], new)?.is_empty()))
    })
}

/// For a rebase whose pairs no hook was told: takes the lines of the commits that it `dropped` off
/// those of `commits` that git has copied them to, from the second `since` on.
pub(super) fn take_back(repo: &Repo, dropped: &[Oid], commits: &[Oid], since: i64) -> Result<()> {
    repo.notes(COMMIT_NOTES).edit("Follow a rewrite", |notes| {
        let strays = lines_of(notes, dropped)?;
        for copy in recent_copies(repo)?.iter().filter(|it| it.at >= since) {
            for &commit in commits {
                let added = copy.added_to(commit)?;
                let mut lines = notes.lines(commit)?;
                if added.iter().any(|line| strays.contains(line)) {
                    lines.retain(|line| !(added.contains(line) && strays.contains(line)));
                    notes.set(commit, &lines)?;
                }
            }
        }
        Ok(())
    })
}

/// For pairs that are known to be right.
pub(super) fn follow(repo: &Repo, pairs: &[(Oid, Oid)]) -> Result<()> {
    mend(repo, pairs, |_, _| Ok(true))
}

fn mend(
    repo: &Repo,
    pairs: &[(Oid, Oid)],
    is_right: impl Fn(Oid, Oid) -> Result<bool>,
) -> Result<()> {
    let records = Records::for_carrying(repo)?;
    let mut by_commit = BTreeMap::<_, Origins>::new();
    for &(old, new) in pairs.iter().filter(|(old, new)| old != new) {
        let origins = by_commit.entry(new).or_default();
        if is_right(old, new)? {
            origins.right.push(old);
            origins.due.extend(records.of_commit(old)?.records);
        } else {
            origins.wrong.push(old);
        }
    }
    repo.notes(COMMIT_NOTES).edit("Follow a rewrite", |notes| {
        let copies = recent_copies(repo)?;
        for copy in &copies {
            copy.restore_overwritten(notes)?;
        }
        for (&commit, origins) in &by_commit {
            let lines = origins.mended(commit, notes, copies.first())?;
            let placed = origins.due.iter().filter(|record| lines.contains(&record.line()));
            write_ahead::append(repo, commit, placed)?;
            notes.set(commit, &lines)?;
        }
        Ok(())
    })
}

impl Origins {
    /// What the commit's note should be, after git's latest `copy`.
    fn mended(
        &self,
        commit: Oid,
        notes: &NotesTree,
        copy: Option<&CopyByGit>,
    ) -> Result<Vec<String>> {
        let mut inherited = lines_of(notes, &self.right)?;
        let mut misplaced = &lines_of(notes, &self.wrong)? - &inherited;
        let added = match copy {
            Some(copy) => copy.added_to(commit)?,
            None => Vec::new(),
        };
        misplaced.retain(|line| added.contains(line));

        let mut lines = notes.lines(commit)?;
        lines.retain(|line| !misplaced.contains(line));
        let present: HashSet<_> =
            Note::of_lines(&lines).records.into_iter().map(|record| record.id).collect();
        lines.extend(self.due.iter().filter(|due| !present.contains(&due.id)).map(Record::line));

        // What the new commit's own records replace stays behind, on the old commit.
        inherited.extend(self.due.iter().map(Record::line));
        let current = current_ids(&lines, commit);
        let is_outdated =
            |line: &str| Record::parse(line).is_some_and(|it| !current.contains(&it.id));
        lines.retain(|line| !(inherited.contains(line) && is_outdated(line)));
        Ok(lines)
    }
}

fn lines_of(notes: &NotesTree, commits: &[Oid]) -> Result<HashSet<String>> {
    let mut lines = HashSet::new();
    for &commit in commits {
        lines.extend(notes.lines(commit)?);
    }
    Ok(lines)
}

/// The records that stand, but for those that another, written for this very commit, repeats.
fn current_ids(lines: &[String], commit: Oid) -> HashSet<String> {
    let standing = Note::of_lines(lines).settled().records;
    let own: Vec<_> = standing.iter().filter(|it| it.commit == Some(commit)).collect();
    let is_repeated = |record: &Record| {
        own.iter().any(|own| {
            own.id != record.id && own.kind == record.kind && own.fields == record.fields
        })
    };
    standing.iter().filter(|it| !is_repeated(it)).map(|it| it.id.clone()).collect()
}

impl CopyByGit<'_> {
    fn added_to(&self, commit: Oid) -> Result<Vec<String>> {
        only_in(&self.after, &self.before, commit)
    }

    /// CopyByGit only ever adds, so any line that went was lost.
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
fn recent_copies(repo: &Repo) -> Result<Vec<CopyByGit<'_>>> {
    let writes = repo.moves_of(COMMIT_NOTES, RECENT_WRITES)?;
    let mut copies = Vec::new();
    for (index, write) in writes.iter().enumerate() {
        if !GITS_COPIES.contains(&write.reason.as_str()) {
            continue;
        }
        let parent = repo.commit(write.to)?.parents.first().copied();
        let before = writes.get(index + 1).map(|it| it.to).or(parent);
        copies.push(CopyByGit {
            at: write.at,
            before: repo.notes_at(before)?,
            after: repo.notes_at(Some(write.to))?,
        });
    }
    Ok(copies)
}

fn only_in(one: &NotesTree, other: &NotesTree, commit: Oid) -> Result<Vec<String>> {
    let others = lines_of(other, &[commit])?;
    Ok(one.lines(commit)?.into_iter().filter(|line| !others.contains(line)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notes::testing::{commit, id, record, recorded};
    use crate::testing::Project;

    #[test]
    fn an_amended_commit_gets_the_records_once_and_the_old_one_keeps_them() {
        let project = Project::new("");
        let old = commit(&project, "echo one > a");
        record(&project, old, "first");
        project.sh("git commit -q --amend -m Reworded");
        let new = id(&project, "HEAD");
        for _ in 0..2 {
            after_amend(&project.repo(), &[(old, new)]).unwrap();
        }
        assert_eq!(recorded(&project, old), ["first"]);
        assert_eq!(project.repo().notes(COMMIT_NOTES).open().unwrap().lines(new).unwrap().len(), 1);
        assert_eq!(recorded(&project, new), ["first"]);
    }

    #[test]
    fn what_git_copied_from_a_skipped_commit_to_its_neighbour_is_taken_back() {
        let project = Project::new("");
        let kept = commit(&project, "echo one > a");
        let skipped = commit(&project, "echo two > b");
        record(&project, kept, "kept");
        record(&project, skipped, "skipped");
        project.sh("git reset -q --hard HEAD~2");
        commit(&project, "echo base > c");
        let new = commit(&project, "echo one > a");
        project.sh(&format!(
            "printf '%s {new}\\n' {kept} {skipped} |
            git -c notes.rewriteRef={COMMIT_NOTES} notes copy --for-rewrite=rebase"
        ));
        assert_eq!(recorded(&project, new), ["kept", "skipped"]);
        after_rebase(&project.repo(), &[(kept, new), (skipped, new)]).unwrap();
        assert_eq!(recorded(&project, new), ["kept"]);
    }
}
