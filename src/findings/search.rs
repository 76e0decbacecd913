//! From an id to its finding, wherever in this clone that is. Nothing is run.

use std::collections::BTreeMap;

use super::answers::AnswerRules;
use super::finding::{Finding, gravest_first};
use super::located::Located;
use super::standing::Standing;
use super::verified::show_in;
use super::work::Work;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::config::Configs;
use crate::gate::Policy;
use crate::git::{Repo, Worktree};
use crate::record::Store;
use crate::record::decision::FindingId;
use crate::verify::Verdict;

/// An older one has to be named.
const RECENT_BRANCHES: usize = 40;
const BRANCH_FOLDERS: [&str; 2] = ["refs/heads/", "refs/remotes/"];

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub repo: &'a Repo,
    pub configs: &'a Configs<'a>,
}

/// A local branch or a remote's, by the name that it has in both places.
pub(super) struct Branch<'a> {
    name: String,
    pub work: Work<'a>,
}

impl<'a> Search<'a> {
    /// The checked-out branch, with the uncommitted changes.
    pub fn checkout(self) -> Result<Work<'a>> {
        let exclusions = self.configs.of_repo(self.repo).settings.exclusions();
        Work::in_checkout(
            self.store()?,
            self.rules(),
            self.repo.snapshot_without(&exclusions)?.tree,
        )
    }

    /// All that stands on the checkout's work, with what its last verdict found on this very tree.
    pub fn shown_in(self, checkout: &Work) -> Result<Vec<Standing>> {
        let mut all = self.standing_on(checkout)?;
        checkout.add_shown(&mut all)?;
        Ok(all)
    }

    /// In the other worktrees and on the other branches, or only on the one that is named.
    pub fn elsewhere(self, id: &FindingId, only: Option<&str>) -> Result<Vec<Located>> {
        let mut found = Vec::new();
        for Worktree { root, .. } in self.repo.worktrees()?.into_iter().filter(Worktree::exists) {
            let Ok(other) = Repo::containing(&root, self.repo.env()) else { continue };
            let name = other.checked_out_branch()?;
            let is_here = other.work_tree().ok() == self.repo.work_tree().ok();
            if only.map_or(is_here, |only| name.as_deref() != Some(only)) {
                continue;
            }
            let there = Search { repo: &other, ..self };
            let work = there.checkout()?;
            if let Some(standing) = with_id(there.shown_in(&work)?, id) {
                let name = name.unwrap_or_else(|| root.display().to_string());
                found.push(located_on(&name, &work, standing)?);
            }
        }
        for Branch { name, work } in self.branches(only)? {
            if let Some(standing) = with_id(self.standing_on(&work)?, id) {
                found.push(located_on(&name, &work, standing)?);
            }
        }
        of_one_branch(found, id)
    }

    /// One that is on no record here: the last verdict's, or one that a branch could have.
    pub fn unrecorded(self, id: &FindingId, only: Option<&str>) -> Result<Vec<Located>> {
        let mut own = Vec::new();
        if only.is_none() && self.repo.work_tree().is_ok() {
            let checkout = self.checkout()?;
            if let Some((mut verdict, _)) = Verdict::latest(self.repo)?
                && let Some(told) =
                    checkout.told_by(&mut verdict)?.into_iter().find(|it| it.id == *id)
                && checkout.still_differs(&told)?
            {
                let told = told.on(self.repo, checkout.tree)?;
                return Ok(vec![checkout.locate(checkout.judged(told, true)?)?]);
            }
            // What CI saw is committed.
            let name = self.repo.checked_out_branch()?;
            own.push(self.branch_at("HEAD", name.as_deref())?);
            own.push(checkout);
        }
        own.retain(|work| work.base != work.tree);
        let others = self.branches(only)?;
        // A branch that changed the very test is likelier than any that may have broken it.
        for is_changed in [true, false] {
            let possible = |work: &Work| {
                let change = work.against(work.base);
                let finding = if is_changed {
                    change.possible_in_changed(id)?
                } else {
                    change.possible_anywhere(id)?
                };
                finding.map(|finding| work.judged(finding, true)).transpose()
            };
            for work in &own {
                if let Some(standing) = possible(work)? {
                    return Ok(vec![work.locate(standing)?]);
                }
            }
            let mut found = Vec::new();
            for Branch { name, work } in others.iter().filter(|it| it.work.base != it.work.tree) {
                found.extend(possible(work)?.map(|it| located_on(name, work, it)).transpose()?);
            }
            if !found.is_empty() {
                return of_one_branch(found, id);
            }
        }
        Ok(Vec::new())
    }

    /// A verdict that was kept, with the answers that its findings have had since.
    pub fn with_answers(self, mut verdict: Verdict) -> Result<Verdict> {
        let work = Work::in_checkout(self.store()?, self.rules(), verdict.tree)?;
        let asked = verdict.signals.iter().filter(|it| it.is_a_finding());
        let asked: Vec<_> = asked.filter_map(|it| it.finding.clone()).collect();
        let mut found = work.recorded()?;
        found.retain(|it| asked.contains(&it.id));
        found.extend(work.told_by(&mut verdict)?);
        let standing = gravest_first(found).into_iter().map(|it| work.judged(it, true));
        let standing = standing.collect::<Result<Vec<_>>>()?;
        if standing.iter().any(|it| !it.is_open()) {
            show_in(&mut verdict, &standing);
        }
        Ok(verdict)
    }

    /// A broken policy must not keep the recorded findings from being answered.
    pub(super) fn standing_on(self, work: &Work) -> Result<Vec<Standing>> {
        match Policy::for_reading(self.repo) {
            Ok(policy) => work.standing(&policy),
            Err(_) => work.with_found(Vec::new()),
        }
    }

    /// Local ones first. Without a name, the checked-out branch is left out, but not its remote's.
    pub(super) fn branches(self, only: Option<&str>) -> Result<Vec<Branch<'a>>> {
        let recent = self.repo.latest_tips(&BRANCH_FOLDERS, RECENT_BRANCHES)?;
        let head = self.repo.head()?.map(|it| it.id);
        let mut branches = Vec::new();
        for (full_name, tip) in self.repo.tips_under(&BRANCH_FOLDERS)? {
            let (name, with_remote) = short_names(&full_name);
            let is_wanted = match only {
                Some(only) => only == name || only == with_remote,
                None => recent.contains(&tip) && Some(tip) != head,
            };
            if is_wanted && name != "HEAD" {
                let work = self.branch_at(&full_name, Some(name))?;
                branches.push(Branch { name: name.to_owned(), work });
            }
        }
        if let Some(only) = only
            && branches.is_empty()
        {
            let work = self.branch_at(only, None).map_err(|error| {
                Error::new(format!("this clone has no branch {only}"))
                    .because(error)
                    .hint("get it with: git fetch")
            })?;
            branches.push(Branch { name: only.to_owned(), work });
        }
        Ok(branches)
    }

    pub(super) fn branch_at(self, revision: &str, name: Option<&str>) -> Result<Work<'a>> {
        let tip =
            if revision == "HEAD" { self.repo.head()? } else { Some(self.repo.resolve(revision)?) };
        Work::on_branch(self.store()?, self.rules(), tip, name)
    }

    pub(super) fn store(self) -> Result<Store<'a>> {
        Ok(Store { repo: self.repo, redactor: self.configs.of_repo(self.repo).lenient_redactor()? })
    }

    pub(super) fn rules(self) -> AnswerRules<'a> {
        AnswerRules { rules: &self.configs.of_repo(self.repo).settings.decisions, target: None }
    }
}

impl Work<'_> {
    /// Adds all that a checkout shows beyond its records. A person's own `verify` records nothing.
    pub fn add_shown(&self, all: &mut Vec<Standing>) -> Result<()> {
        self.add_unrecorded(all)?;
        if let Some((mut verdict, _)) = Verdict::latest(self.store.repo)?
            && verdict.tree == self.tree
        {
            for finding in self.told_by(&mut verdict)? {
                // The verdict asks for its answer, whoever's work it is.
                match all.iter_mut().find(|it| it.finding.id == finding.id) {
                    Some(known) => known.by_agent = true,
                    None => all.push(self.judged(finding, true)?),
                }
            }
        }
        Ok(())
    }

    /// Adds what no record tells of yet: a promise whose last check failed, and what the uncommitted
    /// changes do to the branch's own commits.
    pub fn add_unrecorded(&self, standing: &mut Vec<Standing>) -> Result<()> {
        let mut found = self.against(self.base).known_broken_promises()?;
        if self.tree != self.tip_tree() {
            found.extend(self.in_uncommitted_diff()?);
        }
        let is_agents = self.agent_commits_the_rest || self.commits.iter().any(|it| it.by_agent);
        for finding in found {
            if standing.iter().all(|it| it.finding.id != finding.id) {
                standing.push(self.judged(finding, is_agents)?);
            }
        }
        Ok(())
    }

    /// Whether it has any of the change that showed a finding, which another branch has not.
    fn still_differs(&self, finding: &Finding) -> Result<bool> {
        let repo = self.store.repo;
        for path in repo.changed_paths(finding.base, finding.tree)? {
            if repo.entry_at(self.tree, &path)? == repo.entry_at(finding.tree, &path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

pub(super) fn with_id(all: Vec<Standing>, id: &FindingId) -> Option<Standing> {
    all.into_iter().find(|it| it.finding.id == *id)
}

fn located_on(branch: &str, work: &Work, standing: Standing) -> Result<Located> {
    let mut located = work.locate(standing)?;
    located.elsewhere = Some(branch.to_owned());
    Ok(located)
}

/// `topic` and `origin/topic`.
fn short_names(full_name: &str) -> (&str, &str) {
    match full_name.strip_prefix("refs/remotes/") {
        Some(name) => (name.split_once('/').map_or(name, |(_, branch)| branch), name),
        None => {
            let name = full_name.trim_start_matches("refs/heads/");
            (name, name)
        }
    }
}

/// An answer is for one piece of work. Branches that share the finding's commit count as one, and
/// of a branch's versions the first decides which content is meant.
fn of_one_branch(mut found: Vec<Located>, id: &FindingId) -> Result<Vec<Located>> {
    if found.iter().any(|it| it.standing.obstacle.is_some()) {
        found.retain(|it| it.standing.obstacle.is_some());
    }
    let mut firsts = BTreeMap::new();
    for located in &found {
        firsts.entry(located.elsewhere.clone().unwrap_or_default()).or_insert(located);
    }
    let Some(first) = found.first().cloned() else { return Ok(found) };
    let is_shared = |it: &&Located| it.commit().is_some() && it.commit() == first.commit();
    if firsts.len() > 1 && !firsts.values().all(is_shared) {
        let names: Vec<_> = firsts.keys().map(|name| text::one_line(name)).collect();
        return Err(Error::new(format!("{id} can be a finding of several branches"))
            .because(names.join(", "))
            .hint("say which with: --branch NAME"));
    }
    let mut commits = Vec::new();
    found.retain(|it| {
        let is_new = !commits.contains(&it.commit());
        commits.push(it.commit());
        is_new && it.standing.finding.content == first.standing.finding.content
    });
    Ok(found)
}
