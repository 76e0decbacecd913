//! Reading the local notes and the fetched ones as one. Nothing here writes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::decision::Decision;
use super::key::Key;
use super::{Body, Forgotten, Note, NotesRef, Record, Seal, TRACKING, signature};
use crate::base::error::Result;
use crate::git::notes::NotesTree;
use crate::git::{Oid, Repo};

/// A fetched note that is larger is not read.
const MAX_FETCHED_BYTES: u64 = 64 << 20;

/// Whether a note that a remote has sent is small enough to be read.
pub fn is_within_limit(repo: &Repo, blob: Oid) -> bool {
    repo.stored_size(blob).is_none_or(|size| size <= MAX_FETCHED_BYTES)
}

/// Our own copy of one notes ref, or a remote's.
struct NotesCopy<'a> {
    notes_ref: NotesRef,
    notes: NotesTree<'a>,
    /// The remote whose copy it is.
    fetched_from: Option<String>,
    hides_answers: bool,
}

impl<'a> NotesCopy<'a> {
    fn new(notes_ref: NotesRef, notes: NotesTree<'a>, remote: Option<&str>) -> Self {
        Self { notes_ref, notes, fetched_from: remote.map(str::to_owned), hides_answers: false }
    }

    /// `None` for a fetched note that cannot be read: whatever a remote sends, ours stay readable.
    fn lines(&self, repo: &Repo, object: Oid) -> Result<Option<Vec<String>>> {
        if self.fetched_from.is_none() {
            return self.notes.lines(object).map(Some);
        }
        match self.notes.blob(object) {
            Ok(None) => Ok(Some(Vec::new())),
            // One that a partial clone cannot get is not damaged.
            Ok(Some(blob)) if is_within_limit(repo, blob) => match self.notes.lines(object) {
                Err(_) if repo.is_whole() => Ok(None),
                lines => lines.map(Some),
            },
            _ => Ok(None),
        }
    }
}

/// All records, as they were when it was opened.
pub struct Records<'a> {
    pub repo: &'a Repo,
    /// The local ones first.
    copies: Vec<NotesCopy<'a>>,
    pub forgotten: Forgotten,
}

impl<'a> Records<'a> {
    pub fn open(repo: &'a Repo) -> Result<Self> {
        Self::in_refs(repo, repo.tips_under(&["refs/notes/", TRACKING])?)
    }

    /// Without the answers that only a fork's notes hold. A copy in the local notes would be
    /// published as this clone's own, and CI would believe it.
    pub fn for_carrying(repo: &'a Repo) -> Result<Self> {
        let mut records = Self::open(repo)?;
        if records.copies.iter().any(|copy| copy.fetched_from.is_some()) {
            let remotes = repo.remotes()?;
            let base = remotes.usual_base().map(|name| remotes.source(name).key());
            for copy in &mut records.copies {
                copy.hides_answers = copy.fetched_from.is_some() && copy.fetched_from != base;
            }
        }
        Ok(records)
    }

    /// Only what one remote had when its notes were last fetched.
    pub fn of_remote(repo: &'a Repo, key: &str) -> Result<Self> {
        let mut tips = repo.tips_under(&[TRACKING])?;
        tips.retain(|name, _| NotesRef::ALL.iter().any(|it| it.tracking(key) == *name));
        Self::in_refs(repo, tips)
    }

    fn in_refs(repo: &'a Repo, tips: BTreeMap<String, Oid>) -> Result<Self> {
        let mut copies = Vec::new();
        for (name, tip) in tips {
            for notes_ref in NotesRef::ALL {
                if name == notes_ref.name() {
                    let notes = repo.notes_at(Some(tip))?;
                    copies.push(NotesCopy::new(notes_ref, notes, None));
                } else if let Some(remote) = notes_ref.remote_of(&name)
                    && let Ok(notes) = repo.notes_at(Some(tip))
                {
                    copies.push(NotesCopy::new(notes_ref, notes, Some(remote)));
                }
            }
        }
        let mut records = Self { repo, copies, forgotten: Forgotten::default() };
        let list = records.every_line(NotesRef::Commits, Forgotten::place(repo))?;
        records.forgotten = Forgotten::listed_in(list);
        Ok(records)
    }

    /// Whether there is no notes ref at all.
    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    pub fn of_commit(&self, commit: Oid) -> Result<Note> {
        self.settled_note(NotesRef::Commits, commit)
    }

    /// The evidence about a tree, with each record's seal checked.
    pub fn of_tree(&self, tree: Oid) -> Result<Note> {
        let mut note = self.every_line(NotesRef::Evidence, tree)?;
        if note.records.is_empty() {
            return Ok(note);
        }
        let key = Key::read(self.repo.env())?;
        // A record that was written for another tree says nothing about this one.
        let mut own: Vec<_> = note.records.iter_mut().filter(|it| it.tree == Some(tree)).collect();
        if let Some(key) = &key {
            for record in own.iter_mut().filter(|record| key.has_sealed(record)) {
                record.seal = Seal::Sealed;
            }
        }
        signature::credit_signers(self.repo, &mut own)?;
        note.records.retain(|record| !self.forgotten.hides_evidence(record, key.as_ref()));
        Ok(note.settled())
    }

    /// Hidden records too, and no seal checked.
    pub fn every_line(&self, notes_ref: NotesRef, object: Oid) -> Result<Note> {
        let mut lines = Vec::new();
        let mut unreadable = 0;
        for copy in self.copies_of(notes_ref) {
            match copy.lines(self.repo, object)? {
                Some(found) if copy.hides_answers => {
                    lines.extend(found.into_iter().filter(|line| !is_answer(line)));
                }
                Some(found) => lines.extend(found),
                None => unreadable += 1,
            }
        }
        let mut seen = HashSet::new();
        let note = Note::of_lines(lines.iter().filter(|line| seen.insert(*line)));
        Ok(Note { damaged: note.damaged + unreadable, ..note })
    }

    pub fn has_evidence(&self, tree: Oid) -> Result<bool> {
        Ok(!self.every_line(NotesRef::Evidence, tree)?.records.is_empty())
    }

    /// The commits that have a note, without reading any.
    pub fn commits(&self) -> Result<BTreeSet<Oid>> {
        self.objects(NotesRef::Commits)
    }

    pub fn objects(&self, notes_ref: NotesRef) -> Result<BTreeSet<Oid>> {
        let mut objects = BTreeSet::new();
        for copy in self.copies_of(notes_ref) {
            objects.extend(copy.notes.blobs()?.into_keys());
        }
        if notes_ref == NotesRef::Commits {
            objects.remove(&Forgotten::place(self.repo));
        }
        Ok(objects)
    }

    pub fn of_every_commit(&self) -> Result<BTreeMap<Oid, Note>> {
        self.every_note(NotesRef::Commits)
    }

    /// With no seal checked. A note in which no record stands is left out.
    pub fn every_note(&self, notes_ref: NotesRef) -> Result<BTreeMap<Oid, Note>> {
        let mut notes = BTreeMap::new();
        for object in self.objects(notes_ref)? {
            let note = self.settled_note(notes_ref, object)?;
            if !note.records.is_empty() {
                notes.insert(object, note);
            }
        }
        Ok(notes)
    }

    fn settled_note(&self, notes_ref: NotesRef, object: Oid) -> Result<Note> {
        let mut note = self.every_line(notes_ref, object)?;
        note.records.retain(|record| !self.forgotten.covers(record));
        Ok(note.settled())
    }

    fn copies_of(&self, notes_ref: NotesRef) -> impl Iterator<Item = &NotesCopy<'a>> {
        self.copies.iter().filter(move |copy| copy.notes_ref == notes_ref)
    }
}

fn is_answer(line: &str) -> bool {
    Record::parse(line).is_some_and(|record| record.kind == Decision::KIND)
}

/// For a caller that reads only one note.
impl Note {
    pub fn of_commit(repo: &Repo, commit: Oid) -> Result<Self> {
        Records::open(repo)?.of_commit(commit)
    }

    /// The evidence about a tree, with each record's seal checked.
    pub fn of_tree(repo: &Repo, tree: Oid) -> Result<Self> {
        Records::open(repo)?.of_tree(tree)
    }
}
