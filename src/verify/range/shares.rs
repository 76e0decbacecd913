//! Dealing the suites out to shards. The deal depends only on the range's two trees, so every
//! machine makes the same one, and a test has one shard on whichever tree it is run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::code::{self, Role};
use crate::git::Oid;
use crate::languages::Files;
use crate::languages::checks::{Check, Part, Project, Suites};
use crate::promise::Shard;
use crate::replay::Tree;
use crate::verify::{Made, RangeReplay, Verification, Waiting};

/// Linux takes 128 KiB in one argument, which a shell line is.
const MAX_LISTED_BYTES: usize = 64 << 10;

impl Verification<'_> {
    /// The same, for a pull request as a whole.
    pub fn of_range(&self, range: RangeReplay) -> Self {
        Self { range: Some(range), waiting: Waiting::Person, made: Made::default(), ..*self }
    }

    /// Those of the tree's suites that this verification is to run.
    pub fn own_suites(&self, tree: Oid) -> Result<Suites> {
        let mut suites = self.test_suites(tree)?;
        if let Some(RangeReplay { base, head, shard: Some(shard) }) = self.range {
            let repo = self.store.repo;
            let deal = Deal {
                verification: self,
                shard,
                changed: repo.changed_paths(base, head)?,
                ends: [
                    (Tree::load(repo, head)?, self.test_suites(head)?.checks),
                    (Tree::load(repo, base)?, self.test_suites(base)?.checks),
                ],
            };
            let checkout = repo.work_tree()?;
            suites.checks =
                suites.checks.iter().filter_map(|it| deal.share_of(it, checkout)).collect();
        }
        let were_run = self.made.other_lines.borrow();
        let other_lines = suites.checks.iter().flat_map(|check| &check.other_lines);
        let other_lines = other_lines.filter(|line| were_run.contains(&line.as_typed()));
        suites.checks.extend(Vec::from_iter(other_lines.cloned()));
        let given_up = self.made.given_up.borrow();
        let working = |check: Check| {
            given_up.get(&check.as_typed()).map_or(Some(check), |it| it.instead.clone())
        };
        suites.checks = suites.checks.into_iter().filter_map(working).collect();
        Ok(suites)
    }
}

struct Deal<'a> {
    verification: &'a Verification<'a>,
    shard: Shard,
    changed: Vec<PathBuf>,
    /// The head and the base, each with its suites.
    ends: [(Tree<'a>, Vec<Check>); 2],
}

impl Deal<'_> {
    fn share_of(&self, check: &Check, checkout: &Path) -> Option<Check> {
        if let Some(part) = self.part_of(check)
            && let Some(narrowed) = self.narrowed(check, &part, checkout)
        {
            return (part.takes_the_rest || !part.own.is_empty()).then_some(narrowed);
        }
        self.shard.takes(self.turn_of(check)).then(|| check.clone())
    }

    /// Checks of one language in one folder go together, since tests move between them. So do all
    /// whose tests the range changes, and those that only one of its ends has.
    fn turn_of(&self, check: &Check) -> usize {
        let is_its_test =
            |path: &PathBuf| code::role(path) == Role::Test && check.may_be_about(path);
        let has_it = |checks: &[Check]| checks.iter().any(|it| group_of(it) == group_of(check));
        if self.changed.iter().any(is_its_test) || !self.ends.iter().all(|(_, all)| has_it(all)) {
            return 0;
        }
        let mut groups = Vec::new();
        for known in self.ends.iter().flat_map(|(_, checks)| checks) {
            if !groups.contains(&group_of(known)) {
                groups.push(group_of(known));
            }
        }
        groups.iter().position(|group| *group == group_of(check)).unwrap_or(0)
    }

    /// The files that the range changes all go to the first shard, where a test that moved from one
    /// to another is then seen in both.
    fn part_of<'a>(&'a self, check: &Check) -> Option<Part> {
        let runner = check.runner?;
        let unit_of = |path: &'a PathBuf| runner.unit_of(path.strip_prefix(&check.folder).ok()?);
        let paths = self.ends.iter().flat_map(|(tree, _)| tree.paths());
        let tests: BTreeSet<_> = paths.filter_map(unit_of).collect();
        let changed: BTreeSet<_> = self.changed.iter().filter_map(unit_of).collect();
        let bytes: usize = tests.iter().map(|path| path.as_os_str().len() + 16).sum();
        if tests.len() < 2 || bytes > MAX_LISTED_BYTES {
            return None;
        }
        let mut part = Part { takes_the_rest: self.shard.is_first(), ..Part::default() };
        let mut turns = 0..;
        for path in tests {
            let turn = if changed.contains(path) { 0 } else { turns.next()? };
            let list = if self.shard.takes(turn) { &mut part.own } else { &mut part.others };
            list.push(path.to_str()?.to_owned());
        }
        Some(part)
    }

    /// Only a suite that both ends run in the same way, and that both can split.
    fn narrowed(&self, check: &Check, part: &Part, checkout: &Path) -> Option<Check> {
        let mut narrowed = None;
        for (tree, checks) in &self.ends {
            let mut group = checks.iter().filter(|it| group_of(it) == group_of(check));
            if group.next()?.command != check.command || group.next().is_some() {
                return None;
            }
            let project = Project {
                tree,
                folder: Path::new(&check.folder),
                checkout,
                ignored: &self.verification.checkout.ignored_paths,
                env: tree.repo.env(),
            };
            narrowed = Some(check.part(&project, part)?);
        }
        narrowed
    }
}

fn group_of(check: &Check) -> (&str, Option<&str>) {
    (&check.folder, check.runner.map(|runner| runner.language().name))
}
