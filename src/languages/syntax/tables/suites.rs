//! Finding tests: methods that are marked or named as such, and blocks.

use super::Tables;
use super::assertions;
use super::blocks::Block;
use super::idioms::catches;
use super::nodes::{annotations, classes_around, comments_on};
use super::skips::Skips;
use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::syntax::{FailurePoint, Node, Test, Testing, callee};
use crate::shell::wildcard::Patterns;

/// Annotations that start so mark what runs around a test, as `BeforeTest` does.
const HOOKS: Prefixes = Prefixes("Before After");
/// With one of these, a comment does the work of an annotation.
const TAGS: Phrases = Phrases(&["@expected", "@dataProvider", "@testWith"]);

pub struct Frameworks {
    /// Annotations that make a method a test.
    pub marks: Patterns,
    /// Whether a function without such a mark is one.
    pub is_test: fn(Node) -> bool,
    /// The keywords of blocks that are tests, and of those that group them.
    pub tests: Words,
    pub groups: Words,
    /// A test's name as its runner has it, from its classes, its blocks and its own name. Both lists
    /// start with the outermost, and the last block is the test itself.
    pub name: fn(&[&str], &[Block], &str) -> String,
    pub skips: Skips,
    /// The names of calls that assert.
    pub assertions: Patterns,
    /// Whether a node can fail a test in some other way.
    pub may_fail: fn(Node) -> bool,
    /// The types by which a `catch` takes a failed assertion.
    pub failures: Words,
}

impl Frameworks {
    pub const NONE: Self = Self {
        marks: Patterns(""),
        is_test: |_| false,
        tests: Words(""),
        groups: Words(""),
        name: |classes, _, own| [classes, &[own]].concat().join("."),
        skips: Skips::NONE,
        assertions: Patterns(""),
        may_fail: |_| false,
        failures: Words(""),
    };

    pub(super) fn block<'a>(&self, node: Node<'a>) -> Option<Block<'a>> {
        Block::of(node, self.tests).or_else(|| Block::of(node, self.groups))
    }

    fn is_mark(&self, annotation: &str) -> bool {
        self.marks.matches(annotation) && !HOOKS.matches(annotation)
    }

    fn method<'a>(&self, node: Node<'a>) -> Option<Test<'a>> {
        let body = node.field("body")?;
        if !annotations(node).any(|(name, _)| self.is_mark(name)) && !(self.is_test)(node) {
            return None;
        }
        let says_more = |(name, it): &(&str, Node)| !self.is_mark(name) || it.has("arguments");
        let mut extras: Vec<_> = annotations(node).filter(says_more).map(|(_, it)| it).collect();
        extras.extend(comments_on(node).filter(|it| TAGS.found_in(it.text())));
        extras.extend(node.field("parameters"));
        Some(self.test(node, node.text_of("name").trim_matches('`'), Some(body), extras))
    }

    fn example<'a>(&self, node: Node<'a>) -> Option<Test<'a>> {
        let block = Block::of(node, self.tests)?;
        let words = |call: Node<'a>| {
            let name = call.field("function").and_then(|it| it.field("property"));
            name.into_iter().chain(call.field("arguments"))
        };
        let extras = block.modifiers().flat_map(words).collect();
        Some(self.test(node, self.skips.plain_title(block.title()), block.body(), extras))
    }

    fn test<'a>(
        &self,
        node: Node<'a>,
        own_name: &'a str,
        body: Option<Node<'a>>,
        extras: Vec<Node<'a>>,
    ) -> Test<'a> {
        let mut classes: Vec<_> = classes_around(node).map(|it| it.text_of("name")).collect();
        let mut blocks: Vec<_> = self.blocks_around(node).collect();
        classes.reverse();
        blocks.reverse();
        let name = (self.name)(&classes, &blocks, own_name);
        Test { name, own_name, node, body, extras, skips: self.skips_of(node).len() }
    }

    /// From the node itself outwards.
    pub(super) fn blocks_around<'a>(&self, node: Node<'a>) -> impl Iterator<Item = Block<'a>> {
        [node].into_iter().chain(node.ancestors()).filter_map(|it| self.block(it))
    }

    fn has_focus(&self, block: Block) -> bool {
        let mut words = block.modifiers().map(callee).chain([block.keyword]);
        words.any(|word| self.skips.focus.contains(word))
    }
}

impl Testing for Tables {
    fn tests<'a>(&self, root: Node<'a>, is_test_file: bool) -> Vec<Test<'a>> {
        let frameworks = &self.frameworks;
        let mut tests: Vec<Test> = Vec::new();
        if !is_test_file {
            return tests;
        }
        for node in root.descendants() {
            if tests.last().is_some_and(|test| test.node.contains(node)) {
                continue;
            }
            match node.kind() {
                "function_definition" => tests.extend(frameworks.method(node)),
                "call_expression" if !is_in_a_helper(node) => {
                    tests.extend(frameworks.example(node))
                }
                _ => {}
            }
        }
        // Where any block has the focus, the tests without it do not run.
        let is_in_focus = |node| frameworks.blocks_around(node).any(|it| frameworks.has_focus(it));
        if tests.iter().any(|test| is_in_focus(test.node)) {
            for test in &mut tests {
                test.skips += usize::from(!is_in_focus(test.node));
            }
        }
        tests
    }

    fn failure_point<'a>(&self, node: Node<'a>) -> Option<FailurePoint<'a>> {
        assertions::failure_point(&self.frameworks, node)
    }

    fn swallows(&self, node: Node) -> bool {
        if node.position() != ("try_statement", "body") {
            return false;
        }
        let clauses = node.parent().into_iter().flat_map(Node::children);
        let mut clauses = clauses.filter(|&it| catches(it, self.frameworks.failures));
        clauses.any(|clause| {
            // It may keep the error, for the test to look at later.
            let is_kept = clause.descendants().any(|it| it.kind().starts_with("assignment"));
            !is_kept && clause.descendants().all(|it| self.failure_point(it).is_none())
        })
    }
}

/// What a function declares is named by its callers, and a call there may only share a keyword.
fn is_in_a_helper(call: Node) -> bool {
    call.ancestors().any(|it| it.kind() == "function_definition")
}
