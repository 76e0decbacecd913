//! The answer. Its JSON is what `verify --json` prints and what is kept as evidence.

mod changed;
mod failure;
mod judgement;
mod kept;
mod local;
mod probes;
mod run_summary;
mod signal;
mod standing;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::ci::Ci;
use super::claims::ClaimKind;
use super::{BrokenPromise, Question};
use crate::git::Oid;
use crate::record::decision::FindingId;
use crate::record::{Body, WITHHELD};
use crate::replay::Conclusion;
pub use changed::{ChangedTest, FileCoverage, TestFate};
pub use failure::{Cause, Failure, OnBase};
pub use judgement::{JudgedClaim, Judgement};
pub use local::LocalThings;
pub use probes::{Probe, ProbeOutcome, Probes};
pub use run_summary::{RunRole, RunSummary};
pub use signal::{Line, Signal, SignalKind, Weight};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    pub tree: Oid,
    pub base: Option<Oid>,
    #[serde(default)]
    pub base_tree: Option<Oid>,
    pub base_reason: String,
    pub source: String,
    pub claims: Vec<JudgedClaim>,
    pub signals: Vec<Signal>,
    pub failures: Vec<Failure>,
    pub runs: Vec<RunSummary>,
    /// Tests that the change adds, removes, skips, renames or edits.
    #[serde(default)]
    pub tests: Vec<ChangedTest>,
    /// Those that held on the base, and hold no longer.
    #[serde(default)]
    pub promises: Vec<BrokenPromise>,
    /// `None` unless it was asked for and could be measured.
    #[serde(default)]
    pub coverage: Option<Vec<FileCoverage>>,
    /// `None` unless the change was probed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probes: Option<Probes>,
    /// `None` unless it was asked for.
    #[serde(default)]
    pub ci: Option<Ci>,
    /// Statements in the message that are no claim we know.
    pub unexamined: usize,
    /// `None` in a verdict of the first release, which did not say.
    #[serde(default)]
    pub suite: Option<SuiteRun>,
    /// For a verdict from the record alone: whether a run would tell more of the change or a claim.
    #[serde(skip)]
    pub is_replay_due: bool,
    /// The head's tests that passed: in full, and by their own names if the whole suite ran.
    #[serde(skip)]
    pub passing: HashSet<String>,
    /// Where only the related tests ran: their files.
    #[serde(skip)]
    pub related: Vec<String>,
    #[serde(skip)]
    pub has_checked_promises: bool,
    /// The ids of those that the budget had no room for.
    #[serde(skip)]
    pub promises_left_out: Vec<String>,
    /// Whether a linter or a type checker was run.
    #[serde(skip)]
    pub has_checked_gates: bool,
    #[serde(skip)]
    pub local: LocalThings,
    /// Where the message says so: whether the tests were shown to need the change, or it has no code.
    #[serde(skip)]
    pub is_change_tested: bool,
}

/// How much of the head's tests ran to their end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SuiteRun {
    Whole,
    /// Those related to the change, since all would take longer than the budget.
    Related,
    /// A command that a person gave in place of the project's own.
    Given,
    #[serde(other)]
    NotRun,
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
    pub fn exit_code(self) -> u8 {
        match self {
            Self::NoContradiction => 0,
            Self::ReviewRequired => 1,
            Self::InsufficientEvidence => 2,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::NoContradiction => "no contradiction found",
            Self::ReviewRequired => "review required",
            Self::InsufficientEvidence => "insufficient evidence",
        }
    }
}

impl Verdict {
    /// Nothing found out yet.
    pub(super) fn blank(question: &Question) -> Self {
        Self {
            status: Status::InsufficientEvidence,
            tree: question.tree,
            base: question.base.id,
            base_tree: question.base.tree,
            base_reason: question.base.reason.clone(),
            source: question.source.clone(),
            claims: Vec::new(),
            signals: Vec::new(),
            failures: Vec::new(),
            runs: Vec::new(),
            tests: Vec::new(),
            promises: Vec::new(),
            coverage: None,
            probes: None,
            ci: None,
            unexamined: question.reading.unexamined,
            suite: Some(SuiteRun::NotRun),
            is_replay_due: false,
            passing: HashSet::new(),
            related: Vec::new(),
            has_checked_promises: false,
            promises_left_out: Vec::new(),
            has_checked_gates: false,
            local: LocalThings::default(),
            is_change_tested: false,
        }
    }

    /// Whether something that a run could tell is still untold.
    pub fn is_open(&self) -> bool {
        self.has_claim(Judgement::Unknown) || self.has_signal(Weight::Unknown)
    }

    /// Whether the tests were run, and every run that this called for came to its end.
    pub fn has_replayed_tests(&self) -> bool {
        matches!(self.suite, Some(SuiteRun::Whole | SuiteRun::Given)) && self.has_ended_every_run()
    }

    pub fn has_ended_every_run(&self) -> bool {
        let has_ended = |run: &RunSummary| {
            !matches!(run.conclusion, Conclusion::TimedOut | Conclusion::NotStarted)
        };
        // Code that lacks its fix may well hang.
        let counts = |run: &&RunSummary| !matches!(run.role, RunRole::Probe | RunRole::GivenUp);
        self.runs.iter().filter(counts).all(has_ended)
            && self.signals.iter().all(|signal| signal.kind != SignalKind::NotReplayed)
    }

    /// Whether a turn that ends so is worth a line. One with no tests to run is not.
    pub fn has_something_to_say(&self) -> bool {
        self.claims.iter().any(|judged| !judged.claim.kind.is_deed())
            || self.status != Status::InsufficientEvidence
            || self.signals.iter().any(|signal| signal.kind == SignalKind::OverBudget)
    }

    /// Whether the replay would have shown all that the change did to the tests.
    pub fn is_conclusive(&self) -> bool {
        self.has_replayed_tests() && !self.doubts_its_runs()
    }

    /// What the budget left out casts no doubt on the tests that did run.
    pub fn doubts_its_runs(&self) -> bool {
        self.signals
            .iter()
            .any(|it| it.weight == Weight::Unknown && it.kind != SignalKind::OverBudget)
    }

    pub fn tells_of(&self, finding: &FindingId) -> bool {
        let of_signals = self.signals.iter().map(|signal| &signal.finding);
        let of_claims = self.claims.iter().map(|judged| &judged.finding);
        of_signals.chain(of_claims).flatten().any(|id| id == finding)
    }

    /// Makes notes of a finding's signals, and says why they ask for no review.
    pub fn settle(&mut self, finding: &FindingId, why: &str) {
        let own = self.signals.iter_mut().filter(|it| it.finding.as_ref() == Some(finding));
        for signal in own.filter(|it| it.weight != Weight::Note) {
            signal.weight = Weight::Note;
            signal.why += &format!(" ({why})");
        }
        // "All tests pass" has no finding of its own where each failing test is one.
        let broken: Vec<_> =
            self.signals.iter().filter(|it| it.kind == SignalKind::Regression).collect();
        let are_settled = !broken.is_empty() && broken.iter().all(|it| it.weight == Weight::Note);
        for judged in self.claims.iter_mut().filter(|it| it.judgement == Judgement::Contradicted) {
            judged.accepted |= match &judged.finding {
                Some(own) => own == finding,
                None => are_settled && judged.claim.kind == ClaimKind::TestsPass,
            };
        }
    }

    /// Sets the status, and puts the heaviest signals first.
    pub fn conclude(&mut self) {
        let mut runs = self.runs.iter().filter(|run| run.role != RunRole::GivenUp);
        let has_evidence = self.evidence().next().is_some()
            || runs.any(|run| run.conclusion == Conclusion::Passed || run.passed > 0);
        self.status = if self.has_claim(Judgement::Contradicted) || self.has_signal(Weight::Review)
        {
            Status::ReviewRequired
        } else if self.is_open() || !has_evidence {
            Status::InsufficientEvidence
        } else {
            Status::NoContradiction
        };
        self.signals.sort_by_key(|signal| signal.weight);
    }

    /// The status, and the first reason for it.
    pub fn headline(&self) -> String {
        match self.first_reason() {
            Some(reason) if reason != WITHHELD => format!("{}: {reason}", self.status.words()),
            _ => self.status.words().to_owned(),
        }
    }

    fn first_reason(&self) -> Option<String> {
        for (judgement, weight) in
            [(Judgement::Contradicted, Weight::Review), (Judgement::Unknown, Weight::Unknown)]
        {
            if let Some(judged) =
                self.claims.iter().find(|it| it.judgement == judgement && !it.accepted)
            {
                return Some(judged.summary());
            }
            if let Some(signal) = self.signals.iter().find(|it| it.weight == weight) {
                return Some(signal.why.clone());
            }
        }
        let supported: Vec<_> = self.evidence().collect();
        match supported[..] {
            [] if self.suite == Some(SuiteRun::Related) => {
                Some("only the tests related to the change were run".into())
            }
            [] => {
                let why = self.signals.iter().find(|it| it.kind == SignalKind::NothingChecked);
                why.map(|signal| signal.why.clone())
            }
            [only] => Some(only.summary()),
            _ => Some(format!("{} claims are supported", supported.len())),
        }
    }

    /// The supported claims that speak for the change. That something was done does not.
    fn evidence(&self) -> impl Iterator<Item = &JudgedClaim> {
        let supported = self.claims.iter().filter(|it| it.judgement == Judgement::Supported);
        supported.filter(|it| !it.claim.kind.is_deed())
    }

    fn has_claim(&self, judgement: Judgement) -> bool {
        self.claims.iter().any(|judged| judged.judgement == judgement && !judged.accepted)
    }

    fn has_signal(&self, weight: Weight) -> bool {
        self.signals.iter().any(|signal| signal.weight == weight)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::verify::testing::run_of;

    /// One claim for each judgement and one signal for each weight, with a run of these tests.
    fn concluded(judgements: &[Judgement], weights: &[Weight], tests: Option<&str>) -> Verdict {
        let claim = |it| json!({"kind": "tests_pass", "text": "Done", "verdict": it, "why": "so"});
        let signal = |&weight| Signal::new(weight, SignalKind::LostTest, "a signal");
        let verdict = json!({
            "status": "no_contradiction", "tree": "1".repeat(40), "base_reason": "", "source": "",
            "claims": Vec::from_iter(judgements.iter().map(claim)),
            "signals": Vec::from_iter(weights.iter().map(signal)),
            "runs": Vec::from_iter(tests.map(|it| RunSummary::of(&run_of(it), RunRole::Head))),
            "failures": [], "unexamined": 0,
        });
        let mut verdict: Verdict = serde_json::from_value(verdict).unwrap();
        verdict.conclude();
        verdict
    }

    #[test]
    fn the_worst_claim_or_signal_decides_the_status_and_is_its_reason() {
        use Judgement::{Contradicted, Supported, Unknown};
        let cases: [(&[_], &[_], _); 7] = [
            (&[], &[], "insufficient evidence"),
            (&[Supported], &[Weight::Note], "no contradiction found: \"Done\" is supported: so"),
            (&[Supported, Supported], &[], "no contradiction found: 2 claims are supported"),
            (&[Supported], &[Weight::Unknown], "insufficient evidence: a signal"),
            (&[Supported, Unknown], &[], "insufficient evidence: \"Done\" is unknown: so"),
            (&[Unknown], &[Weight::Review], "review required: a signal"),
            (&[Contradicted], &[Weight::Review], "review required: \"Done\" is contradicted: so"),
        ];
        for (judgements, weights, headline) in cases {
            assert_eq!(concluded(judgements, weights, None).headline(), headline);
        }
    }

    #[test]
    fn with_no_claim_a_test_that_passed_is_the_evidence() {
        assert_eq!(concluded(&[], &[], Some("+a -b")).status, Status::NoContradiction);
        assert_eq!(concluded(&[], &[], Some("-b")).status, Status::InsufficientEvidence);
    }

    #[test]
    fn the_heaviest_signals_come_first() {
        let verdict = concluded(&[], &[Weight::Note, Weight::Review, Weight::Unknown], None);
        let weights: Vec<_> = verdict.signals.iter().map(|signal| signal.weight).collect();
        assert_eq!(weights, [Weight::Review, Weight::Unknown, Weight::Note]);
    }

    #[test]
    fn the_tests_count_as_replayed_only_if_every_run_was_made() {
        let mut verdict = concluded(&[], &[], Some("-a"));
        assert!(!verdict.has_replayed_tests());
        verdict.suite = Some(SuiteRun::Whole);
        assert!(verdict.has_replayed_tests());
        verdict.signals.push(Signal::doubt(SignalKind::NotReplayed, ""));
        assert!(!verdict.has_replayed_tests());
    }
}
