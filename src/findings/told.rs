//! The findings that a kept verdict tells of, which need not be on record themselves.

use super::finding::{Between, Finding, gravest_first};
use super::of_verdict::evidence_in;
use super::secrets;
use super::standing::Standing;
use super::work::Work;
use crate::base::error::Result;
use crate::verify::{Judgement, SignalKind, Verdict};

impl Work<'_> {
    /// Adds the findings of a kept verdict to those that stand, and settles in it those that need no
    /// answer any more.
    pub fn take_in(&self, verdict: &mut Verdict, standing: &mut Vec<Standing>) -> Result<()> {
        let mut found = Vec::new();
        for finding in self.told_by(verdict)? {
            let is_known = standing.iter().any(|it| it.finding.id == finding.id);
            let may_stand = finding.tree == self.tree
                || (finding.needs_run
                    && !self.latest_sightings().contains_key(&finding.id)
                    && !self.has_undone(&finding)?);
            if may_stand && !is_known {
                found.push(finding.on(self.store.repo, self.tree)?);
            }
        }
        if !found.is_empty() {
            for mut new in self.with_found(found)? {
                new.by_agent |= new.finding.kind == SignalKind::FalseClaim
                    || new.finding.kind.is_about_the_checkout();
                if standing.iter().all(|it| it.finding.id != new.finding.id) {
                    standing.push(new);
                }
            }
            standing.sort_by_key(|it| it.finding.rank());
        }
        settle_in(verdict, standing);
        Ok(())
    }

    /// Those whose names can be told again. A verdict of the first release gains their ids.
    pub(super) fn told_by(&self, verdict: &mut Verdict) -> Result<Vec<Finding>> {
        self.note_deeds_done_since(verdict)?;
        let repo = self.store.repo;
        let base = verdict.base_tree.filter(|&tree| repo.has(tree)).unwrap_or(self.base);
        let change = Between { repo, base, tree: verdict.tree };
        let mut found = Vec::new();
        if !repo.has(verdict.tree) {
            return Ok(found);
        }
        let mut past_secrets = Vec::new();
        for signal in verdict.signals.iter_mut().filter(|it| it.is_a_finding()) {
            // A kept signal no longer says which promise it is about.
            if let (SignalKind::BrokenPromise, Some(id)) = (&signal.kind, &signal.finding) {
                signal.promise = change.broken_promise(id).and_then(|it| it.promise);
            }
            // Anyone can push a note, and it need not name a file that can be read.
            let Ok(mut finding) = change.of_signal(signal) else { continue };
            // Only the commits can tell whether the history still holds it.
            if secrets::is_gone(&finding, repo, verdict.tree) {
                past_secrets.push(finding.id);
                continue;
            }
            finding.needs_run = finding.kind.needs_a_run();
            if let Some(failure) = verdict.failures.iter().find(|it| it.test == signal.test) {
                finding.evidence = evidence_in(failure);
            }
            if *signal.finding.get_or_insert_with(|| finding.id.clone()) == finding.id {
                found.push(finding);
            }
        }
        for id in past_secrets {
            if self.committed_secrets()?.iter().all(|it| it.id != id)
                && self.recorded()?.iter().all(|it| it.id != id)
            {
                verdict.settle(&id, "no commit of the branch holds it any more");
                verdict.conclude();
            }
        }
        let is_old = verdict.suite.is_none();
        for judged in verdict.claims.iter_mut() {
            if judged.judgement == Judgement::Contradicted && (is_old || judged.finding.is_some()) {
                let finding = change.of_claim(judged);
                judged.finding = Some(finding.id.clone());
                found.push(finding);
            }
        }
        Ok(gravest_first(found))
    }
}

/// Makes notes of the findings that a person has accepted, and of those in a person's own work.
pub fn settle_in(verdict: &mut Verdict, standing: &[Standing]) {
    let settled: Vec<_> =
        standing.iter().filter(|it| !it.is_open() && verdict.tells_of(&it.finding.id)).collect();
    for Standing { finding, answer, obstacle, .. } in &settled {
        let why = match (answer, obstacle) {
            (Some(answer), None) => answer.to_string(),
            _ => "a person's own work".into(),
        };
        verdict.settle(&finding.id, &why);
    }
    if !settled.is_empty() {
        verdict.conclude();
    }
}
