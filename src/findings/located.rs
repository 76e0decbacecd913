//! A finding that can be answered, with the place where its answer will be found again.

use std::path::PathBuf;

use super::answers::OpenReason;
use super::finding::Finding;
use super::log::{Log, Sighting};
use super::standing::Standing;
use super::work::Work;
use crate::base::error::Result;
use crate::git::{Commit, Oid, Repo};
use crate::record::decision::{Answer, Decision};
use crate::record::{Note, Store};
use crate::verify::SignalKind;

#[derive(Clone)]
pub struct Located {
    pub standing: Standing,
    /// `None` for the checkout in which the command runs.
    pub elsewhere: Option<String>,
    home: Home,
}

#[derive(Clone)]
enum Home {
    Commit(Commit),
    /// The worktree whose commit it waits for.
    Worktree(PathBuf),
}

impl Located {
    /// The answer that it has for its present content.
    pub fn answer_so_far(&self) -> Option<&Decision> {
        let Standing { answer, obstacle, .. } = &self.standing;
        let is_answer = |it: &&Decision| !matches!(it.answer, Answer::Open | Answer::Observed);
        if *obstacle == Some(OpenReason::Stale) { None } else { answer.as_ref().filter(is_answer) }
    }

    /// `None` while its work is uncommitted.
    pub fn commit(&self) -> Option<Oid> {
        match &self.home {
            Home::Commit(commit) => Some(commit.id),
            Home::Worktree(_) => None,
        }
    }

    pub fn answer(&self, decision: &Decision, store: Store) -> Result<()> {
        match &self.home {
            Home::Commit(commit) => store.add_to_commit(commit, decision, Vec::new()).map(drop),
            Home::Worktree(root) => {
                Log::change(&Repo::containing(root, store.repo.env())?, |log| {
                    log.answers.retain(|(_, old)| old.question() != decision.question());
                    log.answers.push((self.standing.finding.clone(), decision.clone()));
                    Ok(())
                })
            }
        }
    }
}

impl Work<'_> {
    pub fn locate(&self, standing: Standing) -> Result<Located> {
        let home = match self.commit_holding(&standing.finding)? {
            Some(commit) => Home::Commit(commit),
            None => Home::Worktree(self.store.repo.work_tree()?.to_owned()),
        };
        Ok(Located { standing, elsewhere: None, home })
    }

    /// Records a person's answer: on the commit that has what was answered for, or until one has.
    pub fn answer(&self, finding: &Finding, decision: &Decision) -> Result<()> {
        self.locate(self.judged(finding.clone(), true)?)?.answer(decision, self.store)
    }

    /// The commands that its commits told of, and that nobody has answered for.
    pub fn open_commands(&self) -> impl Iterator<Item = (Oid, &Decision)> {
        let accounts = self.commits.iter().map(|change| &change.account);
        let all = accounts.flat_map(|it| it.decisions.iter().map(|of| (it.commit, &of.decision)));
        all.filter(|(_, decision)| decision.is_open() && decision.is_about_a_command())
    }

    /// The one that brought it, so that a cherry-pick takes both and a dropped tip loses neither.
    fn commit_holding(&self, finding: &Finding) -> Result<Option<Commit>> {
        let repo = self.store.repo;
        let is_seen = |it: &Sighting| !it.mended && it.finding.id == finding.id;
        let Some(tip) = &self.tip else { return Ok(None) };
        if self.uncommitted.iter().any(is_seen)
            || finding.content_in(repo, tip.tree)? != finding.content
        {
            return Ok(None);
        }
        // What broke a test is not the commit that wrote it, which may be another pull request's.
        let origin = if finding.is_a_breakage() { None } else { self.origin_of(finding)? };
        for change in &self.commits[origin.unwrap_or(0)..] {
            if change.account.note.bodies().any(|(_, it)| is_seen(&it)) {
                return repo.commit(change.account.commit).map(Some);
            }
        }
        if let Some(origin) = origin {
            return repo.commit(self.commits[origin].account.commit).map(Some);
        }
        let may_be_committed = !self.commits.is_empty() && finding.kind != SignalKind::Secret;
        let is_committed =
            may_be_committed || self.tree == tip.tree || self.on_commits.iter().any(is_seen);
        Ok(is_committed.then(|| tip.clone()))
    }

    /// Which of the commits last gave it the content that an answer is bound to.
    fn origin_of(&self, finding: &Finding) -> Result<Option<usize>> {
        let repo = self.store.repo;
        let Some(path) = &finding.path else { return Ok(None) };
        let mut secrets = Vec::new();
        if finding.kind == SignalKind::Secret {
            secrets = self.committed_secrets()?;
            secrets.retain(|it| (&it.id, &it.content) == (&finding.id, &finding.content));
        }
        let has_it = |tree| Ok(finding.content_in(repo, tree)? == finding.content);
        for (index, change) in self.commits.iter().enumerate().rev() {
            if !change.files.contains(path) {
                continue;
            }
            let commit = repo.commit(change.account.commit)?;
            if secrets.iter().any(|it| it.tree == commit.tree)
                || (has_it(commit.tree)? && !has_it(repo.parent_tree(&commit)?)?)
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

impl Finding {
    pub fn is_noted_in(&self, note: &Note) -> bool {
        note.bodies::<Sighting>().any(|(_, it)| it.finding.id == self.id && !it.mended)
    }
}

/// The findings that a commit's note tells of, with the content that the commit has.
pub fn noted_on(repo: &Repo, commit: &Commit, note: &Note) -> Result<Vec<Finding>> {
    let mut found = Vec::<Finding>::new();
    for (_, Sighting { finding, mended, .. }) in note.bodies() {
        found.retain(|earlier| earlier.id != finding.id);
        if !mended {
            found.push(finding.on(repo, commit.tree)?);
        }
    }
    Ok(found)
}
