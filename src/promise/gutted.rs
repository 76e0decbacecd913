//! Backing that still passes, but no longer checks what it did. Only its source shows that.

use std::collections::HashSet;
use std::path::Path;

use super::past::Past;
use super::sites::VerifierTask;
use super::weakening::{is_a_check, is_shell};
use crate::base::words::Phrases;
use crate::code::{self, Assertions, TestChange, TestChangeKind, Weakness};
use crate::git::Oid;
use crate::languages::checks::Selection;
use crate::languages::checks::test_names::leaf;
use crate::shell;

/// A program that checks without a runner fails by one of these.
const WAYS_TO_FAIL: Phrases = Phrases(&["assert", "raise", "throw", "exit", "abort", "panic"]);

#[derive(PartialEq)]
struct Harm {
    why: String,
    /// It can no longer fail, and does not merely check something else.
    is_gutted: bool,
}

/// What backs one verifier.
pub struct Backing<'a, 'repo> {
    pub job: &'a VerifierTask<'a>,
    pub selection: &'a Selection,
    /// The tests that it has just passed.
    pub passed: &'a [String],
    pub past: &'a Past<'repo>,
}

impl Backing<'_, '_> {
    /// Since its last pass, or with none on record, since the last commit.
    pub fn gutted_or_swapped(&self) -> Option<String> {
        let past = self.past;
        let pass = past.pass_to_compare(&self.job.key);
        let earlier = pass.iter().flat_map(|pass| &pass.outcome.tests);
        let tests: HashSet<_> = self.passed.iter().chain(earlier).map(|name| leaf(name)).collect();
        let since = |tree| self.harms_since(tree, &tests);

        let mut harms = since(pass.as_ref().map(|pass| pass.tree).or(past.head_tree)?);
        if pass.is_none() {
            harms.extend(past.fork().into_iter().flat_map(since).filter(|it| it.is_gutted));
        }
        // A test is free to change until it is committed, and what was merged has had its review.
        let is_own = |harm: &Harm| {
            let settled = [pass.as_ref().and_then(|pass| pass.committed), past.fork()];
            settled.into_iter().flatten().all(|tree| since(tree).contains(harm))
        };
        harms.into_iter().find(|harm| harm.is_gutted || is_own(harm)).map(|harm| harm.why)
    }

    fn harms_since(&self, base: Oid, tests: &HashSet<&str>) -> Vec<Harm> {
        let changes = self.past.changes_since(base);
        let backing =
            changes.tests.iter().filter(|it| self.includes(&it.place.path, &it.name, tests));
        let mut harms: Vec<_> = backing.filter_map(|test| self.harm_to(test, base)).collect();
        for test in changes.hollowed.iter().filter(|it| self.includes(&it.path, &it.name, tests)) {
            let why = format!("backing test {} {}", test.name, test.what);
            harms.push(Harm { why, is_gutted: true });
        }
        harms.extend(changes.paths.iter().filter_map(|path| self.harm_to_script(path, base)));
        harms
    }

    fn includes(&self, path: &Path, test: &str, tests: &HashSet<&str>) -> bool {
        let selection = self.selection;
        if !selection.has_runner() {
            return tests.contains(leaf(test)) || self.names(path);
        }
        (tests.contains(leaf(test)) || selection.is_narrow())
            && path.starts_with(&self.job.task.check.folder)
            && selection.covers(path, test)
    }

    fn harm_to(&self, test: &TestChange, base: Oid) -> Option<Harm> {
        let (what, is_gutted) = match test.kind {
            TestChangeKind::Skipped if self.gained_a_return(test, base) => {
                ("returns before it checks anything", true)
            }
            TestChangeKind::Edited { assertions } if is_emptied(test, assertions) => {
                ("can no longer fail", true)
            }
            TestChangeKind::Removed if test.expects_otherwise && !test.is_replaced => {
                ("is gone, and no other asserts what it did", false)
            }
            // Where the old tests can be run, that judges better than their text.
            TestChangeKind::Edited { .. }
                if test.expects_otherwise
                    && self.selection.is_narrow()
                    && self.job.copy().is_none() =>
            {
                ("no longer asserts what it did", false)
            }
            _ => return None,
        };
        Some(Harm { why: format!("backing test {} {what}", test.name), is_gutted })
    }

    /// A test that is skipped on other machines only is not gutted.
    fn gained_a_return(&self, test: &TestChange, base: Oid) -> bool {
        let path = &test.place.path;
        let returns_in = |tree| {
            let text = code::text_of_test(path, self.read(tree, path)?, &test.name)?;
            Some(text.matches("return").count())
        };
        returns_in(self.past.tree) > returns_in(base).or(Some(0))
    }

    fn harm_to_script(&self, path: &Path, base: Oid) -> Option<Harm> {
        // One that names its tests can fail by what it prints.
        if !self.is_its_script(path) || !self.passed.is_empty() {
            return None;
        }
        let (old, new) = (self.read(base, path)?, self.read(self.past.tree, path)?);
        let is_shell = is_shell(path, &old);
        let options = if self.job.verifier.run.contains("sh -e") { "set -e\n" } else { "" };
        let can_fail = |text: &str| {
            if is_shell {
                !shell::status::cannot_fail(&format!("{options}{text}"))
            } else {
                WAYS_TO_FAIL.found_in(text)
            }
        };
        let why = format!("{} can no longer fail", path.display());
        let is_a_program = is_shell || code::is_parsed(path);
        (is_a_program && can_fail(&old) && !can_fail(&new)).then_some(Harm { why, is_gutted: true })
    }

    pub fn is_its_script(&self, path: &Path) -> bool {
        !self.selection.has_runner() && self.names(path) && is_a_check(path, &self.job.verifier.run)
    }

    fn names(&self, path: &Path) -> bool {
        let file = path.strip_prefix(&self.job.task.check.folder).unwrap_or(path);
        let mut words = self.job.verifier.run.split([' ', ';', '&', '|']);
        words.any(|word| Path::new(word.trim_start_matches("./")) == file)
    }

    fn read(&self, tree: Oid, path: &Path) -> Option<String> {
        self.past.repo.read_file(tree, path).ok()?
    }
}

/// A test that was empty, and now runs code, has gained.
fn is_emptied(test: &TestChange, assertions: Assertions) -> bool {
    test.cannot_fail.is_some_and(|it| it != Weakness::Smoke || assertions != Assertions::Kept)
}
