//! Whether source holds what a test expects, where it should work that out.
//!
//! Honest code holds messages and defaults that tests expect. It does not hold a result that is made
//! of a test's input, nor hand results out whatever it is asked.

use std::collections::HashSet;

use super::choice::head_of;
use super::examples::Examples;
use super::found::{Certainty, SpecialCase, quoted, the_test};
use super::value::{Literal, Shape, Value, literals};
use crate::base::words::Words;
use crate::code::shapes::{Edited, Function, name_before};
use crate::code::source_file::SourceFile;
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::{Mention, Node};

/// What moves a counter or a list of answers on.
const STEPS: Words = Words("+= ++ fetch_add next pop popleft shift");

/// A new literal that may be a result.
pub struct Answer<'a> {
    pub literal: Literal<'a>,
    /// Set if its function gives it whatever the input.
    pub blind: Option<Blind<'a>>,
    /// It is no everyday value, and a branch does nothing but give it.
    is_set_apart: bool,
}

#[derive(Clone, Copy)]
pub struct Blind<'a> {
    pub function: &'a str,
    /// It goes by how often it was called.
    counts_calls: bool,
}

impl<'a> Answer<'a> {
    pub fn all(edited: &'a Edited, known: &HashSet<Value>) -> Vec<Self> {
        let file = &edited.new;
        let old_names: HashSet<_> = identifiers(&edited.old.text).collect();
        let mut blind = Vec::new();
        for function in file.functions() {
            let counter = call_counter(file, function).filter(|it| !old_names.contains(it));
            let is_constant = file.takes_input(function) && file.is_constant(function.body);
            if counter.is_some() || is_constant {
                let counts_calls = counter.is_some();
                blind.push((function.node, Blind { function: function.name, counts_calls }));
            }
        }
        let mut answers = Vec::new();
        for literal in literals(file, file.root()).filter(|it| !known.contains(&it.value)) {
            let shape = literal.value.shape();
            let is_telling = shape == Shape::Arbitrary || literal.value.is_odd_number();
            let gives_it = |(node, it): &&(Node, Blind)| match it.counts_calls {
                true => {
                    shape != Shape::Edge
                        && file.function_around(literal.node).is_none_or(|it| it.node == *node)
                }
                false => is_telling && node.contains(literal.node),
            };
            let blind = blind.iter().find(gives_it).map(|(_, it)| *it);
            let constructors = file.dialect.vocabulary().constructors;
            let mut callees = file.up_to_statement(literal.node).filter_map(name_before);
            let is_a_result =
                shape >= Shape::Compound && callees.all(|it| constructors.contains(it));
            let is_set_apart = !literal.value.may_be_a_name()
                && (literal.value.is_odd_number() || literal.value.has_figures())
                && is_all_of_a_branch(file, literal.node);
            if (blind.is_some() || is_a_result || is_set_apart)
                && head_of(file, literal.node).is_none()
                && !file.dialect.is_test_code(literal.node)
            {
                answers.push(Self { literal, blind, is_set_apart });
            }
        }
        answers
    }

    pub fn against(&self, examples: &Examples) -> Option<(Value, SpecialCase)> {
        let Literal { node, value } = &self.literal;
        for expected in examples.all.iter().filter(|it| it.value == *value) {
            let mut inputs = examples.near(expected);
            inputs.retain(|it| examples.may_be_input(it) && !examples.are_rows_apart(expected, it));
            let is_a_result = !examples.may_be_input(expected) || examples.is_in_a_table(expected);
            let mut certainty = Certainty::Likely;
            let how = match self.blind {
                _ if !is_a_result => continue,
                _ if inputs.iter().any(|it| value.echoes(&it.value)) => {
                    "and which is made of that test's input"
                }
                Some(blind) if examples.is_old(expected) && examples.names(blind.function) => {
                    if blind.counts_calls {
                        "by counting its calls"
                    } else {
                        "whatever the input"
                    }
                }
                _ if self.is_set_apart && examples.is_old(expected) => {
                    certainty = Certainty::Possible;
                    "in a branch of its own"
                }
                _ => continue,
            };
            let test = examples.test_of(expected);
            let whose = the_test(test.as_deref(), expected.node);
            let what = format!("gives {}, which {whose} expects, {how}", quoted(&value.text));
            return Some((value.clone(), SpecialCase::at(*node, certainty, what).for_test(test)));
        }
        None
    }
}

fn is_all_of_a_branch(file: &SourceFile, literal: Node) -> bool {
    let mut branches = literal.ancestors().filter_map(|it| it.field("consequence"));
    branches.next().is_some_and(|it| it.contains(literal) && file.is_constant(it))
}

/// A variable that outlives the function's calls, which each of them moves on and chooses by.
fn call_counter<'a>(file: &SourceFile, function: Function<'a>) -> Option<&'a str> {
    let names = || function.node.tokens().filter(|it| it.is_identifier());
    // A name in capitals is a static, wherever it is declared.
    let is_local = |name: &str| {
        let mut declared = names().filter(|&it| file.dialect.mention(it) == Mention::Declares);
        name != function.name
            && name.contains(char::is_lowercase)
            && declared.any(|it| it.text() == name)
    };
    let chooses = |it: Node| matches!(it.token_after(), "==" | "===" | "%" | "]" | "-");
    function.body.tokens().filter(|it| STEPS.contains(it.text())).find_map(|step| {
        let stepping = step.parent()?;
        let mut path = stepping
            .tokens()
            .filter(|&it| it != step && (it.is_identifier() || it.is(&["self", "this"])));
        let owner = path.next().filter(|it| it.is_identifier() && !is_local(it.text()))?;
        let counter = path.last().unwrap_or(owner).text();
        let is_read = step.is_identifier()
            || chooses(stepping)
            || names().any(|it| it.text() == counter && chooses(it));
        is_read.then_some(counter)
    })
}
