//! A verdict with its findings: the new ones are kept, the earlier ones are looked for again, and
//! whatever stands is part of the verdict.

use super::answers::AnswerRules;
use super::log::{Log, Uncommitted};
use super::review::Review;
use super::standing::Standing;
use super::work::Work;
use crate::base::error::Result;
use crate::record::decision::FindingId;
use crate::session::{Ledger, questions};
use crate::verify::{Question, Verdict, Verification};

pub struct Verified {
    pub verdict: Verdict,
    /// Those of this change and of earlier ones, the gravest first.
    pub standing: Vec<Standing>,
    /// Those that this change brought about, and did not inherit.
    pub new: Vec<FindingId>,
    /// The branch that it is about, unless that is the one checked out.
    pub branch: Option<String>,
}

/// For the checkout, or the question's branch. The verdict is kept, and so are the findings of an agent's work.
pub fn verify(verification: &Verification, question: &Question) -> Result<Verified> {
    let store = verification.store;
    let rules = AnswerRules { rules: &verification.settings.decisions, target: None };
    let mut verdict = verification.examine(question)?;
    verification.probe(question, &mut verdict)?;
    let then = question.head.map(|id| store.repo.find_commit(id)).transpose()?.flatten();
    let mut work = match &question.branch {
        Some(name) => Work::on_branch(store, rules, then.clone(), Some(name))?,
        None => Work::in_checkout(store, rules, question.tree)?,
    };
    work.agent_commits_the_rest = question.base.is_merge_base;
    let review = Review::of(&work, verification, question, &mut verdict)?;

    let mut entries = Vec::new();
    for finding in &review.mended {
        entries.push(Uncommitted::mended(store.repo, finding.clone(), question.tree)?);
    }
    let is_agents = question.session.is_some();
    for finding in review.found.iter().filter(|it| is_agents || review.was_known(it)) {
        if !review.is_on_record(finding) {
            entries.push(Uncommitted::found(store.repo, finding.clone())?);
        }
    }
    if let Some(name) = &question.branch {
        entries.iter_mut().for_each(|entry| entry.put_on(name));
    }
    // The agent may have gone on to other commits while the replay ran.
    let tips: Vec<_> = then.into_iter().chain(work.tip.clone()).collect();
    Log::add(store, entries, &tips, verification.checkout.tree)?;

    let new = review.new.clone();
    let standing = review.standing(&work)?;
    show_in(&mut verdict, &standing);
    if let Some(session) = &question.session {
        let open = standing.iter().filter(|it| it.is_open());
        let ledger = Ledger::of(session, store.repo.env());
        questions::put(&ledger, open.map(|it| it.finding.unanswered().question()));
    }
    Ok(Verified { verdict: verdict.keep(store)?, standing, new, branch: question.branch.clone() })
}

/// An accepted finding becomes a note, and an open one that the verdict lacks is added to it.
pub(super) fn show_in(verdict: &mut Verdict, standing: &[Standing]) {
    for Standing { finding, answer, obstacle, .. } in standing {
        if let (None, Some(answer)) = (obstacle, answer) {
            verdict.settle(&finding.id, &answer.to_string());
        } else if !verdict.tells_of(&finding.id) {
            let mut signal = finding.signal();
            signal.why += " (still open from earlier)";
            verdict.signals.push(signal);
        }
    }
    verdict.conclude();
}
