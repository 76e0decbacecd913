//! Bringing a remote's notes here. Readers see them as soon as they are fetched; a copy in the
//! local refs keeps them should the remote lose them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Tally, exchange};
use crate::error::Result;
use crate::git::notes::NotesTree;
use crate::git::remote::Remote;
use crate::git::{Oid, Repo};
use crate::record::{Forgotten, Note, Record, Records, Shelf};

#[derive(Debug, Serialize)]
pub struct Fetched {
    pub remote: String,
    /// Notes that gained a record.
    pub notes: Tally,
    /// Whether plain `git fetch` was just now set up to bring them.
    pub set_up: bool,
}

pub fn fetch(remote: &Remote) -> Result<Fetched> {
    let notes = exchange::lock(remote.repo()).and_then(|_lock| refresh(remote))?;
    let set_up = remote.add_refspec(&exchange::refspec(remote))?;
    Ok(Fetched { remote: remote.label().to_owned(), notes, set_up })
}

/// The caller holds the lock.
fn refresh(remote: &Remote) -> Result<Tally> {
    let (repo, key, mut gained) = (remote.repo(), remote.key(), Tally::default());
    let before = exchange::last_seen(repo, &key)?;
    remote.fetch(&exchange::refspec(remote))?;
    let after = exchange::last_seen(repo, &key)?;
    for (shelf, (before, after)) in Shelf::ALL.into_iter().zip(before.into_iter().zip(after)) {
        // Also what an earlier fetch brought, which the remote may since have dropped.
        let readable = before.filter(|&tip| Some(tip) != after && repo.notes_at(Some(tip)).is_ok());
        *gained.of(shelf) = keep(repo, shelf, &Vec::from_iter(after.into_iter().chain(readable)))?;
    }
    Ok(gained)
}

/// Adds what these commits of a notes ref hold to the local one, and counts the notes that grew.
pub(super) fn keep(repo: &Repo, shelf: Shelf, tips: &[Oid]) -> Result<usize> {
    let forgotten = Records::open(repo)?.forgotten;
    repo.notes(shelf.name()).edit("Keep fetched records", |ours| {
        let mut grown = BTreeSet::new();
        for &tip in tips {
            let theirs = repo.notes_at(Some(tip))?;
            for (object, blob) in theirs.blobs_unlike(ours)? {
                let has_grown = match ours.blob(object)? {
                    None if forgotten.entries.is_empty() => {
                        ours.link(object, Some(blob)).map(|()| true)?
                    }
                    same if same == Some(blob) => false,
                    _ => merge(ours, object, theirs.lines(object)?, &forgotten)?,
                };
                grown.extend(has_grown.then_some(object));
            }
        }
        grown.remove(&Forgotten::place(repo));
        Ok(grown.len())
    })
}

/// A record that we have is not taken again, be it edited or abridged.
fn merge(
    ours: &mut NotesTree,
    object: Oid,
    lines: Vec<String>,
    forgotten: &Forgotten,
) -> Result<bool> {
    let present = Note::of_lines(ours.lines(object)?).records;
    let is_known =
        |new: &Record| present.iter().any(|it| it.id == new.id && (new.abridged || !it.abridged));
    let incoming = Note::of_lines(lines).records;
    let new = incoming.iter().filter(|it| !is_known(it) && !forgotten.covers(it));
    Ok(ours.add(object, new.map(Record::line))? > 0)
}
