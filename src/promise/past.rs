//! What verifiers did on the trees that led up to this one.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::changes::Changes;
use super::recorded::{RecordedOutcome, RecordedOutcomes};
use crate::base::error::Result;
use crate::base::{files, state};
use crate::git::{Commit, Oid, Repo};

const SEARCHED_COMMITS: usize = 50;
const REMEMBERED_WORK_TREES: usize = 20;

pub struct Past<'a> {
    pub repo: &'a Repo,
    pub tree: Oid,
    /// The tree of the commit that it was made from.
    pub head_tree: Option<Oid>,
    /// From the tree itself backwards.
    trees: Vec<PastTree>,
    fork: OnceCell<Option<Oid>>,
    /// By the tree that they are counted from.
    changes: RefCell<HashMap<Oid, Rc<Changes>>>,
}

/// Its evidence is read when it is first needed.
struct PastTree {
    tree: Oid,
    committed: Option<Oid>,
    outcomes: OnceCell<RecordedOutcomes>,
}

/// An earlier pass.
pub struct EarlierPass<'a> {
    pub outcome: &'a RecordedOutcome,
    pub tree: Oid,
    /// For a tree that may never have been committed: that of the commit beneath it.
    pub committed: Option<Oid>,
}

/// A work tree that was verified, with the commit that it was on.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct WorkTree {
    tree: Oid,
    head: Option<Oid>,
}

impl<'a> Past<'a> {
    /// Only along first parents: another branch's tests are not this one's to lose.
    pub fn before(repo: &'a Repo, tree: Oid, head: Option<Commit>) -> Self {
        let head_tree = head.as_ref().map(|commit| commit.tree);
        let work_trees = verified_work_trees(repo);
        let made_on = |head| work_trees.iter().filter(move |work_tree| work_tree.head == head);
        let first_parent = |commit: &Commit| repo.find_commit(*commit.parents.first()?).ok()?;

        let mut trees = vec![PastTree::new(tree, None)];
        for commit in std::iter::successors(head, first_parent).take(SEARCHED_COMMITS) {
            for work_tree in made_on(Some(commit.id)) {
                trees.push(PastTree::new(work_tree.tree, Some(commit.tree)));
            }
            trees.push(PastTree::new(commit.tree, None));
        }
        for work_tree in made_on(None) {
            trees.push(PastTree::new(work_tree.tree, None));
        }
        let (fork, changes) = Default::default();
        Self { repo, tree, head_tree, trees, fork, changes }
    }

    /// Lets later trees find the evidence about this one, though it is never committed.
    pub fn remember(repo: &Repo, tree: Oid) -> Result<()> {
        let head = repo.head()?;
        if head.as_ref().is_some_and(|head| head.tree == tree) {
            return Ok(());
        }
        let verified = WorkTree { tree, head: head.map(|commit| commit.id) };
        let mut work_trees = verified_work_trees(repo);
        work_trees.retain(|work_tree| *work_tree != verified);
        work_trees.insert(0, verified);
        work_trees.truncate(REMEMBERED_WORK_TREES);
        files::save_json(&state::VERIFIED_TREES.path(repo), &work_trees)
    }

    /// Of the verifier with this key, nearest first.
    pub fn passes(&self, key: String) -> impl Iterator<Item = EarlierPass<'_>> {
        self.trees.iter().filter_map(move |past| past.last_pass(self.repo, &key))
    }

    /// The pass whose tests a new run must still have.
    pub fn pass_to_compare(&self, key: &str) -> Option<EarlierPass<'_>> {
        let compared = self.passes(key.to_owned()).find(|pass| !pass.outcome.uncompared);
        compared.or_else(|| self.passes(key.to_owned()).find(|pass| pass.tree != self.tree))
    }

    /// The tree at which this work left the default branch, or on that branch, its remote's.
    pub fn fork(&self) -> Option<Oid> {
        let repo = self.repo;
        let find = || {
            let (fork, branch) = repo.fork_point().ok()??;
            // With no remote, the default branch has left nothing.
            if repo.checked_out_branch().ok()? == Some(branch) {
                return None;
            }
            Some(repo.commit(fork).ok()?.tree)
        };
        *self.fork.get_or_init(find)
    }

    /// None since a tree that has been pruned.
    pub fn changes_since(&self, base: Oid) -> Rc<Changes> {
        let read = || Rc::new(Changes::between(self.repo, base, self.tree).unwrap_or_default());
        self.changes.borrow_mut().entry(base).or_insert_with(read).clone()
    }
}

impl PastTree {
    fn new(tree: Oid, committed: Option<Oid>) -> Self {
        Self { tree, committed, outcomes: OnceCell::new() }
    }

    fn last_pass(&self, repo: &Repo, key: &str) -> Option<EarlierPass<'_>> {
        let read = || RecordedOutcomes::on(repo, self.tree).unwrap_or_default();
        let outcome = self.outcomes.get_or_init(read).last_pass(key)?;
        Some(EarlierPass { outcome, tree: self.tree, committed: self.committed })
    }
}

/// The latest first.
fn verified_work_trees(repo: &Repo) -> Vec<WorkTree> {
    files::read_json(&state::VERIFIED_TREES.path(repo)).ok().flatten().unwrap_or_default()
}
