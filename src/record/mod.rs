//! Records: immutable lines of JSON, kept in notes. `docs/formats.md` specifies them.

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
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Record {
    /// `None` for another kind, or a format that this version does not know.
    pub fn body<B: Body>(&self) -> Option<B> {
        let understood = self.kind == B::KIND && self.v == FORMAT_VERSION;
        let mut fields = understood.then(|| self.fields.clone())?;
        fields.extend(self.tree.map(|tree| ("tree".into(), tree.to_string().into())));
        serde_json::from_value(fields.into()).ok()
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
        let record = Record {
            commit: Some(commit.id),
            patch_id,
            supersedes,
            ..self.draft(commit.tree, body)?
        };
        self.append(COMMIT_NOTES, commit.id, record)
    }

    pub fn add_to_tree(&self, tree: Oid, body: &impl Body) -> Result<Record> {
        self.append(EVIDENCE_NOTES, tree, self.draft(tree, body)?)
    }

    fn draft<B: Body>(&self, tree: Oid, body: &B) -> Result<Record> {
        let mut fields: Map<_, _> = serde_json::to_value(body)
            .and_then(serde_json::from_value)
            .trying_to("encode a record")?;
        // A body that names its tree shares the field with the record.
        fields.remove("tree");
        fields.values_mut().for_each(|value| self.redactor.json(value));
        Ok(Record {
            v: FORMAT_VERSION,
            id: String::new(),
            kind: B::KIND.to_owned(),
            at: Some(env::now()),
            commit: None,
            tree: Some(tree),
            patch_id: None,
            supersedes: Vec::new(),
            fields,
        })
    }

    fn append(&self, notes: &str, object: Oid, mut record: Record) -> Result<Record> {
        let line = |record: &Record| serde_json::to_string(record).trying_to("encode a record");
        record.id = text::digest(line(&record)?);
        self.repo.notes(notes).append(object, &line(&record)?)?;
        Ok(record)
    }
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

    pub fn of_tree(repo: &Repo, tree: Oid) -> Result<Self> {
        Ok(Self::parse(&repo.notes(EVIDENCE_NOTES).read(tree)?))
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let (mut by_id, mut damaged) = (BTreeMap::new(), 0);
        for line in text::decode(bytes).lines().filter(|line| !line.trim().is_empty()) {
            match serde_json::from_str::<Record>(line) {
                Ok(record) => drop(by_id.insert(record.id.clone(), record)),
                Err(_) => damaged += 1,
            }
        }
        let hidden: Vec<_> = by_id.values().flat_map(|it| it.supersedes.clone()).collect();
        let mut records: Vec<_> =
            by_id.into_values().filter(|it| !hidden.contains(&it.id)).collect();
        records.sort_by_key(|record| record.at);
        Self { records, damaged }
    }

    pub fn bodies<B: Body>(&self) -> impl DoubleEndedIterator<Item = (&Record, B)> {
        self.records.iter().filter_map(|record| Some((record, record.body()?)))
    }
}

#[cfg(test)]
mod tests;
