//! What is known of a range, and how the record alone tells it.

use serde::Serialize;

use super::covered::Covered;
use super::reason::Reason;
use super::verdict::{HeadVerdict, NO_VERDICT, cure, named, needs_no_suite};
use crate::base::error::Result;
use crate::findings::{Standing, Work};
use crate::gate::Policy;
use crate::git::CheckoutState;
use crate::promise::{self, Circumstances, Present, PromiseState, PromiseStatus};
use crate::record::Records;
use crate::verify::{SignalKind, Status};

#[derive(Default)]
pub struct Checked {
    pub source: Source,
    /// The gravest first.
    pub standing: Vec<Standing>,
    pub verdict: Option<HeadVerdict>,
    /// Why the verdicts on record do not speak for the whole range, their findings aside.
    pub doubt: Option<String>,
    /// On the head's tree.
    pub promises: Vec<PromiseStatus>,
    /// Those that no finding gives.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    #[default]
    Record,
    Replay,
}

impl Checked {
    /// It runs nothing.
    pub fn on_record(work: &Work, policy: &Policy) -> Result<Self> {
        let standing = work.standing(policy)?;
        let promises = promises_of(work, &standing, None)?;
        let mut checked = Self { standing, promises, ..Self::default() };
        checked.read_verdicts(work)?;
        checked.follow_verdicts(work)?;
        checked.weigh_verdict(work)?;
        checked.weigh_promises(work)?;
        Ok(checked)
    }

    /// A person's own `verify` records no findings, and nor did the first release. So verdicts are
    /// read for theirs, from the head back to the last one that replayed the suite.
    fn read_verdicts(&mut self, work: &Work) -> Result<()> {
        let records = Records::open(work.store.repo)?;
        let evidence = work.commits.iter().rev().flat_map(|change| &change.account.evidence);
        let earlier = evidence.filter(|it| !it.stale && it.tree != work.tree).map(|it| it.tree);
        for tree in [work.tree].into_iter().chain(earlier) {
            let found = HeadVerdict::on_record(&records.of_tree(tree)?, work, &mut self.standing)?;
            let Some(found) = found else { continue };
            let is_enough = found.seal.is_verified() && found.ran_the_suite();
            if tree == work.tree {
                self.verdict = Some(found);
            }
            if is_enough {
                break;
            }
        }
        Ok(())
    }

    /// A verdict may have measured one turn only, and so they are followed back to the merge base.
    fn follow_verdicts(&mut self, work: &Work) -> Result<()> {
        let records = Records::open(work.store.repo)?;
        let Covered { trees, gaps, already_failing } = Covered::of(work, &records)?;
        let mut before_docs = None;
        for (index, &tree) in trees.iter().enumerate().filter(|(_, tree)| **tree != work.tree) {
            let known: Vec<_> = self.standing.iter().map(|it| it.finding.id.clone()).collect();
            let found = HeadVerdict::on_record(&records.of_tree(tree)?, work, &mut self.standing)?;
            if index == 0 {
                before_docs = found;
            } else {
                // The last one shows what fails now, but not what was done to the tests before it.
                self.standing.retain(|Standing { finding, .. }| {
                    known.contains(&finding.id) || finding.kind.is_about_a_changed_test()
                });
            }
        }
        let uncovered = (!gaps.is_empty())
            .then(|| format!("no verdict covers {}; {}", named(&gaps), cure(work)));
        self.doubt = match before_docs.as_ref().or(self.verdict.as_ref()) {
            Some(last) => last.doubt(work, &self.standing, &already_failing).or(uncovered),
            None if gaps.len() < work.commits.len() => uncovered.or(Some(NO_VERDICT.into())),
            None => Some(NO_VERDICT.into()),
        };
        Ok(())
    }

    fn weigh_verdict(&mut self, work: &Work) -> Result<()> {
        if let Some(head) = &self.verdict
            && head.verdict.status == Status::ReviewRequired
        {
            if !self.standing.iter().any(Standing::is_open) {
                let why = format!("the head's verdict is {}", head.verdict.headline());
                self.reasons.push(Reason::review(why));
            }
            return Ok(());
        }
        match (&self.doubt, needs_no_suite(work)?) {
            (Some(_), Some(why)) => {
                self.reasons.push(Reason::note(format!("{why}, which takes no suite")));
            }
            (Some(why), None) if !work.commits.is_empty() => self.reasons.push(Reason::doubt(why)),
            _ => {}
        }
        Ok(())
    }

    fn weigh_promises(&mut self, work: &Work) -> Result<()> {
        let has_failed = |it: &&PromiseStatus| {
            it.result == PromiseState::Fail && (it.own_verifier_failed || !it.detail.is_empty())
        };
        let failed: Vec<_> = self.promises.iter().filter(has_failed).collect();
        if failed.is_empty() {
            return Ok(());
        }
        let on_base = promise::known_broken(work.store.repo, work.base)?;
        for PromiseStatus { id, title, verifiers, .. } in failed {
            let is_listed = self.standing.iter().any(|Standing { finding, .. }| {
                finding.kind == SignalKind::BrokenPromise
                    && finding.name.strip_prefix("promise ") == Some(id)
            });
            let is_optional = !verifiers.is_empty() && verifiers.iter().all(|it| !it.blocking);
            let why = format!("the promise \"{title}\" fails");
            if on_base.contains(title) {
                self.reasons.push(Reason::note(why + ", as it does on the base"));
            } else if is_optional {
                self.reasons.push(Reason::note(why + ", and does not block"));
            } else if !is_listed {
                self.reasons.push(Reason::review(why));
            }
        }
        Ok(())
    }
}

/// Those of the head. One that the range weakens is not green until a person accepts that.
pub(super) fn promises_of(
    work: &Work,
    standing: &[Standing],
    checkout: Option<&CheckoutState>,
) -> Result<Vec<PromiseStatus>> {
    let unaccepted = standing.iter().filter(|it| it.obstacle.is_some()).map(|it| &it.finding);
    let weakenings = unaccepted.filter(|it| it.kind == SignalKind::WeakenedPromise);
    let weakenings: Vec<_> = weakenings.map(|it| (it.name.clone(), it.why.clone())).collect();
    let now = Circumstances::new(work.store.repo, checkout);
    let present = Present { circumstances: Some(&now), weakenings: Some(&weakenings) };
    present.results(work.store.repo, work.tree)
}
