//! A look at one worktree, or at one branch that is checked out nowhere.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::branches::Branches;
use super::item::{Item, Kind, Place};
use super::{checkout, open_findings};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::{paths, text};
use crate::config::Configs;
use crate::findings::{self, AnswerRules, Standing, Work};
use crate::gate::Policy;
use crate::git::{Oid, Repo};
use crate::record::Store;
use crate::redact::Redactor;
use crate::session::authorship::Tracker;
use crate::verify::{SignalKind, Verdict};

const MAX_THREADS: usize = 8;

pub struct Look {
    pub place: Place,
    tip: Option<Oid>,
    pub items: Vec<Item>,
    /// Those that have a part in its commits.
    pub sessions: Vec<String>,
}

impl Look {
    pub fn at(place: Place, tip: Option<Oid>) -> Self {
        Self { place, tip, items: Vec::new(), sessions: Vec::new() }
    }

    /// Takes them on every core, since each waits for several calls of git. The order stays.
    pub fn take_all(looks: &[Self], branches: &Branches, env: &Env) -> Vec<Self> {
        let next = AtomicUsize::new(0);
        let take_some = || {
            let configs = Configs::new(env);
            let mut taken = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(wanted) = looks.get(index) else { return taken };
                let mut look = Self::at(wanted.place.clone(), wanted.tip);
                if let Err(error) = look.take(branches, &configs) {
                    look.items.push(look.place.problem(&error));
                }
                taken.push((index, look));
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let mut taken = thread::scope(|scope| {
            let others: Vec<_> =
                (1..cores.min(looks.len())).map(|_| scope.spawn(take_some)).collect();
            let mut taken = take_some();
            for other in others {
                taken.extend(other.join().unwrap_or_else(|why| std::panic::resume_unwind(why)));
            }
            taken
        });
        taken.sort_by_key(|(index, _)| *index);
        taken.into_iter().map(|(_, look)| look).collect()
    }

    fn take(&mut self, branches: &Branches, configs: &Configs) -> Result<()> {
        let is_checkout = self.place.worktree.is_some();
        let branch = self.place.branch.as_deref();
        let may_have_findings = self.tip.is_some_and(|tip| branches.may_have_findings(branch, tip));
        if !is_checkout && !may_have_findings {
            return Ok(());
        }
        let repo = Repo::containing(&self.place.folder, configs.env())?;
        // The branch that is being rebased speaks for its commits.
        if !is_checkout || repo.rebase_bounds()?.is_empty() {
            let config = configs.of_repo(&repo);
            let built_in = Redactor::default();
            let redactor = config.lenient_redactor().unwrap_or(&built_in);
            let unpushed = self.tip.and_then(|tip| branches.unpushed(&self.place, tip, redactor));
            self.items.extend(unpushed);
        }
        let has_been_checked = findings::are_waiting(&repo) || Verdict::latest_id(&repo).is_some();
        if is_checkout && (Tracker::exists(&repo) || has_been_checked) {
            repo.without_writing(|repo| self.at_checkout(repo, branches, configs))
        } else if may_have_findings {
            self.at_work(&repo, None, branches, configs)
        } else {
            Ok(())
        }
    }

    fn at_checkout(&mut self, repo: &Repo, branches: &Branches, configs: &Configs) -> Result<()> {
        let settings = &configs.of_repo(repo).settings;
        let mut tree = repo.head_tree()?;
        // A repository of dot files has all of the home folder for its untracked files.
        let is_home = repo.work_tree()? == paths::resolve(&repo.env().home);
        if !is_home && !repo.dirty()?.is_empty() {
            tree = repo.snapshot_without(&settings.exclusions())?.tree;
        }
        self.items.extend(checkout::replay(repo, tree, settings, &self.place)?);
        self.items.extend(checkout::uncommitted(repo, tree, &self.place)?);
        self.at_work(repo, Some(tree), branches, configs)
    }

    /// `tree` is the checkout's, if its uncommitted changes count.
    fn at_work(
        &mut self,
        repo: &Repo,
        tree: Option<Oid>,
        branches: &Branches,
        configs: &Configs,
    ) -> Result<()> {
        let place = &self.place;
        let config = configs.of_repo(repo);
        // What the readable policy files find is still worth showing.
        self.items.extend(config.faults.iter().map(|fault| place.problem(fault)));
        let store = Store { repo, redactor: config.lenient_redactor()? };
        let rules = AnswerRules { rules: &config.settings.decisions, target: None };
        let tip = self.tip.map(|id| repo.commit(id)).transpose()?;
        let mut work =
            Work::off_trunk(store, rules, &branches.trunk, tip, place.branch.as_deref())?;
        if let Some(tree) = tree {
            work = work.with_uncommitted(tree)?;
        }
        let mut standing = work.standing(&Policy::new(configs, &place.folder))?;
        if tree.is_some() {
            work.add_shown(&mut standing)?;
        }
        self.items.extend(open_findings::on_branch(&standing, place));
        if branches.is_default(place.branch.as_deref()) {
            let tips = &branches.default_tips;
            self.items.extend(open_findings::in_history(&work, &standing, tips, place)?);
        }
        let parts = work.commits.iter().flat_map(|it| &it.account.sessions);
        self.sessions = parts.map(|part| part.id.clone()).collect();
        self.caution(&standing);
        Ok(())
    }

    /// Nothing asks before a person's own commit or push, so we must not advise one lightly.
    fn caution(&mut self, standing: &[Standing]) {
        // A false claim of a commit or a push is settled by making it.
        let open: Vec<_> =
            standing.iter().filter(|it| it.is_open() && !it.finding.is_about_git()).collect();
        if open.is_empty() {
            return;
        }
        let has_secret = open.iter().any(|it| it.finding.kind == SignalKind::Secret);
        let git = self.place.git();
        for item in self.items.iter_mut().filter(|it| it.kind.is_work()) {
            item.note =
                Some(format!("first settle its {}", text::counted(open.len(), "open finding")));
            if has_secret {
                item.next = match (item.kind, self.tip) {
                    (Kind::Unpushed, Some(tip)) => {
                        format!("{git} log --stat {} --not --remotes", tip.short())
                    }
                    _ => format!("{git} status"),
                };
            }
        }
    }
}
