//! Whether a finding has an answer, and whether that answer is enough.

use serde::Serialize;

use super::finding::Finding;
use crate::base::error::Result;
use crate::config::Decisions;
use crate::git::{Oid, Repo};
use crate::record::decision::{Answer, Authority, Decision, Via};
use crate::verify::SignalKind;

/// Why a finding is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OpenReason {
    Open,
    Referred,
    /// Accepted only for somewhere else.
    Reopened,
    /// Declined, and there all the same.
    Overridden,
    /// Accepted for other content.
    Stale,
    Unauthorised,
    /// An agent says that it was accepted.
    Relayed,
    /// Nothing is on record about it.
    Undecided,
}

/// A decision, with the tree of the commit that it is on.
#[derive(Clone)]
pub struct Given {
    pub decision: Decision,
    pub tree: Option<Oid>,
}

impl Given {
    /// A trailer names no content, so it is about what its commit holds.
    fn is_for(&self, finding: &Finding, repo: &Repo) -> Result<bool> {
        let Decision { content, blob, path, while_it_held, .. } = &self.decision;
        // A yes to doing without a test is no yes to breaking what it checked.
        if *while_it_held && finding.kind == SignalKind::OldTestFails {
            return Ok(false);
        }
        let answered = match (content, path, self.tree) {
            (Some(content), ..) => Some(content.clone()).filter(|it| !it.is_empty()),
            (None, None, Some(tree)) => finding.content_in(repo, tree)?,
            (None, ..) => blob.map(String::from),
        };
        Ok(answered == finding.content)
    }
}

/// What an answer has to meet, for a merge into one branch.
#[derive(Clone, Copy)]
pub struct AnswerRules<'a> {
    pub rules: &'a Decisions,
    /// `None` while the work is not being merged, when an answer for anywhere will do.
    pub target: Option<&'a str>,
}

impl AnswerRules<'_> {
    /// The decision that stands among those `given`, oldest first, and why it is not enough.
    pub(super) fn judge(
        self,
        finding: &Finding,
        given: &[Given],
        repo: &Repo,
    ) -> Result<(Option<Decision>, Option<OpenReason>)> {
        let mut about: Vec<_> = given.iter().filter(|it| it.decision.id() == finding.id).collect();
        // That it once needed no answer is no answer, and anyone can type that into a message.
        about.retain(|it| it.decision.answer != Answer::Observed);
        // Only a rule's finding is answered in a trailer.
        about.retain(|it| finding.is_by_a_rule() || !it.decision.is_a_bare_acceptance());
        let mut current = Vec::new();
        for given in &about {
            if given.is_for(finding, repo)? {
                current.push(&given.decision);
            }
        }
        if let Some(decision) = current.into_iter().max_by_key(|it| standing_of(it)) {
            return Ok((Some(decision.clone()), self.obstacle(decision)));
        }
        Ok(match about.iter().rfind(|it| it.decision.answer == Answer::Accepted) {
            Some(earlier) => (Some(earlier.decision.clone()), Some(OpenReason::Stale)),
            None => (None, Some(OpenReason::Undecided)),
        })
    }

    pub fn obstacle(self, decision: &Decision) -> Option<OpenReason> {
        let by = decision.by.as_deref().unwrap_or_default();
        let lacks_authority =
            decision.authority == Some(Authority::None) || !self.rules.is_authority(by);
        match decision.answer {
            Answer::Observed => None,
            Answer::Open => Some(OpenReason::Open),
            Answer::Referred => Some(OpenReason::Referred),
            Answer::Declined => Some(OpenReason::Overridden),
            Answer::Accepted if self.is_too_narrow(decision) => Some(OpenReason::Reopened),
            Answer::Accepted if lacks_authority => Some(OpenReason::Unauthorised),
            Answer::Accepted if decision.via == Some(Via::Relayed) => Some(OpenReason::Relayed),
            Answer::Accepted => None,
        }
    }

    /// Whether its scope covers neither production nor the target.
    fn is_too_narrow(self, decision: &Decision) -> bool {
        let (Some(scope), Some(target)) = (&decision.scope, self.target) else { return false };
        scope != target && !self.rules.production_branches.contains(scope)
    }
}

/// An answer outranks none, a person's own outranks an agent's word, and then the latest stands.
fn standing_of(decision: &Decision) -> impl Ord + use<> {
    let is_answer = !matches!(decision.answer, Answer::Open | Answer::Observed);
    (is_answer, decision.via != Some(Via::Relayed), decision.decided_at)
}
