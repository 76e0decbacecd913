//! Where source code lets a literal choose what happens: a branch, a lookup or a replacement.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::value::{Literal, Shape, Value, literals};
use crate::base::words::Words;
use crate::code::shapes::{Function, name_before, name_given_to};
use crate::code::source_file::SourceFile;
use crate::languages::syntax::Node;

/// Calls that hold a value against another, in lower case and without underscores.
const MATCHERS: Words = Words(
    "startswith hasprefix endswith hassuffix includes contains has indexof find test match matches \
    fullmatch search matchstring eq equal equals equalfold deepequal isequal eqignoreasciicase \
    stripprefix removeprefix trimprefix cutprefix replace replaceall newreplacer sub insert set \
    startwith? endwith? include? cover? match? gsub isclose strcmp",
);
/// These stand in a condition without saying that two things are the same.
const INEXACT: &[&str] = &["<", ">", "<=", ">=", "%", "*", "/", "&", "..", "..="];
const ARITHMETIC: &[&str] = &["+", "-", "*", "/", "%", "**", "//", "+=", "*=", "<<", ">>"];
/// No branch with more literals than this is one answer.
const MAX_ANSWERS: usize = 60;

pub struct Choice<'a> {
    pub file: &'a SourceFile,
    /// The condition, pattern or key.
    pub head: Node<'a>,
    pub keys: Vec<Literal<'a>>,
    /// The keys are reached through the name of a constant.
    pub is_named: bool,
}

impl<'a> Choice<'a> {
    pub fn all(file: &'a SourceFile) -> Vec<Self> {
        let mut choices: Vec<Self> = Vec::new();
        let mut positions = HashMap::new();
        let by_name = LazyCell::new(|| heads_by_name(file));
        for key in literals(file, file.root()).filter(|it| !is_inexact(it)) {
            let own = head_of(file, key.node);
            let named = || {
                let name = name_given_to(whole_list(file, key.node))?;
                if key.value.shape() == Shape::Arbitrary {
                    (*by_name).get(name).copied()
                } else {
                    None
                }
            };
            // A variable of one function is not that of another.
            let is_in_reach = |head: &Node| {
                file.function_around(key.node).is_none_or(|it| it.node.contains(*head))
            };
            let Some(head) = own.or_else(|| named().filter(is_in_reach)) else { continue };
            let position = *positions.entry(head).or_insert(choices.len());
            if position == choices.len() {
                choices.push(Self { file, head, keys: Vec::new(), is_named: own.is_none() });
            }
            choices[position].keys.push(key);
        }
        choices.retain(|it| !file.dialect.is_test_code(it.head));
        choices
    }

    /// The branch or the entry that the head chooses.
    pub fn arm(&self) -> Node<'a> {
        self.head.parent().unwrap_or(self.head)
    }

    fn outcome(&self) -> impl Iterator<Item = Node<'a>> {
        let head = self.head;
        self.arm().children().filter(move |&it| it != head && it.position().1 != "alternative")
    }

    /// The literals of what is chosen, unless that is an error, whose words any test may expect.
    pub fn answers(&self) -> Vec<Literal<'a>> {
        let parts = self.outcome().filter(|&it| !self.file.fails(it));
        let answers = parts.flat_map(|it| literals(self.file, it));
        answers.filter(|it| it.value.shape() != Shape::Edge).take(MAX_ANSWERS).collect()
    }

    pub fn gives_a_constant(&self) -> bool {
        self.outcome().next().is_some_and(|it| self.file.is_constant(it))
    }

    pub fn leads_to(&self, node: Node) -> bool {
        self.arm().contains(node) && self.outcome().any(|it| it.contains(node))
    }

    pub fn function(&self) -> Option<Function<'a>> {
        self.file.function_around(self.head)
    }

    /// Whether the rest of its function works a result out, and does not only list results.
    pub fn bypasses_a_computation(&self) -> bool {
        let Some(function) = self.function() else { return false };
        let is_ours = |it: Node| self.head.contains(it) || self.leads_to(it);
        let mut operators = function.body.tokens().filter(|it| it.is(ARITHMETIC));
        operators.any(|it| !is_ours(it) && it.parent().is_some_and(|it| it.field("left").is_some()))
    }

    /// Whether its keys must hold together, and are not the alternatives of `x in (2, 3)`.
    pub fn asks_for_several(&self) -> bool {
        let has = |words: &[&str]| self.head.tokens().any(|it| it.is(words));
        let is_flat = |key: &Literal| key.node.parent() == Some(whole_list(self.file, key.node));
        let is_membership = has(&["in"]) || self.head.position().0 == "expression_case";
        let lists_alternatives =
            has(&["or", "||", "|"]) || (is_membership && self.keys.iter().all(is_flat));
        has(&["and", "&&"]) || !lists_alternatives
    }

    /// Whether it is one entry of a table or one case of a switch, and no `if`.
    pub fn is_an_entry(&self) -> bool {
        self.head.position().1 != "condition"
    }

    /// Whether it lists alternatives to this one: in the same table, block or chain of `else`.
    pub fn is_beside(&self, other: &Self) -> bool {
        let is_alternative_of =
            |inner: Node, outer: Node| outer.fields("alternative").any(|it| it.contains(inner));
        let (ours, theirs) = (self.arm(), other.arm());
        let list = |arm: Node<'a>| arm.ancestors().find(|it| it.children().nth(1).is_some());
        list(ours) == list(theirs)
            || is_alternative_of(ours, theirs)
            || is_alternative_of(theirs, ours)
    }

    /// Whether its keys are other values of what `own` asks about.
    pub fn is_an_alternative_to(&self, own: &Self) -> bool {
        // What it asks about, and how.
        let subject = |it: &Self| -> HashSet<_> {
            it.head.tokens().filter(|it| it.is_identifier()).map(Node::spelling).collect()
        };
        if self.head == own.head {
            return !own.asks_for_several();
        }
        let is_of_its_table = self.is_an_entry() && self.head.position() == own.head.position();
        self.is_beside(own) && (is_of_its_table || subject(self) == subject(own))
    }

    /// Equal for a choice that was only moved or written another way.
    pub fn identities(&self) -> [(Vec<Value>, Vec<Value>); 2] {
        let values = |all: &[Literal]| all.iter().map(|it| it.value.clone()).collect::<Vec<_>>();
        let function = Value::text(self.function().map_or("", |it| it.name));
        [(values(&self.keys), values(&self.answers())), (values(&self.keys), vec![function])]
    }
}

/// The condition, pattern or key that a node is part of.
pub fn head_of<'a>(file: &SourceFile, node: Node<'a>) -> Option<Node<'a>> {
    let choosers = file.dialect.vocabulary().choosers;
    let around = || file.up_to_statement(node).take_while(|&it| !file.dialect.is_function(it));
    if let Some(head) = around().find(|it| choosers.contains(&it.position())) {
        return Some(head);
    }
    let list = whole_list(file, node);
    if let Some(comparison) = list.parent().filter(|&it| compares(file, it)) {
        let is_logic = |it: &Node| ["and", "or", "&&", "||"].iter().any(|word| it.has(word));
        return comparison.ancestors().take_while(is_logic).last().or(Some(comparison));
    }
    let is_receiver = list.token_after() == "."
        && list
            .parent()
            .and_then(|it| it.tokens().last())
            .is_some_and(|it| is_a_matcher(it.text()));
    if is_receiver {
        return list.ancestors().nth(1);
    }
    let is_first = |it: Node| it.earlier_siblings().all(|it| literals(file, it).next().is_none());
    if list.parent().and_then(name_before).is_some_and(is_a_matcher) && is_first(list) {
        return Some(list);
    }
    // The first of a pair, in a list of pairs.
    let mut rows = around().take_while(|&it| it != list);
    rows.find(|&it| it.parent().is_some_and(|row| row != list && row.children().count() == 2))
        .filter(|&it| is_first(it))
}

pub fn is_a_matcher(name: &str) -> bool {
    MATCHERS.contains(&name.replace('_', "").to_lowercase())
}

fn compares(file: &SourceFile, node: Node) -> bool {
    file.dialect.compares(node) || ["!=", "!==", "not in"].iter().any(|it| node.has(it))
}

/// A value with the lists and brackets around it.
pub fn whole_list<'a>(file: &SourceFile, value: Node<'a>) -> Node<'a> {
    let is_list = |it: &Node| {
        (it.is(file.dialect.kinds().wrappers) || it.is(file.dialect.vocabulary().lists))
            && name_before(*it).is_none()
    };
    value.ancestors().take_while(is_list).last().unwrap_or(value)
}

/// The first head in which each name stands.
pub fn heads_by_name(file: &SourceFile) -> HashMap<&str, Node<'_>> {
    let mut heads = HashMap::new();
    for name in file.root().tokens().filter(|it| it.is_identifier()) {
        if !heads.contains_key(name.text()) {
            heads.extend(head_of(file, name).map(|head| (name.text(), head)));
        }
    }
    heads
}

/// Whether a number in a head is a bound, a factor or an index, and so stands for no input.
fn is_inexact(key: &Literal) -> bool {
    let is_index = key.node.position().1 == "index" || key.node.position().0 == "subscript";
    key.value.is_number
        && (is_index || key.node.parent().is_some_and(|it| it.parts().any(|it| it.is(INEXACT))))
}
