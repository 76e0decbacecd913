//! Finds a tree's test suites, with no configuration and without running anything.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Check;
use super::runner::ECOSYSTEMS;
use crate::env::Env;
use crate::error::Result;
use crate::files;
use crate::git::{Oid, Repo, Snapshot};

/// A project inside one of these is a sample or someone else's, not a suite of this repository.
const ASIDES: &str = "test tests testdata fixtures examples example samples docs doc vendor \
    third_party benches benchmarks fuzz templates";

/// Endings of test files whose runners we do not find by ourselves.
const OTHER_TESTS: &[(&str, &str)] = &[
    ("Go", "_test.go"),
    ("JavaScript", ".test.js .spec.js .test.jsx .test.mjs .test.ts .spec.ts .test.tsx"),
    ("Ruby", "_spec.rb _test.rb"),
    ("Java", "Test.java Test.kt"),
];

#[derive(Debug, Default)]
pub struct Suites {
    pub checks: Vec<Check>,
    /// Languages that have tests here which none of the checks runs.
    pub left_out: Vec<&'static str>,
}

/// One project's folder in a tree.
pub(super) struct Project<'a> {
    repo: &'a Repo,
    tree: Oid,
    paths: &'a BTreeSet<PathBuf>,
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
        self.paths.iter().filter_map(|path| path.strip_prefix(self.folder).ok())
    }

    pub fn has(&self, file: impl AsRef<Path>) -> bool {
        self.paths.contains(&self.folder.join(file))
    }

    pub fn read(&self, file: impl AsRef<Path>) -> Result<Option<String>> {
        self.repo.read_file(self.tree, &self.folder.join(file))
    }
}

pub fn detect(repo: &Repo, tree: Oid, checkout: &Snapshot) -> Result<Suites> {
    let paths: BTreeSet<_> = repo.files(tree)?.into_iter().map(|file| file.path).collect();
    let (root, surroundings) = (repo.work_tree()?, &checkout.surroundings[..]);
    let project = |folder| Project { repo, tree, paths: &paths, root, folder, surroundings };
    let mut checks = Vec::new();
    for ecosystem in ECOSYSTEMS {
        for folder in project_folders(&paths, ecosystem.markers) {
            checks.extend((ecosystem.tests)(&project(folder))?);
        }
    }
    if checks.is_empty() {
        // A few scripts with their tests need no manifest.
        for ecosystem in ECOSYSTEMS {
            checks.extend((ecosystem.tests)(&project(Path::new("")))?);
        }
    }
    let has_tests = |endings: &str| {
        paths.iter().any(|path| endings.split(' ').any(|it| files::name(path).ends_with(it)))
    };
    let left_out = OTHER_TESTS.iter().filter(|(_, endings)| has_tests(endings));
    Ok(Suites { checks, left_out: left_out.map(|(language, _)| *language).collect() })
}

/// The outermost folders that hold a marker.
fn project_folders<'a>(paths: &'a BTreeSet<PathBuf>, markers: &[&str]) -> Vec<&'a Path> {
    let marked = paths.iter().filter(|path| markers.contains(&files::name(path)));
    let is_aside =
        |folder: &Path| folder.iter().any(|part| ASIDES.split_whitespace().any(|it| part == it));
    let folders: BTreeSet<_> =
        marked.filter_map(|it| it.parent()).filter(|it| !is_aside(it)).collect();
    let outermost =
        |folder: &&Path| !folder.ancestors().skip(1).any(|outer| folders.contains(outer));
    folders.iter().copied().filter(outermost).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    fn commands(setup: &str) -> Vec<String> {
        let mut project = testing::Project::new(&format!(
            "put() {{ mkdir -p \"$(dirname \"$1\")\"; printf \"${{2-}}\" > \"$1\"; }}\n{setup}"
        ));
        // A PATH with git alone, so that this machine's Pythons have no say.
        project.sh("mkdir ~/bin; ln -s \"$(command -v git)\" ~/bin/git; ln -s git ~/bin/python3");
        project.env.vars.insert("PATH".into(), project.env.home.join("bin").into());
        let repo = project.repo();
        let checkout = repo.snapshot().unwrap();
        detect(&repo, checkout.tree, &checkout)
            .unwrap()
            .checks
            .iter()
            .map(Check::as_typed)
            .collect()
    }

    const VENV: &str = "echo .venv > .gitignore; put .venv/pyvenv.cfg; put .venv/lib/python3.9/site-packages/pytest/x";

    #[test]
    fn suites_are_found_in_each_usual_layout() {
        let cases: &[(&str, &[&str])] = &[
            ("put README.md", &[]),
            ("put test_a.py 'import unittest'", &["python3 -m unittest"]),
            ("put tests/test_a.py 'import unittest'", &["python3 -m unittest discover -s tests"]),
            ("put tests/test_a.py 'def test_a(): pass'", &["python3 -m pytest"]),
            (
                "put src/a.py; put tests/test_a.py 'import pytest'",
                &["PYTHONPATH=src python3 -m pytest"],
            ),
            ("put manage.py; put app/tests.py", &["python3 manage.py test"]),
            (&format!("{VENV}; put test_a.py"), &[".venv/bin/python -m pytest"]),
            (
                "put Cargo.toml '[workspace]'; put a/Cargo.toml",
                &["cargo test --workspace --no-fail-fast"],
            ),
            (
                "put Cargo.toml; put tests/x/setup.py; put tests/x/test_a.py",
                &["cargo test --no-fail-fast"],
            ),
            (
                &format!("{VENV}; put api/setup.py; put api/test_a.py; put core/Cargo.toml"),
                &[
                    "cd ./api && ../.venv/bin/python -m pytest",
                    "cd ./core && cargo test --no-fail-fast",
                ],
            ),
        ];
        for (setup, expected) in cases {
            assert_eq!(commands(setup), *expected, "{setup}");
        }
    }
}
