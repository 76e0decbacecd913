//! A tree that may be committed: the items that `findings` has for it, with their answers.

use std::cell::OnceCell;
use std::path::PathBuf;

use super::item::Item;
use crate::base::error::Result;
use crate::config::Configs;
use crate::findings::{AnswerRules, Finding, RuleMatch, Standing, Work};
use crate::gate::Policy;
use crate::git::{Commit, Oid, Repo};
use crate::record::Store;

pub(super) struct Candidate<'a> {
    repo: &'a Repo,
    configs: &'a Configs<'a>,
    /// The branch's last commit.
    tip: Option<Commit>,
    tree: Oid,
    /// Most commits of a person's never need it.
    work: OnceCell<Work<'a>>,
}

impl<'a> Candidate<'a> {
    pub fn new(repo: &'a Repo, configs: &'a Configs<'a>, tip: Option<Commit>, tree: Oid) -> Self {
        Self { repo, configs, tip, tree, work: OnceCell::new() }
    }

    pub fn work(&self) -> Result<&Work<'a>> {
        if let Some(work) = self.work.get() {
            return Ok(work);
        }
        let (repo, config) = (self.repo, self.configs.of_repo(self.repo));
        let store = Store { repo, redactor: config.lenient_redactor()? };
        let rules = AnswerRules { rules: &config.settings.decisions, target: None };
        let branch = repo.checked_out_branch()?;
        let work = Work::on_branch(store, rules, self.tip.clone(), branch.as_deref())?
            .with_uncommitted(self.tree)?;
        Ok(self.work.get_or_init(|| work))
    }

    /// What the policy and the promises have a say in since `base`, each after its file.
    pub fn by_rules(&self, base: Oid) -> Result<Vec<(PathBuf, Item)>> {
        let mut items = Vec::new();
        for matched in RuleMatch::all(self.repo, &self.policy()?, base, self.tree)? {
            let mut item = Item::of_match(&matched, self.repo)?;
            if !matched.only_observes {
                item = item.answered_as(&self.work()?.standing_of(matched.finding)?);
            }
            items.push((matched.file, item));
        }
        Ok(items)
    }

    /// What is on record and not mended, together with what the change has just `brought`.
    pub fn found(&self, brought: &[Finding]) -> Result<Vec<Item>> {
        self.found_where(brought, |_| true)
    }

    pub fn found_where(
        &self,
        brought: &[Finding],
        keep: impl Fn(&Standing) -> bool,
    ) -> Result<Vec<Item>> {
        let mut all = self.work()?.with_found(brought.to_vec())?;
        // Such a finding asks for a commit, and must not stop one.
        all.retain(|it| !it.finding.is_about_git());
        all.retain(|it| keep(it) || brought.iter().any(|plain| plain.id == it.finding.id));
        for Standing { finding, unchecked, .. } in &mut all {
            let Some(plain) = brought.iter().find(|it| it.id == finding.id) else { continue };
            *unchecked = false;
            // That a test is now skipped is worth saying also where a replay found worse.
            if plain.kind != finding.kind && !(plain.tells_of_a_loss() && finding.tells_of_a_loss())
            {
                finding.evidence.insert(0, plain.summary());
            }
        }
        Ok(all.iter().map(Item::of_standing).collect())
    }

    /// All on the branch that no person has accepted.
    pub fn open(&self) -> Result<Vec<Standing>> {
        let mut all = self.work()?.standing(&self.policy()?)?;
        all.retain(Standing::is_open);
        Ok(all)
    }

    fn policy(&self) -> Result<Policy> {
        Policy::of_checkout(self.configs, self.repo)
    }
}
