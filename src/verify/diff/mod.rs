//! The base and the head as files, and what differs between them.

pub mod docs;
mod examples;
pub mod mixed_trees;
pub mod moves;
mod shipped;
pub mod test_places;
pub mod test_side;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Line;
use crate::base::error::Result;
use crate::base::words::Phrases;
use crate::code::{self, Change, Role, TestChange, TestChangeKind};
use crate::git::{Oid, Repo};
use crate::languages::Files;
use crate::languages::checks::test_names;
use crate::replay::Tree;

pub struct Diff<'a> {
    pub repo: &'a Repo,
    pub base: Tree<'a>,
    pub head: Tree<'a>,
    pub paths: Vec<PathBuf>,
    pub tests: Vec<TestChange>,
    dropped_words: OnceCell<HashSet<String>>,
    /// Of each folder that was asked about: whether the product imports from it.
    shipped_folders: RefCell<HashMap<PathBuf, bool>>,
}

impl<'a> Diff<'a> {
    pub fn between(repo: &'a Repo, base: Oid, head: Oid) -> Result<Self> {
        let paths = repo.changed_paths(base, head)?;
        let base = Tree::load(repo, base)?;
        let head = Tree::load(repo, head)?;
        let tests = code::test_changes(&Change { base: &base, head: &head, paths: &paths });
        let (dropped_words, shipped_folders) = Default::default();
        Ok(Self { repo, base, head, paths, tests, dropped_words, shipped_folders })
    }

    pub fn change(&self) -> Change<'_> {
        Change { base: &self.base, head: &self.head, paths: &self.paths }
    }

    pub fn in_role(&self, role: Role) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().filter(move |path| code::role(path) == role)
    }

    pub fn added_tests(&self) -> impl Iterator<Item = &TestChange> {
        self.tests.iter().filter(|test| test.kind == TestChangeKind::Added)
    }

    pub fn removed_tests(&self) -> impl Iterator<Item = &TestChange> {
        self.tests.iter().filter(|test| test.kind == TestChangeKind::Removed)
    }

    /// Then the two trees have the same suites.
    pub fn only_edits_source(&self) -> bool {
        self.paths.iter().all(|path| code::role(path) == Role::Source && self.edits(path))
    }

    /// Whether a file is the product's, though its folder has a name such as `spec` or `docs`.
    pub fn is_shipped(&self, path: &Path) -> bool {
        let Some(folder) = shipped::doubtful_folder(path) else { return false };
        // The base decides, so that a change cannot move a test to the code by importing it.
        let tree = if self.base.under(folder).is_empty() { &self.head } else { &self.base };
        let mut known = self.shipped_folders.borrow_mut();
        *known.entry(folder.to_owned()).or_insert_with(|| shipped::is_imported(folder, tree))
    }

    /// Whether both trees have this changed file.
    pub fn edits(&self, path: &Path) -> bool {
        self.base.file(path).is_some() && self.head.file(path).is_some()
    }

    /// Where the change edits a file, if it does so in one place only.
    pub fn line_of_only_edit(&self, path: &Path) -> Result<Option<Line>> {
        let hunks = self.repo.replacements(self.base.id, self.head.id, path)?;
        Ok(match &hunks[..] {
            [hunk] if hunk.new.is_empty() => Some(Line::of_base(hunk.old.start + 1)),
            [hunk] => Some(Line::of_head(hunk.new.start + 1)),
            _ => None,
        })
    }

    /// Whether the change makes a file hold these phrases more often.
    pub fn adds(&self, path: &Path, phrases: Phrases) -> bool {
        let count = |tree: &Tree| -> usize {
            let text = tree.read(path).unwrap_or_default();
            phrases.0.iter().map(|phrase| text.matches(phrase).count()).sum()
        };
        count(&self.head) > count(&self.base)
    }

    /// Whether the change leaves no trace of a word that the source files it touches held.
    pub fn drops(&self, word: &str) -> bool {
        let dropped = || {
            &self.words_of_changed_source(&self.base) - &self.words_of_changed_source(&self.head)
        };
        self.dropped_words.get_or_init(dropped).contains(word)
    }

    fn words_of_changed_source(&self, tree: &Tree) -> HashSet<String> {
        let mut words = HashSet::new();
        for text in self.in_role(Role::Source).filter_map(|path| tree.read(path)) {
            words.extend(test_names::identifiers(&text).map(str::to_owned));
        }
        words
    }

    /// The head with the base's version of some files, whole.
    pub fn restoring(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Oid> {
        let mut removed = Vec::new();
        let mut restored = Vec::new();
        for path in self.paths.iter().filter(|path| is_wanted(path)) {
            removed.extend(self.head.file(path).cloned());
            restored.extend(self.base.file(path).cloned());
        }
        self.repo.edited_tree(self.head.id, &removed, &restored)
    }
}
