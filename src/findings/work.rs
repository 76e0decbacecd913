//! A piece of work: the commits of a branch or a range, and the tree that they come to.

use std::cell::OnceCell;

use super::answers::{AnswerRules, Given};
use super::by_hand::ByHand;
use super::log::{Log, Sighting};
use super::secrets;
use crate::base::error::Result;
use crate::git::{Commit, Oid, Repo};
use crate::notes::carry::Due;
use crate::notes::history::{CommitChange, Reader};
use crate::record::decision::Decision;
use crate::record::{Note, Records, Store};

/// Only the first push of a long history has more.
const MAX_COMMITS: usize = 1000;
/// How far back the findings that were made on the default branch itself are looked for.
const RECENT_COMMITS: usize = 200;

pub struct Work<'a> {
    pub store: Store<'a>,
    pub answer_rules: AnswerRules<'a>,
    /// The tree that it started from: the merge base's, or that of what the remote has.
    pub base: Oid,
    /// Those since the base, oldest first.
    pub commits: Vec<CommitChange>,
    /// `None` before the first commit.
    pub tip: Option<Commit>,
    /// The tip's, or one with uncommitted changes.
    pub tree: Oid,
    /// Whether the uncommitted changes count as an agent's, as they do when it commits them.
    pub agent_commits_the_rest: bool,
    /// Oldest first.
    pub answers: Vec<Given>,
    pub(super) on_commits: Vec<Sighting>,
    /// The commit of the base.
    pub fork: Option<Oid>,
    /// The answers from there back, which are read only if precedent could matter.
    pub(super) history: OnceCell<Vec<Decision>>,
    pub(super) uncommitted: Vec<Sighting>,
    /// A person's share of the uncommitted changes, once that has mattered.
    pub(super) by_hand: OnceCell<ByHand>,
}

impl<'a> Work<'a> {
    /// The branch that is checked out, as far as `tree`: the work tree, or what is being committed.
    pub fn in_checkout(store: Store<'a>, rules: AnswerRules<'a>, tree: Oid) -> Result<Self> {
        let repo = store.repo;
        let branch = repo.checked_out_branch()?;
        Self::on_branch(store, rules, repo.head()?, branch.as_deref())?.with_uncommitted(tree)
    }

    /// All since it left the default branch. On that one, it is what the remote lacks, with the
    /// findings that were made there lately.
    pub fn on_branch(
        store: Store<'a>,
        rules: AnswerRules<'a>,
        tip: Option<Commit>,
        name: Option<&str>,
    ) -> Result<Self> {
        Self::off_trunk(store, rules, &Trunk::of(store.repo)?, tip, name)
    }

    /// As `on_branch`, for whoever looks at many.
    pub fn off_trunk(
        store: Store<'a>,
        rules: AnswerRules<'a>,
        Trunk { remote, name: default }: &Trunk,
        tip: Option<Commit>,
        name: Option<&str>,
    ) -> Result<Self> {
        let repo = store.repo;
        let Some(tip) = tip else { return Self::since(store, rules, None, None) };
        let is_default = default.is_none() || default.as_deref() == name;
        let mut fork = None;
        if let Some(default) = default.as_deref().or(name) {
            fork = repo.merge_base(tip.id, &format!("refs/remotes/{remote}/{default}"))?;
            if fork.is_none() && !is_default {
                fork = repo.merge_base(tip.id, &format!("refs/heads/{default}"))?;
            }
        }
        let fork = repo.commit(fork.unwrap_or(tip.id))?;
        let mut work = Self::since(store, rules, Some(&fork), Some(tip))?;
        if is_default {
            work.add_those_made_on(name, &fork)?;
        } else {
            // A finding can be made on a commit before any branch has left it.
            work.add_from(&[fork], |sighting| sighting.branch.as_deref() == name)?;
        }
        Ok(work)
    }

    /// The commits that `tip` has and `fork` has not.
    pub fn since(
        store: Store<'a>,
        answer_rules: AnswerRules<'a>,
        fork: Option<&Commit>,
        tip: Option<Commit>,
    ) -> Result<Self> {
        let repo = store.repo;
        let mut log = Vec::new();
        if let Some(tip) = tip.as_ref().filter(|tip| fork.is_none_or(|fork| fork.id != tip.id)) {
            log = repo.log(fork.map(|fork| fork.id), tip.id)?;
        }
        if answer_rules.target.is_none() {
            log.truncate(MAX_COMMITS);
        }
        let mut work = Self {
            store,
            answer_rules,
            base: fork.map_or(repo.empty_tree(), |fork| fork.tree),
            commits: CommitChange::of_each(repo, &log)?,
            tree: tip.as_ref().map_or(repo.empty_tree(), |tip| tip.tree),
            tip,
            agent_commits_the_rest: false,
            answers: Vec::new(),
            on_commits: Vec::new(),
            fork: fork.map(|fork| fork.id),
            history: OnceCell::new(),
            uncommitted: Vec::new(),
            by_hand: OnceCell::new(),
        };
        for (change, logged) in work.commits.iter().zip(log.iter().rev()) {
            let tree = Some(logged.commit.tree);
            let note = &change.account.note;
            // After a squash, the last decision on a finding need not be its answer.
            let given = note.bodies::<Decision>().filter(|(_, it)| it.via.is_some());
            work.answers.extend(given.map(|(_, decision)| Given { decision, tree }));
            for answered in change.account.decisions.iter().filter(|it| !it.is_typed) {
                let mut decision = answered.decision.clone();
                // gitvow's note names a path and no content. Like a trailer, it is about its commit's.
                if decision.blob.is_none() && decision.content.is_none() && decision.via.is_none() {
                    decision.path = None;
                }
                work.answers.push(Given { decision, tree });
            }
            work.on_commits.extend(sightings_in(note, &logged.commit, repo));
        }
        Ok(work)
    }

    /// Takes who made its commits, and what was found, from these records too. It takes no answer.
    pub fn add_records(&mut self, mut due: Due) -> Result<()> {
        let repo = self.store.repo;
        let reader = Reader::open(repo)?;
        for change in &mut self.commits {
            let Some(records) = due.remove(&change.account.commit) else { continue };
            let commit = repo.commit(change.account.commit)?;
            change.account = reader.account_with(&commit, records)?;
            change.by_agent |= !change.account.sessions.is_empty();
            self.on_commits.extend(sightings_in(&change.account.note, &commit, repo));
        }
        Ok(())
    }

    /// Goes on from the tip to a tree of this worktree's, with what has been found and answered there.
    pub fn with_uncommitted(mut self, tree: Oid) -> Result<Self> {
        let repo = self.store.repo;
        let log = Log::read(repo)?;
        self.uncommitted = log.sightings_on(repo, self.tip_tree(), tree)?;
        let answers = log.answers.into_iter().map(|(_, decision)| Given { decision, tree: None });
        self.answers.extend(answers);
        // With no commit since the base, the answers to a verdict on the tip itself are on the tip.
        if let Some(tip) = self.tip.as_ref().filter(|it| it.tree == tree && self.commits.is_empty())
        {
            let note = Records::open(repo)?.of_commit(tip.id)?;
            self.answers
                .extend(note.bodies().map(|(_, decision)| Given { decision, tree: Some(tree) }));
        }
        Ok(Self { tree, ..self })
    }

    pub fn tip_tree(&self) -> Oid {
        self.tip.as_ref().map_or(self.store.repo.empty_tree(), |tip| tip.tree)
    }

    fn add_those_made_on(&mut self, branch: Option<&str>, fork: &Commit) -> Result<()> {
        let mut recent = vec![fork.clone()];
        while recent.len() < RECENT_COMMITS
            && let Some(&parent) = recent.last().and_then(|last| last.parents.first())
            && let Some(parent) = self.store.repo.find_commit(parent)?
        {
            recent.push(parent);
        }
        self.add_from(&recent, |sighting| sighting.branch.as_deref() == branch)
    }

    /// Takes the wanted sightings from commits before the base, and the answers there.
    fn add_from(
        &mut self,
        commits: &[Commit],
        is_wanted: impl Fn(&Sighting) -> bool,
    ) -> Result<()> {
        let records = Records::open(self.store.repo)?;
        let mut sightings = Vec::new();
        let mut answers = Vec::new();
        for commit in commits {
            let note = records.of_commit(commit.id)?;
            sightings.extend(
                sightings_in(&note, commit, self.store.repo).into_iter().filter(&is_wanted),
            );
            let tree = Some(commit.tree);
            answers.extend(note.bodies().map(|(_, decision)| Given { decision, tree }));
        }
        // An old answer must not settle a new finding of the same name.
        answers.retain(|given| sightings.iter().any(|it| it.finding.id == given.decision.id()));
        self.answers.splice(0..0, answers);
        self.on_commits.extend(sightings);
        Ok(())
    }
}

fn sightings_in(note: &Note, commit: &Commit, repo: &Repo) -> Vec<Sighting> {
    let all = note.bodies::<Sighting>().map(|(_, sighting)| sighting);
    all.filter(|it| !secrets::is_gone(&it.finding, repo, commit.tree)).collect()
}

/// The default branch, as far as this clone can tell, and the remote that it is shared through.
pub struct Trunk {
    pub remote: String,
    pub name: Option<String>,
}

impl Trunk {
    pub fn of(repo: &Repo) -> Result<Self> {
        let remotes = repo.remotes()?;
        let names = remotes.names();
        let remote = names.get("origin").or(names.first()).copied().unwrap_or("origin");
        Ok(Self { remote: remote.to_owned(), name: repo.default_branch(remote)? })
    }
}
