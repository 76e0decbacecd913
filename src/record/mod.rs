//! Records: immutable lines of JSON, kept in notes. `docs/formats.md` specifies them.

pub mod decision;
mod merkle;
mod seal;
pub mod signature;
mod ssh;
pub mod trailers;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use time::OffsetDateTime;

use crate::error::{Context, Result};
use crate::git::{Commit, Oid, Repo};
use crate::redact::Redactor;
use crate::{env, text};
use seal::Key;
pub use seal::Seal;

pub const COMMIT_NOTES: &str = "refs/notes/vow";
pub const EVIDENCE_NOTES: &str = "refs/notes/vow-evidence";
const FORMAT_VERSION: u32 = 1;

/// The fields of one kind of record.
pub trait Body: Serialize + DeserializeOwned {
    const KIND: &'static str;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub v: u32,
    pub id: String,
    pub kind: String,
    #[serde(default, with = "time::serde::rfc3339::option")]
    pub at: Option<OffsetDateTime>,
    /// What it was written for. A rewrite can carry it to another commit.
    pub commit: Option<Oid>,
    pub tree: Option<Oid>,
    pub patch_id: Option<Oid>,
    /// Earlier records that this one hides.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supersedes: Vec<String>,
    /// Of all the other fields. Only evidence has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hmac: Option<String>,
    /// Worked out on reading, never taken from the note.
    #[serde(skip)]
    pub seal: Seal,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Record {
    fn new<B: Body>(tree: Oid, body: &B) -> Result<Self> {
        let mut fields: Map<_, _> = serde_json::to_value(body)
            .and_then(serde_json::from_value)
            .trying_to("encode a record")?;
        // A body that names its tree shares the field with the record.
        fields.remove("tree");
        Ok(Self {
            v: FORMAT_VERSION,
            id: String::new(),
            kind: B::KIND.to_owned(),
            at: Some(env::now()),
            commit: None,
            tree: Some(tree),
            patch_id: None,
            supersedes: Vec::new(),
            hmac: None,
            seal: Seal::Unverified,
            fields,
        })
    }

    /// `None` for another kind, or a format that this version does not know.
    pub fn body<B: Body>(&self) -> Option<B> {
        let understood = self.kind == B::KIND && self.v == FORMAT_VERSION;
        let mut fields = understood.then(|| self.fields.clone())?;
        fields.extend(self.tree.map(|tree| ("tree".into(), tree.to_string().into())));
        serde_json::from_value(fields.into()).ok()
    }

    fn line(&self) -> Result<String> {
        serde_json::to_string(self).trying_to("encode a record")
    }

    fn with_id(self) -> Result<Self> {
        Ok(Self { id: text::digest(self.line()?), ..self })
    }

    /// What seals and signatures are made over: no HMAC, no spaces, and keys in order.
    fn canonical(&self) -> Option<String> {
        let mut value = serde_json::to_value(self).ok()?;
        value.as_object_mut()?.remove("hmac");
        value.sort_all_objects();
        Some(value.to_string())
    }
}

/// Writes records. Every string passes the redactor on its way in.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    pub repo: &'a Repo,
    pub redactor: &'a Redactor,
}

impl Store<'_> {
    pub fn add_to_commit(
        &self,
        commit: &Commit,
        body: &impl Body,
        supersedes: Vec<String>,
    ) -> Result<Record> {
        let patch_id = self.repo.patch_id(self.repo.parent_tree(commit)?, commit.tree)?;
        let draft = self.draft(commit.tree, body)?;
        let record = Record { commit: Some(commit.id), patch_id, supersedes, ..draft }.with_id()?;
        self.repo.notes(COMMIT_NOTES).append(commit.id, &record.line()?)?;
        Ok(record)
    }

    pub fn add_to_tree(&self, tree: Oid, body: &impl Body) -> Result<Record> {
        add_evidence(self.repo, tree, self.draft(tree, body)?)
    }

    fn draft(&self, tree: Oid, body: &impl Body) -> Result<Record> {
        let mut record = Record::new(tree, body)?;
        record.fields.values_mut().for_each(|value| self.redactor.json(value));
        Ok(record)
    }
}

fn add_evidence(repo: &Repo, tree: Oid, draft: Record) -> Result<Record> {
    let record = Key::read_or_make(repo.env())?.seal(draft.with_id()?);
    repo.notes(EVIDENCE_NOTES).append(tree, &record.line()?)?;
    Ok(record)
}

/// A note's records, oldest first.
#[derive(Debug, Default)]
pub struct Note {
    pub records: Vec<Record>,
    /// Lines that are no record. They stay in the note.
    pub damaged: usize,
}

impl Note {
    pub fn of_commit(repo: &Repo, commit: Oid) -> Result<Self> {
        Ok(Self::parse(&repo.notes(COMMIT_NOTES).read(commit)?))
    }

    /// The evidence about a tree, with each record's seal checked.
    pub fn of_tree(repo: &Repo, tree: Oid) -> Result<Self> {
        let mut note = Self::every_line(&repo.notes(EVIDENCE_NOTES).read(tree)?);
        // A record that was written for another tree says nothing about this one.
        let mut own: Vec<_> = note.records.iter_mut().filter(|it| it.tree == Some(tree)).collect();
        if let Some(key) = Key::read(repo.env())? {
            own.iter_mut().filter(|it| key.has_sealed(it)).for_each(|it| it.seal = Seal::Sealed);
        }
        signature::credit_signers(repo, &mut own)?;
        Ok(note.settled())
    }

    /// Checks no seals, so every record is unverified.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::every_line(bytes).settled()
    }

    fn every_line(bytes: &[u8]) -> Self {
        let mut note = Self::default();
        for line in text::decode(bytes).lines().filter(|line| !line.trim().is_empty()) {
            match serde_json::from_str(line) {
                Ok(record) => note.records.push(record),
                Err(_) => note.damaged += 1,
            }
        }
        note
    }

    /// Drops duplicates and superseded records. None gives way to one that is less well vouched
    /// for, or a forged line could hide a failure.
    fn settled(mut self) -> Self {
        self.records.sort_by_key(|record| record.seal.rank());
        let mut hidden_up_to = BTreeMap::new();
        for record in &self.records {
            let hidden = record.supersedes.iter().map(|id| (id.clone(), record.seal.rank()));
            hidden_up_to.extend(hidden);
        }
        let by_id: BTreeMap<_, _> =
            self.records.into_iter().map(|record| (record.id.clone(), record)).collect();
        let stands = |it: &Record| hidden_up_to.get(&it.id).is_none_or(|&up| up < it.seal.rank());
        let mut records: Vec<_> = by_id.into_values().filter(stands).collect();
        records.sort_by_key(|record| record.at);
        Self { records, ..self }
    }

    pub fn bodies<B: Body>(&self) -> impl DoubleEndedIterator<Item = (&Record, B)> {
        self.records.iter().filter_map(|record| Some((record, record.body()?)))
    }

    /// Only what is sealed or signed: the evidence that may be reused.
    pub fn verified<B: Body>(&self) -> impl DoubleEndedIterator<Item = B> {
        self.records.iter().filter(|record| record.seal.is_verified()).filter_map(Record::body)
    }
}

#[cfg(test)]
mod tests;
