//! The findings of a range that still want an answer.

use serde::Serialize;

use super::Answered;
use super::range::Change;

use crate::git::Oid;
use crate::policy::{Action, Policy};
use crate::record::decision::{Answer, Authority, Decision};

#[derive(Serialize)]
pub struct OpenFinding {
    pub commit: Oid,
    pub finding: String,
    pub obstacle: Obstacle,
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    Open,
    Referred,
    /// Accepted only for somewhere else.
    Reopened,
    /// Declined, and committed all the same.
    Overridden,
    Stale,
    Unauthorised,
    /// An agent changed a path that a rule names, and no card came.
    Undecided,
}

/// What an answer has to meet for a merge into one branch.
pub(super) struct Bar<'a> {
    pub policy: &'a Policy,
    pub target: &'a str,
}

impl Bar<'_> {
    /// `changes` are oldest first.
    pub fn open_in(&self, changes: &[Change]) -> Vec<OpenFinding> {
        let mut open = Vec::<OpenFinding>::new();
        for change in changes {
            for answered in &change.account.decisions {
                let finding = &answered.decision.finding;
                let is_revisited = |it: &OpenFinding| {
                    let id = it.commit.to_string();
                    it.finding == *finding
                        && change.revisits.iter().any(|start| id.starts_with(start))
                };
                open.retain(|it| !is_revisited(it));
                open.extend(self.obstacle(answered, change).map(|(obstacle, why)| OpenFinding {
                    commit: change.account.commit,
                    finding: finding.clone(),
                    obstacle,
                    why,
                }));
            }
        }
        open.extend(self.undecided(changes));
        open
    }

    fn obstacle(&self, answered: &Answered, change: &Change) -> Option<(Obstacle, String)> {
        let Answered { decision, stale } = answered;
        let by = decision.by.as_deref().unwrap_or("someone");
        let lacks_authority = decision.authority == Some(Authority::None)
            || !self.policy.settings().decisions.is_authority(by);
        let is_committed = || change.files.iter().any(|path| is_about(decision, path));
        Some(match (decision.answer, self.too_narrow(decision)) {
            (Answer::Open, _) => (Obstacle::Open, "nobody has answered".into()),
            (Answer::Referred, _) => {
                let to = decision.to.as_deref().unwrap_or("someone else");
                (Obstacle::Referred, format!("{by} referred it to {to}"))
            }
            (Answer::Declined, _) if is_committed() => {
                (Obstacle::Overridden, format!("{by} declined it, but the commit changes the file"))
            }
            (Answer::Accepted, Some(scope)) => {
                (Obstacle::Reopened, format!("{by} accepted it for {scope} only"))
            }
            (Answer::Accepted, _) if *stale => {
                (Obstacle::Stale, format!("{by} accepted other content"))
            }
            (Answer::Accepted, _) if lacks_authority => {
                (Obstacle::Unauthorised, format!("the policy does not name {by}"))
            }
            _ => return None,
        })
    }

    /// The scope of an answer, if it covers neither production nor the target.
    fn too_narrow<'d>(&self, decision: &'d Decision) -> Option<&'d str> {
        let production = &self.policy.settings().decisions.production_branches;
        let scope = decision.scope.as_deref()?;
        (scope != self.target && !production.iter().any(|it| it == scope)).then_some(scope)
    }

    fn undecided(&self, changes: &[Change]) -> Vec<OpenFinding> {
        let decisions: Vec<_> = changes.iter().flat_map(|it| &it.account.decisions).collect();
        let mut undecided = Vec::<OpenFinding>::new();
        for change in changes.iter().filter(|change| change.by_agent) {
            for path in &change.files {
                let finding = format!("edit {path}");
                if self.policy.path_action(path.as_ref()) > Some(Action::Observe)
                    && !decisions.iter().any(|it| is_about(&it.decision, path))
                    && !undecided.iter().any(|it| it.finding == finding)
                {
                    let (commit, why) = (change.account.commit, "no decision is on record".into());
                    undecided.push(OpenFinding {
                        commit,
                        finding,
                        obstacle: Obstacle::Undecided,
                        why,
                    });
                }
            }
        }
        undecided
    }
}

fn is_about(decision: &Decision, path: &str) -> bool {
    decision.path.as_deref() == Some(path) || decision.finding.strip_prefix("edit ") == Some(path)
}
