//! A parsed file, with the dialect that gives its nodes a meaning.

use std::ops::Deref;
use std::path::Path;

use super::role::{Role, role};
use crate::base::words::Phrases;
use crate::languages::paths::{FIXTURES, is_within};
use crate::languages::syntax::{Dialect, Grammar, Node, Outline, Syntax, Test};
use crate::languages::{self, Files};

const GENERATED: Phrases = Phrases(&["DO NOT EDIT", "@generated"]);
const HEADER_LINES: usize = 10;

pub(super) fn is_generated(text: &str) -> bool {
    text.lines().take(HEADER_LINES).any(|line| GENERATED.found_in(line))
}

/// Whether we have a grammar for this file.
pub fn is_parsed(path: &Path) -> bool {
    grammar_of(path).is_some()
}

/// Whether its grammar finds fault with it.
pub fn is_malformed(files: &dyn Files, path: &Path) -> bool {
    SourceFile::read(files, path).is_some_and(|file| file.has_errors)
}

pub fn may_hold_tests(path: &Path) -> bool {
    // Sample projects hold tests that this project never runs.
    let is_sample = is_within(path, FIXTURES);
    !is_sample
        && (role(path) == Role::Test || dialect_of(path).is_some_and(|it| it.has_inline_tests()))
}

/// `None` for a file that we have no grammar for.
pub fn dialect_of(path: &Path) -> Option<&'static dyn Dialect> {
    grammar_of(path).map(|(dialect, _)| dialect)
}

fn grammar_of(path: &Path) -> Option<(&'static dyn Dialect, &'static Grammar)> {
    let dialect = languages::of_file(path)?.dialect?;
    let extension = path.extension()?.to_str()?;
    let grammar = dialect.grammars().iter().find(|it| it.extensions.contains(extension))?;
    Some((dialect, grammar))
}

pub struct SourceFile {
    syntax: Syntax,
    pub dialect: &'static dyn Dialect,
}

impl SourceFile {
    /// An absent file reads as an empty one.
    pub fn read(files: &dyn Files, path: &Path) -> Option<Self> {
        if !is_parsed(path) {
            return None;
        }
        let text = if files.holds(path) { files.read(path)? } else { String::new() };
        Self::parse(path, text)
    }

    /// As `read`, for questions that a guessed tree would answer wrongly.
    pub fn read_exact(files: &dyn Files, path: &Path) -> Option<Self> {
        Self::read(files, path).filter(|file| !file.has_errors)
    }

    /// `None` without a grammar, or for a file past the limits of size or depth.
    pub fn parse(path: &Path, text: String) -> Option<Self> {
        let (dialect, grammar) = grammar_of(path)?;
        Some(Self { syntax: Syntax::parse(grammar, path, text)?, dialect })
    }

    pub fn outline(&self) -> Outline {
        self.dialect.outline(self.root())
    }

    /// Whether a node is of the tests, and not of the code that shares their file.
    pub fn serves_tests(&self, node: Node) -> bool {
        role(&self.path) != Role::Source || self.dialect.is_test_code(node)
    }

    pub fn tests(&self) -> Vec<Test<'_>> {
        self.dialect.tests(self.root(), role(&self.path) == Role::Test)
    }
}

impl Deref for SourceFile {
    type Target = Syntax;

    fn deref(&self) -> &Syntax {
        &self.syntax
    }
}
