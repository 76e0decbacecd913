//! What an agent's commit has to answer for beside the rules, and how that gets onto the commit.

use super::by_hand::ByHand;
use super::finding::{Between, Finding};
use super::log::Sighting;
use super::own_tests::OwnTests;
use super::standing::Standing;
use super::work::Work;
use crate::base::env;
use crate::base::error::Result;
use crate::git::{Commit, Oid};
use crate::record::{Note, Store};
use crate::verify::{self, Merge, Signal, SignalKind, by_hand};

impl Work<'_> {
    /// Those that the uncommitted changes show with no run, for an agent that is about to commit them.
    pub fn in_uncommitted_diff(&self) -> Result<Vec<Finding>> {
        self.brought_since(self.tip_tree())
    }

    /// What an agent's change from `base` shows with no run.
    pub fn brought_since(&self, base: Oid) -> Result<Vec<Finding>> {
        let (repo, change) = (self.store.repo, self.against(base));
        let own_tests = OwnTests::read(repo);
        let mut found = change.known_broken_promises()?;
        let shown = self.without_cleared(change.in_the_diff(self.store.redactor)?);
        if shown.is_empty() {
            return Ok(found);
        }
        let by_hand = ByHand::seen_in(change, self.store.redactor)?;
        for finding in shown {
            if !own_tests.excuse(&finding, repo, self.base)? && !by_hand.covers(&finding, change)? {
                found.push(finding);
            }
        }
        Ok(found)
    }

    /// The tests that the other side of a merge has added, and that its result lacks.
    pub fn dropped_by(&self, merge: &Merge) -> Result<Vec<Finding>> {
        let (repo, change) = (self.store.repo, self.against(merge.theirs));
        let added = verify::losses_of_added_tests(repo, merge.ancestor, merge.theirs)?;
        let mut found = Vec::new();
        for signal in by_hand::about_changed_tests(repo, merge.theirs, self.tree)? {
            let is_same = |it: &Signal| (&it.test, &it.path) == (&signal.test, &signal.path);
            if signal.line.is_some_and(|it| it.in_base) && added.iter().any(is_same) {
                let test = signal.test.as_deref().unwrap_or_default();
                let why = format!("{test} came with the merge, and is gone from its result");
                let mut finding =
                    change.of_signal(&Signal { kind: SignalKind::LostTest, why, ..signal })?;
                // The diff alone would take the branch's own new tests for its replacement.
                finding.needs_run = true;
                found.push(finding);
            }
        }
        Ok(found)
    }

    /// Those that no record would tell of, if they were committed now.
    pub fn unrecorded(&self, mut found: Vec<Finding>) -> Result<Vec<Finding>> {
        if !found.is_empty() {
            let recorded = self.recorded()?;
            // A secret's record goes only onto a commit with the very file that it was seen in.
            found.retain(|finding| {
                finding.kind == SignalKind::Secret || !recorded.iter().any(|it| it.id == finding.id)
            });
        }
        Ok(found)
    }

    /// How a finding about an agent's work stands here.
    pub fn standing_of(&self, finding: Finding) -> Result<Standing> {
        self.judged(finding, true)
    }
}

/// Records on an agent's new commit what its card has found, and learns the tests that it adds.
pub fn note_agents_commit(store: Store, commit: &Commit, found: &[Finding]) -> Result<()> {
    let repo = store.repo;
    if !found.is_empty() {
        let note = Note::of_commit(repo, commit.id)?;
        let is_noted = |finding: &Finding| {
            note.bodies::<Sighting>().any(|(_, it)| {
                !it.mended && it.finding.id == finding.id && it.finding.content == finding.content
            })
        };
        let branch = repo.checked_out_branch()?;
        let mut sightings = Vec::new();
        for finding in found.iter().filter(|it| !is_noted(it)).cloned() {
            let branch = branch.clone();
            sightings.push(Sighting { finding, mended: false, branch, seen_at: env::now() });
        }
        store.add_all_to_commit(commit, &sightings, Vec::new())?;
    }
    if commit.parents.len() > 1 {
        return Ok(());
    }
    OwnTests::read(repo).learn(Between { repo, base: repo.parent_tree(commit)?, tree: commit.tree })
}
