//! A finding, as a pull request lists it.

use serde::Serialize;

use super::range::Range;
use crate::findings::{OpenReason, Standing};
use crate::git::Oid;
use crate::notes::history::CommitChange;
use crate::record::WITHHELD;
use crate::record::decision::{Decision, FindingId};
use crate::verify::{Line, SignalKind};

const FOR_THE_TEXT: &str =
    "the answer was given for the test's text, perhaps before a run showed this";

#[derive(Serialize)]
pub struct ListedFinding {
    pub id: FindingId,
    pub kind: SignalKind,
    pub finding: String,
    /// What is wrong, in one line.
    pub summary: String,
    pub place: Option<String>,
    pub path: Option<String>,
    #[serde(flatten)]
    pub line: Option<Line>,
    pub test: Option<String>,
    pub evidence: Vec<String>,
    /// The last one that answers it or changes its file, or else the head.
    pub commit: Oid,
    /// `None` once a person has accepted it.
    pub obstacle: Option<OpenReason>,
    /// How it stands, in words.
    pub why: String,
    pub answer: Option<Decision>,
    /// A replay showed it on an earlier tree, and none has looked for it since.
    pub unchecked: bool,
    /// The command that accepts it.
    pub next: Option<String>,
}

impl ListedFinding {
    /// `commits` are oldest first.
    pub(super) fn of(mut standing: Standing, range: &Range, commits: &[CommitChange]) -> Self {
        let finding = &mut standing.finding;
        // A claim has no place in the code, so its commit is all that a reader has to go by.
        if finding.kind == SignalKind::FalseClaim
            && let Some(noted) = commits.iter().find(|it| finding.is_noted_in(&it.account.note))
        {
            finding
                .evidence
                .push(format!("on record with commit {}", noted.account.commit.short()));
        }
        let answers = |it: &&CommitChange| {
            it.account.decisions.iter().any(|it| it.decision.id() == finding.id)
        };
        let changes = |it: &&CommitChange| finding.path.iter().any(|path| it.files.contains(path));
        let commit = commits.iter().rfind(answers).or_else(|| commits.iter().rfind(changes));
        let commit = commit.map_or(range.head.id, |it| it.account.commit);
        Self::on(standing, commit, range.branch.as_deref())
    }

    /// To stand beside its kind, with which the summary of a published finding starts.
    pub fn summary_after_kind(&self) -> &str {
        self.summary.strip_prefix(&format!("{}: ", self.kind.words())).unwrap_or(&self.summary)
    }

    pub fn on(standing: Standing, commit: Oid, branch: Option<&str>) -> Self {
        let Standing { finding, answer, obstacle, unchecked, .. } = standing;
        let is_told = |words: &String| !words.is_empty() && words != WITHHELD;
        let mut why = how_it_stands(obstacle, answer.as_ref());
        if obstacle.is_none() && is_answered_by_its_text(&finding.kind) {
            why += &format!(" ({FOR_THE_TEXT})");
        }
        Self {
            summary: finding.summary(),
            place: finding.place(),
            commit,
            why,
            next: obstacle.map(|_| FindingId::accepting([&finding.id], branch)),
            id: finding.id,
            kind: finding.kind,
            finding: finding.name,
            path: finding.path.filter(is_told),
            line: finding.line,
            test: finding.test.filter(is_told),
            evidence: finding.evidence.into_iter().filter(is_told).collect(),
            obstacle,
            answer,
            unchecked,
        }
    }

    /// What its answer does not say.
    pub fn caveat(&self) -> Option<&'static str> {
        is_answered_by_its_text(&self.kind).then_some(FOR_THE_TEXT)
    }
}

/// One answer holds for all that is found about a changed test, even by a later run.
fn is_answered_by_its_text(kind: &SignalKind) -> bool {
    kind.is_about_a_changed_test() && kind.needs_a_run()
}

fn how_it_stands(obstacle: Option<OpenReason>, answer: Option<&Decision>) -> String {
    let Some(answer) = answer else { return "nobody has answered".into() };
    let by = answer.by.as_deref().unwrap_or("someone");
    match obstacle {
        None => answer.to_string(),
        Some(OpenReason::Open | OpenReason::Undecided) => "nobody has answered".into(),
        Some(OpenReason::Referred) => {
            format!("{by} referred it to {}", answer.to.as_deref().unwrap_or("someone else"))
        }
        Some(OpenReason::Overridden) => format!("{by} declined it, but it is still there"),
        Some(OpenReason::Reopened) => {
            format!("{by} accepted it for {} only", answer.scope.as_deref().unwrap_or_default())
        }
        Some(OpenReason::Stale) => format!("{by} accepted it, but it has changed since"),
        Some(OpenReason::Unauthorised) => {
            format!("{by} accepted it, but is not one of the policy's authorities")
        }
        Some(OpenReason::Relayed) => {
            format!("the agent reports that {by} accepted it, which no person has confirmed")
        }
    }
}
