//! One thing to answer for: its name, which is the same in every clone, and the text that an answer
//! to it is bound to.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::text;
use crate::code;
use crate::git::{Oid, Repo};
use crate::languages::checks::test_names::family;
use crate::record::WITHHELD;
use crate::record::decision::{Decision, FindingId};
use crate::verify::claims::Claim;
use crate::verify::{self, JudgedClaim, Line, Signal, SignalKind};

/// What a finding is about that names no test and no file.
pub(super) const THE_SUITE: &str = "the suite";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub id: FindingId,
    pub kind: SignalKind,
    /// What it is about, such as `edit auth.py` or `test test_fee in test_app.py`.
    #[serde(rename = "finding")]
    pub name: String,
    /// Of the name before redaction. The id is its start.
    finding_digest: String,
    pub why: String,
    pub evidence: Vec<String>,
    pub test: Option<String>,
    pub path: Option<String>,
    #[serde(flatten)]
    pub line: Option<Line>,
    /// The tree that it was found against.
    pub base: Oid,
    /// The tree that showed it.
    pub tree: Oid,
    bound_to: Binding,
    /// A digest of the text that an answer is bound to. `None` if that is gone, or there is none.
    pub content: Option<String>,
    /// Only a replay can show that it is mended.
    pub needs_run: bool,
    /// A digest of the test commands that it was found with, unless they were the project's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) commands: Option<String>,
    /// That of its signal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) cause: Option<String>,
    /// The claim that was contradicted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) claim: Option<Claim>,
    /// What contradicts it. Unlike `why`, it quotes no sentence, so most of it can be published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) fact: Option<String>,
    /// Other false deeds of its kind.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) further_claims: Vec<Claim>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) replayed: Option<TestReplay>,
    /// The folder whose earlier answers can stand for one to this.
    #[serde(skip)]
    pub(super) package: Option<String>,
}

/// What a replay has shown of a changed test, where that bears on which answer it takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TestReplay {
    /// It no longer runs, but would pass.
    StillHolds,
    /// It passes as it is now written, and can fail.
    Updated,
    /// The same, after an earlier update in this piece of work.
    UpdatedAgain,
}

/// Where a finding's `content` comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Binding {
    Test,
    File,
    /// No later tree changes it.
    #[serde(other)]
    Fixed,
}

/// The change in which findings are looked for.
#[derive(Clone, Copy)]
pub(super) struct Between<'a> {
    pub repo: &'a Repo,
    pub base: Oid,
    pub tree: Oid,
}

impl Between<'_> {
    /// A finding whose answer is bound to nothing.
    pub fn finding(self, kind: SignalKind, name: &str, why: String) -> Finding {
        let name = text::one_line(name);
        let finding_digest = text::digest(&name);
        Finding {
            id: FindingId::of_digest(&finding_digest),
            kind,
            name,
            finding_digest,
            why,
            evidence: Vec::new(),
            test: None,
            path: None,
            line: None,
            base: self.base,
            tree: self.tree,
            bound_to: Binding::Fixed,
            content: None,
            needs_run: false,
            commands: None,
            cause: None,
            claim: None,
            fact: None,
            further_claims: Vec::new(),
            replayed: None,
            package: None,
        }
    }

    pub fn in_file(self, path: &Path, finding: Finding) -> Result<Finding> {
        Ok(Finding {
            path: Some(path.to_string_lossy().into_owned()),
            bound_to: Binding::File,
            content: self.repo.entry_at(self.tree, path)?.map(String::from),
            ..finding
        })
    }

    /// A test is named as its source has it, so that the diff and every runner give the same id.
    pub fn of_signal(self, signal: &Signal) -> Result<Finding> {
        let Signal { kind, why, test, path, line, promise, folder, cause, .. } = signal.clone();
        // One that needs no run is looked for afresh in every diff.
        let cause = if kind.needs_a_run() { cause } else { None };
        let defined = self.test_at(signal)?;
        let subject = match (&defined, promise, &test, &path) {
            (.., Some(path)) if kind.is_about_the_checkout() => path.clone(),
            (Some(test), _, _, Some(path)) => format!("{test} in {path}"),
            (_, Some(promise), ..) => promise,
            (_, _, Some(test), _) => within(&folder, family(test)),
            (_, _, _, Some(path)) => path.clone(),
            _ => within(&folder, THE_SUITE),
        };
        let name = name(&kind, &subject);
        let bound_to = if defined.is_some() { Binding::Test } else { Binding::File };
        let test = defined.or(test);
        Finding { test, path, line, bound_to, cause, ..self.finding(kind, &name, why) }
            .on(self.repo, self.tree)
    }

    /// The finding that a changed test would be if it failed.
    pub fn failure_of(self, changed: &Finding) -> Finding {
        let Finding { test, path, bound_to, .. } = changed.clone();
        let subject = match (&test, &path) {
            (Some(test), Some(path)) if bound_to == Binding::Test => format!("{test} in {path}"),
            _ => changed.name.split_once(' ').unwrap_or_default().1.to_owned(),
        };
        let kind = SignalKind::Regression;
        let failure = self.finding(kind.clone(), &name(&kind, &subject), String::new());
        Finding { test, path, bound_to, ..failure }
    }

    pub fn changes(self, path: &str) -> Result<bool> {
        let entry_in = |tree| self.repo.entry_at(tree, path.as_ref());
        Ok(entry_in(self.base)? != entry_in(self.tree)?)
    }

    pub fn of_claim(self, judged: &JudgedClaim) -> Finding {
        let name = format!("claim: {}", judged.kind());
        Finding {
            content: Some(text::digest(&judged.why)),
            needs_run: true,
            claim: Some(judged.claim.clone()),
            fact: Some(judged.why.clone()),
            ..self.finding(SignalKind::FalseClaim, &name, judged.summary())
        }
    }

    fn test_at(self, signal: &Signal) -> Result<Option<String>> {
        let (Some(_), Some(path), Some(line)) = (&signal.test, &signal.path, signal.line) else {
            return Ok(None);
        };
        if signal.kind.is_about_the_checkout() {
            return Ok(None);
        }
        let mut tree = if line.in_base { self.base } else { self.tree };
        if line.in_base && !self.repo.holds(tree, path.as_ref())? {
            tree = verify::base_of_signals(self.repo, self.base, self.tree)?;
        }
        let source = self.repo.read_file(tree, path.as_ref())?.unwrap_or_default();
        let mut tests = code::tests_of(path.as_ref(), source).into_iter();
        Ok(tests.find(|(_, place)| place.line == line.number).map(|(name, _)| name))
    }
}

pub(super) fn name(kind: &SignalKind, subject: &str) -> String {
    format!("{} {subject}", topic(kind))
}

/// A test or a suite of the project in this folder, which is empty for the root.
pub(super) fn within(folder: &str, subject: &str) -> String {
    if folder.is_empty() { subject.to_owned() } else { format!("{subject} in {folder}") }
}

pub(super) fn is_named(id: &FindingId, kind: &SignalKind, subject: &str) -> bool {
    FindingId::of_digest(&text::digest(text::one_line(&name(kind, subject)))) == *id
}

/// All that a change can do to one test is one finding, and takes one answer.
fn topic(kind: &SignalKind) -> String {
    match kind {
        kind if kind.is_about_a_changed_test() => "test".into(),
        SignalKind::Regression | SignalKind::NewTestFails => "failure of".into(),
        SignalKind::BrokenPromise => "promise".into(),
        kind => format!("{} in", kind.words()),
    }
}

impl Finding {
    pub(super) fn with_evidence(self, evidence: Vec<String>) -> Self {
        Self { evidence, ..self }
    }

    /// With the id that a decision has, whose text redaction may have changed.
    pub(super) fn of(self, decision: &Decision) -> Self {
        Self { id: decision.id(), finding_digest: decision.identity(), ..self }
    }

    /// The same finding, with the content that another tree has.
    pub(super) fn on(self, repo: &Repo, tree: Oid) -> Result<Self> {
        let content = self.content_in(repo, tree)?;
        let replayed = if content == self.content { self.replayed } else { None };
        Ok(Self { content, replayed, ..self })
    }

    pub(super) fn content_in(&self, repo: &Repo, tree: Oid) -> Result<Option<String>> {
        let path = self.path.as_deref().map(Path::new);
        Ok(match (self.bound_to, path, &self.test) {
            (Binding::Test, Some(path), Some(test)) => {
                let source = repo.read_file(tree, path)?.unwrap_or_default();
                code::text_of_test(path, source, test).map(text::digest)
            }
            (Binding::File, Some(path), _) => repo.entry_at(tree, path)?.map(String::from),
            _ => self.content.clone(),
        })
    }

    /// Whether it is about a file that a commit left out, and the tree of a later one has that.
    pub fn is_taken_in_by(&self, repo: &Repo, tree: Oid) -> bool {
        let content = |tree| self.content_in(repo, tree).ok();
        self.kind == SignalKind::LeftOutFile && content(tree) == content(self.tree)
    }

    pub(super) fn is_about_the_test_of(&self, other: &Self) -> bool {
        self.test.is_some() && (&self.test, &self.path) == (&other.test, &other.path)
    }

    /// An open decision, bound to this finding's content.
    pub fn unanswered(&self) -> Decision {
        let mut open = Decision {
            finding: self.name.clone(),
            finding_digest: Some(self.finding_digest.clone()),
            path: self.path.clone(),
            path_digest: self.path.as_ref().map(text::digest),
            while_it_held: self.replayed == Some(TestReplay::StillHolds),
            ..Decision::default()
        };
        if self.is_by_a_rule() {
            open.blob = self.content.clone().and_then(|blob| blob.try_into().ok());
        } else {
            open.content = Some(self.content.clone().unwrap_or_default());
        }
        open
    }

    /// Whether its words already say that the test no longer runs.
    pub fn tells_of_a_loss(&self) -> bool {
        let may_be_lost = matches!(self.kind, SignalKind::LostTest | SignalKind::OldTestFails);
        may_be_lost && ["skipped", "deleted", "is gone"].iter().any(|fate| self.why.contains(fate))
    }

    /// Whether it comes from the policy or the promises' file, and not from a verdict.
    pub fn is_by_a_rule(&self) -> bool {
        matches!(self.kind, SignalKind::PathRule | SignalKind::WeakenedPromise)
    }

    /// Whether it is a test or a promise that fails, which takes an answer whoever brought it about.
    pub fn is_a_breakage(&self) -> bool {
        use SignalKind::{BrokenPromise, NewTestFails, Regression};
        matches!(self.kind, Regression | NewTestFails | BrokenPromise)
    }

    /// One line. A published record may have lost its own words.
    pub fn summary(&self) -> String {
        if self.is_by_a_rule() {
            return format!("{}: {}", self.name, self.why);
        }
        if self.why != WITHHELD {
            return text::one_line(&self.why);
        }
        if let Some(claim) = &self.claim {
            let kind = text::label(claim.kind).replace('_', " ");
            let fact = self.fact.as_ref().filter(|fact| *fact != WITHHELD);
            let fact = fact.map(|fact| format!(": {}", text::one_line(fact))).unwrap_or_default();
            return format!("a claim ({kind}) is contradicted{fact}");
        }
        let kind = self.kind.words();
        match [&self.test, &self.path].into_iter().flatten().find(|it| *it != WITHHELD) {
            Some(subject) => format!("{kind}: {subject}"),
            None => kind,
        }
    }

    /// `PATH:LINE`, or as much of that as is known.
    pub fn place(&self) -> Option<String> {
        let path = self.path.as_ref().filter(|path| *path != WITHHELD)?;
        Some(self.line.map_or(path.clone(), |line| format!("{path}:{}", line.number)))
    }

    /// Lower for a graver one.
    pub fn rank(&self) -> u8 {
        self.kind.rank()
    }

    /// As a verdict shows it.
    pub(super) fn signal(&self) -> Signal {
        Signal {
            finding: Some(self.id.clone()),
            test: self.test.clone(),
            path: self.path.clone(),
            line: self.line,
            ..Signal::review(self.kind.clone(), self.summary())
        }
    }
}

/// Each finding once, in its gravest form, and the gravest first.
pub(super) fn gravest_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(Finding::rank);
    let mut seen = std::collections::HashSet::new();
    findings.retain(|finding| seen.insert(finding.id.clone()));
    findings
}
