//! A branch on which a turn committed, and which no checkout has any more.

use std::collections::HashSet;

use super::Base;
use super::by_hand::with_hand_edits;
use super::take_back::{Stretch, without};
use crate::base::error::Result;
use crate::git::{Commit, Oid, Repo};
use crate::record::Records;
use crate::session::{Journal, Session, SessionRecord};

const HEADS: &str = "refs/heads/";
/// How many of the most recent branches are looked at, and how far into each.
const MAX_BRANCHES: usize = 40;
const MAX_COMMITS: usize = 1000;

pub struct LeftBranch {
    pub(super) name: String,
    pub(super) tip: Commit,
    pub(super) base: Base,
}

/// A commit as the turn made it, which may have been rewritten since.
struct Made {
    step: u32,
    commit: Commit,
    from: Oid,
}

impl LeftBranch {
    /// Those of the session's latest turn, in the order of their last commits.
    pub fn all(repo: &Repo, session: &Session) -> Result<Vec<Self>> {
        let made = made_in_latest_turn(repo, session)?;
        let head = repo.head()?.map(|head| head.id);
        if made.iter().all(|it| Some(it.commit.id) == head) {
            return Ok(Vec::new());
        }
        let began = repo.committed_at(made[0].commit.id)?;
        let worktrees = repo.worktrees()?;
        let heads: Vec<_> =
            worktrees.iter().filter(|it| it.exists()).filter_map(|it| it.head).collect();
        let tips = repo.tips_under(&[HEADS])?;
        let mut branches = Vec::new();
        for id in repo.latest_tips(&[HEADS], MAX_BRANCHES)?.into_iter().rev() {
            let is_known = branches.iter().any(|it: &Self| it.tip.id == id);
            if is_known || heads.contains(&id) || repo.committed_at(id)? < began {
                continue;
            }
            let Some((name, _)) = tips.iter().find(|(_, tip)| **tip == id) else { continue };
            let tip = repo.commit(id)?;
            let own =
                held_by(&repo.commits_between(&[id], &heads, MAX_COMMITS)?, &made, repo, session)?;
            let before = tree_before(repo, &tip, &own, session)?;
            if before != tip.tree {
                let name = name.strip_prefix(HEADS).unwrap_or(name).to_owned();
                let base = Base::of_tree(before, &format!("before the turn's commits on {name}"));
                branches.push(Self { name, tip, base });
            }
        }
        Ok(branches)
    }
}

/// Oldest first. What a merge brings is others' work, so merges are left out.
fn made_in_latest_turn(repo: &Repo, session: &Session) -> Result<Vec<Made>> {
    let mut made = Vec::new();
    for step in Journal::open(repo, &session.id)?.steps {
        if let (Some((turn, from)), Some(id)) = (step.made, step.commit)
            && turn == session.intents.len()
            && let Some(commit) = repo.find_commit(id)?.filter(|it| it.parents.len() < 2)
        {
            made.push(Made { step: step.number, commit, from });
        }
    }
    Ok(made)
}

/// The changes of those that are among `commits`. A step's record follows it through a rewrite.
fn held_by(commits: &[Oid], made: &[Made], repo: &Repo, session: &Session) -> Result<Vec<Stretch>> {
    let records = Records::open(repo)?;
    let mut steps = HashSet::new();
    for &commit in commits {
        let note = records.of_commit(commit)?;
        let all = note.bodies::<SessionRecord>().map(|(_, record)| record);
        steps.extend(all.filter(|it| it.session == session.id).map(|it| it.step));
    }
    let held = made.iter().filter(|it| steps.contains(&it.step) || commits.contains(&it.commit.id));
    Ok(held.map(|it| Stretch { from: it.from, to: it.commit.tree, written: None }).collect())
}

/// The tip's tree without the turn's `own` changes, but with the work that it only committed.
fn tree_before(repo: &Repo, tip: &Commit, own: &[Stretch], session: &Session) -> Result<Oid> {
    let before = with_hand_edits(repo, without(repo, tip.tree, own)?, tip.tree)?;
    let mut found = Vec::new();
    if let Some(&began) = session.bases.get(repo.work_tree()?).filter(|&&tree| repo.has(tree)) {
        for change in repo.changed_leaves(before, tip.tree)? {
            if repo.leaf(began, &change.path)? == change.new {
                found.push((change.path, change.new));
            }
        }
    }
    repo.with_leaves(before, &found)
}
