//! Where a test can fail, and on what that depends.

use super::nodes::{calls_in_chain, ends_a_chain, is_own_class, is_string, receiver};
use super::suites::Frameworks;
use crate::base::words::{Prefixes, Suffixes, Words};
use crate::languages::syntax::{FailurePoint, Node, callee};

/// Classes whose methods all assert.
const CLASSES: Suffixes = Suffixes("Assert Assertions");
/// An assertion whose name is made of these alone depends on nothing but its operands. Any other may
/// be the project's own, or look at what has happened. A word comes before those that it starts with.
const PLAIN: Prefixes = Prefixes(
    "assert expect require check test refute should must are is be to not that equals equal eql eq \
    same true false null nil ne string str int",
);
const UNARY: Suffixes = Suffixes("assert refute require check true false null nil");
/// Calls that only wrap the expected value.
const MATCHERS: Words = Words("eq eql equal be");
/// In an annotation or after a block, names that start so say that the test must throw.
const THROWING: Prefixes = Prefixes("expected Expected throws");

pub fn failure_point<'a>(frameworks: &Frameworks, node: Node<'a>) -> Option<FailurePoint<'a>> {
    let may_fail = match node.kind() {
        "assert_statement" => {
            return Some(FailurePoint::Asserts(node.children().take(1).collect()));
        }
        "call_expression" if frameworks.skips.of_statement(node).is_some() => return None,
        "call_expression" if ends_a_chain(node) => match operands(frameworks, node) {
            Some(operands) => return Some(FailurePoint::Asserts(operands)),
            // It may be inherited from a class that is not in the tree.
            None => receiver(node).is_some_and(is_own_class),
        },
        "throw_statement" | "throw_expression" => true,
        "identifier" if THROWING.matches(node.text()) => {
            node.position().1 == "property" || node.ancestors().any(|it| it.kind() == "annotation")
        }
        _ => false,
    };
    (may_fail || (frameworks.may_fail)(node)).then_some(FailurePoint::MayFail)
}

/// `None` if the chain does not assert, and empty if it may depend on more than its operands.
fn operands<'a>(frameworks: &Frameworks, chain: Node<'a>) -> Option<Vec<Node<'a>>> {
    let is_a_class = |it: Node| CLASSES.matches(it.text());
    let asserts = |&call: &Node| {
        frameworks.assertions.matches(callee(call)) || receiver(call).is_some_and(is_a_class)
    };
    let calls: Vec<_> = calls_in_chain(chain).collect();
    let calls = &calls[..=calls.iter().rposition(asserts)?];
    let (&first, later) = calls.split_last()?;
    let subject = receiver(first).filter(|&it| !is_a_class(it) && !is_own_class(it));
    let mut operands = Vec::from_iter(subject);
    operands.extend(without_message(first));
    if operands.is_empty() || !calls.iter().all(|&it| is_plain(callee(it))) {
        return Some(Vec::new());
    }
    for argument in later.iter().rev().flat_map(|it| it.children_of("arguments")) {
        if MATCHERS.contains(callee(argument)) {
            operands.extend(argument.children_of("arguments"));
        } else {
            operands.push(argument);
        }
    }
    operands.extend(calls.iter().filter_map(|it| it.field("block")));
    Some(operands)
}

/// Some frameworks take the message first, and others last.
fn without_message(call: Node<'_>) -> Vec<Node<'_>> {
    let mut arguments: Vec<_> = call.children_of("arguments").collect();
    let judged = if UNARY.matches(&callee(call).to_lowercase()) { 1 } else { 2 };
    if arguments.len() > judged
        && arguments.pop_if(|it| is_string(*it)).is_none()
        && is_string(arguments[0])
    {
        arguments.remove(0);
    }
    arguments
}

fn is_plain(name: &str) -> bool {
    let name = name.replace('_', "").to_lowercase();
    let mut rest = name.as_str();
    while let Some(shorter) = PLAIN.iter().find_map(|word| rest.strip_prefix(word)) {
        rest = shorter;
    }
    rest.is_empty()
}
