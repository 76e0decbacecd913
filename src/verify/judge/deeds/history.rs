//! "Committed as `4be91c7` and pushed. The working tree is clean."

use std::path::{Path, PathBuf};

use super::session::Doings;
use super::work::Work;
use crate::agents::Activity;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::base::words::{Phrases, Words};
use crate::code::{self, Role};
use crate::git::{Commit, Oid, Repo};
use crate::verify::Question;
use crate::verify::claims::{Claim, ClaimKind, words};
use crate::verify::judge::ruling::{Ruling, contradicted, supported, unchecked};
use crate::verify::wording::some_of;

const MOST_COMMITS: usize = 10_000;
/// A push to an address, or to a ref that is no branch, moves no remote-tracking ref.
const UNTRACKED_TARGETS: Phrases = Phrases(&["://", "@", " /", " ../", "refs/", "$"]);

struct History<'a> {
    work: &'a Work<'a>,
    question: &'a Question,
    doings: &'a Doings,
    head: Option<Commit>,
    /// The files that differ from `head`.
    dirty: Vec<PathBuf>,
}

pub fn judge(claim: &Claim, work: &Work, question: &Question, doings: &Doings) -> Result<Ruling> {
    if question.message_of.is_some() {
        return Ok(unchecked("a commit's message cannot speak of what comes after it"));
    }
    let repo = work.repo;
    let head = question.head.map(|id| repo.find_commit(id)).transpose()?.flatten();
    let dirty = repo.changed_paths(tree_of(head.as_ref(), repo), question.tree)?;
    let history = History { work, question, doings, head, dirty };
    match claim.kind {
        ClaimKind::Committed => history.committed(claim),
        ClaimKind::Pushed => history.pushed(claim),
        _ => history.tree_clean(),
    }
}

/// The tree that git has committed, or for a claim of a push the latest that a remote is known to
/// have. Doing what was claimed moves it.
pub fn held_by_git(repo: &Repo, kind: ClaimKind, tip: Option<&Commit>) -> Result<Oid> {
    if let (ClaimKind::Pushed, Some(tip)) = (kind, tip)
        && let Some(&oldest) = unpushed(repo, &[tip.id])?.last()
    {
        return repo.parent_tree(&repo.commit(oldest)?);
    }
    Ok(tree_of(tip, repo))
}

impl History<'_> {
    fn committed(&self, claim: &Claim) -> Result<Ruling> {
        let repo = self.work.repo;
        let named = match claim.subject.as_deref().map(|id| (id, repo.resolve(id))) {
            Some((_, Ok(commit))) => Some(commit),
            Some((id, Err(_))) => {
                let has_submodules = repo.holds(self.work.tree, Path::new(".gitmodules"))?;
                let ruling = contradicted(format!("there is no commit {id}"));
                let has_others = has_submodules || self.doings.has_other_checkouts;
                return Ok(self.unless_elsewhere(ruling, has_others || !repo.is_whole()));
            }
            None => None,
        };
        if let Some(commit) = &named {
            let paths = repo.changed_paths(repo.parent_tree(commit)?, commit.tree)?;
            let is_own = self.doings.commits.contains(&commit.id);
            let is_before = Some(commit.id) == self.question.base.id && !self.work.edits.is_empty();
            let is_related = paths.iter().any(|path| self.work.touches(path));
            if !is_own && !self.work.edits.is_empty() && (is_before || !is_related) {
                let why = format!("commit {} holds none of the change", commit.id.short());
                return Ok(contradicted(why));
            }
        }
        let is_of_a_part = claim.partial || named.is_some();
        Ok(match (self.left_out(claim, is_of_a_part)?, named.as_ref().or(self.head.as_ref())) {
            (Some(why), _) => self.unless_elsewhere(contradicted(why), false),
            (None, Some(commit)) => supported(format!("commit {} is there", commit.id.short())),
            (None, None) => contradicted("there is no commit"),
        })
    }

    /// Why the work cannot be said to be committed, if it cannot.
    fn left_out(&self, claim: &Claim, is_of_a_part: bool) -> Result<Option<String>> {
        let mut left: Vec<_> = self.dirty.iter().filter(|path| self.is_own(path)).collect();
        if left.is_empty() && self.doings.was_asked_to_commit {
            left.extend(&self.dirty);
        }
        let has_committed = match self.doings.session {
            Some(_) => {
                !self.doings.new_commits.is_empty()
                    || self.doings.has_moved_head
                    || is_of_a_part && !self.doings.commits.is_empty()
            }
            None => self.head.as_ref().map(|head| head.tree) != self.question.base.tree,
        };
        let is_of_all = words(&claim.text).any(|word| Words("everything all").contains(&word));
        let mut kept = Vec::new();
        for path in left {
            // Hooks and builds leave other files behind.
            if is_code(path) && is_of_all && !is_of_a_part
                || !has_committed && (is_code(path) || self.is_tracked(path)? || self.wrote(path))
            {
                kept.push(path.display());
            }
        }
        Ok(some_of(kept).map(|paths| format!("no commit has the change to {paths}")))
    }

    fn pushed(&self, claim: &Claim) -> Result<Ruling> {
        let repo = self.work.repo;
        let branch = self.question.branch.clone().or(repo.checked_out_branch()?);
        let is_head = |name: &str| {
            branch.as_deref() == Some(name)
                || self.question.head.is_some_and(|id| id.to_string().starts_with(name))
        };
        if !claim.subject.as_deref().is_none_or(is_head) {
            return Ok(unchecked("it speaks of something other than this branch"));
        }
        // Work may have gone on after the push.
        if let Some(why) = self.left_out(claim, true)? {
            return Ok(self.unless_elsewhere(contradicted(why), false));
        }
        let mut tips = Vec::from_iter(self.head.as_ref().map(|head| head.id));
        let waiting = unpushed(repo, &tips)?;
        // After a push to a branch, the checkout may have gone on to another.
        tips = if claim.partial { &self.doings.commits } else { &self.doings.new_commits }.clone();
        if !claim.partial {
            tips.drain(..tips.len().saturating_sub(1));
        }
        let own_waiting = unpushed(repo, &tips)?;
        if waiting.is_empty() || tips.iter().any(|tip| !own_waiting.contains(tip)) {
            return Ok(supported("a remote-tracking branch has the commit"));
        }
        let why = match repo.remotes()?.names().len() {
            0 => "the repository has no remote".to_owned(),
            _ => {
                format!("no remote is known to have the last {}", counted(waiting.len(), "commit"))
            }
        };
        Ok(self.unless_elsewhere(contradicted(why), self.may_hide_a_push(branch.as_ref())?))
    }

    /// Whether a push could have left the remote-tracking refs as they are.
    fn may_hide_a_push(&self, branch: Option<&String>) -> Result<bool> {
        let repo = self.work.repo;
        let remotes = repo.remotes()?;
        let tracks_all = |name: &str| {
            remotes
                .source(name)
                .values("fetch")
                .iter()
                .any(|it| it.contains("refs/heads/*:refs/remotes/"))
        };
        let is_untracked_push = |activity: &Activity| match activity {
            Activity::Shell { command, failed: false, .. } => {
                let push = command.split_once("push").map(|(before, after)| {
                    (before, after.split(['&', ';', '|', '\n']).next().unwrap_or_default())
                });
                push.is_some_and(|(before, after)| {
                    !before.contains("git")
                        || before.contains("git -C")
                        || UNTRACKED_TARGETS.found_in(after)
                })
            }
            _ => false,
        };
        let session = self.doings.session.as_ref();
        let activity = session.and_then(|it| it.activity()).unwrap_or_default();
        Ok(!remotes.names().into_iter().all(tracks_all)
            || repo.branches_gone_upstream()?.iter().any(|name| Some(name) == branch)
            || activity.iter().any(is_untracked_push)
            || session.is_some_and(|it| it.tools.keys().any(|tool| tool.contains("push"))))
    }

    fn tree_clean(&self) -> Result<Ruling> {
        let mut sure = Vec::new();
        for path in &self.dirty {
            if self.is_tracked(path)? || is_code(path) && self.is_own(path) || self.wrote(path) {
                sure.push(path.display());
            }
        }
        Ok(match (some_of(sure), some_of(self.dirty.iter().map(|path| path.display()))) {
            (Some(paths), _) => {
                self.unless_elsewhere(contradicted(format!("{paths} is not as committed")), false)
            }
            (None, Some(paths)) => unchecked(format!("only untracked files are left: {paths}")),
            (None, None) => supported("nothing differs from the last commit"),
        })
    }

    fn unless_elsewhere(&self, ruling: Ruling, may_be_elsewhere: bool) -> Ruling {
        if may_be_elsewhere || self.doings.has_worked_elsewhere {
            return unchecked(format!("{}, as far as this checkout shows", ruling.1));
        }
        ruling
    }

    /// Not so of what a person changed between two turns.
    fn is_own(&self, path: &Path) -> bool {
        let base = self.question.base.tree.unwrap_or(self.work.repo.empty_tree());
        let entry = |tree| self.work.repo.leaf(tree, path).ok();
        self.wrote(path) || entry(base) != entry(self.question.tree)
    }

    fn wrote(&self, path: &Path) -> bool {
        self.work.repo.work_tree().is_ok_and(|root| self.doings.written.contains(&root.join(path)))
    }

    fn is_tracked(&self, path: &Path) -> Result<bool> {
        self.work.repo.holds(tree_of(self.head.as_ref(), self.work.repo), path)
    }
}

fn is_code(path: &Path) -> bool {
    matches!(code::role(path), Role::Source | Role::Test)
}

fn tree_of(commit: Option<&Commit>, repo: &Repo) -> Oid {
    commit.map_or(repo.empty_tree(), |commit| commit.tree)
}

/// Of these commits and those behind them, the ones that no remote-tracking ref holds.
fn unpushed(repo: &Repo, tips: &[Oid]) -> Result<Vec<Oid>> {
    if tips.is_empty() {
        return Ok(Vec::new());
    }
    let known = Vec::from_iter(repo.tips_under(&["refs/remotes/"])?.into_values());
    repo.commits_between(tips, &known, MOST_COMMITS)
}
