//! Suites that are narrowed to the tests related to a change, alike on every tree.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::durations::Durations;
use super::related;
use crate::base::error::Result;
use crate::base::{files, text};
use crate::code::{self, Role};
use crate::git::{Oid, Repo};
use crate::languages::Files;
use crate::languages::checks::test_names::leaf;
use crate::languages::checks::{Check, Operands, Related};
use crate::verify::diff::Diff;
use crate::verify::{Effort, Signal, SignalKind};

/// A budget of 0 asks for the related tests alone, and these need some time.
const TIMEOUT_OF_NO_BUDGET: Duration = Duration::from_secs(30);

pub struct Focus {
    suite_time: Duration,
    budget: Duration,
    head: Oid,
    /// From the root. Some are only the base's.
    pub files: Vec<PathBuf>,
    /// The own names of the tests in each of those, on either side of the change.
    names: Vec<(PathBuf, String)>,
    /// As typed: the suites that are quick enough to run whole, and those that are narrowed.
    quick: HashSet<String>,
    narrowed: HashSet<String>,
}

impl Focus {
    /// `checks` are the head's suites, which together take `suite_time`.
    pub fn on(
        diff: &Diff,
        checks: &[Check],
        suite_time: Duration,
        budget: Duration,
        effort: Effort,
    ) -> Result<Self> {
        // Where tests have changed, the base's version of them is run too.
        let runs = if diff.only_edits_source() { 1 } else { 2 };
        let share = budget.div_duration_f64(suite_time * runs);
        let mut files = match effort {
            Effort::Glance => related::nearest(diff, share, 1)?,
            _ => related::test_files(diff, share)?,
        };
        files.extend(in_the_same_packages(diff, checks, &files));
        let files = Vec::from_iter(files);
        let tests = [&diff.base, &diff.head].map(|tree| code::tests_in(tree, &files));
        let names = tests.into_iter().flatten().map(|(name, at)| (at.path, leaf(&name).to_owned()));

        let durations = Durations::read(diff.repo);
        let mut quick = HashSet::new();
        let mut left = budget / 2 / runs;
        for command in checks.iter().map(Check::as_typed) {
            if let Some(rest) = durations.of(&command).and_then(|time| left.checked_sub(time)) {
                left = rest;
                quick.insert(command);
            }
        }
        let (head, names, narrowed) = (diff.head.id, names.collect(), HashSet::new());
        Ok(Self { suite_time, budget, head, files, names, quick, narrowed })
    }

    /// Whether a suite is to be run: whole, or narrowed from now on.
    pub fn admits(&mut self, repo: &Repo, check: &Check) -> bool {
        if self.quick.contains(&check.as_typed()) {
            return true;
        }
        let has_related = self.narrow(repo, self.head, check).is_some();
        if has_related {
            self.narrowed.insert(check.as_typed());
        }
        has_related
    }

    pub fn narrows(&self, check: &Check) -> bool {
        self.narrowed.contains(&check.as_typed())
    }

    /// `None` if that tree has none of the tests, or the check cannot be told which to run.
    pub fn narrow(&self, repo: &Repo, tree: Oid, check: &Check) -> Option<Check> {
        let has = |path: &Path| repo.holds(tree, path).unwrap_or(false);
        check.only_related(
            &Related { files: &self.files, names: &self.names, has: &has },
            repo.env(),
        )
    }

    pub fn timeout(&self) -> Duration {
        if self.budget.is_zero() { TIMEOUT_OF_NO_BUDGET } else { self.budget }
    }

    /// What the verdict says of it, where the head's suites `left_out` were not run at all.
    pub fn signal(&self, diff: &Diff, left_out: &[Check], has_run_any: bool) -> Signal {
        let code = || diff.paths.iter().filter(|path| code::role(path) != Role::Docs);
        let is_touched = |check: &&Check| code().any(|path| check.may_be_about(path));
        let over = format!(
            "the suite takes {} s, and verify.budget is {}",
            self.suite_time.as_secs_f64().ceil(),
            self.budget.as_secs()
        );
        let rest = "for all of it, run: git vow verify";
        let untested = match left_out.iter().find(is_touched) {
            Some(check) => format!("`{}`", check.as_typed()),
            None if has_run_any => {
                let files = self.files.iter().filter(|path| diff.head.file(path).is_some());
                let files = text::counted(files.count(), "file");
                let why = format!("only the tests related to the change were run ({files})");
                return Signal::note(SignalKind::OverBudget, format!("{why}: {over}; {rest}"));
            }
            None => "the suite".into(),
        };
        let why =
            format!("{untested} was not run, as no tests could be picked out for this change");
        Signal::doubt(SignalKind::OverBudget, format!("{why}: {over}; {rest}"))
    }
}

/// A runner of whole packages runs these anyway, on the trees that have a related file.
fn in_the_same_packages(
    diff: &Diff,
    checks: &[Check],
    related: &BTreeSet<PathBuf>,
) -> Vec<PathBuf> {
    let folders: HashSet<_> = related.iter().filter_map(|file| file.parent()).collect();
    let mut siblings = Vec::new();
    for runner in checks.iter().filter_map(|check| check.runner) {
        if runner.arguments().operands == Operands::Packages {
            let is_sibling = |path: &&PathBuf| {
                path.parent().is_some_and(|folder| folders.contains(folder))
                    && runner.language().tools.test_files.matches(files::name(path))
            };
            siblings.extend(diff.head.paths().iter().filter(is_sibling).cloned());
        }
    }
    siblings
}
