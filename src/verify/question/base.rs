//! What a change is measured against.

use serde::{Deserialize, Serialize};

use super::by_hand::with_hand_edits;
use super::handover::{Handover, without_earlier_turns};
use super::turns::Reach;
use crate::base::error::Result;
use crate::git::{CheckoutState, Commit, Oid, Repo};
use crate::session::{Ledger, Session};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Base {
    /// A commit, or for a turn a tree. `None` if nothing came before.
    pub id: Option<Oid>,
    pub tree: Option<Oid>,
    pub reason: String,
    /// Where the turn itself began, if earlier turns have handed their base on to it.
    #[serde(default, rename = "own")]
    pub turn_start: Option<Oid>,
    /// Whether the session's replays have been tried on all of the change but its docs.
    #[serde(default)]
    pub is_tried: bool,
    /// Whether the turn pulled, stashed or changed its branch.
    #[serde(default)]
    pub has_imports: bool,
    /// Whether something that no tree shows has changed since, such as an ignored file.
    #[serde(default)]
    pub has_local_news: bool,
    /// Whether the change is the whole branch, and so may hold a person's work too.
    #[serde(default)]
    pub is_merge_base: bool,
    /// Whether a person chose it, so that claims are held against it alone.
    #[serde(default)]
    pub is_named: bool,
}

impl Base {
    pub fn named(repo: &Repo, revision: &str) -> Result<Self> {
        let base = Self::commit(&repo.resolve(revision)?, &format!("--base {revision}"));
        Ok(Self { is_named: true, ..base })
    }

    pub fn of_tree(tree: Oid, reason: &str) -> Self {
        Self::new(Some(tree), Some(tree), reason)
    }

    fn new(id: Option<Oid>, tree: Option<Oid>, reason: &str) -> Self {
        let reason = reason.into();
        Self {
            id,
            tree,
            reason,
            turn_start: None,
            is_tried: false,
            has_imports: false,
            has_local_news: false,
            is_merge_base: false,
            is_named: false,
        }
    }

    /// Where the session's turn began, if that is known. Earlier turns count too, unless their
    /// replay had the `wanted` reach.
    pub fn usual(
        repo: &Repo,
        checkout: &CheckoutState,
        session: Option<&Session>,
        wanted: Reach,
    ) -> Result<Self> {
        let root = repo.work_tree()?;
        let Some((session, &found)) = session.and_then(|it| Some((it, it.bases.get(root)?))) else {
            return Self::from_history(repo, checkout);
        };
        if !repo.has(found) {
            return Self::of_tree(found, "").unless_pruned(repo, checkout);
        }
        let ledger = Ledger::of(&session.id, repo.env()).near(root);
        let handover = Handover::of(repo, &ledger, found, checkout.tree, wanted)?;
        if let Some(old_head) = handover.merged_from
            && let Some(base) = Self::after_merge(repo, old_head, checkout.tree)?
        {
            return Ok(Self { turn_start: Some(handover.turn_start), ..base });
        }
        Ok(Self::of_turn(handover))
    }

    /// Its tree without what the session's earlier turns did. Others' work stays in it.
    pub fn before_session(&self, repo: &Repo, session: &str) -> Result<Option<Oid>> {
        let ledger = Ledger::of(session, repo.env()).near(repo.work_tree()?);
        let tree = self.turn_start.or(self.tree);
        tree.map(|tree| without_earlier_turns(repo, &ledger, tree)).transpose()
    }

    /// Two sound sides can break each other, and a conflict can be resolved by dropping one. So a
    /// branch that has taken in the default one is measured as `ci` will measure it.
    fn after_merge(repo: &Repo, old_head: Oid, tree: Oid) -> Result<Option<Self>> {
        let Some((fork, branch)) = repo.fork_point()? else { return Ok(None) };
        let is_as_before = old_head != fork && repo.common_ancestor(old_head, fork)? == Some(fork);
        if is_as_before || repo.head()?.is_none_or(|head| head.id == fork) {
            return Ok(None);
        }
        let base = with_hand_edits(repo, repo.commit(fork)?.tree, tree)?;
        let reason = format!("the merge base with {branch}, which the turn has brought in");
        Ok(Some(Self { has_imports: true, is_merge_base: true, ..Self::of_tree(base, &reason) }))
    }

    /// No ref need hold the tree from which a turn began, so `git gc` can take it at any time.
    pub fn unless_pruned(self, repo: &Repo, checkout: &CheckoutState) -> Result<Self> {
        // A commit's tree may only be one that a partial clone has yet to fetch.
        let is_commit = self.id != self.tree;
        if is_commit || self.tree.is_none_or(|tree| repo.has(tree)) {
            return Ok(self);
        }
        let mut base = Self::from_history(repo, checkout)?;
        base.reason += "; git has pruned the tree from which the turn began";
        Ok(base)
    }

    fn of_turn(Handover { turn_start, base, is_tried, has_imports, .. }: Handover) -> Self {
        let turn_start = Some(turn_start).filter(|&start| start != base);
        let reason = match (turn_start, has_imports) {
            (Some(_), _) => "before this turn and earlier ones that were not replayed",
            (None, true) => "where the turn began, with what git has brought in since",
            (None, false) => "where the turn began",
        };
        Self { turn_start, is_tried, has_imports, ..Self::of_tree(base, reason) }
    }

    /// `HEAD` if tracked files changed; else where the branch left the default one; else the commit
    /// before.
    fn from_history(repo: &Repo, checkout: &CheckoutState) -> Result<Self> {
        let head = repo.resolve("HEAD")?;
        if checkout.tracked != head.tree {
            return Ok(Self::commit(&head, "HEAD, since tracked files changed"));
        }
        if let Some((fork, branch)) = repo.fork_point()?
            && fork != head.id
        {
            return Ok(Self::commit(&repo.commit(fork)?, &format!("the merge base with {branch}")));
        }
        // A shallow clone may lack the parent.
        if let Some(&parent) = head.parents.first()
            && let Some(parent) = repo.find_commit(parent)?
        {
            return Ok(Self::commit(&parent, "HEAD~1"));
        }
        if checkout.tree != head.tree {
            return Ok(Self::commit(&head, "HEAD, the only commit"));
        }
        Ok(Self::new(None, None, "there is no earlier commit"))
    }

    fn commit(commit: &Commit, reason: &str) -> Self {
        Self::new(Some(commit.id), Some(commit.tree), reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn the_base_follows_the_state_of_the_checkout() {
        let project = Project::new("echo 0 > file");
        let reason_after = |step: &str| {
            project.sh(step);
            let repo = project.repo();
            Base::usual(&repo, &repo.snapshot().unwrap(), None, Reach::Whole).unwrap().reason
        };
        assert_eq!(reason_after("true"), "there is no earlier commit");
        assert_eq!(reason_after("touch new"), "HEAD, the only commit");
        assert_eq!(reason_after("echo 1 > file"), "HEAD, since tracked files changed");
        assert_eq!(reason_after("git commit -qam One"), "HEAD~1");
        assert_eq!(
            reason_after("git switch -qc topic; echo 2 > file; git commit -qam Two"),
            "the merge base with main"
        );
        assert_eq!(reason_after("touch untracked"), "the merge base with main");
    }

    #[test]
    fn a_turn_is_measured_from_the_tree_that_it_found_while_git_has_that() {
        let project = Project::new("echo 0 > file");
        let repo = project.repo();
        project.sh("echo person > file");
        let found = repo.snapshot().unwrap().tree;
        let mut session = Session::default();
        session.bases.insert(project.env.cwd.clone(), found);
        project.sh("echo agent > file");
        let base = || {
            let repo = project.repo();
            Base::usual(&repo, &repo.snapshot().unwrap(), Some(&session), Reach::Whole).unwrap()
        };
        assert_eq!(base().tree, Some(found));

        project.sh("git prune --expire=now");
        assert_eq!(
            base().reason,
            "HEAD, since tracked files changed; git has pruned the tree from which the turn began"
        );
    }
}
