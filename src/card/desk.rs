//! Findings, answers and consents on their way to a commit: one file for each checkout.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::checkpoint::Passed;
use super::finding::{Finding, Stage};
use super::vows::Showing;
use crate::config::{self, Config, Decisions};
use crate::env::Env;
use crate::error::Result;
use crate::files;
use crate::git::{Oid, Repo};
use crate::redact::Redactor;

/// Answers outlive their commit, for when it is amended or made again.
const MAX_KEPT_ANSWERS: usize = 500;
const MAX_KEPT_SHOWINGS: usize = 20;

pub struct Desk<'a> {
    pub env: &'a Env,
    /// `None` outside a checkout, where commands can still need a yes.
    pub repo: Option<&'a Repo>,
    pub path: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Papers {
    pub findings: Vec<Finding>,
    pub showings: Vec<Showing>,
    /// What the commit in progress will record.
    pub passed: Option<Passed>,
    pub last_recorded: Option<Oid>,
}

impl<'a> Desk<'a> {
    pub fn of(repo: Option<&'a Repo>, env: &'a Env) -> Self {
        let repo = repo.filter(|repo| repo.work_tree().is_ok());
        let folder = repo.map_or_else(|| env.data_dir.clone(), Repo::worktree_state);
        Self { env, repo, path: folder.join("card.json") }
    }

    /// A broken policy must not keep a person from approving the edit that mends it.
    pub fn rules(&self) -> Decisions {
        Config::load(self.env, self.checkout()).settings.decisions
    }

    pub fn redactor(&self) -> Result<Redactor> {
        config::redactor(self.env, self.checkout()).or_else(|_| config::redactor(self.env, None))
    }

    /// The findings that have a number, in its order. Those of changes are brought up to date with
    /// the index and the work tree first.
    pub fn current(&self) -> Result<Vec<Finding>> {
        if let Some(repo) = self.repo.filter(|_| self.is_writable()) {
            let head = repo.head_tree()?;
            // An index with conflicts has no tree.
            let trees = repo.tree_being_committed().into_iter().chain([repo.snapshot()?.tree]);
            let found = trees.map(|tree| Finding::in_change(repo, head, tree));
            let found = found.collect::<Result<Vec<_>>>()?.concat();
            self.change(|papers| papers.refresh(found))?;
        }
        self.listed()
    }

    /// An agent's sandbox can make `.git` read-only.
    pub fn is_writable(&self) -> bool {
        files::draft(&self.path, b"").is_ok()
    }

    pub fn last_recorded(&self) -> Option<Oid> {
        self.read().ok()?.last_recorded
    }

    pub fn listed(&self) -> Result<Vec<Finding>> {
        let mut findings = self.read()?.findings;
        findings.retain(|it| it.number.is_some());
        findings.sort_by_key(|it| it.number);
        Ok(findings)
    }

    /// A damaged file reads as empty: all that it can lose is answers, which are asked for again.
    pub(super) fn read(&self) -> Result<Papers> {
        let text = files::read_text(&self.path)?.unwrap_or_default();
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    /// Writes only if there is a change, so that repeating one works where `.git` is read-only.
    pub(super) fn change<T>(&self, edit: impl FnOnce(&mut Papers) -> T) -> Result<T> {
        let lock = files::lock(&self.path.with_extension("lock"));
        let before = self.read()?;
        let mut papers = before.clone();
        let result = edit(&mut papers);
        if papers != before {
            let _lock = lock?;
            papers.tidy();
            files::replace(&self.path, serde_json::json!(papers).to_string().as_bytes())?;
        }
        Ok(result)
    }

    fn checkout(&self) -> Option<&Path> {
        self.repo.and_then(|repo| repo.work_tree().ok())
    }
}

impl Papers {
    pub fn find(&mut self, wanted: &Finding) -> Option<&mut Finding> {
        self.findings.iter_mut().find(|it| it.is_same(wanted))
    }

    /// The finding as it is known here, with its answer.
    pub fn add(&mut self, finding: Finding) -> &mut Finding {
        let known = self.findings.iter().position(|it| it.is_same(&finding));
        let index = known.unwrap_or(self.findings.len());
        self.findings.extend(known.is_none().then_some(finding));
        &mut self.findings[index]
    }

    /// Adds it under a number. A file's new content gets a new one while the old is unanswered,
    /// because someone may be about to answer what they read.
    pub fn list(&mut self, finding: Finding) -> &mut Finding {
        let next = self.findings.iter().filter_map(|it| it.number).max().unwrap_or(0) + 1;
        let is_version = |it: &&mut Finding| {
            it.is_same(&finding) || (it.place().is_some() && it.text == finding.text)
        };
        let inherited = self.findings.iter_mut().filter(is_version).find_map(|it| {
            it.number.take().filter(|_| it.is_same(&finding) || it.decision.is_some())
        });
        let listed = self.add(finding);
        listed.number = inherited.or(Some(next));
        listed
    }

    /// Of several versions of a file in `found`, the one on the card stays, or else the first.
    fn refresh(&mut self, found: Vec<Finding>) {
        let is_found =
            |it: &Finding| found.iter().any(|now| now.text == it.text && now.place() == it.place());
        let is_outdated = |it: &Finding| it.place().is_some() && !is_found(it);
        let needs_answer = |it: &&Finding| it.decision.is_none();
        for finding in found.iter().filter(needs_answer) {
            let is_on_card =
                |it: &Finding| it.number.is_some() && it.text == finding.text && !is_outdated(it);
            if !self.findings.iter().any(is_on_card) {
                self.list(finding.clone());
            }
        }
        self.findings.iter_mut().filter(|it| is_outdated(it)).for_each(|it| it.number = None);
    }

    fn tidy(&mut self) {
        self.findings.retain(|it| it.number.is_some() || it.decision.is_some() || it.has_stopped);
        let is_history = |it: &Finding| it.number.is_none() && it.stage() != Some(Stage::Ran);
        let kept = self.findings.iter().filter(|it| is_history(it)).count();
        let surplus = self.findings.extract_if(.., |it| is_history(it));
        surplus.take(kept.saturating_sub(MAX_KEPT_ANSWERS)).for_each(drop);
        self.showings.drain(..self.showings.len().saturating_sub(MAX_KEPT_SHOWINGS));
    }
}
