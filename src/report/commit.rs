//! What is on record about one commit.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Page, Tone};
use crate::claim::{Status, Verdict};
use crate::error::Result;
use crate::evidence::Run;
use crate::gate::Tested;
use crate::git::{Commit, Oid, Repo};
use crate::record::{Note, Record, Seal, trailers};
use crate::session::SessionRecord;
use crate::text::{self, counted};

#[derive(Serialize)]
pub struct CommitView {
    commit: Oid,
    subject: String,
    sessions: Vec<SessionView>,
    /// Nothing records decisions yet, but scripts may rely on the key.
    decisions: [(); 0],
    evidence: Vec<EvidenceView>,
    /// Sessions that the message names and that have no record here.
    unrecorded: Vec<String>,
    damaged_lines: usize,
}

#[derive(Serialize)]
struct SessionView {
    id: String,
    #[serde(flatten)]
    record: SessionRecord,
}

#[derive(Serialize)]
struct EvidenceView {
    tree: Oid,
    stale: bool,
    /// Paths in which that tree differs from the commit, where that was recorded.
    differing: Vec<String>,
    #[serde(flatten)]
    gist: Gist,
    /// Records on that tree that are neither sealed nor signed.
    unverified_records: usize,
}

/// What the record that speaks for a tree says.
#[derive(Serialize)]
struct Gist {
    status: Option<Status>,
    summary: String,
    #[serde(flatten)]
    seal: Seal,
}

impl CommitView {
    pub fn of(repo: &Repo, commit: &Commit) -> Result<Self> {
        let note = Note::of_commit(repo, commit.id)?;
        // Each amend adds a record of the same step; the last one describes the commit.
        let mut seen = BTreeSet::new();
        let records = note.bodies::<SessionRecord>().rev().map(|(_, record)| record);
        let latest = records.filter(|record| seen.insert((record.session.clone(), record.step)));
        let mut sessions: Vec<_> =
            latest.map(|record| SessionView { id: record.session.clone(), record }).collect();
        sessions.reverse();

        let tested: Vec<_> = note.bodies::<Tested>().map(|(_, tested)| tested).collect();
        let earlier = note.records.iter().filter_map(|record| record.tree);
        let mut seen = BTreeSet::new();
        let trees =
            [commit.tree].into_iter().chain(tested.iter().map(|it| it.tested_tree)).chain(earlier);
        let mut evidence = Vec::new();
        for tree in trees.filter(|tree| seen.insert(*tree)) {
            let differing =
                tested.iter().rfind(|it| it.tested_tree == tree).map(|it| it.differing.clone());
            let note = Note::of_tree(repo, tree)?;
            let findings = note.records.iter().filter(|it| !it.is_signature());
            let unverified_records = findings.filter(|it| !it.seal.is_verified()).count();
            evidence.extend(Gist::of(&note).map(|gist| EvidenceView {
                tree,
                stale: tree != commit.tree,
                differing: differing.unwrap_or_default(),
                gist,
                unverified_records,
            }));
        }

        let named = trailers::steps(&commit.message).into_iter().map(|(id, _)| id.to_owned());
        let unrecorded = named.filter(|id| !sessions.iter().any(|it| it.id == *id)).collect();
        let subject = commit.subject().to_owned();
        Ok(Self {
            commit: commit.id,
            subject,
            sessions,
            decisions: [],
            evidence,
            unrecorded,
            damaged_lines: note.damaged,
        })
    }

    pub fn page(&self) -> Page {
        let mut page = Page::of(Tone::Strong, format!("{} {}", self.commit.short(), self.subject));
        for SessionView { record, .. } in &self.sessions {
            let tools: Vec<_> =
                record.tools.iter().map(|(tool, calls)| format!("{tool} ×{calls}")).collect();
            let model =
                record.model.as_ref().map(|model| format!(" ({model})")).unwrap_or_default();
            let files: Vec<_> = record.files.iter().map(|path| text::one_line(path)).collect();
            (page.gap().fact("session", format!("{}, step {}", record.session, record.step)))
                .fact("agent", format!("{}{model}", record.agent))
                .fact("intent", record.intent.as_deref().unwrap_or_default())
                .fact("plan", record.plan.as_deref().unwrap_or_default())
                .fact("tools", tools.join(", "))
                .fact("files", files.join("\n"));
        }
        page.gap();
        for id in &self.unrecorded {
            page.row(
                Tone::Doubtful,
                "session",
                format!("{id} is named by a trailer, but its record is not on this commit"),
            );
        }
        if self.sessions.is_empty() && self.unrecorded.is_empty() {
            page.fact("session", "none on record");
        }
        if self.damaged_lines > 0 {
            page.row(
                Tone::Doubtful,
                "damaged",
                format!("{} of the note could not be read", counted(self.damaged_lines, "line")),
            );
        }
        self.evidence.iter().for_each(|evidence| evidence.add_to(&mut page));
        page
    }
}

impl EvidenceView {
    fn add_to(&self, page: &mut Page) {
        let Gist { status, summary, seal } = &self.gist;
        let (tone, label) = match seal {
            Seal::Unverified => (Tone::Doubtful, "unverified"),
            _ if self.stale => (Tone::Faint, "stale"),
            _ => (status.map_or(Tone::Faint, super::verdict::tone_of), "evidence"),
        };
        page.row(tone, label, format!("tree {}: {summary}", self.tree.short()));
        page.fact("differs in", self.differing.join(", ")).fact("seal", seal.to_string());
        if seal.is_verified() && self.unverified_records > 0 {
            let records = counted(self.unverified_records, "record");
            page.row(Tone::Doubtful, "unverified", format!("{records} on this tree, ignored"));
        }
    }
}

impl Gist {
    /// The last verdict, or else the last run. An unverified one speaks only if no other can.
    fn of(note: &Note) -> Option<Self> {
        let gists = note.records.iter().filter_map(Self::of_record);
        gists.max_by_key(|it| (it.seal.is_verified(), it.status.is_some()))
    }

    fn of_record(record: &Record) -> Option<Self> {
        let verdict = record.body().map(|it: Verdict| (Some(it.status), it.headline()));
        let run = |run: Run| (None, format!("{}: {}", run.command, text::label(run.conclusion)));
        let (status, summary) = verdict.or_else(|| record.body().map(run))?;
        Some(Self { status, summary, seal: record.seal.clone() })
    }
}
