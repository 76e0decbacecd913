//! Adding the records of some commits, and their evidence, to a remote's notes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Tally, exchange};
use crate::error::{Error, Result};
use crate::git::Oid;
use crate::git::config::boolean;
use crate::git::notes::NotesTree;
use crate::git::remote::Remote;
use crate::record::{Extent, Forgotten, Note, Record, Records, Shelf, signature};
use crate::{files, text};

#[derive(Debug, Serialize)]
pub struct Published {
    pub remote: String,
    /// Whether test output, message text and captured environments went too.
    pub full: bool,
    /// Records that the remote did not have.
    pub records: Tally,
}

/// How much goes to a remote along with a push. `None` is nothing.
pub fn extent(remote: &Remote) -> Result<Option<Extent>> {
    let value = remote.setting("vowpush", "vow.pushnotes").unwrap_or("true");
    match boolean(value) {
        Some(is_on) => Ok(is_on.then_some(Extent::Abridged)),
        None if value.eq_ignore_ascii_case("full") => Ok(Some(Extent::Full)),
        None => Err(Error::new(format!("no notes were sent to {}", remote.label()))
            .because(format!("vow.pushNotes and vowPush take true, false or full, not {value}"))
            .hint("find the setting with: git config --show-origin --get-regexp vow")),
    }
}

/// `commits` come with their trees. Not being able to sign is only told.
pub fn publish(
    remote: &Remote,
    commits: &BTreeMap<Oid, Oid>,
    extent: Extent,
    tell: &dyn Fn(&str),
) -> Result<Published> {
    let repo = remote.repo();
    let trees = trees_with_evidence(&Records::open(repo)?, commits)?;
    if let Err(error) = signature::sign(repo, &trees, extent, tell) {
        let hint = error.hint.as_ref().map(|hint| format!("\nnext: {hint}")).unwrap_or_default();
        tell(&format!("git-vow: {error}{hint}"));
    }
    let _lock = exchange::lock(repo)?;
    let records = exchange::send(remote, "Publish records", |records, shelf, notes| match shelf {
        Shelf::Commits => {
            let forgotten = records.forgotten.entries.iter().map(Record::line);
            notes.add(Forgotten::place(repo), forgotten)?;
            commits.keys().map(|&it| add(notes, it, records.of_commit(it)?.records)).sum()
        }
        Shelf::Evidence => {
            trees.iter().map(|&it| add(notes, it, records.published_evidence(it, extent)?)).sum()
        }
    })?;
    Ok(Published { remote: remote.label().to_owned(), full: extent == Extent::Full, records })
}

/// For every commit that the remote has. Asking for it overrides `vow.pushNotes`, which is about
/// `git push`, but not a remote that was itself switched off.
pub fn publish_shared(remote: &Remote, tell: &dyn Fn(&str)) -> Result<Published> {
    let (repo, label) = (remote.repo(), remote.label());
    let extent = extent(remote)?;
    if extent.is_none() && !remote.values("vowpush").is_empty() {
        let key = text::shell_word(&format!("remote.{label}.vowPush"));
        return Err(Error::new(format!("notes are switched off for {label}"))
            .hint(format!("switch them on with: git config {key} true")));
    }
    if remote.is_this_repository() {
        return Err(Error::new(format!("{label} is this repository"))
            .hint("list the remotes with: git remote -v"));
    }
    let tips = remote.list(&["refs/heads/*", "refs/tags/*"])?;
    let fetched_as = remote.tracked_as().filter(|name| *name == remote.key());
    let commits = repo.shared_commits(tips.into_values(), fetched_as)?;
    exchange::lock(repo).and_then(|_lock| remote.fetch(&exchange::refspec(remote)))?;
    publish(remote, &commits, extent.unwrap_or(Extent::Abridged), tell)
}

/// True once for each remote.
pub fn is_first_to(remote: &Remote) -> Result<bool> {
    let mark = remote.repo().shared_state().join("published").join(text::digest(remote.key()));
    if mark.exists() { Ok(false) } else { files::replace(&mark, b"").map(|()| true) }
}

/// Each commit's own tree and any that was tested in its place, but none that a rewrite left behind.
fn trees_with_evidence(records: &Records, commits: &BTreeMap<Oid, Oid>) -> Result<BTreeSet<Oid>> {
    let mut trees = BTreeSet::new();
    for (&commit, &tree) in commits {
        let note = records.of_commit(commit)?;
        let current = note.records.iter().filter(|record| record.tree == Some(tree));
        for tree in current.filter_map(Record::tested_tree).chain([tree]) {
            if !records.every_line(Shelf::Evidence, tree)?.records.is_empty() {
                trees.insert(tree);
            }
        }
    }
    Ok(trees)
}

/// An abridged copy adds nothing where the whole record is.
fn add(notes: &mut NotesTree, object: Oid, mut records: Vec<Record>) -> Result<usize> {
    if records.is_empty() {
        return Ok(0);
    }
    let present = Note::of_lines(notes.lines(object)?).records;
    records
        .retain(|new| !(new.abridged && present.iter().any(|it| it.id == new.id && !it.abridged)));
    notes.add(object, records.iter().map(Record::line))
}
