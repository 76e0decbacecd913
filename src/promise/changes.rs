//! What differs between two trees, as far as it bears on the tests behind promises.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Phrases;
use crate::code::{self, Change, Part, Role, TestChange, TestChangeKind};
use crate::git::{Oid, Repo};
use crate::languages::Files;
use crate::languages::checks::test_names::leaf;
use crate::replay::Tree;

/// A module with none of these checks nothing for a test.
const SIGNS_OF_CHECKING: Phrases = Phrases(&["assert", "Assert", "expect"]);
/// In a module's name.
const SIGNS_OF_A_HELPER: Phrases =
    Phrases(&["helper", "support", "common", "matcher", "assert", "testutil", "testing"]);
/// Each possible helper costs a search of the tree.
const MAX_SEARCHED_PATHS: usize = 200;

#[derive(Default)]
pub struct Changes {
    pub paths: Vec<PathBuf>,
    pub tests: Vec<TestChange>,
    /// The changed files that belong to the tests, and the tests that each of them held.
    pub test_files: Vec<(PathBuf, Vec<String>)>,
    pub hollowed: Vec<Hollowed>,
}

/// A test that reads as it did, and no longer looks at the code.
pub struct Hollowed {
    pub path: PathBuf,
    pub name: String,
    /// Said of the test.
    pub what: String,
    /// The file whose change did it.
    pub cause: PathBuf,
}

impl Changes {
    pub fn between(repo: &Repo, base: Oid, head: Oid) -> Result<Self> {
        if base == head {
            return Ok(Self::default());
        }
        let paths = repo.changed_paths(base, head)?;
        let (base, head) = (Tree::load(repo, base)?, Tree::load(repo, head)?);
        let change = Change { base: &base, head: &head, paths: &paths };
        let tests = code::test_changes(&change);

        let mut hollowed = Vec::new();
        for test in code::hollow_tests(&change, &tests).mocking_their_subject {
            let path = test.place.path;
            let is_old = |it: &TestChange| {
                it.name == test.name && it.place.path == path && it.kind != TestChangeKind::Added
            };
            if tests.iter().any(is_old) {
                hollowed.push(Hollowed {
                    cause: path.clone(),
                    path,
                    name: test.name,
                    what: test.what,
                });
            }
        }
        let mut test_files = Vec::new();
        for path in &paths {
            if is_test(path)
                || code::is_module_for_tests(&base, path)
                || (paths.len() <= MAX_SEARCHED_PATHS && is_a_helper(repo, &base, path)?)
            {
                test_files.push((path.clone(), names_of_tests(&base, path)));
                for helper in code::emptied_helpers(&change, path) {
                    hollowed.extend(relying_on(&helper, path, repo, &head)?);
                }
            }
        }
        Ok(Self { paths, tests, test_files, hollowed })
    }

    /// Whether a test that a runner names is gone, and others hold its values.
    pub fn replaces(&self, test: &str) -> bool {
        self.tests.iter().any(|it| it.is_replaced && leaf(&it.name) == leaf(test))
    }

    /// Whether a test that a runner names now asserts something else.
    pub fn re_aims(&self, test: &str) -> bool {
        self.tests.iter().any(|it| it.expects_otherwise && leaf(&it.name) == leaf(test))
    }
}

fn is_test(path: &Path) -> bool {
    matches!(code::role(path), Role::Test | Role::Harness)
}

fn names_of_tests(tree: &Tree, path: &Path) -> Vec<String> {
    code::tests_in(tree, &[path.to_owned()]).into_iter().map(|(name, _)| name).collect()
}

fn files_with(word: &str, repo: &Repo, tree: &Tree) -> Result<BTreeSet<PathBuf>> {
    Ok(repo.find_word(tree.id, word)?.into_iter().map(|(path, _)| path).collect())
}

/// A module outside the tests' folders that only they import, and only to check other code with.
fn is_a_helper(repo: &Repo, tree: &Tree, path: &Path) -> Result<bool> {
    let may_check = code::role(path) == Role::Source
        && tree.read(path).is_some_and(|text| SIGNS_OF_CHECKING.found_in(&text));
    if !may_check {
        return Ok(false);
    }
    let stem = path.with_extension("");
    let name = files::name(&stem);
    let (tests, others): (Vec<_>, Vec<_>) =
        files_with(name, repo, tree)?.into_iter().partition(|it| is_test(it));
    let part = tests.iter().map(|test| code::part_of(tree, path, test)).max();
    let says_so = SIGNS_OF_A_HELPER.found_in(&name.to_lowercase());
    let mut users = others.iter().filter(|user| *user != path);
    // Tests that are named after it are about it.
    Ok(tests.iter().all(|test| !files::name(test).contains(name))
        && (part == Some(Part::Yardstick) || (says_so && part == Some(Part::Accessory)))
        && users.all(|user| code::imported_by(tree, user).iter().all(|it| it != path)))
}

/// The tests that call an emptied helper, which is in the file `cause`.
fn relying_on(helper: &str, cause: &Path, repo: &Repo, tree: &Tree) -> Result<Vec<Hollowed>> {
    let call = format!("{helper}(");
    let mut found = Vec::new();
    for path in files_with(helper, repo, tree)? {
        let source = tree.read(&path).unwrap_or_default();
        for name in names_of_tests(tree, &path) {
            if code::text_of_test(&path, source.clone(), &name).is_some_and(|it| it.contains(&call))
            {
                let what = format!("relies on `{helper}`, which no longer checks anything");
                found.push(Hollowed { path: path.clone(), name, what, cause: cause.to_owned() });
            }
        }
    }
    Ok(found)
}
