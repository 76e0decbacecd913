//! Reading the local notes and the fetched ones as one. Nothing here writes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::seal::Key;
use super::{COMMIT_NOTES, EVIDENCE_NOTES, Forgotten, Note, Seal, signature};
use crate::error::Result;
use crate::git::notes::NotesTree;
use crate::git::{Oid, Repo};

/// Holds `NAME/notes` and `NAME/notes-evidence`: a remote's notes as they were last seen.
pub const TRACKING: &str = "refs/vow/remotes/";

/// One of the two notes refs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Commits,
    Evidence,
}

impl Shelf {
    pub const ALL: [Self; 2] = [Self::Commits, Self::Evidence];

    /// The same here and on a remote.
    pub fn name(self) -> &'static str {
        match self {
            Self::Commits => COMMIT_NOTES,
            Self::Evidence => EVIDENCE_NOTES,
        }
    }

    pub fn tracking(self, remote: &str) -> String {
        format!("{TRACKING}{remote}/notes{}", &self.name()[COMMIT_NOTES.len()..])
    }

    /// The remote whose copy of this shelf a ref is.
    pub fn remote_of(self, name: &str) -> Option<&str> {
        let (remote, _) = name.strip_prefix(TRACKING)?.rsplit_once('/')?;
        (self.tracking(remote) == name).then_some(remote)
    }
}

/// All records, as they were when it was opened.
pub struct Records<'a> {
    pub repo: &'a Repo,
    /// The local ones first.
    notes: Vec<(Shelf, NotesTree<'a>)>,
    pub forgotten: Forgotten,
}

impl<'a> Records<'a> {
    pub fn open(repo: &'a Repo) -> Result<Self> {
        let mut notes = Vec::new();
        for (name, tip) in repo.tips_under(&["refs/notes/", TRACKING])? {
            for shelf in Shelf::ALL {
                if name == shelf.name() {
                    notes.push((shelf, repo.notes_at(Some(tip))?));
                } else if shelf.remote_of(&name).is_some() {
                    // Whatever a remote has put under that name, our own records stay readable.
                    notes.extend(repo.notes_at(Some(tip)).ok().map(|it| (shelf, it)));
                }
            }
        }
        let of_commits = notes.iter().filter(|it| it.0 == Shelf::Commits).map(|it| &it.1);
        Ok(Self { repo, forgotten: Forgotten::listed_in(repo, of_commits)?, notes })
    }

    /// Whether there is no notes ref at all.
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    pub fn of_commit(&self, commit: Oid) -> Result<Note> {
        self.standing(Shelf::Commits, commit)
    }

    /// The evidence about a tree, with each record's seal checked.
    pub fn of_tree(&self, tree: Oid) -> Result<Note> {
        let mut note = self.every_line(Shelf::Evidence, tree)?;
        if note.records.is_empty() {
            return Ok(note);
        }
        let key = Key::read(self.repo.env())?;
        // A record that was written for another tree says nothing about this one.
        let mut own: Vec<_> = note.records.iter_mut().filter(|it| it.tree == Some(tree)).collect();
        if let Some(key) = &key {
            own.iter_mut().filter(|it| key.has_sealed(it)).for_each(|it| it.seal = Seal::Sealed);
        }
        signature::credit_signers(self.repo, &mut own)?;
        note.records.retain(|record| !self.forgotten.hides_evidence(record, key.as_ref()));
        Ok(note.settled())
    }

    /// Hidden records too, and no seal checked.
    pub fn every_line(&self, shelf: Shelf, object: Oid) -> Result<Note> {
        let (mut lines, mut seen) = (Vec::new(), HashSet::new());
        for notes in self.on(shelf) {
            lines.extend(notes.lines(object)?.into_iter().filter(|it| seen.insert(it.clone())));
        }
        Ok(Note::of_lines(lines))
    }

    /// The commits that have a note, without reading any.
    pub fn commits(&self) -> Result<BTreeSet<Oid>> {
        self.objects(Shelf::Commits)
    }

    pub fn objects(&self, shelf: Shelf) -> Result<BTreeSet<Oid>> {
        let mut objects = BTreeSet::new();
        for notes in self.on(shelf) {
            objects.extend(notes.blobs()?.into_keys());
        }
        if shelf == Shelf::Commits {
            objects.remove(&Forgotten::place(self.repo));
        }
        Ok(objects)
    }

    pub fn of_every_commit(&self) -> Result<BTreeMap<Oid, Note>> {
        self.every_note(Shelf::Commits)
    }

    /// With no seal checked. A note in which no record stands is left out.
    pub fn every_note(&self, shelf: Shelf) -> Result<BTreeMap<Oid, Note>> {
        let notes = self.objects(shelf)?.into_iter().map(|id| Ok((id, self.standing(shelf, id)?)));
        let mut notes = notes.collect::<Result<BTreeMap<_, _>>>()?;
        notes.retain(|_, note| !note.records.is_empty());
        Ok(notes)
    }

    fn standing(&self, shelf: Shelf, object: Oid) -> Result<Note> {
        let mut note = self.every_line(shelf, object)?;
        note.records.retain(|record| !self.forgotten.covers(record));
        Ok(note.settled())
    }

    fn on(&self, shelf: Shelf) -> impl Iterator<Item = &NotesTree<'a>> {
        self.notes.iter().filter(move |it| it.0 == shelf).map(|it| &it.1)
    }
}
