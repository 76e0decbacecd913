//! Judges what the author says they did, against git and the source.
//!
//! Such claims are in nearly every message. So one that cannot be told is unchecked, which leaves
//! the status as it is, and one is contradicted only where nothing could have made it true.

mod absence;
mod docs;
mod edit;
mod files;
mod fixes;
mod history;
mod names;
mod reach;
mod session;
#[cfg(test)]
mod tests;
mod wording;
mod work;

use super::ruling::{Ruling, unchecked};
use crate::base::error::Result;
use crate::git::Repo;
use crate::record::WITHHELD;
use crate::verify::claims::{Claim, ClaimKind};
use crate::verify::{Judgement, Question};
pub use history::held_by_git;
pub(super) use session::Doings;
use work::Work;

pub struct Deeds<'a> {
    question: &'a Question,
    doings: Doings,
    /// The change, with all that its session did before.
    own: Work<'a>,
    /// That, and the rest of its branch.
    wider: Work<'a>,
}

impl<'a> Deeds<'a> {
    /// `None` if the question claims none, or if its work cannot be read.
    pub fn of(repo: &'a Repo, question: &'a Question) -> Option<Self> {
        if !question.reading.claims.iter().any(|claim| claim.kind.is_deed()) {
            return None;
        }
        let doings = Doings::of(repo, question).ok()?;
        let own = Work::of(repo, question, &doings).ok()?;
        Some(Self { wider: own.with_its_branch(question).ok()?, own, doings, question })
    }

    /// An object that a partial clone lacks must not cost the whole verdict.
    pub(super) fn judge(&self, claim: &Claim) -> Ruling {
        self.weigh(claim).unwrap_or_else(|error| unchecked(error.to_string()))
    }

    fn weigh(&self, claim: &Claim) -> Result<Ruling> {
        if claim.text == WITHHELD {
            return Ok(unchecked("its words were not published"));
        }
        let ruling = self.judge_on(&self.own, claim)?;
        if ruling.0 != Judgement::Contradicted {
            return Ok(ruling);
        }
        let may_sum_up = !claim.kind.is_about_git() && claim.kind != ClaimKind::WorkDone;
        let is_plainly_false = claim.reported
            && !self.doings.has_other_checkouts
            && absence::is_total(claim, &self.own)?;
        Ok(if claim.implied && !is_plainly_false {
            unchecked(format!("{}, but the words may mean something else", ruling.1))
        } else if self.doings.is_chat && claim.kind != ClaimKind::TreeClean {
            unchecked("the turn changed nothing, and may recall older work")
        } else if may_sum_up && self.judge_on(&self.wider, claim)?.0 != Judgement::Contradicted {
            unchecked("it may be true of earlier work on the branch")
        } else {
            ruling
        })
    }

    fn judge_on(&self, work: &Work, claim: &Claim) -> Result<Ruling> {
        match (claim.kind, claim.subject.as_deref()) {
            (kind, _) if kind.is_about_git() => {
                history::judge(claim, work, self.question, &self.doings)
            }
            (ClaimKind::FileChanged, Some(path)) => files::judge(claim, path, work, &self.doings),
            (ClaimKind::NameChanged, Some(name)) => names::judge(claim, name, work),
            (ClaimKind::DocsUpdated, _) => Ok(docs::judge(claim, work)),
            _ => fixes::judge(claim, work, &self.doings),
        }
    }
}
