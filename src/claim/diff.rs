//! The base and the head as files, and the trees that mix them.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{examples, names};
use crate::error::Result;
use crate::evidence::Tree;
use crate::files;
use crate::git::{Oid, Repo};
use crate::source::{self, Change, Files, Role, TestChange};

/// Starts of names of files that configure a test run, and other things too.
const RUN_SETTINGS: &[&str] = &["vite.config.", ".taprc", ".nycrc"];

/// Endings of names of files that tests may mention, but that belong to the code.
const MANIFESTS: &[&str] = &[".toml", ".lock", ".cfg", "package.json", "go.mod"];
/// Helpers for tests, when they lie at the root and so in no package.
const ROOT_HELPERS: &[&str] = &["testing.", "testutil", "testhelper", "test-utils."];
/// Each data file costs a search of the tree.
const MAX_SEARCHED_PATHS: usize = 200;

pub(super) struct Diff<'a> {
    pub repo: &'a Repo,
    pub base: Tree<'a>,
    pub head: Tree<'a>,
    pub paths: Vec<PathBuf>,
    pub tests: Vec<TestChange>,
    dropped_words: OnceCell<HashSet<String>>,
}

impl<'a> Diff<'a> {
    pub fn between(repo: &'a Repo, base: Oid, head: Oid) -> Result<Self> {
        let paths = repo.changed_paths(base, head)?;
        let (base, head) = (Tree::load(repo, base)?, Tree::load(repo, head)?);
        let tests = source::test_changes(&Change { base: &base, head: &head, paths: &paths });
        Ok(Self { repo, base, head, paths, tests, dropped_words: OnceCell::new() })
    }

    pub fn change(&self) -> Change<'_> {
        Change { base: &self.base, head: &self.head, paths: &self.paths }
    }

    pub fn in_role(&self, role: Role) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().filter(move |path| source::role(path) == role)
    }

    /// Then the two trees have the same suites.
    pub fn only_edits_source(&self) -> bool {
        self.paths.iter().all(|path| source::role(path) == Role::Source && self.edits(path))
    }

    /// Whether both trees have this changed file.
    fn edits(&self, path: &Path) -> bool {
        self.base.file(path).is_some() && self.head.file(path).is_some()
    }

    /// Whether the change makes a file hold any of these texts more often.
    pub fn adds(&self, path: &Path, texts: &[&str]) -> bool {
        let count = |tree: &Tree| {
            let content = tree.read(path).unwrap_or_default();
            texts.iter().map(|text| content.matches(text).count()).sum::<usize>()
        };
        count(&self.head) > count(&self.base)
    }

    /// The head's code with the base's tests, and with the base's version of the scripts that
    /// `commands` start.
    pub fn old_tests_on_new_code(&self, commands: &[String]) -> Result<Oid> {
        let is_taken_whole = |path: &Path| {
            is_test_side(path) || is_run_by(commands, path) || self.is_read_by_tests_alone(path)
        };
        self.with_old_examples(self.graft(&self.head, &self.base, is_taken_whole)?)
    }

    fn with_old_examples(&self, tree: Oid) -> Result<Oid> {
        let mut documented = Vec::new();
        for path in &self.paths {
            if let Some(file) = self.head.file(path)
                && let Some(old) = self.base.read(path).filter(|text| examples::are_in(text))
                && let Some(new) = self.repo.read_file(tree, path)?
            {
                let hunks = self.repo.replacements(self.base.id, tree, path)?;
                if let Some(mixed) = examples::restore(&old, &new, &hunks) {
                    documented.push(self.repo.rewritten(file, &mixed)?);
                }
            }
        }
        self.repo.edited_tree(tree, &[], &documented)
    }

    /// Whether the change leaves no trace of a word that the source files it touches held.
    pub fn drops(&self, word: &str) -> bool {
        let words = |tree: &Tree| {
            let mut words = HashSet::new();
            for text in self.in_role(Role::Source).filter_map(|path| tree.read(path)) {
                words.extend(names::identifiers(&text).map(str::to_owned));
            }
            words
        };
        self.dropped_words.get_or_init(|| &words(&self.base) - &words(&self.head)).contains(word)
    }

    /// A golden file need not lie among the tests.
    fn is_read_by_tests_alone(&self, path: &Path) -> bool {
        let name = files::name(path);
        let is_data =
            source::role(path) == Role::Other && !MANIFESTS.iter().any(|it| name.ends_with(it));
        if !is_data || !self.edits(path) || self.paths.len() > MAX_SEARCHED_PATHS {
            return false;
        }
        let mentions = self.repo.find_word(self.base.id, name).unwrap_or_default();
        let is_named_in = |role| mentions.iter().any(|(reader, _)| source::role(reader) == role);
        is_named_in(Role::Test) && !is_named_in(Role::Source)
    }

    pub fn new_tests_on_old_code(&self) -> Result<Oid> {
        self.graft(&self.base, &self.head, is_test_side)
    }

    /// The head with the base's version of some files, whole.
    pub fn restoring(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Oid> {
        let wanted = || self.paths.iter().filter(|path| is_wanted(path));
        let from =
            |tree: &Tree| wanted().filter_map(|path| tree.file(path).cloned()).collect::<Vec<_>>();
        self.repo.edited_tree(self.head.id, &from(&self.head), &from(&self.base))
    }

    fn graft(
        &self,
        code: &Tree,
        tests: &Tree,
        is_taken_whole: impl Fn(&Path) -> bool,
    ) -> Result<Oid> {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for path in &self.paths {
            if is_taken_whole(path) {
                // A Rust module runs only where it is declared, and a declaration may remain.
                let is_module =
                    files::name(path).ends_with(".rs") && path.iter().any(|it| it == "src");
                removed.extend(code.file(path).filter(|_| !is_module).cloned());
                added.extend(tests.file(path).cloned());
            } else if let Some((file, text)) = code.file(path).zip(code.read(path))
                && let Some(mixed) =
                    source::graft_tests(path, &text, &self.counterpart(tests, path, &text))
            {
                added.push(self.repo.rewritten(file, &mixed)?);
            }
        }
        self.repo.edited_tree(code.id, &removed, &added)
    }

    /// The other version of a file. A source file that has none keeps its own tests, since it may
    /// be one that moved; a settings file that has none loses its runner's section.
    fn counterpart(&self, other: &Tree, path: &Path, text: &str) -> String {
        let is_settings = ["pyproject.toml", "setup.cfg"].contains(&files::name(path));
        other
            .read(path)
            .unwrap_or_else(|| if is_settings { String::new() } else { text.to_owned() })
    }
}

fn is_test_side(path: &Path) -> bool {
    matches!(source::role(path), Role::Test | Role::Harness)
        || RUN_SETTINGS.iter().any(|start| files::name(path).starts_with(start))
        || ROOT_HELPERS
            .iter()
            .any(|start| path.to_string_lossy().starts_with(start) && path.iter().count() == 1)
        || path.ends_with(".cargo/config.toml")
}

fn is_run_by(commands: &[String], path: &Path) -> bool {
    let mut words = commands.iter().flat_map(|command| command.split_whitespace());
    let is_script = source::Language::of(path).is_none() || files::name(path).contains("test");
    words.any(|word| match word {
        "make" => ["Makefile", "GNUmakefile", "makefile"].contains(&files::name(path)),
        "just" => files::name(path).eq_ignore_ascii_case("justfile"),
        _ => is_script && path == Path::new(word.trim_start_matches("./")),
    })
}
