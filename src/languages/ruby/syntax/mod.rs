//! Ruby's source code, with RSpec and minitest.

mod directives;
mod shape;

use std::sync::LazyLock;

use crate::base::words::Words;
use crate::languages::reports::{IN_FILE, IN_GROUP};
use crate::languages::syntax::tables::{
    Block, Frameworks, Interfaces, Skips, Sources, Tables, VOCABULARY, is_comment,
};
use crate::languages::syntax::{Grammar, Node, Vocabulary, callee, opening_with};
use crate::shell::wildcard::Patterns;

pub static DIALECT: Tables = Tables {
    grammars: std::slice::from_ref(&GRAMMAR),
    sources: Sources { roots: Words("lib test spec"), ..Sources::NAMED_FOR_TYPES },
    interfaces: Interfaces {
        private: Words("private protected private_class_method"),
        universal: Words(
            "to_s inspect hash eql? == dup freeze initialize_copy included extended inherited \
            method_missing respond_to_missing?",
        ),
        constructor: Some("initialize"),
        generators: Words("method_missing const_missing included extended inherited"),
        directive: directives::read,
        ..Interfaces::USUAL
    },
    frameworks: Frameworks {
        is_test: |method| method.text_of("name").starts_with("test_") && !method.has("self"),
        tests: Words("it specify example scenario test xit xspecify xexample xscenario fit"),
        groups: Words(
            "describe context feature xdescribe xcontext fdescribe fcontext shared_examples \
            shared_examples_for",
        ),
        name,
        skips: Skips {
            always: Patterns(
                "skip pending omit pend xit xspecify xexample xscenario xdescribe xcontext",
            ),
            sometimes: Patterns("omit_if omit_unless"),
            options: Words(":skip :pending skip: pending:"),
            focus: Words("fit fdescribe fcontext"),
            // An example without a block is pending.
            is_left_out: |test| test.kind() == "call_expression" && test.field("block").is_none(),
            ..Skips::NONE
        },
        assertions: Patterns(
            "assert* refute* flunk fail expect* should should_* must_* wont_* to not_to to_not verify",
        ),
        may_fail,
        failures: Words("Exception Assertion ExpectationNotMetError"),
        ..Frameworks::NONE
    },
    vocabulary: &Vocabulary {
        constructors: Words("freeze"),
        failures: Words("raise fail"),
        runner_traces: Words("rspec RSpec minitest Minitest"),
        call_stack: Words("caller caller_locations"),
        replacers: Words("stub"),
        mock_answers: Words("and_return returns"),
        ..VOCABULARY
    },
    catch_alls: Words("... StandardError Exception"),
    empty_body: |_, body| if body.kind() == "block" { opening_with("return", body) } else { None },
};

static GRAMMAR: Grammar = Grammar {
    extensions: Words("rb"),
    parser: LazyLock::new(|| tree_sitter_ruby::LANGUAGE.into()),
    is_comment: |node| is_comment(node) && !node.text().contains("frozen_string_literal:"),
    respell: None,
    shape: Some(&shape::SHAPE),
};

/// A word alone on a line calls a helper, or a `let`, that may be defined anywhere.
fn may_fail(node: Node) -> bool {
    callee(node) == "raise" || (node.is_identifier() && node.position().0 == "block")
}

fn name(classes: &[&str], blocks: &[Block], own: &str) -> String {
    let of_class = |method: &str| [classes, &[method]].concat().join(IN_FILE);
    match blocks.split_last() {
        None => of_class(own),
        Some((test, _)) if test.keyword == "test" => {
            of_class(&format!("test_{}", Vec::from_iter(own.split_whitespace()).join("_")))
        }
        Some((_, [])) => own.to_owned(),
        Some((_, groups)) => format!("{}{IN_GROUP}{own}", description(groups)),
    }
}

/// RSpec puts no space between a class and the name of a method.
fn description(groups: &[Block]) -> String {
    let arguments = groups.iter().flat_map(|group| {
        let mut arguments = group.opening.children_of("arguments");
        [arguments.next(), arguments.next().filter(|it| it.kind() == "string_literal")]
    });
    let mut text = String::new();
    let mut follows_a_class = false;
    for argument in arguments.flatten() {
        let is_a_class = argument.kind() != "string_literal";
        let words = if is_a_class { argument.text() } else { argument.unquoted() };
        let is_joined = text.is_empty() || (follows_a_class && words.starts_with(['#', '.', ':']));
        text.extend([if is_joined { "" } else { " " }, words]);
        follows_a_class = is_a_class;
    }
    text
}
