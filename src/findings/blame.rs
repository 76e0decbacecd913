//! Whether a finding that no session has put on record is about an agent's work.

use super::by_hand::ByHand;
use super::finding::{Between, Finding};
use super::work::Work;
use crate::base::error::Result;
use crate::verify::SignalKind;

impl Work<'_> {
    /// It is if an agent changed the text that it is bound to. Where nobody did, it goes by its
    /// file, and where nobody changed that either, by the whole work.
    pub(super) fn is_agents(&self, finding: &Finding) -> Result<bool> {
        let repo = self.store.repo;
        let has_agents_work = (self.agent_commits_the_rest && self.tree != self.tip_tree())
            || self.commits.iter().any(|it| it.by_agent && !it.files.is_empty());
        if !has_agents_work {
            return Ok(false);
        }
        let Some(path) = &finding.path else { return Ok(true) };
        let changes = self.changes_to(finding, path)?;
        // If the commits change the file all the same, a merge has taken one side of it whole.
        let committed = Between { repo, base: self.base, tree: self.tip_tree() };
        if changes.is_empty() && committed.changes(path)? {
            return Ok(true);
        }
        if finding.kind != SignalKind::Secret && !self.against(self.base).changes(path)? {
            return Ok(true);
        }
        let (mut has_changed_its_file, mut is_persons_text) = (false, false);
        for (change, is_agents) in changes {
            let has_changed_its_text =
                finding.content_in(repo, change.base)? != finding.content_in(repo, change.tree)?;
            if is_agents && has_changed_its_text {
                return Ok(true);
            }
            has_changed_its_file |= is_agents;
            is_persons_text |= has_changed_its_text;
        }
        Ok(has_changed_its_file && (!is_persons_text || finding.is_a_breakage()))
    }

    /// Each change to a finding's file, and whether an agent has to answer for it.
    fn changes_to(&self, finding: &Finding, path: &String) -> Result<Vec<(Between<'_>, bool)>> {
        let repo = self.store.repo;
        let mut changes = Vec::new();
        for logged in self.commits.iter().filter(|it| it.files.contains(path)) {
            let commit = repo.commit(logged.account.commit)?;
            let change = Between { repo, base: repo.parent_tree(&commit)?, tree: commit.tree };
            let by_hand = ByHand::noted_in(&logged.account.note);
            changes.push((change, logged.by_agent && !by_hand.covers(finding, change)?));
        }
        let rest = self.against(self.tip_tree());
        if self.agent_commits_the_rest && rest.changes(path)? {
            changes.push((rest, !self.uncommitted_by_hand()?.covers(finding, rest)?));
        }
        Ok(changes)
    }

    fn uncommitted_by_hand(&self) -> Result<&ByHand> {
        if let Some(known) = self.by_hand.get() {
            return Ok(known);
        }
        let seen = ByHand::seen_in(self.against(self.tip_tree()), self.store.redactor)?;
        Ok(self.by_hand.get_or_init(|| seen))
    }
}
