//! A branch that is about to be pushed: whose it is, and what is open on it.

use crate::base::error::Result;
use crate::config::{Configs, Mode};
use crate::findings::{self, AnswerRules, Standing, Work};
use crate::gate::{PlainPush, Policy, Route};
use crate::git::{Commit, Oid, Repo};
use crate::notes::history::Reader;
use crate::record::decision::{Answer, Decision};
use crate::record::{Records, Store};
use crate::shell::wildcard;
use crate::verify::{Status, Verdict};

/// Only the first push of a long history has more.
const MAX_COMMITS: usize = 1000;

/// What a person has yet to see to on a branch.
#[derive(Default)]
pub struct Open {
    /// Those in the way, the gravest first.
    pub findings: Vec<Standing>,
    /// The commands that its commits told of, and that have no answer.
    pub commands: Vec<Decision>,
    /// The questions of all of its findings, answered or not, which an answer therefore leaves equal.
    pub state: Vec<String>,
}

pub struct Branch<'a> {
    repo: &'a Repo,
    configs: &'a Configs<'a>,
    pub name: String,
    /// Whether neither end of its route is the default branch or a production branch.
    pub is_working: bool,
    /// Newest first: those since it left the default branch, or if it is no working branch, those
    /// that its destination lacks.
    commits: Vec<Commit>,
    /// The commit before those, unless they go back to the start.
    fork: Option<Oid>,
    tip: Commit,
    /// The work tree, if the branch is checked out here.
    pub work: Option<Oid>,
    /// Whether the same line commits the work tree first.
    sends_work: bool,
    /// The ref that tracks its destination, if that has another name.
    other_destination: Option<String>,
}

impl<'a> Branch<'a> {
    pub fn of(
        repo: &'a Repo,
        configs: &'a Configs,
        push: &PlainPush,
        route: &Route,
    ) -> Result<Self> {
        let Route { source, destination } = route;
        let settings = &configs.of_repo(repo).settings;
        let default = repo.default_branch(&push.remote)?;
        let is_special = |name: &String| {
            let mut production = settings.decisions.production_branches.iter();
            default.as_ref().is_none_or(|default| default == name)
                || production.any(|pattern| wildcard::matches(pattern, name))
        };
        let is_working = !is_special(source) && !is_special(destination);

        let tracking = |branch: &str| format!("refs/remotes/{}/{branch}", push.remote);
        let mut starts = Vec::new();
        if !is_working {
            starts.push(tracking(destination));
        }
        if let Some(default) = &default {
            starts.push(tracking(default));
            if default != source {
                starts.push(format!("refs/heads/{default}"));
            }
        }
        let name = if push.is_new_branch { "HEAD".into() } else { format!("refs/heads/{source}") };
        let tip = repo.resolve(&name)?;
        let fork = first_merge_base(repo, tip.id, &starts)?;
        let is_checked_out =
            push.is_new_branch || repo.checked_out_branch()?.as_ref() == Some(source);
        let work = if is_checked_out {
            Some(repo.snapshot_without(&settings.exclusions())?.tree)
        } else {
            None
        };
        Ok(Self {
            repo,
            configs,
            name: source.clone(),
            is_working,
            commits: commits_since(repo, fork, tip.id)?,
            fork,
            tip,
            work,
            sends_work: is_checked_out && push.follows_commit,
            other_destination: (source != destination).then(|| tracking(destination)),
        })
    }

    /// The tree that it will have once the same line has made its commit.
    fn pushed_tree(&self) -> Oid {
        match self.work {
            Some(work) if self.sends_work => work,
            _ => self.tip.tree,
        }
    }

    /// Whether an agent has committed on it, counting the commit that the same line is about to
    /// make; and on the remote's branch too, if that has another name.
    pub fn is_agents(&self) -> Result<bool> {
        if let Some(name) = &self.other_destination {
            let Some(tip) = self.repo.target_of(name)? else { return Ok(false) };
            if !self.has_agents_commit(&commits_since(self.repo, self.fork, tip)?)? {
                return Ok(false);
            }
        }
        let commits_first = self.pushed_tree() != self.tip.tree;
        Ok(commits_first || self.has_agents_commit(&self.commits)?)
    }

    fn has_agents_commit(&self, commits: &[Commit]) -> Result<bool> {
        Ok(self.first_by_an_agent(commits.iter())?.is_some())
    }

    fn first_by_an_agent<'c>(
        &self,
        commits: impl Iterator<Item = &'c Commit>,
    ) -> Result<Option<&'c Commit>> {
        let reader = Reader::open(self.repo)?;
        for commit in commits {
            if reader.account(commit)?.sessions.iter().any(|it| it.record.step > 0) {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }

    pub fn open(&self) -> Result<Open> {
        let work = self.work()?;
        let mut standing = work.standing(&Policy::of_checkout(self.configs, self.repo)?)?;
        work.add_unrecorded(&mut standing)?;
        // A person's own `verify` puts no finding on record.
        if let Some(mut verdict) = self.verdict(work.base)? {
            work.take_in(&mut verdict, &mut standing)?;
        }
        standing.retain(|it| it.by_agent && !it.finding.is_mended_by_a_push());

        let mut state: Vec<_> =
            standing.iter().map(|it| it.finding.unanswered().question()).collect();
        let declined = standing
            .iter()
            .filter_map(|it| it.answer.as_ref())
            .filter(|it| it.answer == Answer::Declined);
        state.extend(declined.map(ToString::to_string));
        let is_strict = work.answer_rules.rules.mode == Mode::Strict;
        standing.retain(|it| if is_strict { it.is_open() } else { it.is_in_the_way() });
        let commands = work.open_commands().map(|(_, decision)| decision.clone()).collect();
        Ok(Open { findings: standing, commands, state })
    }

    /// As the inbox and the report see it, with what the same line is about to commit.
    fn work(&self) -> Result<Work<'a>> {
        let config = self.configs.of_repo(self.repo);
        let store = Store { repo: self.repo, redactor: config.redactor()? };
        let rules = AnswerRules { rules: &config.settings.decisions, target: None };
        if self.work.is_some() {
            findings::catch_up(self.repo, self.configs)?;
        }
        let tip = Some(self.tip.clone());
        let mut work = Work::on_branch(store, rules, tip.clone(), Some(&self.name))?;
        // Before a history's first push, nothing but an agent's commit tells where its work begins.
        if self.fork.is_none()
            && let Some(first) = self.first_by_an_agent(self.commits.iter().rev())?
        {
            let fork = first.parents.first().map(|&id| self.repo.commit(id)).transpose()?;
            work = Work::since(store, rules, fork.as_ref(), tip)?;
        }
        if !self.sends_work {
            return Ok(work);
        }
        work.agent_commits_the_rest = true;
        work.with_uncommitted(self.pushed_tree())
    }

    /// The newest that came to a conclusion, on the work tree or on a commit.
    fn verdict(&self, base: Oid) -> Result<Option<Verdict>> {
        if let Some((latest, seal)) = Verdict::latest(self.repo)?
            && seal.is_verified()
            && latest.status == Status::ReviewRequired
            && self.carries_work_of(&latest, base)?
        {
            return Ok(Some(latest));
        }
        let records = Records::open(self.repo)?;
        for tree in self.work.into_iter().chain(self.commits.iter().map(|it| it.tree)) {
            let note = records.of_tree(tree)?;
            let verdicts = note.bodies().filter(|(record, _)| record.seal.is_verified());
            let verdicts = verdicts.map(|(record, verdict)| (verdict, record.seal.clone()));
            let last = Verdict::standing(verdicts.collect()).map(|(verdict, _)| verdict);
            let last = last.filter(|it| it.status != Status::InsufficientEvidence);
            // A verdict on uncommitted work says nothing of what is pushed.
            let is_pushed = Some(tree) != self.work || self.sends_work || tree == self.tip.tree;
            if is_pushed && last.is_some() {
                return Ok(last);
            }
        }
        Ok(None)
    }

    /// A verdict is on a work tree, which need never be committed just as it was.
    fn carries_work_of(&self, verdict: &Verdict, base: Oid) -> Result<bool> {
        let repo = self.repo;
        let before = verdict.base.and_then(|id| repo.resolve_tree(&id.to_string()).ok());
        let pushed = self.pushed_tree();
        // Its trees may have been pruned since.
        let judged = before.and_then(|it| repo.changed_paths(it, verdict.tree).ok());
        let brought = repo.changed_paths(base, pushed)?;
        for path in judged.iter().flatten().filter(|it| brought.contains(it)) {
            if repo.entry_at(pushed, path)? == repo.entry_at(verdict.tree, path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Where `tip` left the first of these refs with which it has a commit in common.
fn first_merge_base(repo: &Repo, tip: Oid, refs: &[String]) -> Result<Option<Oid>> {
    for name in refs {
        if let Some(base) = repo.merge_base(tip, name)? {
            return Ok(Some(base));
        }
    }
    Ok(None)
}

fn commits_since(repo: &Repo, fork: Option<Oid>, tip: Oid) -> Result<Vec<Commit>> {
    Ok(repo.log(fork, tip)?.into_iter().take(MAX_COMMITS).map(|it| it.commit).collect())
}
