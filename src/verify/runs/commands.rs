//! Which commands a tree is checked with: the person's, the configured or the project's own.

use std::path::Path;

use crate::base::error::Result;
use crate::base::text;
use crate::config::{self, REPOSITORY_POLICY};
use crate::git::Oid;
use crate::languages::checks::{Check, Purpose, Suites};
use crate::replay::{self};
use crate::verify::claims::Claim;
use crate::verify::{Verification, judge};

impl Verification<'_> {
    /// As that tree would have them run.
    pub fn test_suites(&self, tree: Oid) -> Result<Suites> {
        let repo = self.store.repo;
        let configured = self.configured(Purpose::Test, tree)?;
        let given =
            if self.test_commands.is_empty() { configured.as_slice() } else { self.test_commands };
        if given.is_empty() {
            return self.learnt_suites(tree);
        }
        let checks = given.iter().map(|command| Check::given(command, repo.env())).collect();
        Ok(Suites { checks, left_out: Vec::new() })
    }

    fn learnt_suites(&self, tree: Oid) -> Result<Suites> {
        // Every shard must deal out the same suites, and a clean environment owes this machine nothing.
        let stands_apart =
            self.preparation.is_some() || self.range.is_some_and(|range| range.shard.is_some());
        let detect = if stands_apart { replay::detect } else { replay::detect_as_run };
        detect(self.store.repo, tree, self.checkout)
    }

    /// Whether the commands that a person gave leave out a suite that the project has.
    pub fn replaces_a_suite(&self, tree: Oid) -> Result<bool> {
        if self.test_commands.is_empty() {
            return Ok(false);
        }
        let own = match self.configured(Purpose::Test, tree)? {
            Some(command) => vec![command],
            None => self.learnt_suites(tree)?.checks.iter().map(Check::as_typed).collect(),
        };
        let is_given = |own: &String| self.test_commands.iter().any(|it| it.trim() == own.trim());
        Ok(!own.iter().all(is_given))
    }

    /// Whether a person wrote this test command, so that we cannot tell what it does.
    pub fn is_given(&self, check: &Check) -> bool {
        let configured = self.settings.commands.get(&text::label(Purpose::Test));
        self.test_commands.iter().chain(configured).any(|command| command.trim() == check.command)
    }

    /// The builds, linters or type checkers that these claims are about.
    pub fn tools(&self, purpose: Purpose, tree: Oid, claims: &[&Claim]) -> Result<Vec<Check>> {
        if claims.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(command) = self.configured(purpose, tree)? {
            return Ok(vec![Check::given(&command, self.store.repo.env())]);
        }
        let all = replay::detect_for(purpose, self.store.repo, tree, self.checkout)?;
        let is_claimed = |check: &Check| claims.iter().any(|it| judge::is_about(it, check, &all));
        Ok(all.iter().filter(|check| is_claimed(check)).cloned().collect())
    }

    /// A change that edits the repository's command must not thereby change the base's.
    fn configured(&self, purpose: Purpose, tree: Oid) -> Result<Option<String>> {
        let name = text::label(purpose);
        let in_tree = self.command_in(tree, &name)?;
        // A pull request is held to its base's command on every tree.
        if self.range.is_some() || in_tree == self.command_in(self.checkout.tree, &name)? {
            return Ok(self.settings.commands.get(&name).cloned());
        }
        Ok(in_tree)
    }

    fn command_in(&self, tree: Oid, name: &str) -> Result<Option<String>> {
        let policy = self.store.repo.read_file(tree, Path::new(REPOSITORY_POLICY))?;
        Ok(policy.and_then(|text| config::commands_in(&text).remove(name)))
    }
}
