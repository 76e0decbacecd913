//! What is on record about one commit, in trailers, our notes and gitvow's.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde::Serialize;

use super::evidence::Evidence;
use super::gitvow::{self, GitvowEntry};
use crate::base::error::Result;
use crate::base::text;
use crate::base::words::Prefixes;
use crate::git::{Commit, Oid, Repo};
use crate::record::decision::{Decision, FindingId, REVIEWED, Review};
use crate::record::{Note, Record, Records, trailers};
use crate::redact::Redactor;
use crate::session::SessionRecord;

/// gitvow's trailers that have no counterpart here, and are shown as they are.
const GITVOWS_OWN: Prefixes = Prefixes("Gitvow-Rule- Gitvow-Claim- Gitvow-Policy- Gitvow-Cites");

#[derive(Serialize)]
pub struct CommitAccount {
    pub commit: Oid,
    pub subject: String,
    pub sessions: Vec<SessionPart>,
    pub decisions: Vec<Answered>,
    pub review: Option<SelfReview>,
    pub evidence: Vec<Evidence>,
    /// Sessions that the message names and that have no record here.
    pub unrecorded: Vec<String>,
    pub damaged_lines: usize,
    pub gitvow_trailers: Vec<(String, String)>,
    /// Its notes on rules, claims and outcomes.
    pub gitvow_notes: Vec<GitvowEntry>,
    #[serde(skip)]
    pub note: Note,
}

#[derive(Serialize)]
pub struct SessionPart {
    pub id: String,
    pub source: SessionSource,
    #[serde(flatten)]
    pub record: SessionRecord,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SessionSource {
    Record,
    Gitvow,
    Trailer,
}

#[derive(Serialize)]
pub struct Answered {
    #[serde(flatten)]
    pub decision: Decision,
    /// It was about other content than the commit has.
    pub stale: bool,
    /// Only a trailer says that it was accepted, though the commit's records are here.
    #[serde(skip)]
    pub is_typed: bool,
}

#[derive(Serialize)]
pub struct SelfReview {
    pub tree: Option<Oid>,
    pub stale: bool,
    /// It was of this commit's change, perhaps before a rebase.
    pub same_patch: bool,
    /// What the card warned of, and the agent consented over.
    pub warnings: Vec<String>,
    pub open_findings: Vec<FindingId>,
}

impl CommitAccount {
    /// Whether it has a session, and a record for each that its message names.
    pub fn is_recorded(&self) -> bool {
        !self.sessions.is_empty() && self.unrecorded.is_empty()
    }

    /// Masks the secrets in what it has from the commit's message, before that is printed.
    pub fn mask(&mut self, redactor: &Redactor) {
        let intents = self.sessions.iter_mut().filter_map(|it| it.record.intent.as_mut());
        let values = self.gitvow_trailers.iter_mut().map(|(_, value)| value);
        for text in intents.chain(values).chain([&mut self.subject]) {
            *text = redactor.text(text);
        }
        for answered in &mut self.decisions {
            answered.decision.mask(redactor);
        }
    }
}

pub struct Reader<'a> {
    repo: &'a Repo,
    records: Records<'a>,
    gitvow: gitvow::GitvowNotes<'a>,
}

/// A commit's notes of both kinds.
struct CommitNotes {
    ours: Note,
    theirs: gitvow::GitvowEntries,
}

impl<'a> Reader<'a> {
    pub fn open(repo: &'a Repo) -> Result<Self> {
        Ok(Self { repo, records: Records::open(repo)?, gitvow: gitvow::GitvowNotes::open(repo)? })
    }

    pub fn account(&self, commit: &Commit) -> Result<CommitAccount> {
        self.account_from(commit, self.notes(commit)?)
    }

    /// As it would be with these records on the commit too.
    pub fn account_with(&self, commit: &Commit, records: Vec<Record>) -> Result<CommitAccount> {
        let mut notes = self.notes(commit)?;
        notes.ours.records.extend(records);
        self.account_from(commit, CommitNotes { ours: notes.ours.settled(), ..notes })
    }

    fn account_from(&self, commit: &Commit, notes: CommitNotes) -> Result<CommitAccount> {
        let sessions = notes.sessions(&commit.message);
        let named_only = sessions.iter().filter(|it| it.source == SessionSource::Trailer);
        let decisions = notes.decisions(&commit.message).into_iter();
        let is_ours = |it: &SessionPart| it.source == SessionSource::Record;
        let has_records =
            !sessions.is_empty() && sessions.iter().all(is_ours) && notes.theirs.entries.is_empty();
        let answered = |decision: Decision| {
            let is_its_record = |(_, it): (_, Decision)| it.identity() == decision.identity();
            let is_typed = has_records
                && decision.is_a_bare_acceptance()
                && !notes.ours.bodies().any(is_its_record);
            self.answered(commit, decision, is_typed)
        };
        Ok(CommitAccount {
            commit: commit.id,
            subject: commit.subject().to_owned(),
            unrecorded: named_only.map(|it| it.id.clone()).collect(),
            sessions,
            decisions: decisions.map(answered).collect::<Result<_>>()?,
            review: self.review(commit, &notes.ours)?,
            evidence: Evidence::about(commit, &notes.ours, &self.records)?,
            damaged_lines: notes.ours.damaged + notes.theirs.damaged,
            gitvow_trailers: gitvows_own_trailers(&commit.message),
            gitvow_notes: notes.other_entries(),
            note: notes.ours,
        })
    }

    /// The commits that have a note of either kind.
    pub(super) fn annotated(&self) -> Result<BTreeSet<Oid>> {
        Ok(self.records.commits()?.into_iter().chain(self.gitvow.commits()).collect())
    }

    pub(super) fn sessions(&self, commit: &Commit) -> Result<Vec<SessionPart>> {
        Ok(self.notes(commit)?.sessions(&commit.message))
    }

    pub(super) fn decisions(&self, commit: &Commit) -> Result<Vec<Decision>> {
        Ok(self.notes(commit)?.decisions(&commit.message))
    }

    fn notes(&self, commit: &Commit) -> Result<CommitNotes> {
        Ok(CommitNotes {
            ours: self.records.of_commit(commit.id)?,
            theirs: self.gitvow.of(commit.id),
        })
    }

    /// A record keeps the patch id of the commit that it was written for. A trailer names only a
    /// tree, and is copied with the message.
    fn review(&self, commit: &Commit, note: &Note) -> Result<Option<SelfReview>> {
        let recorded: Vec<(&Record, Review)> = note.bodies().collect();
        let named = trailers::all(&commit.message).filter(|(key, _)| *key == REVIEWED);
        let named = named.map(|(_, value)| Review::tree_in_trailer(value));
        let trees = named.chain(recorded.iter().map(|(_, it)| Some(it.reviewed_tree)));
        let Some(tree) = trees.max_by_key(|&tree| tree == Some(commit.tree)) else {
            return Ok(None);
        };
        let stale = tree != Some(commit.tree);
        let mut same_patch = !stale;
        let is_at_hand = commit.parents.first().is_none_or(|&parent| self.repo.has(parent));
        if stale && is_at_hand && !recorded.is_empty() {
            let patch = self.repo.patch_id(self.repo.parent_tree(commit)?, commit.tree)?;
            same_patch = recorded.iter().any(|(record, review)| {
                record.tree == Some(review.reviewed_tree) && record.patch_id == patch
            });
        }
        let shown = recorded.into_iter().rfind(|(_, it)| Some(it.reviewed_tree) == tree);
        let (warnings, open_findings) =
            shown.map(|(_, it)| (it.warnings, it.open_findings)).unwrap_or_default();
        Ok(Some(SelfReview { tree, stale, same_patch, warnings, open_findings }))
    }

    fn answered(
        &self,
        commit: &Commit,
        mut decision: Decision,
        is_typed: bool,
    ) -> Result<Answered> {
        if let Some(path) = self.unmasked_path(commit, &decision)? {
            decision.path = Some(path);
        }
        let stale = match (&decision.path, decision.blob) {
            // A path that is not UTF-8 was recorded with a stand-in, and cannot be looked up.
            (Some(path), Some(blob)) if !path.contains(char::REPLACEMENT_CHARACTER) => {
                self.repo.entry_at(commit.tree, Path::new(path))? != Some(blob)
            }
            _ => false,
        };
        Ok(Answered { decision, stale, is_typed })
    }

    /// The file among the commit's own that a decision is about, if redaction changed its name.
    fn unmasked_path(&self, commit: &Commit, decision: &Decision) -> Result<Option<String>> {
        let (Some(path), Some(digest)) = (&decision.path, &decision.path_digest) else {
            return Ok(None);
        };
        if text::digest(path) == *digest {
            return Ok(None);
        }
        let changed = self.repo.changed_paths(self.repo.parent_tree(commit)?, commit.tree)?;
        let mut paths = changed.iter().map(|path| path.to_string_lossy().into_owned());
        Ok(paths.find(|path| text::digest(path) == *digest))
    }
}

impl CommitNotes {
    /// Each step once, from the fullest source that has it.
    fn sessions(&self, message: &str) -> Vec<SessionPart> {
        let ours = self.ours.bodies().map(|(_, record)| (SessionSource::Record, record));
        let theirs = self.theirs.entries.iter().filter_map(GitvowEntry::session);
        let theirs = theirs.map(|record| (SessionSource::Gitvow, record));
        let named = named_in(message).into_iter().map(|record| (SessionSource::Trailer, record));
        let mut parts = Vec::<SessionPart>::new();
        // Where each step is among the parts, and with no step, where its session first is.
        let mut places = HashMap::<_, usize>::new();
        for (source, record) in ours.chain(theirs).chain(named) {
            let id = record.session.clone();
            let step = (source != SessionSource::Trailer).then_some(record.step);
            if let Some(&place) = places.get(&(id.clone(), step)) {
                let intent = &mut parts[place].record.intent;
                *intent = intent.take().or(record.intent);
            } else {
                places.insert((id.clone(), step), parts.len());
                places.entry((id.clone(), None)).or_insert(parts.len());
                parts.push(SessionPart { id, source, record });
            }
        }
        parts
    }

    /// Our records say more than gitvow's notes, and those more than a trailer.
    fn decisions(&self, message: &str) -> Vec<Decision> {
        let named = Decision::in_message(message).into_iter();
        let theirs = self.theirs.entries.iter().flat_map(GitvowEntry::decisions);
        let ours = self.ours.bodies().map(|(_, decision)| decision);
        Decision::last_for_each_finding(named.chain(theirs).chain(ours))
    }

    fn other_entries(&self) -> Vec<GitvowEntry> {
        let imported = self.ours.bodies::<GitvowEntry>().map(|(_, entry)| entry);
        let mut seen = BTreeSet::new();
        let all = imported.chain(self.theirs.entries.iter().cloned());
        all.filter(|it| it.session().is_none() && seen.insert(it.digest.clone())).collect()
    }
}

fn gitvows_own_trailers(message: &str) -> Vec<(String, String)> {
    trailers::all(message)
        .filter(|(key, _)| GITVOWS_OWN.matches(key) || key.starts_with(trailers::REVISITS))
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .collect()
}

/// The sessions that a message names, with what its trailers say of each.
fn named_in(message: &str) -> Vec<SessionRecord> {
    let mut sessions = Vec::<SessionRecord>::new();
    for (key, value) in trailers::all(message).filter(|(_, value)| !value.is_empty()) {
        match (key, sessions.last_mut()) {
            (trailers::SESSION, _) => sessions.push(SessionRecord {
                session: value.to_owned(),
                agent: "unknown".into(),
                ..SessionRecord::default()
            }),
            (trailers::STEP, Some(last)) => last.step = value.parse().unwrap_or_default(),
            (trailers::INTENT, Some(last)) => {
                last.intent = Some(trailers::intent_text(value).to_owned())
            }
            _ => {}
        }
    }
    sessions
}
