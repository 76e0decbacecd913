//! What the end of an agent's turn asks of a verification, beside its verdict.

use std::time::Duration;

use super::budget::Durations;
use super::turns::{self, Reach};
use super::{Question, SignalKind, SuiteRun, Verdict, Verification};
use crate::session::Ledger;

impl Verification<'_> {
    /// How long the whole suite is known to take.
    pub fn suite_time(&self, question: &Question) -> Option<Duration> {
        let repo = self.store.repo;
        let checks = self.test_suites(question.tree).ok()?.checks;
        if checks.is_empty() {
            return Some(Duration::ZERO);
        }
        Durations::read(repo).of_suites(&checks, repo, question.session.as_deref())
    }

    /// Notes how far the turn has been checked, so that it hands on only the rest.
    pub fn note_verdict(&self, question: &Question, verdict: &Verdict) {
        let Some(session) = &question.session else { return };
        if verdict.is_replay_due {
            return;
        }
        let is_cut = verdict.signals.iter().any(|signal| signal.kind == SignalKind::OverBudget);
        let reach = if !verdict.has_ended_every_run() {
            Reach::Tried
        } else if verdict.suite == Some(SuiteRun::Whole) && !is_cut {
            Reach::Whole
        } else {
            Reach::Related
        };
        let repo = self.store.repo;
        // Without the note, the next turn only replays more than it must.
        let _ = turns::note_replay(repo, &Ledger::of(session, repo.env()), question.tree, reach);
    }
}
