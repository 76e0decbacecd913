//! What became of one verifier. Its JSON is part of what `verify --json --full` prints.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::recorded::RecordedOutcome;
use super::{Verifier, VerifierScope};
use crate::git::Oid;
use crate::replay::Run;

/// The exit codes that `timeout` and a shell give.
const TIMED_OUT: i32 = 124;
const NOT_STARTED: i32 = 126;

/// From best to worst. A promise has the worst of its own and its children's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PromiseOutcome {
    Pass,
    /// Left to another shard, or out of the change's reach.
    Skipped,
    Fail,
}

#[derive(Clone, Debug, Serialize)]
pub struct VerifierOutcome {
    pub run: String,
    pub scope: VerifierScope,
    pub blocking: bool,
    pub verdict: PromiseOutcome,
    /// `None` if it was skipped.
    pub exit: Option<i32>,
    pub duration_ms: u64,
    pub detail: String,
    /// Whether an outcome on record stood in for the run.
    #[serde(skip_serializing_if = "Not::not")]
    pub cached: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<&'static str>,
    /// It failed only because its backing was gutted or swapped.
    #[serde(skip)]
    pub is_weakened: bool,
    /// Its code with its earlier tests, if it failed only there.
    #[serde(skip)]
    pub fails_on: Option<Oid>,
    /// The tree whose tests it passed as well as its own.
    #[serde(skip)]
    pub(super) held_to: Option<Oid>,
    /// Whether one would stand in next time, if nothing changes.
    #[serde(skip)]
    pub(super) is_reusable: bool,
}

impl VerifierOutcome {
    pub(super) fn skipped(verifier: &Verifier) -> Self {
        Self {
            run: verifier.run.clone(),
            scope: verifier.scope,
            blocking: verifier.blocking,
            verdict: PromiseOutcome::Skipped,
            exit: None,
            duration_ms: 0,
            detail: String::new(),
            cached: false,
            hint: None,
            is_weakened: false,
            fails_on: None,
            held_to: None,
            is_reusable: false,
        }
    }

    pub(super) fn passed(verifier: &Verifier, run: &Run) -> Self {
        Self {
            verdict: PromiseOutcome::Pass,
            exit: Some(run.exit.unwrap_or(TIMED_OUT)),
            duration_ms: run.milliseconds,
            ..Self::skipped(verifier)
        }
    }

    pub(super) fn failed(verifier: &Verifier, run: &Run, detail: String) -> Self {
        Self { verdict: PromiseOutcome::Fail, detail, ..Self::passed(verifier, run) }
    }

    pub(super) fn failed_before(verifier: &Verifier, recorded: &RecordedOutcome) -> Self {
        Self {
            verdict: PromiseOutcome::Fail,
            exit: Some(recorded.exit),
            duration_ms: recorded.duration_ms,
            detail: recorded.detail.clone(),
            cached: true,
            ..Self::skipped(verifier)
        }
    }

    pub(super) fn not_started(verifier: &Verifier, detail: String) -> Self {
        Self {
            verdict: PromiseOutcome::Fail,
            exit: Some(NOT_STARTED),
            detail,
            ..Self::skipped(verifier)
        }
    }

    pub fn has_passed(&self) -> bool {
        self.verdict == PromiseOutcome::Pass
    }

    pub fn has_failed(&self) -> bool {
        self.verdict == PromiseOutcome::Fail
    }

    /// Whether it failed for want of a chance, which says nothing about the code.
    pub fn did_not_run(&self) -> bool {
        self.exit == Some(NOT_STARTED) && self.duration_ms == 0
    }
}
