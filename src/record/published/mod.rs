//! What of the records may leave this machine.

mod abridge;
mod command;
mod extent;
mod fact;
mod fields;
mod public;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

use super::key::Key;
use super::{Note, Record, Records};
use crate::base::error::Result;
use crate::git::Oid;
use crate::redact::Redactor;
use abridge::Abridger;
pub use extent::Extent;
use public::PublicNames;
use vocabulary::Vocabulary;

/// Records in the form that is published, by the commit or the tree that they are on.
#[derive(Default)]
pub struct Outgoing {
    pub commits: BTreeMap<Oid, Vec<Record>>,
    pub evidence: BTreeMap<Oid, Vec<Record>>,
}

impl Records<'_> {
    /// What goes with these commits, which come with their trees. It is the same every time, so
    /// that pushing twice sends and signs it once.
    pub fn outgoing(
        &self,
        commits: &BTreeMap<Oid, Oid>,
        extent: Extent,
        redactor: &Redactor,
    ) -> Result<Outgoing> {
        let key = Key::read(self.repo.env())?;
        let mut outgoing = Outgoing::default();
        let mut vocabulary = Vocabulary::default();
        for (&commit, &own_tree) in commits {
            let note = self.of_commit(commit)?;
            let evidence = self.evidence_about(checked_trees(&note, own_tree))?;
            if note.records.is_empty() && evidence.is_empty() {
                continue;
            }
            let mut public = PublicNames::of(self.repo, commit, redactor)?;
            if extent != Extent::Full {
                let records = note.records.iter().chain(evidence.values().flatten());
                public.learn_what_is_outside(records);
                if !evidence.is_empty() {
                    vocabulary.learn(self.repo, &public.commit);
                }
            }
            let abridger =
                Abridger { extent, public: &public, vocabulary: &vocabulary, key: key.as_ref() };
            outgoing.commits.insert(commit, abridger.all(note.records));
            for (tree, mut records) in evidence {
                if tree == own_tree || extent == Extent::Full {
                    outgoing.evidence.insert(tree, abridger.all(records));
                } else {
                    // Its runs name every test, also those of work that was never committed.
                    records.retain(|record| record.kind == "verdict" || record.is_signature());
                    outgoing.evidence.entry(tree).or_insert_with(|| abridger.all(records));
                }
            }
        }
        Ok(outgoing)
    }

    /// A tree with none is left out.
    fn evidence_about(&self, trees: BTreeSet<Oid>) -> Result<BTreeMap<Oid, Vec<Record>>> {
        let mut evidence = BTreeMap::new();
        for tree in trees {
            let mut records = self.of_tree(tree)?.records;
            records.retain(|record| record.tree == Some(tree) && !self.forgotten.covers(record));
            if !records.is_empty() {
                evidence.insert(tree, records);
            }
        }
        Ok(evidence)
    }
}

/// A commit's tree, those that it had before a rewrite, and any that were tested in their place.
pub fn checked_trees(note: &Note, own: Oid) -> BTreeSet<Oid> {
    // An agent's amend replaces its session's record, so what it took back is not among these.
    let sessions = note.records.iter().filter(|record| record.kind == "session");
    let mut trees: BTreeSet<_> = sessions.filter_map(|record| record.tree).chain([own]).collect();
    let tested: Vec<_> = note
        .records
        .iter()
        .filter(|record| record.tree.is_some_and(|tree| trees.contains(&tree)))
        .filter_map(Record::tested_tree)
        .collect();
    trees.extend(tested);
    trees
}
