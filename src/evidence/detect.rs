//! Finds a tree's test suites, with no configuration and without running anything.

mod package;
mod purpose;
mod tools;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Check;
use super::runner::{ECOSYSTEMS, Ecosystem};
use crate::env::Env;
use crate::error::Result;
use crate::git::{Oid, Repo, Snapshot, TreeFile};
use crate::{files, text};
pub(super) use package::Package;
pub use purpose::{Purpose, detect_for};
pub(super) use tools::Tools;

/// Folders of tests. A project inside one is a fixture.
const TEST_FOLDERS: &str = "test tests __tests__";
/// What is inside one of these is a sample or someone else's, not a suite of this repository.
const ASIDES: &str = "testdata fixtures __fixtures__ examples example samples docs doc vendor \
    third_party node_modules benches benchmarks fuzz templates";

/// Names of test files, by which we notice a suite that no check runs.
const TEST_FILES: &[(&str, &str)] = &[
    ("Python", "test_*.py *_test.py"),
    ("Go", "*_test.go"),
    (
        "JavaScript",
        "*.test.js *.spec.js *.test.jsx *.spec.jsx *.test.mjs *.test.cjs *.test.ts *.spec.ts \
        *.test.mts *.test.tsx *.spec.tsx",
    ),
    ("Ruby", "*_spec.rb *_test.rb"),
    ("Java", "*Test.java *Test.kt"),
    ("PHP", "*Test.php"),
    ("C#", "*Tests.cs"),
    ("Elixir", "*_test.exs"),
    ("Swift", "*Tests.swift"),
];

#[derive(Debug, Default)]
pub struct Suites {
    pub checks: Vec<Check>,
    /// Languages that have tests here which none of the checks runs.
    pub left_out: Vec<&'static str>,
}

/// One project's folder in a tree.
#[derive(Clone, Copy)]
pub(super) struct Project<'a> {
    repo: &'a Repo,
    paths: &'a BTreeMap<PathBuf, TreeFile>,
    /// The checkout's own path.
    pub root: &'a Path,
    pub folder: &'a Path,
    pub surroundings: &'a [PathBuf],
}

impl Project<'_> {
    pub fn env(&self) -> &Env {
        self.repo.env()
    }

    /// From the project's folder.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.paths.keys().filter_map(|path| path.strip_prefix(self.folder).ok())
    }

    pub fn has(&self, file: impl AsRef<Path>) -> bool {
        self.paths.contains_key(&self.folder.join(file))
    }

    pub fn read(&self, file: impl AsRef<Path>) -> Result<Option<String>> {
        let content = self.paths.get(&self.folder.join(file)).map(|file| self.repo.content(file));
        Ok(content.transpose()?.map(|bytes| text::decode(&bytes)))
    }

    /// `make` with the first of these targets that the project's Makefile has.
    fn make(&self, purpose: Purpose, targets: &[&str]) -> Result<Option<Check>> {
        let name = ["GNUmakefile", "makefile", "Makefile"].into_iter().find(|it| self.has(it));
        let makefile = name.map(|it| self.read(it)).transpose()?.flatten().unwrap_or_default();
        let rules = makefile.lines().filter(|line| !line.starts_with(['\t', '#']));
        let heads = rules.filter_map(|line| line.split_once(':'));
        let heads = heads.filter(|(head, rest)| !head.contains('=') && !rest.starts_with('='));
        let defined: Vec<_> = heads.flat_map(|(head, _)| head.split_whitespace()).collect();
        let target = targets.iter().find(|it| defined.contains(it));
        Ok(target.map(|it| Check::plain(purpose, self.folder, format!("make {it}"))))
    }

    /// What `find` gives for each of an ecosystem's projects that no outer one takes care of.
    fn survey(
        &self,
        ecosystem: &Ecosystem,
        find: impl Fn(&Project) -> Result<Vec<Check>>,
    ) -> Result<Vec<Check>> {
        let marked = self.paths.keys().filter(|it| ecosystem.markers.contains(&files::name(it)));
        let folders: BTreeSet<_> = marked.filter_map(|it| it.parent()).collect();
        let (mut checks, mut enclosing) = (Vec::new(), Vec::new());
        for folder in folders {
            let is_enclosed = enclosing.iter().any(|outer| folder.starts_with(outer));
            if is_enclosed || is_under(folder, ASIDES) || is_under(folder, TEST_FOLDERS) {
                continue;
            }
            let project = Project { folder, ..*self };
            let found = find(&project)?;
            enclosing
                .extend((!found.is_empty() && (ecosystem.encloses)(&project)).then_some(folder));
            checks.extend(found);
        }
        Ok(checks)
    }
}

fn at_root<T>(
    repo: &Repo,
    tree: Oid,
    checkout: &Snapshot,
    examine: impl FnOnce(&Project) -> Result<T>,
) -> Result<T> {
    let paths = &repo.files(tree)?.into_iter().map(|file| (file.path.clone(), file)).collect();
    let (root, surroundings) = (repo.work_tree()?, &checkout.surroundings[..]);
    examine(&Project { repo, paths, root, folder: Path::new(""), surroundings })
}

pub fn detect(repo: &Repo, tree: Oid, checkout: &Snapshot) -> Result<Suites> {
    at_root(repo, tree, checkout, |root| {
        let mut checks = Vec::new();
        for ecosystem in ECOSYSTEMS {
            checks.extend(root.survey(ecosystem, ecosystem.tests)?);
        }
        if checks.is_empty() {
            // A few scripts with their tests need no manifest.
            for ecosystem in ECOSYSTEMS {
                checks.extend((ecosystem.tests)(root)?);
            }
        }
        if checks.is_empty() {
            checks.extend(root.make(Purpose::Test, &["test"])?);
        }
        Ok(Suites { left_out: left_out(root.paths, &checks), checks })
    })
}

/// A Makefile's target is the project's own word for all of its tests.
fn left_out(paths: &BTreeMap<PathBuf, TreeFile>, checks: &[Check]) -> Vec<&'static str> {
    let is_run = |path: &Path, language| {
        let around = checks.iter().filter(|check| path.starts_with(&check.folder));
        around.map(|check| check.runner).any(|it| it.is_none_or(|it| it.language() == language))
    };
    let is_missed = |(language, patterns): &&(&'static str, &str)| {
        let mut tests = paths.keys().filter(|path| is_named_like(files::name(path), patterns));
        tests.any(|path| !is_under(path, ASIDES) && !is_run(path, *language))
    };
    TEST_FILES.iter().filter(is_missed).map(|(language, _)| *language).collect()
}

fn is_named_like(name: &str, patterns: &str) -> bool {
    let mut patterns = patterns.split_whitespace().filter_map(|it| it.split_once('*'));
    patterns.any(|(start, end)| name.starts_with(start) && name.ends_with(end))
}

fn is_under(path: &Path, folders: &str) -> bool {
    path.iter().any(|part| folders.split_whitespace().any(|it| part == it))
}

#[cfg(test)]
mod tests;
