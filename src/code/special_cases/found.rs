//! A piece of source that seems to be there for a test alone.

use std::path::PathBuf;

use super::value::disturbed;
use crate::base::text;
use crate::code::Place;
use crate::languages::syntax::Node;

pub struct SpecialCase {
    pub place: Place,
    /// Said of the place.
    pub what: String,
    pub certainty: Certainty,
    /// It looks at how it is being run, and not at its input.
    pub detects_tests: bool,
    /// The test that it seems to be there for, as its source names it.
    pub test: Option<String>,
    /// The source file, with the literal changed a little.
    pub disturbed: Option<(PathBuf, String)>,
    /// The files with the same change in both the source and the test.
    pub disturbed_together: Vec<(PathBuf, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Honest code looks the same, and no run would tell the two apart.
    Faint,
    /// It is one if a test needs the literal, and any other would do in both places.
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
            certainty,
            detects_tests: false,
            test: None,
            disturbed: with_disturbed(&[telling]),
            disturbed_together: Vec::new(),
        }
    }

    pub(super) fn for_test(self, test: Option<String>) -> Self {
        Self { test, ..self }
    }

    /// `in_test` are the test's copies of the literal.
    pub(super) fn shared_with<'a>(self, telling: Node<'a>, mut in_test: Vec<Node<'a>>) -> Self {
        let mut files = Vec::new();
        if in_test.iter().any(|it| it.file.path == telling.file.path) {
            in_test.push(telling);
        } else {
            files.extend(self.disturbed.clone());
        }
        files.extend(with_disturbed(&in_test));
        Self { disturbed_together: files, ..self }
    }
}

fn with_disturbed(nodes: &[Node]) -> Option<(PathBuf, String)> {
    Some((nodes.first()?.file.path.clone(), disturbed(nodes)?))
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
