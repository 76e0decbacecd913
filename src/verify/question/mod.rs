//! What is to be checked: a message's claims, about the change from a base to a tree.

mod base;
pub mod by_hand;
pub mod footprint;
mod handover;
mod left_branch;
mod merge;
mod session_tests;
mod take_back;
pub mod turns;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Verification;
use super::claims::{Claim, Reading, purpose_of};
use crate::base::error::Result;
use crate::git::{Oid, Repo};
use crate::redact::Redactor;
use crate::session::Session;
use crate::verify::diff::docs;
pub use base::Base;
pub use left_branch::LeftBranch;
pub use merge::Merge;
pub use session_tests::{SessionTests, TestRun};
use turns::Reach;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    pub reading: Reading,
    /// Whether its claims are earlier turns', which are only looked at again.
    #[serde(skip)]
    pub has_old_claims: bool,
    /// Where the message came from, for the report.
    pub source: String,
    /// The commit whose message it is.
    #[serde(default)]
    pub message_of: Option<Oid>,
    pub tree: Oid,
    pub base: Base,
    /// The branch that it is about, unless that is the one checked out.
    #[serde(default)]
    pub branch: Option<String>,
    /// That branch's tip, or the commit that was checked out when it was asked.
    #[serde(default)]
    pub head: Option<Oid>,
    #[serde(rename = "conduct")]
    pub session_tests: SessionTests,
    /// The session whose work it is about.
    pub session: Option<String>,
}

impl Question {
    /// About the checkout as it is, and as the session has seen it. `base` replaces the usual one.
    pub fn new(
        verification: &Verification,
        reading: Reading,
        source: &str,
        session: Option<&Session>,
        base: Option<Base>,
    ) -> Result<Self> {
        let repo = verification.store.repo;
        let checkout = verification.checkout;
        let is_routine = verification.budget.is_some() && !need_a_run(&reading.claims);
        let wanted = if is_routine { Reach::Related } else { Reach::Whole };
        let base = match base {
            Some(base) => base,
            None => Base::usual(repo, checkout, session, wanted)?,
        };
        let session_tests = match session {
            Some(session) => SessionTests::of_session(session, checkout.tree, repo.env()),
            None => SessionTests::default(),
        };
        Ok(Self {
            reading,
            has_old_claims: false,
            source: source.to_owned(),
            message_of: None,
            tree: checkout.tree,
            base,
            branch: None,
            head: repo.head()?.map(|head| head.id),
            session_tests,
            session: session.map(|session| session.id.clone()),
        })
    }

    /// The same session's question about a branch that its turn has left, with no claims.
    pub fn about(&self, left: LeftBranch, session: &Session, repo: &Repo) -> Self {
        Self {
            reading: Reading::default(),
            tree: left.tip.tree,
            base: left.base,
            branch: Some(left.name),
            head: Some(left.tip.id),
            session_tests: SessionTests::of_session(session, left.tip.tree, repo.env()),
            ..self.clone()
        }
    }

    /// Whether its tree has any change of the turn itself.
    pub fn has_work_of_the_turn(&self) -> bool {
        self.base.turn_start.or(self.base.tree) != Some(self.tree)
    }

    /// Whether it claims more than deeds, or has a change beyond docs that no replay has been tried on.
    pub fn calls_for_a_check(&self, repo: &Repo) -> Result<bool> {
        Ok(self.reading.goes_beyond_deeds() || self.has_untried_code(repo)?)
    }

    pub fn has_untried_code(&self, repo: &Repo) -> Result<bool> {
        let base = self.base.tree.unwrap_or(repo.empty_tree());
        Ok(self.base.has_local_news
            || (!self.base.is_tried && differ_beyond_docs(repo, base, self.tree)?))
    }

    /// The time that its runs have to keep within. A claim that takes a run to judge has no limit.
    pub fn budget(&self, verification: &Verification) -> Option<Duration> {
        if !self.has_old_claims && need_a_run(&self.reading.claims) {
            None
        } else {
            verification.budget
        }
    }

    /// Whether its replay would look at all that an earlier question's has yet to. It does so for
    /// its own session's work, unless that may have been stashed or left on another branch.
    pub(super) fn takes_over(&self, earlier: &Self, repo: &Repo) -> bool {
        let outdates_its_claims =
            || differ_beyond_docs(repo, earlier.tree, self.tree).unwrap_or(true);
        self.session == earlier.session
            && self.tree != earlier.tree
            && !self.base.has_imports
            && self.branch.is_none()
            && earlier.branch.is_none()
            && (!earlier.reading.goes_beyond_deeds() || outdates_its_claims())
    }

    /// Fit to be written to a file.
    pub fn redacted(mut self, redactor: &Redactor) -> Self {
        for claim in &mut self.reading.claims {
            claim.redact(redactor);
        }
        Self { session_tests: self.session_tests.redacted(redactor), ..self }
    }
}

fn need_a_run(claims: &[Claim]) -> bool {
    claims.iter().any(|claim| purpose_of(claim).is_some())
}

fn differ_beyond_docs(repo: &Repo, one: Oid, other: Oid) -> Result<bool> {
    Ok(!docs::are_only_read_by_people(repo, other, &repo.changed_paths(one, other)?)?)
}
