//! Writing records.

use std::collections::{BTreeMap, HashSet};
use std::slice;

use time::OffsetDateTime;

use super::key::Key;
use super::{Body, COMMIT_NOTES, EVIDENCE_NOTES, Forgotten, Note, Record, write_ahead};
use crate::base::error::{Context, Result};
use crate::git::{Commit, Oid, Repo};
use crate::redact::Redactor;

/// Every string passes the redactor on its way in.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub repo: &'a Repo,
    pub redactor: &'a Redactor,
}

/// What ties a record to the commit that it was written for, and finds it again after a rewrite.
#[derive(Clone, Copy)]
pub struct Anchor {
    commit: Oid,
    tree: Oid,
    patch_id: Option<Oid>,
}

impl Anchor {
    pub fn of(repo: &Repo, commit: &Commit) -> Result<Self> {
        let patch_id = repo.patch_id(repo.parent_tree(commit)?, commit.tree)?;
        Ok(Self { commit: commit.id, tree: commit.tree, patch_id })
    }

    /// The same as [`Self::of`] gives for each, from far fewer calls of git.
    pub fn of_each(repo: &Repo, commits: &[Commit]) -> Result<Vec<Self>> {
        let mut with_parents = Vec::new();
        for commit in commits {
            let parent = commit.parents.first().copied().filter(|&parent| repo.has(parent));
            with_parents.push((commit.id, parent));
        }
        let patch_ids = BTreeMap::from_iter(repo.patch_ids(&with_parents)?);
        let anchors = commits.iter().map(|commit| Self {
            commit: commit.id,
            tree: commit.tree,
            patch_id: patch_ids.get(&commit.id).copied(),
        });
        Ok(anchors.collect())
    }
}

impl Store<'_> {
    pub fn add_to_commit(
        &self,
        commit: &Commit,
        body: &impl Body,
        supersedes: Vec<String>,
    ) -> Result<Record> {
        let draft = self.anchored(Anchor::of(self.repo, commit)?, body)?;
        let record = Record { supersedes, ..draft }.with_id();
        self.add_all(slice::from_ref(&record))?;
        Ok(record)
    }

    /// In one write. The first of them supersedes what is named.
    pub fn add_all_to_commit(
        &self,
        commit: &Commit,
        bodies: &[impl Body],
        mut supersedes: Vec<String>,
    ) -> Result<()> {
        if bodies.is_empty() {
            return Ok(());
        }
        let anchor = Anchor::of(self.repo, commit)?;
        let mut records = Vec::new();
        for body in bodies {
            let supersedes = std::mem::take(&mut supersedes);
            records.push(Record { supersedes, ..self.anchored(anchor, body)? }.with_id());
        }
        self.add_all(&records)?;
        Ok(())
    }

    /// A record that is not yet written. Clones that give the same time get the same id.
    pub fn dated(&self, anchor: Anchor, body: &impl Body, at: OffsetDateTime) -> Result<Record> {
        Ok(Record { at: Some(at), ..self.anchored(anchor, body)? }.with_id())
    }

    /// Puts each record on the commit that it names, and counts those that were new.
    pub fn add_all(&self, records: &[Record]) -> Result<usize> {
        let placed = records.iter().filter_map(|record| Some((record.commit?, record)));
        Ok(place(self.repo, placed)?.values().sum())
    }

    pub fn add_to_tree(&self, tree: Oid, body: &impl Body) -> Result<Record> {
        Ok(self.add_all_to_tree(tree, slice::from_ref(body))?.remove(0))
    }

    pub fn add_all_to_tree(&self, tree: Oid, bodies: &[impl Body]) -> Result<Vec<Record>> {
        let drafts = bodies.iter().map(|body| self.draft(tree, body));
        add_evidence(self.repo, drafts.collect::<Result<_>>()?)
    }

    fn anchored(&self, anchor: Anchor, body: &impl Body) -> Result<Record> {
        let Anchor { commit, tree, patch_id } = anchor;
        Ok(Record { commit: Some(commit), patch_id, ..self.draft(tree, body)? })
    }

    fn draft<B: Body>(&self, tree: Oid, body: &B) -> Result<Record> {
        let mut fields = serde_json::to_value(body).trying_to("encode a record")?;
        self.redactor.json(&mut fields);
        Record::of_fields(B::KIND, tree, fields)
    }
}

/// Puts records on commits in one write, but for any that are there already or were forgotten.
/// Says how many each commit gained.
pub fn place<'a>(
    repo: &Repo,
    records: impl IntoIterator<Item = (Oid, &'a Record)>,
) -> Result<BTreeMap<Oid, usize>> {
    let by_commit = grouped(records);
    if by_commit.is_empty() {
        return Ok(BTreeMap::new());
    }
    // The edit is made again if another writer moves the ref first.
    let mut is_logged = false;
    repo.notes(COMMIT_NOTES).edit("Add records", |notes| {
        let forgotten = Forgotten::listed_in(Note::of_lines(notes.lines(Forgotten::place(repo))?));
        let mut gained = BTreeMap::new();
        for (&commit, records) in &by_commit {
            let present = Note::of_lines(notes.lines(commit)?).records;
            let mut ids: HashSet<_> = present.into_iter().map(|record| record.id).collect();
            let mut new = records.clone();
            new.retain(|record| !forgotten.covers(record) && ids.insert(record.id.clone()));
            if !is_logged {
                write_ahead::append(repo, commit, new.iter().copied())?;
            }
            let count = notes.add(commit, new.into_iter().map(Record::line))?;
            if count > 0 {
                gained.insert(commit, count);
            }
        }
        is_logged = true;
        Ok(gained)
    })
}

/// Seals the drafts, if a key can be had, and puts each on its tree, in one write.
pub(super) fn add_evidence(repo: &Repo, drafts: Vec<Record>) -> Result<Vec<Record>> {
    let mut records: Vec<_> = drafts.into_iter().map(Record::with_id).collect();
    if let Some(key) = Key::if_possible(repo.env())? {
        records = records.into_iter().map(|record| key.seal(record)).collect();
    }
    let by_tree = grouped(records.iter().filter_map(|record| Some((record.tree?, record))));
    repo.notes(EVIDENCE_NOTES).edit("Add evidence", |notes| {
        for (&tree, records) in &by_tree {
            notes.add(tree, records.iter().map(|record| record.line()))?;
        }
        Ok(())
    })?;
    Ok(records)
}

fn grouped<'a>(
    records: impl IntoIterator<Item = (Oid, &'a Record)>,
) -> BTreeMap<Oid, Vec<&'a Record>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (object, record) in records {
        groups.entry(object).or_default().push(record);
    }
    groups
}
