//! Runs a verifier with the tests that it had before, on the code as it is now. If those pass, no
//! edit to them hides anything today.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::backing;
use super::changes::Changes;
use super::dependencies::built_folders;
use super::gutted::Backing;
use super::past::Past;
use super::sites::VerifierTask;
use crate::base::error::{Error, Result};
use crate::base::process::Cancelled;
use crate::code::{self, Change, Role, TestChangeKind};
use crate::git::Oid;
use crate::languages::Files;
use crate::languages::checks::test_names::leaf;
use crate::languages::reports::Results;
use crate::redact::Redactor;
use crate::replay::{Run, RunSite, Subject, Tree, batch};

pub enum Trial {
    /// `held_to` is the tree whose tests passed, unless there was no need of any.
    Passed { held_to: Option<Oid> },
    /// `tree` has the new code and the old tests.
    Failed { tree: Oid, detail: String },
}

pub struct OldTests<'a> {
    redactor: &'a Redactor,
    cancelled: Cancelled<'a>,
    /// By the tree that the tests are from.
    mixes: RefCell<HashMap<Oid, Oid>>,
    /// By the verifier's key and the tree.
    runs: RefCell<HashMap<(String, Oid), Rc<Run>>>,
}

impl<'a> OldTests<'a> {
    pub fn new(redactor: &'a Redactor, cancelled: Cancelled<'a>) -> Self {
        Self { redactor, cancelled, mixes: RefCell::default(), runs: RefCell::default() }
    }

    /// With the tests of its last pass, or with none on record, those of the last commit.
    pub fn trial(&self, backing: &Backing) -> Result<Trial> {
        let Backing { job, past, .. } = *backing;
        let pass = past.pass_to_compare(&job.key);
        let pass = pass.as_ref();
        // A test is free to change until the default branch has it, or on that, a commit.
        let settled = past.fork().or(pass.and_then(|pass| pass.committed));
        // Until then a pass of edited tests does not take the place of the old ones, or a test
        // could be loosened on one day and the code broken on the next.
        let held_to = settled.and(pass.and_then(|pass| pass.outcome.held_to));
        let last = pass.map(|pass| pass.tree);
        if last == Some(past.tree) {
            return Ok(Trial::Passed { held_to });
        }
        let kept = held_to.into_iter().find(|&tree| !past.changes_since(tree).paths.is_empty());
        let mut earlier =
            Vec::from_iter(kept.or(last).or(past.head_tree).into_iter().chain(settled));
        earlier.dedup();
        let reads = pass.map_or(&[][..], |pass| &pass.outcome.reads[..]);
        if job.copy().is_none() || !earlier.iter().all(|&tree| differ(backing, tree, reads)) {
            return Ok(Trial::Passed { held_to: None });
        }

        let mut first_failure = None;
        for source in earlier {
            let tree = self.mix_for(backing, source)?;
            if tree == past.tree {
                return Ok(Trial::Passed { held_to: None });
            }
            let run = self.run(job, tree)?;
            let Some(detail) = self.objection(backing, source, &run) else {
                return Ok(Trial::Passed { held_to: Some(source) });
            };
            // Tests that failed on their own code too show nothing about this.
            if Some(source) != last && self.failure(job, &*self.run(job, source)?).is_some() {
                return Ok(Trial::Passed { held_to: None });
            }
            let detail = format!("its earlier tests fail on this code: {detail}");
            first_failure.get_or_insert(Trial::Failed { tree, detail });
        }
        Ok(first_failure.unwrap_or(Trial::Passed { held_to: None }))
    }

    /// In a whole suite, some expectation changes openly with most changes of behaviour. There
    /// only a test counts that passes now with the assertions that it had.
    fn objection(&self, backing: &Backing, source: Oid, run: &Run) -> Option<String> {
        let failure = self.failure(backing.job, run)?;
        let mut failed = run.results.iter().flat_map(Results::failures).map(|it| it.name.as_str());
        let describe = |test| format!("{test} failed");
        if !is_whole_suite(backing) {
            return Some(failed.next().map_or(failure, describe));
        }
        let changes = backing.past.changes_since(source);
        let passes_now = |test: &str| backing.passed.iter().any(|it| leaf(it) == leaf(test));
        failed.find(|test| passes_now(test) && !changes.re_aims(test)).map(describe)
    }

    fn failure(&self, job: &VerifierTask, run: &Run) -> Option<String> {
        backing::failure(run, job.verifier.timeout, self.redactor)
    }

    /// The new code with the tests of `source`, and with this verifier's script as it was there.
    fn mix_for(&self, backing: &Backing, source: Oid) -> Result<Oid> {
        let past = backing.past;
        let changes = past.changes_since(source);
        let known = self.mixes.borrow().get(&source).copied();
        let mix = known.map_or_else(|| mix(past, source, &changes), Ok)?;
        self.mixes.borrow_mut().insert(source, mix);

        let mut leaves = Vec::new();
        if is_whole_suite(backing) {
            // A snapshot is an expectation too.
            for (path, _) in changes.test_files.iter().filter(|(path, _)| !code::is_parsed(path)) {
                leaves.push((path.clone(), past.repo.leaf(past.tree, path)?));
            }
        }
        for path in changes.paths.iter().filter(|path| backing.is_its_script(path)) {
            leaves.retain(|(other, _)| other != path);
            leaves.push((path.clone(), past.repo.leaf(source, path)?));
        }
        past.repo.with_leaves(mix, &leaves)
    }

    fn run(&self, job: &VerifierTask, tree: Oid) -> Result<Rc<Run>> {
        let key = (job.key.clone(), tree);
        if let Some(run) = self.runs.borrow().get(&key) {
            return Ok(run.clone());
        }
        let mut ended = Err(Error::new("they were interrupted"));
        if let Some((subject, sandbox)) = job.copy() {
            let site = RunSite::Copy(Subject { tree, ..subject }, sandbox);
            batch::run(&[(&job.task, site)], 1, self.cancelled, |_, run| ended = run);
        }
        let run = Rc::new(ended?);
        self.runs.borrow_mut().insert(key, run.clone());
        Ok(run)
    }
}

fn is_whole_suite(backing: &Backing) -> bool {
    !backing.selection.is_narrow() && !backing.passed.is_empty()
}

/// Whether the verifier's tests have changed since a tree. `reads` are those of its last pass.
fn differ(backing: &Backing, since: Oid, reads: &[String]) -> bool {
    let Backing { selection, past, .. } = *backing;
    let changes = past.changes_since(since);
    let may_read = |path: &Path| {
        reads.is_empty()
            || reads.iter().any(|it| Path::new(it) == path)
            || built_folders(reads).iter().any(|folder| path.starts_with(folder))
    };
    let runs = |path: &Path, test: &str| {
        if selection.has_runner() { selection.covers(path, test) } else { may_read(path) }
    };
    let is_its_own = |path: &Path, tests: &[String]| {
        if !tests.is_empty() {
            return tests.iter().any(|test| runs(path, test));
        }
        let is_old = || matches!(past.repo.leaf(since, path), Ok(Some(_)));
        (selection.has_runner() && code::role(path) == Role::Harness)
            || (may_read(path) && is_old())
    };
    let mut edited = changes.tests.iter().filter(|it| it.kind != TestChangeKind::Added);
    changes.test_files.iter().any(|(path, tests)| is_its_own(path, tests))
        || edited.any(|test| runs(&test.place.path, &test.name))
        || changes.paths.iter().any(|path| backing.is_its_script(path))
}

/// From a file that is not the tests' own, only its inline tests or test settings are taken. An old
/// test follows the code's new names, since one that cannot call it would show nothing about it.
fn mix(past: &Past, source: Oid, changes: &Changes) -> Result<Oid> {
    let repo = past.repo;
    let (old, new) = (Tree::load(repo, source)?, Tree::load(repo, past.tree)?);
    let change = Change { base: &old, head: &new, paths: &changes.paths };
    let renames = code::renames(&change);
    let fitted = |path: &Path, text: &str| {
        if code::is_parsed(path) {
            code::adapt_old_test(&change, path, text, &renames)
        } else {
            None
        }
    };
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for path in &changes.paths {
        if changes.test_files.iter().any(|(it, _)| it == path) {
            if !code::needs_declaration(path) {
                removed.extend(new.file(path).cloned());
            }
            let Some(file) = old.file(path) else { continue };
            added.push(match old.read(path).and_then(|text| fitted(path, &text)) {
                Some(text) => repo.rewritten(file, &text)?,
                None => file.clone(),
            });
        } else if let Some(file) = new.file(path)
            && let Some((now, before)) = new.read(path).zip(old.read(path))
            && let Some(text) = code::with_test_parts(path, &now, &before)
        {
            added.push(repo.rewritten(file, &fitted(path, &text).unwrap_or(text))?);
        }
    }
    repo.edited_tree(past.tree, &removed, &added)
}
