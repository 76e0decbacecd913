//! What git-ai's notes say of a file's lines, gathered while they are traced through history.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::error::Result;
use crate::git::notes::NotesTree;
use crate::git::{Oid, Place, Repo};
use crate::record::git_ai::{self, Attestations, Writer};

pub struct ByGitAi<'a> {
    repo: &'a Repo,
    notes: Result<NotesTree<'a>>,
    /// By the index of a line of the file, with the commit whose note says so.
    pub writers: BTreeMap<usize, (Oid, Writer)>,
    /// The commits whose note could not be read.
    pub unread: BTreeSet<Oid>,
}

impl<'a> ByGitAi<'a> {
    pub fn open(repo: &'a Repo) -> Self {
        let notes = repo.notes(git_ai::NOTES).open();
        Self { repo, notes, writers: BTreeMap::new(), unread: BTreeSet::new() }
    }

    /// `lines` are the file's, each with its index in `place`. The first note that names a line
    /// keeps it, which is that of its latest commit.
    pub fn ask(&mut self, place: &Place, lines: &[(usize, usize)]) {
        let Some(attestations) = self.attestations(place) else {
            self.unread.insert(place.commit);
            return;
        };
        let writers = attestations.writers_of(lines.iter().map(|(_, line)| line + 1).collect());
        for &(at, line) in lines {
            if let Some(&writer) = writers.get(&(line + 1)) {
                self.writers.entry(at).or_insert_with(|| (place.commit, writer.clone()));
            }
        }
    }

    fn attestations(&self, place: &Place) -> Option<Attestations> {
        match self.notes.as_ref().ok()?.blob(place.commit).ok()? {
            Some(note) => Attestations::read(self.repo, note, &place.path),
            None => Some(Attestations::default()),
        }
    }
}
