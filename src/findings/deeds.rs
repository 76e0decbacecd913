//! Findings about what an agent said it did. Doing it mends them.

use super::finding::Finding;
use super::work::Work;
use crate::base::error::Result;
use crate::git::Repo;
use crate::verify::claims::{Claim, ClaimKind};
use crate::verify::{Judgement, Question, Verdict, held_by_git};

impl Finding {
    pub(super) fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.claim.iter().chain(&self.further_claims)
    }

    /// Whether it is a false claim of a commit, a push or a clean tree.
    pub fn is_about_git(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.kind.is_about_git())
    }

    pub fn is_mended_by_a_push(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.kind == ClaimKind::Pushed)
    }

    /// All false deeds of one kind are one finding, which stands until each is done.
    pub(super) fn take_on_deeds_of(&mut self, other: &Self) {
        for claim in other.claims().filter(|it| it.kind.is_deed() && !it.kind.is_about_git()) {
            if self.claims().all(|known| (&known.subject, known.act) != (&claim.subject, claim.act))
            {
                self.further_claims.push(claim.clone());
            }
        }
    }

    /// One about git is found against what git held then, since the files need not change.
    pub(super) fn rebase_on_git(&mut self, repo: &Repo, question: &Question) -> Result<()> {
        if let Some(claim) = self.claim.as_ref().filter(|it| it.kind.is_about_git()) {
            let head = question.head.map(|id| repo.find_commit(id)).transpose()?.flatten();
            self.base = held_by_git(repo, claim.kind, head.as_ref())?;
        }
        Ok(())
    }
}

impl Work<'_> {
    /// Whether git has since taken some of what a finding says it lacked. That needs no replay.
    pub(super) fn has_made_good(&self, finding: &Finding) -> Result<bool> {
        let repo = self.store.repo;
        let Some(claim) = finding.claim.as_ref().filter(|it| it.kind.is_about_git()) else {
            return Ok(false);
        };
        // Work that is up for merging, or that another clone has, was committed and pushed.
        let is_shared = finding.is_mended_by_a_push() && self.answer_rules.target.is_some();
        if is_shared || !repo.has(finding.base) || !repo.has(finding.tree) {
            return Ok(true);
        }
        let held = if self.agent_commits_the_rest && claim.kind != ClaimKind::Pushed {
            self.tree
        } else {
            held_by_git(repo, claim.kind, self.tip.as_ref())?
        };
        let lacked = repo.changed_paths(finding.base, finding.tree)?;
        let taken = repo.changed_paths(finding.base, held)?;
        Ok(taken.iter().any(|path| lacked.is_empty() || lacked.contains(path)))
    }

    /// A commit or a push leaves the tree as it is, and so the verdict on it has to be told.
    pub(super) fn note_deeds_done_since(&self, verdict: &mut Verdict) -> Result<()> {
        let repo = self.store.repo;
        let sightings = self.latest_sightings();
        let mut is_changed = false;
        for judged in verdict.claims.iter_mut().filter(|it| it.claim.kind.is_about_git()) {
            let Some(id) = &judged.finding else { continue };
            let is_done = match sightings.get(id) {
                Some(sighting) => self.has_made_good(&sighting.finding)?,
                None => {
                    judged.claim.subject.is_none()
                        && held_by_git(repo, judged.claim.kind, self.tip.as_ref())? == verdict.tree
                }
            };
            if is_done {
                (judged.judgement, judged.finding) = (Judgement::Supported, None);
                judged.why = "it was not so then, and has been done since".into();
                is_changed = true;
            }
        }
        if is_changed {
            verdict.conclude();
        }
        Ok(())
    }
}
