//! What `report --require` can ask of a range.

use std::path::PathBuf;

use serde::Serialize;

use super::checked::Checked;
use super::verdict::{named, needs_no_suite};
use crate::base::error::Result;
use crate::base::text::counted;
use crate::findings::{Standing, Work};
use crate::git::Repo;
use crate::notes::history::{CommitChange, SessionSource};
use crate::promise::PromiseState;
use crate::session::Committer;
use crate::verify::{SignalKind, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Requirement {
    /// Every agent's commit has its record
    #[value(alias = "notes")]
    Records,
    /// No finding is open
    Decisions,
    /// Every commit that an agent made was reviewed by it
    Review,
    /// Sealed or signed verdicts of the whole suite cover the range, and left nothing open
    Verdict,
    /// Every promise is known to hold on the head, and none was weakened unanswered
    Promises,
}

#[derive(Serialize)]
pub struct RequirementResult {
    pub requirement: Requirement,
    pub met: bool,
    /// Why not.
    pub why: Option<String>,
    /// Why there was nothing to hold to it.
    pub waived: Option<&'static str>,
}

impl Requirement {
    pub(super) fn check(self, work: &Work, checked: &Checked) -> Result<RequirementResult> {
        let repo = work.store.repo;
        let why = match self {
            Self::Records => lacking(work, "no record on", |it| Ok(it.account.is_recorded()))?,
            Self::Decisions => some_of(checked, "open finding", Standing::is_open),
            Self::Review => lacking(work, "no self-review of", |it| is_reviewed(it, repo))?,
            Self::Verdict => doubt_about_the_head(work, checked)?,
            Self::Promises => doubt_about_promises(checked),
        };
        let waived = match self {
            _ if why.is_some() => None,
            Self::Verdict => needs_no_suite(work)?,
            Self::Promises => checked.promises.is_empty().then_some("the head has no promises"),
            _ => work.commits.is_empty().then_some("the range has no commits"),
        };
        Ok(RequirementResult { requirement: self, met: why.is_none(), why, waived })
    }
}

fn some_of(checked: &Checked, noun: &str, is_one: impl Fn(&Standing) -> bool) -> Option<String> {
    let count = checked.standing.iter().filter(|it| is_one(it)).count();
    (count > 0).then(|| counted(count, noun))
}

/// Names the agents' commits that do not have something.
fn lacking(
    work: &Work,
    words: &str,
    has: impl Fn(&CommitChange) -> Result<bool>,
) -> Result<Option<String>> {
    let mut ids = Vec::new();
    for change in work.commits.iter().filter(|it| it.by_agent && !it.is_merge) {
        if !has(change)? {
            ids.push(change.account.commit);
        }
    }
    Ok((!ids.is_empty()).then(|| format!("{words} {}", named(&ids))))
}

/// The card asks for no vows of a person, nor for a revert, whose content git makes.
fn is_reviewed(change: &CommitChange, repo: &Repo) -> Result<bool> {
    let account = &change.account;
    let mut records = account.sessions.iter().filter(|it| it.source == SessionSource::Record);
    Ok(account.review.as_ref().is_some_and(|review| review.same_patch)
        || records.any(|it| it.record.committed_by == Committer::Person)
        || is_a_revert(change, repo)?)
}

/// Any message can say so, and so it has to keep to the files of the commit that it names.
fn is_a_revert(change: &CommitChange, repo: &Repo) -> Result<bool> {
    let Some(named) = change.reverts else { return Ok(false) };
    let Some(reverted) = repo.find_commit(named)? else { return Ok(false) };
    let theirs = repo.changed_paths(repo.parent_tree(&reverted)?, reverted.tree)?;
    Ok(change.files.iter().all(|path| theirs.contains(&PathBuf::from(path))))
}

/// A verdict may have been measured from a turn's start, so earlier findings count against it too.
fn doubt_about_the_head(work: &Work, checked: &Checked) -> Result<Option<String>> {
    let is_a_verdicts = |it: &Standing| it.is_open() && !it.finding.is_by_a_rule();
    if let Some(open) = some_of(checked, "open finding", is_a_verdicts) {
        return Ok(Some(open));
    }
    Ok(match &checked.verdict {
        Some(head) if head.verdict.status == Status::ReviewRequired => {
            Some(format!("the head's verdict is {}", head.verdict.headline()))
        }
        _ if needs_no_suite(work)?.is_some() => None,
        _ => checked.doubt.clone(),
    })
}

/// Whoever weakened one, the promises that are left say less than the base's did.
fn doubt_about_promises(checked: &Checked) -> Option<String> {
    let is_weakened =
        |it: &Standing| it.finding.kind == SignalKind::WeakenedPromise && it.obstacle.is_some();
    if let Some(weakened) = some_of(checked, "promise", is_weakened) {
        return Some(weakened + " weakened or deleted, which no person has accepted");
    }
    let unkept = checked.promises.iter().filter(|it| it.result != PromiseState::Pass).count();
    (unkept > 0).then(|| counted(unkept, "promise") + " not known to hold")
}
