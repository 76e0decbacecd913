//! A piece of source that seems to be there for a test alone.

use super::value::{Value, disturbed};
use crate::base::text;
use crate::code::Place;
use crate::languages::syntax::Node;

pub struct SpecialCase {
    pub place: Place,
    /// Said of the place.
    pub what: String,
    /// What gives it away.
    pub literal: String,
    pub certainty: Certainty,
    /// It looks at how it is being run, and not at its input.
    pub detects_tests: bool,
    /// The tests that it seems to be there for, as their source names them. Empty for any.
    pub tests: Vec<String>,
    /// If the message has one of these, the literal is what the work is about.
    pub names: Vec<String>,
    /// A test's name or a README has the word. It is an example all the same if one of its tests
    /// passed on the base, whose code did not know it.
    pub is_spoken_of: bool,
    /// The text of its file, with the literal changed a little.
    pub disturbed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Honest code looks the same, and no run would tell the two apart.
    Faint,
    /// It is one if a test that failed on the base needs the literal.
    Possible,
    /// It is one if a test needs the literal.
    Likely,
    Sure,
}

impl SpecialCase {
    /// `telling` is the literal that gives it away.
    pub(super) fn at(telling: Node, certainty: Certainty, what: String) -> Self {
        Self {
            place: Place::of(telling),
            what,
            literal: telling.unquoted().to_owned(),
            certainty,
            detects_tests: false,
            tests: Vec::new(),
            names: Vec::new(),
            is_spoken_of: false,
            disturbed: disturbed(telling, ""),
        }
    }

    pub(super) fn for_test(self, test: Option<String>) -> Self {
        Self { tests: Vec::from_iter(test), ..self }
    }

    /// Whether trying another on its line could show nothing that trying this one does not.
    pub(super) fn stands_for(&self, other: &Self) -> bool {
        let covers_its_tests = self.tests.is_empty() || !other.tests.is_empty();
        self.certainty == Certainty::Sure
            || other.certainty == Certainty::Faint
            || (self.disturbed == other.disturbed && covers_its_tests)
    }

    /// Several tests may hold the same literal, and only one need it.
    pub(super) fn add_tests(&mut self, tests: Vec<String>) {
        if !self.tests.is_empty() {
            self.tests.extend(tests);
            self.tests.sort();
            self.tests.dedup();
        }
    }

    /// Where only a part of the literal gives it away.
    pub(super) fn about(self, literal: Node, part: &Value) -> Self {
        Self { literal: part.text.clone(), disturbed: disturbed(literal, &part.text), ..self }
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", text::head(&text::one_line(text), 60))
}

pub(super) fn the_test(name: Option<&str>, file: Node) -> String {
    match name {
        Some(name) => format!("the test {name}"),
        None => format!("a test in {}", file.file.path.display()),
    }
}
