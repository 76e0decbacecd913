//! The refs that hold each remote's notes as they were last seen, and keeping their records.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::git::notes::NotesTree;
use crate::git::{Oid, Repo};
use crate::record::decision::Decision;
use crate::record::{self, Body, Forgotten, Note, NotesRef, Record, Records, TRACKING};

/// Where a remote's notes were when they were last seen, in the order of `NotesRef::ALL`.
pub fn last_seen(repo: &Repo, key: &str) -> Result<[Option<Oid>; 2]> {
    let tips = repo.tips_under(&[TRACKING])?;
    Ok(NotesRef::ALL.map(|notes_ref| tips.get(&notes_ref.tracking(key)).copied()))
}

/// Every tracking ref here.
pub fn tracking_refs(repo: &Repo) -> Result<Vec<Tracking>> {
    let mut found = Vec::new();
    for (name, tip) in repo.tips_under(&[TRACKING])? {
        found.extend(NotesRef::ALL.into_iter().find_map(|notes_ref| {
            Some(Tracking { remote: notes_ref.remote_of(&name)?.to_owned(), notes_ref, tip })
        }));
    }
    Ok(found)
}

/// One of a remote's notes refs, as it was last seen.
pub struct Tracking {
    pub remote: String,
    pub notes_ref: NotesRef,
    pub tip: Oid,
}

impl Tracking {
    pub fn name(&self) -> String {
        self.notes_ref.tracking(&self.remote)
    }

    /// Deletes the ref, after adding its records to the local notes. A fork's answers stay out.
    pub fn dissolve(&self, repo: &Repo) -> Result<()> {
        let remotes = repo.remotes()?;
        let is_base = remotes.usual_base().is_none_or(|it| remotes.source(it).key() == self.remote);
        take(repo, self.notes_ref, &[self.tip], is_base)?;
        repo.delete_ref(&self.name())
    }
}

/// Adds what these commits of a notes ref hold to the local one, and counts the notes that grew.
pub fn keep(repo: &Repo, notes_ref: NotesRef, tips: &[Oid]) -> Result<usize> {
    take(repo, notes_ref, tips, true)
}

fn take(repo: &Repo, notes_ref: NotesRef, tips: &[Oid], with_answers: bool) -> Result<usize> {
    let forgotten = Records::open(repo)?.forgotten;
    repo.notes(notes_ref.name()).edit("Keep fetched records", |ours| {
        let mut grown = BTreeSet::new();
        // A remote can put any object under the name of its notes.
        for theirs in tips.iter().filter_map(|&tip| repo.notes_at(Some(tip)).ok()) {
            for (object, blob) in theirs.blobs_unlike(ours)? {
                let present = ours.blob(object)?;
                if present == Some(blob) || !record::is_within_limit(repo, blob) {
                    continue;
                }
                if with_answers && present.is_none() && forgotten.entries.is_empty() {
                    // Unread, so that a partial clone need not fetch each note.
                    ours.link(object, Some(blob))?;
                    grown.insert(object);
                } else if merge(ours, object, theirs.lines(object)?, &forgotten, with_answers)? {
                    grown.insert(object);
                }
            }
        }
        grown.remove(&Forgotten::place(repo));
        Ok(grown.len())
    })
}

/// A record that we have is taken again only in a fuller copy, and never as edited.
fn merge(
    ours: &mut NotesTree,
    object: Oid,
    lines: Vec<String>,
    forgotten: &Forgotten,
    with_answers: bool,
) -> Result<bool> {
    let present = Note::of_lines(ours.lines(object)?);
    let mut incoming = Note::of_lines(lines).records;
    incoming.retain(|it| with_answers || it.kind != Decision::KIND);
    let new = present.lacking(&incoming).filter(|it| !forgotten.covers(it));
    Ok(ours.add(object, new.map(Record::line))? > 0)
}
