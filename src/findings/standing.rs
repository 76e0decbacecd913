//! The findings that a piece of work has now, each with its answer.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::answers::OpenReason;
use super::finding::{Between, Finding, TestReplay, gravest_first};
use super::log::Sighting;
use super::secrets;
use super::work::Work;
use crate::base::error::Result;
use crate::gate::Policy;
use crate::git::Oid;
use crate::record::decision::{Answer, Decision, FindingId};
use crate::verify::SignalKind;

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    #[serde(flatten)]
    pub finding: Finding,
    pub answer: Option<Decision>,
    /// `None` once a person has accepted it.
    pub obstacle: Option<OpenReason>,
    /// Otherwise it is about a person's own work, and is only shown.
    pub by_agent: bool,
    /// A replay showed it on an earlier tree, and none has looked for it since.
    pub unchecked: bool,
    /// What this tree says of one that is `unchecked`.
    #[serde(skip)]
    pub(super) since: Since,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Since {
    /// A replay of this tree shows it, or the diff does.
    StillShown,
    SameText,
    ChangedText,
}

impl Standing {
    /// Whether a person has yet to accept it.
    pub fn is_open(&self) -> bool {
        (self.by_agent || self.finding.is_a_breakage()) && self.obstacle.is_some()
    }

    /// As `is_open`, but an answer that an agent relayed lets work go on.
    pub fn is_in_the_way(&self) -> bool {
        self.is_open() && self.obstacle != Some(OpenReason::Relayed)
    }

    /// Whether there is reason to think it mended, so that a commit leaves it to the next replay.
    pub fn may_be_mended(&self, has_suite_passed: bool) -> bool {
        self.since == Since::ChangedText || (self.since == Since::SameText && has_suite_passed)
    }

    /// To follow its summary, which may no longer be true.
    pub fn age(&self) -> &'static str {
        if self.unchecked { " [found before the latest edits]" } else { "" }
    }

    /// What it is, where, and what has been said to it.
    pub fn line(&self) -> String {
        let mut line = self.finding.summary();
        if let Some(place) = self.finding.place()
            && !self.finding.path.as_ref().is_some_and(|path| line.contains(path))
        {
            line += &format!(" ({place})");
        }
        match (&self.answer, self.obstacle) {
            (_, Some(OpenReason::Stale)) => format!("{line}; changed since it was accepted"),
            (Some(answer), reason) if reason != Some(OpenReason::Open) => {
                format!("{line}; {answer}")
            }
            _ => line,
        }
    }
}

impl Work<'_> {
    /// All that is on record, and all that shows since the base with no run. The gravest is first.
    pub fn standing(&self, policy: &Policy) -> Result<Vec<Standing>> {
        let whole = self.against(self.base);
        let mut found = whole.by_rules(policy)?;
        found.extend(whole.in_the_diff(self.store.redactor)?);
        found.extend(self.committed_secrets()?);
        self.with_decided(self.without_cleared(found))
    }

    /// As `with_found`, with those too that are known only by a decision.
    pub(super) fn with_decided(&self, mut found: Vec<Finding>) -> Result<Vec<Standing>> {
        let decided = self.against(self.base).decided_in(&self.commits, self.store.redactor)?;
        let decided_ids: Vec<_> = decided.iter().map(|it| it.id.clone()).collect();
        found.extend(decided);
        let mut standing = self.with_found(found)?;
        // Whoever made the change, a question that was put on record wants its answer.
        for it in &mut standing {
            it.by_agent |= decided_ids.contains(&it.finding.id);
        }
        Ok(standing)
    }

    /// A replay can clear what the diff alone suggests, such as a test that only moved.
    pub(super) fn without_cleared(&self, mut found: Vec<Finding>) -> Vec<Finding> {
        let latest = self.latest_sightings();
        found.retain(|finding| {
            let cleared = latest.get(&finding.id).filter(|it| it.mended && !it.finding.needs_run);
            cleared.is_none_or(|it| it.finding.content != finding.content)
        });
        found
    }

    /// What is on record and not mended, together with some that were found in this whole work.
    pub fn with_found(&self, found: Vec<Finding>) -> Result<Vec<Standing>> {
        let recorded = self.recorded()?;
        let recorded_ids: Vec<_> = recorded.iter().map(|it| it.id.clone()).collect();
        let in_the_diff: Vec<_> =
            found.iter().filter(|it| !it.needs_run).map(|it| it.id.clone()).collect();
        let mut standing = Vec::new();
        for finding in gravest_first(found.into_iter().chain(recorded).collect()) {
            let by_agent = recorded_ids.contains(&finding.id) || self.is_agents(&finding)?;
            let mut judged = self.judged(finding, by_agent)?;
            if in_the_diff.contains(&judged.finding.id) {
                judged.since = Since::StillShown;
            }
            standing.push(judged);
        }
        Ok(standing)
    }

    pub(super) fn judged(&self, mut finding: Finding, by_agent: bool) -> Result<Standing> {
        let (mut answer, mut obstacle) =
            self.answer_rules.judge(&finding, &self.answers, self.store.repo)?;
        if matches!(obstacle, Some(OpenReason::Undecided | OpenReason::Stale)) {
            if let Some(observed) = self.by_precedent(&finding)? {
                (answer, obstacle) = (Some(observed), None);
            } else if let Some(accepted) = self.acceptance_of_failure(&finding)? {
                obstacle = self.answer_rules.obstacle(&accepted);
                answer = Some(accepted);
            }
        }
        if finding.kind == SignalKind::LostTest {
            // A second yes is for whatever has become of it, so that every red has an answer.
            let is_spare = obstacle.is_some() && self.is_seen_to_hold(&finding);
            finding.replayed = is_spare.then_some(TestReplay::StillHolds);
        }
        answer.iter_mut().for_each(|answer| answer.mask(self.store.redactor));
        let repo = self.store.repo;
        let is_taken_in = finding.is_taken_in_by(repo, self.tip_tree());
        let unchecked = is_taken_in || (finding.needs_run && finding.tree != self.tree);
        let since = if is_taken_in {
            Since::ChangedText
        } else if !unchecked {
            Since::StillShown
        } else if finding.content_in(repo, finding.tree).is_ok_and(|it| it != finding.content) {
            Since::ChangedText
        } else {
            Since::SameText
        };
        if secrets::is_gone(&finding, repo, self.tree) {
            self.point_to_history(&mut finding)?;
        }
        Ok(Standing { finding, answer, obstacle, by_agent, unchecked, since })
    }

    /// A yes to a test's failure is a yes to the new behaviour, and so to the test that expects it.
    fn acceptance_of_failure(&self, finding: &Finding) -> Result<Option<Decision>> {
        let repo = self.store.repo;
        if finding.replayed != Some(TestReplay::Updated) {
            return Ok(None);
        }
        let base = if repo.has(finding.base) { finding.base } else { self.base };
        let failure = self.against(base).failure_of(finding).on(repo, base)?;
        let (answer, obstacle) = self.answer_rules.judge(&failure, &self.answers, repo)?;
        Ok(answer.filter(|it| it.answer == Answer::Accepted && obstacle != Some(OpenReason::Stale)))
    }

    fn is_seen_to_hold(&self, lost: &Finding) -> bool {
        self.latest_sightings().get(&lost.id).is_some_and(|Sighting { finding, .. }| {
            finding.tree == self.tree && finding.replayed == Some(TestReplay::StillHolds)
        })
    }

    /// For a secret that its file no longer has.
    fn point_to_history(&self, secret: &mut Finding) -> Result<()> {
        let mut adding = self.secrets_by_commit()?;
        adding.retain(|(_, it)| it.id == secret.id);
        if let (Some((first, _)), Some(path)) = (adding.last(), &secret.path) {
            secret.why = format!(
                "what looks like a secret is gone from {path}, but remains in the history, in \
                 commit {}: rewrite that commit, or replace the secret and accept this",
                first.short()
            );
        }
        Ok(())
    }

    pub(super) fn against(&self, base: Oid) -> Between<'_> {
        Between { repo: self.store.repo, base, tree: self.tree }
    }

    /// Those on record that this tree may still show, with its content.
    pub(super) fn recorded(&self) -> Result<Vec<Finding>> {
        let repo = self.store.repo;
        let mut shown_against = HashMap::new();
        let mut recorded = Vec::new();
        for Sighting { finding, .. } in
            self.latest_sightings().into_values().filter(|it| !it.mended)
        {
            let now = finding.clone().on(repo, self.tree)?;
            if finding.needs_run {
                if !self.has_undone(finding)? && !self.has_made_good(finding)? {
                    recorded.push(now);
                }
            } else if self.is_committed_secret(finding)
                || (!repo.has(finding.base) && now.content == finding.content)
            {
                recorded.push(now);
            } else {
                let base = if repo.has(finding.base) { finding.base } else { self.base };
                if let Entry::Vacant(unknown) = shown_against.entry(base) {
                    unknown.insert(self.against(base).in_the_diff(self.store.redactor)?);
                }
                recorded
                    .extend(shown_against[&base].iter().find(|it| it.id == finding.id).cloned());
            }
        }
        Ok(recorded)
    }

    pub(super) fn latest_sightings(&self) -> BTreeMap<FindingId, &Sighting> {
        let mut all: Vec<_> = self.on_commits.iter().chain(&self.uncommitted).collect();
        all.sort_by_key(|sighting| sighting.seen_at);
        all.into_iter().map(|sighting| (sighting.finding.id.clone(), sighting)).collect()
    }

    /// Whether every file that its change touched is as it was before.
    pub(super) fn has_undone(&self, finding: &Finding) -> Result<bool> {
        let repo = self.store.repo;
        if finding.tree == self.tree || !repo.has(finding.base) || !repo.has(finding.tree) {
            return Ok(false);
        }
        let touched = repo.changed_paths(finding.base, finding.tree)?;
        let differing = repo.changed_paths(finding.base, self.tree)?;
        Ok(!touched.is_empty() && !touched.iter().any(|path| differing.contains(path)))
    }

    fn is_committed_secret(&self, finding: &Finding) -> bool {
        finding.kind == SignalKind::Secret
            && self.on_commits.iter().any(|it| it.finding.id == finding.id)
    }

    /// The history keeps them, whatever a later commit does. The latest comes first.
    pub fn committed_secrets(&self) -> Result<Vec<Finding>> {
        Ok(self.secrets_by_commit()?.into_iter().map(|(_, finding)| finding).collect())
    }

    fn secrets_by_commit(&self) -> Result<Vec<(Oid, Finding)>> {
        let repo = self.store.repo;
        let mut found = Vec::new();
        for change in self.commits.iter().rev() {
            let commit = repo.commit(change.account.commit)?;
            let added = if change.is_merge {
                secrets::added_by_merge(repo, &commit, &change.files, self.store.redactor)?
            } else {
                let between = Between { repo, base: repo.parent_tree(&commit)?, tree: commit.tree };
                secrets::added(between, self.store.redactor)?
            };
            for mut finding in added {
                finding.evidence.push(format!("commit {} holds it", commit.id.short()));
                found.push((commit.id, finding));
            }
        }
        Ok(found)
    }
}
