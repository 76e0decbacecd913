//! What a pull request comes to. Its JSON is what `report` and `ci` print.

use serde::Serialize;

use super::checked::{Checked, Source};
use super::listed::ListedFinding;
use super::range::Range;
use super::reason::{Reason, status_of};
use super::requirement::{Requirement, RequirementResult};
use super::sessions::{SessionSummary, summaries};
use super::verdict::HeadVerdict;
use crate::base::error::Result;
use crate::base::text;
use crate::findings::Work;
use crate::git::Oid;
use crate::notes::history::CommitChange;
use crate::promise::PromiseStatus;
use crate::record::decision::{Decision, FindingId};
use crate::verify::{SignalKind, Status};

#[derive(Serialize)]
pub struct PullRequest {
    pub status: Status,
    /// The heaviest first.
    pub reasons: Vec<Reason>,
    pub source: Source,
    /// Such as `2/4`, where only a part of the checks was run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    pub base: Oid,
    pub merge_base: Option<Oid>,
    pub head: Oid,
    /// The branch that it would be merged into.
    pub target: String,
    /// The findings that wait for a person, the gravest first.
    pub open: Vec<ListedFinding>,
    /// The command that accepts them all.
    pub next: Option<String>,
    pub accepted: Vec<ListedFinding>,
    /// Those on a person's own work, which need no answer.
    pub shown: Vec<ListedFinding>,
    pub requirements: Vec<RequirementResult>,
    pub verdict: Option<HeadVerdict>,
    /// As last found on the head's tree.
    pub promises: Vec<PromiseStatus>,
    pub sessions: Vec<SessionSummary>,
    pub decisions: Vec<Placed>,
    /// Oldest first.
    pub commits: Vec<CommitChange>,
    /// Of the merge base and of the head.
    #[serde(skip)]
    pub trees: (Oid, Oid),
}

/// A decision, with the commit that it is on.
#[derive(Serialize)]
pub struct Placed {
    pub commit: Oid,
    #[serde(flatten)]
    pub decision: Decision,
}

impl PullRequest {
    pub fn of(
        range: &Range,
        mut work: Work,
        checked: Checked,
        required: &[Requirement],
    ) -> Result<Self> {
        let requirements = required.iter().map(|it| it.check(&work, &checked));
        let requirements = requirements.collect::<Result<Vec<_>>>()?;
        let (mut open, mut accepted, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        let redactor = work.store.redactor;
        work.commits.iter_mut().for_each(|change| change.account.mask(redactor));
        for standing in checked.standing {
            let list = match standing.obstacle {
                None => &mut accepted,
                Some(_) if standing.is_open() => &mut open,
                Some(_) => &mut shown,
            };
            list.push(ListedFinding::of(standing, range, &work.commits));
        }

        let tally = SignalKind::tally(open.iter().map(|it| &it.kind));
        let mut reasons = Vec::from_iter(tally.map(Reason::review));
        reasons.extend(checked.reasons);
        for unmet in requirements.iter().filter(|it| !it.met) {
            let why = unmet.why.as_deref().unwrap_or_default();
            reasons.retain(|reason| reason.why != why);
            reasons.push(Reason::review(format!(
                "--require {} is not met: {why}",
                text::label(unmet.requirement)
            )));
        }
        if work.commits.is_empty() {
            let why = format!("the range is empty: {} has every commit of the head", range.target);
            let is_replayed = checked.source == Source::Replay;
            reasons.push(if is_replayed { Reason::note(why) } else { Reason::doubt(why) });
        }
        reasons.sort_by_key(|reason| reason.weight);

        Ok(Self {
            status: status_of(&reasons),
            reasons,
            source: checked.source,
            shard: None,
            base: range.base.id,
            merge_base: range.merge_base.as_ref().map(|it| it.id),
            head: range.head.id,
            target: range.target.clone(),
            next: (!open.is_empty()).then(|| {
                FindingId::accepting(open.iter().map(|it| &it.id), range.branch.as_deref())
            }),
            open,
            accepted,
            shown,
            requirements,
            verdict: checked.verdict,
            promises: checked.promises,
            sessions: summaries(&work.commits),
            decisions: decisions(&work.commits),
            trees: (work.base, work.tree),
            commits: work.commits,
        })
    }

    pub fn meets_requirements(&self) -> bool {
        self.requirements.iter().all(|check| check.met)
    }
}

fn decisions(changes: &[CommitChange]) -> Vec<Placed> {
    let mut placed = Vec::new();
    for CommitChange { account, .. } in changes {
        for answered in &account.decisions {
            placed.push(Placed { commit: account.commit, decision: answered.decision.clone() });
        }
    }
    placed
}
