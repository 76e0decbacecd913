//! The answer. Its JSON is what `verify --json` prints and what is kept as evidence.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::inquiry::Finding;
use super::{Failure, OnBase, Question, passing};
use crate::error::{Context, Error, Result};
use crate::evidence::{Conclusion, Run};
use crate::git::{Oid, Repo};
use crate::message::Claim;
use crate::record::{Body, Note, Record, Store};
use crate::sandbox::{Backend, Protection};
use crate::{files, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    pub tree: Oid,
    pub base: Option<Oid>,
    pub base_reason: String,
    pub source: String,
    pub claims: Vec<Judged>,
    pub signals: Vec<Signal>,
    pub failures: Vec<Failure>,
    pub runs: Vec<RunSummary>,
    /// Tests that the change adds, removes, skips, renames or edits.
    #[serde(default)]
    pub tests: Vec<ChangedTest>,
    /// `None` unless it was asked for and could be measured.
    #[serde(default)]
    pub coverage: Option<Vec<FileCoverage>>,
    /// Statements in the message that are no claim we know.
    pub unexamined: usize,
}

impl Body for Verdict {
    const KIND: &'static str = "verdict";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    NoContradiction,
    ReviewRequired,
    InsufficientEvidence,
}

impl Status {
    pub fn words(self) -> &'static str {
        match self {
            Self::NoContradiction => "no contradiction found",
            Self::ReviewRequired => "review required",
            Self::InsufficientEvidence => "insufficient evidence",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    #[serde(flatten)]
    pub claim: Claim,
    pub verdict: Judgement,
    pub why: String,
}

impl Judged {
    pub(super) fn new(claim: &Claim, verdict: Judgement, why: impl Into<String>) -> Self {
        Self { claim: claim.clone(), verdict, why: why.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    Supported,
    Contradicted,
    Unknown,
    Unchecked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedTest {
    pub name: String,
    pub path: String,
    /// `added`, `removed`, `skipped`, `renamed` or `edited`.
    pub change: String,
}

/// The changed lines of one file that hold code, by their numbers in the head.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileCoverage {
    pub path: String,
    pub run: Vec<usize>,
    pub unrun: Vec<usize>,
}

/// Something worth knowing that no claim need be about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    pub kind: String,
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Whether it alone makes the status "review required".
    pub needs_review: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSummary {
    /// Why it was made: `head`, `retry` or `base`.
    pub role: String,
    pub command: String,
    pub folder: String,
    pub tree: Oid,
    pub sandbox: Backend,
    pub not_stopped: Vec<Protection>,
    pub cached: bool,
    pub conclusion: Conclusion,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub milliseconds: u64,
}

impl RunSummary {
    pub(super) fn of(run: &Run, role: &str, cached: bool) -> Self {
        let counts = run.results.as_ref().map(|it| (it.passed, it.failed, it.skipped));
        let (passed, failed, skipped) = counts.unwrap_or_default();
        Self {
            role: role.to_owned(),
            command: run.command.clone(),
            folder: run.folder.clone(),
            tree: run.tree,
            sandbox: run.sandbox,
            not_stopped: Protection::ALL
                .into_iter()
                .filter(|it| !run.protections.contains(it))
                .collect(),
            cached,
            conclusion: run.conclusion,
            passed,
            failed,
            skipped,
            milliseconds: run.milliseconds,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Latest {
    tree: Oid,
    id: String,
}

impl Verdict {
    pub(super) fn new(
        question: &Question,
        claims: Vec<Judged>,
        findings: Vec<Finding>,
        runs: Vec<RunSummary>,
    ) -> Self {
        let mut signals: Vec<_> =
            findings.iter().flat_map(|it| &it.failures).filter_map(signal).collect();
        let obstacles =
            findings.iter().filter_map(|it| passing::obstacle(it, 0)).filter(|_| claims.is_empty());
        signals.extend(obstacles.map(|why| Signal {
            kind: "not_replayed".into(),
            why,
            test: None,
            path: None,
            needs_review: false,
        }));

        let any = |judgement| claims.iter().any(|it| it.verdict == judgement);
        let tests_ran =
            runs.iter().any(|run| run.conclusion == Conclusion::Passed || run.passed > 0);
        let status = if any(Judgement::Contradicted) || signals.iter().any(|it| it.needs_review) {
            Status::ReviewRequired
        } else if any(Judgement::Unknown) || !(any(Judgement::Supported) || tests_ran) {
            Status::InsufficientEvidence
        } else {
            Status::NoContradiction
        };
        Self {
            status,
            tree: question.tree,
            base: question.base.id,
            base_reason: question.base.reason.clone(),
            source: question.source.clone(),
            claims,
            signals,
            failures: findings.into_iter().flat_map(|it| it.failures).collect(),
            runs,
            tests: Vec::new(),
            coverage: None,
            unexamined: question.reading.unexamined,
        }
    }

    /// The status, and the first reason for it.
    pub fn headline(&self) -> String {
        let claim = |wanted| self.claims.iter().find(|it| it.verdict == wanted);
        let quoted = |it: &Judged| {
            format!("\"{}\" is {}: {}", it.claim.text, text::label(it.verdict), it.why)
        };
        let reason = (claim(Judgement::Contradicted).map(quoted))
            .or_else(|| self.signals.iter().find(|it| it.needs_review).map(|it| it.why.clone()))
            .or_else(|| claim(Judgement::Unknown).or(claim(Judgement::Supported)).map(quoted));
        reason
            .iter()
            .fold(self.status.words().to_owned(), |line, reason| format!("{line}: {reason}"))
    }

    /// The last one given in this worktree.
    pub fn latest(repo: &Repo) -> Result<Option<Self>> {
        let Some(Latest { tree, id }) = files::read_json(&latest_file(repo))? else {
            return Ok(None);
        };
        Ok(Note::of_tree(repo, tree)?.records.iter().find(|it| it.id == id).and_then(Record::body))
    }

    /// Returns it as kept, with secrets masked.
    pub(super) fn keep(self, store: Store) -> Result<Self> {
        let record = store.add_to_tree(self.tree, &self)?;
        let latest = serde_json::to_vec(&Latest { tree: self.tree, id: record.id.clone() });
        files::replace(&latest_file(store.repo), &latest.trying_to("encode a verdict")?)?;
        record.body().ok_or_else(|| {
            Error::new("a redaction rule masks the verdict's own fields")
                .hint("narrow the patterns in redact-rules.json")
        })
    }
}

fn latest_file(repo: &Repo) -> PathBuf {
    repo.worktree_state().join("verdict.json")
}

fn signal(failure: &Failure) -> Option<Signal> {
    let (kind, why, needs_review) = match failure.on_base {
        _ if failure.flaky => ("flaky_test", "fails only some of the time", false),
        _ if failure.excuse.is_some() => return None,
        OnBase::Passes => ("regression", "passes on the base and fails now", true),
        OnBase::Fails => ("already_failing", "fails on the base too", false),
        OnBase::Absent => ("new_test_fails", "is new and fails", false),
        OnBase::Unknown => return None,
    };
    Some(Signal {
        kind: kind.into(),
        why: format!("{} {why}", failure.name()),
        test: failure.test.clone(),
        path: None,
        needs_review,
    })
}
