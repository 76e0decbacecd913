//! Findings that are known only by a decision on a commit.

use std::path::Path;

use super::finding::{Between, Finding};
use crate::base::error::Result;
use crate::notes::history::CommitChange;
use crate::record::decision::{Answer, Decision};
use crate::redact::Redactor;
use crate::verify::SignalKind;

/// How the name of a path rule's finding, or of a provider's, starts.
const BY_A_RULE: [&str; 3] = ["edit ", "route ", "remove route "];

impl Between<'_> {
    /// The rule that asked may be a provider, or one that only the author has.
    pub fn decided_in(self, commits: &[CommitChange], redactor: &Redactor) -> Result<Vec<Finding>> {
        let mut found = Vec::new();
        for answered in commits.iter().flat_map(|change| &change.account.decisions) {
            let decision = &answered.decision;
            let is_by_a_rule = BY_A_RULE.iter().any(|start| decision.finding.starts_with(start));
            if is_by_a_rule && decision.answer != Answer::Observed {
                found.extend(self.decided_by(decision, redactor)?);
            }
        }
        Ok(found)
    }

    /// `None` if its file is as the base has it.
    fn decided_by(self, decision: &Decision, redactor: &Redactor) -> Result<Option<Finding>> {
        let why = "a rule asked about it when it was committed".to_owned();
        let name = redactor.text(&decision.finding);
        let finding = self.finding(SignalKind::PathRule, &name, why).of(decision);
        let path = decision.path.as_deref().or(decision.finding.strip_prefix("edit "));
        let Some(path) = path.map(Path::new) else { return Ok(Some(finding)) };
        // Anyone can write a trailer, and it need not name a file.
        let entry_in = |tree| self.repo.entry_at(tree, path).ok().flatten();
        if entry_in(self.base) == entry_in(self.tree) {
            return Ok(None);
        }
        self.in_file(path, finding).map(Some)
    }
}
