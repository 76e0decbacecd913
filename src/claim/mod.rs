//! Judges what a message claims against the evidence about a tree.

pub mod background;
mod base;
mod failure;
mod inquiry;
mod passing;
mod verdict;
mod withheld;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::config::Settings;
use crate::error::Result;
use crate::evidence::{self, Check, Suites};
use crate::git::{Oid, Snapshot};
use crate::message::{Kind, Reading};
use crate::process::Cancelled;
use crate::record::Store;
pub use base::Base;
pub use failure::{Failure, OnBase};
use inquiry::Inquiry;
pub use verdict::{Judged, Judgement, RunSummary, Status, Verdict};

pub const DEFAULT_TIMEOUT_SECONDS: u64 = 600;

/// What is to be checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    pub reading: Reading,
    /// Where the message came from, for the report.
    pub source: String,
    pub tree: Oid,
    pub base: Base,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Run nothing; use passes that are on record.
    Recall,
    Run,
    /// Run even what has passed before.
    Rerun,
}

pub struct Verifier<'a> {
    pub store: Store<'a>,
    pub settings: &'a Settings,
    pub checkout: &'a Snapshot,
    /// In place of the configured or detected ones.
    pub test_commands: &'a [String],
    pub timeout: Duration,
    pub effort: Effort,
    /// Whether to look for regressions that no claim is about.
    pub thorough: bool,
    pub cancelled: Cancelled<'a>,
    /// Told what is about to run.
    pub progress: &'a dyn Fn(&str),
}

impl Verifier<'_> {
    /// Also keeps the verdict, as evidence on its tree and as this worktree's latest.
    pub fn verify(&self, question: &Question) -> Result<Verdict> {
        let claims = &question.reading.claims;
        let changed = question.base.tree.is_some_and(|base| base != question.tree);
        let needs_tests =
            claims.iter().any(|it| it.kind == Kind::TestsPass) || (self.thorough && changed);

        let mut inquiry = Inquiry::new(self, question);
        let suites = if needs_tests { self.suites(question.tree)? } else { Suites::default() };
        let findings: Vec<_> =
            suites.checks.into_iter().map(|check| inquiry.examine(check)).collect();
        if (self.cancelled)() {
            return Err(crate::error::Error::new("the replay was interrupted"));
        }

        let judge = |claim: &crate::message::Claim| match claim.kind {
            Kind::TestsPass => {
                passing::judge(claim, &findings, &suites.left_out, self.store.repo.env())
            }
            _ => Judged::new(claim, Judgement::Unchecked, "this kind of claim is not checked"),
        };
        let verdict =
            Verdict::new(question, claims.iter().map(judge).collect(), findings, inquiry.runs);
        verdict.keep(self.store)
    }

    fn suites(&self, tree: Oid) -> Result<Suites> {
        let configured = Vec::from_iter(self.settings.commands.get("test").cloned());
        let given = if self.test_commands.is_empty() { &configured } else { self.test_commands };
        if given.is_empty() {
            return evidence::detect(self.store.repo, tree, self.checkout);
        }
        let checks = given.iter().map(|it| Check::given(it, self.store.repo.env())).collect();
        Ok(Suites { checks, left_out: Vec::new() })
    }
}
