//! Tests as they are written, whatever their framework.

use std::path::Path;

use super::tree::Node;
use crate::base::words::{Phrases, Suffixes, Words};
use crate::languages::Files;

pub trait Testing {
    /// `is_test_file` is what the file's path suggests.
    fn tests<'a>(&self, root: Node<'a>, is_test_file: bool) -> Vec<Test<'a>>;

    /// The way in which this very node can fail a test, if it can.
    fn failure_point<'a>(&self, node: Node<'a>) -> Option<FailurePoint<'a>>;

    /// Whether a failure inside this node is caught and dropped.
    fn swallows(&self, _node: Node) -> bool {
        false
    }

    /// By what a test can run the project's code without importing it. `None` where it needs no
    /// such help.
    fn ways_round_imports(&self) -> Option<Phrases> {
        None
    }

    /// Whether tests are kept in source files. The methods that follow are for such languages.
    fn has_inline_tests(&self) -> bool {
        false
    }

    fn is_test_code(&self, _node: Node) -> bool {
        false
    }

    /// Whether another file declares this one for tests alone.
    fn is_declared_for_tests(&self, _files: &dyn Files, _path: &Path) -> bool {
        false
    }

    /// The file `code` with the tests of `tests`, another version of it. `None` if that would
    /// change nothing, or if either cannot be read.
    fn with_test_parts(&self, _path: &Path, _code: &str, _tests: &str) -> Option<String> {
        None
    }
}

pub struct Test<'a> {
    /// With the classes, modules or suites around it, as its runner joins them.
    pub name: String,
    pub own_name: &'a str,
    pub node: Node<'a>,
    pub body: Option<Node<'a>>,
    /// Decorators, attributes and tables of cases.
    pub extras: Vec<Node<'a>>,
    /// How many markers may keep it from running or from counting.
    pub skips: usize,
}

pub enum FailurePoint<'a> {
    /// Fails or not according to these expressions.
    Asserts(Vec<Node<'a>>),
    /// Fails when this condition holds.
    Unless(Node<'a>),
    /// Can fail, without being written as an assertion.
    MayFail,
}

/// The arguments that an assertion judges. Any others are its message.
pub fn operands<'a>(
    assertion: &str,
    arguments: impl Iterator<Item = Node<'a>>,
) -> FailurePoint<'a> {
    let name = assertion.to_lowercase();
    let is_unary = Words("assert assert_ ok").contains(&name)
        || Suffixes("true false none nil").matches(&name);
    FailurePoint::Asserts(arguments.take(if is_unary { 1 } else { 2 }).collect())
}

/// The last name in what a call calls: `c` in `a.b.c()`. Empty if there is none.
pub fn callee(call: Node<'_>) -> &str {
    let Some(function) = call.field("function").map(without_generics) else { return "" };
    let mut last = without_generics(function.children().last().unwrap_or(function));
    while let Some(member) = last.field("property") {
        last = without_generics(member);
    }
    if last.is_identifier() { last.text() } else { "" }
}

fn without_generics(name: Node<'_>) -> Node<'_> {
    if name.kind() == "generic_function" { name.field("function").unwrap_or(name) } else { name }
}
