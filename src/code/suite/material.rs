//! The values that a test is made of, wherever in its file they are written.
//!
//! Tests that are merged, split or turned into a table change their shape and keep these.

use std::collections::{HashMap, HashSet};

use crate::code::source_file::SourceFile;
use crate::languages::syntax::{FailurePoint, Node, Test, callee};

#[derive(Default, PartialEq, Eq)]
pub(super) struct Material {
    /// Its literals, without the messages of its assertions.
    pub values: HashSet<String>,
    /// Those that are neither in an assertion nor given to a call, such as `want := 5`.
    constants: HashSet<String>,
    /// The functions from other files that it calls, other than to assert.
    pub calls: HashSet<String>,
    pub names: HashSet<String>,
}

impl Material {
    /// One value in five may go, since a title or a message often does.
    pub fn has_its_values_in(&self, heirs: &[&Self]) -> bool {
        let is_lost = |value: &&String| heirs.iter().all(|heir| !heir.values.contains(*value));
        !(self.values.is_empty() && self.calls.is_empty())
            && self.values.iter().filter(is_lost).count() * 5 <= self.values.len()
    }

    /// Whether all of its values and most of its calls are still there.
    pub fn lives_on(
        &self,
        has_value: impl Fn(&str) -> bool,
        has_call: impl Fn(&str) -> bool,
    ) -> bool {
        !(self.values.is_empty() && self.calls.is_empty())
            && self.keeps_its_calls(has_call)
            && self.values.iter().all(|value| value.is_empty() || has_value(value))
    }

    pub fn has_its_calls_in(&self, heirs: &[&Self], is_renamed: impl Fn(&str) -> bool) -> bool {
        let is_named = |call: &str| heirs.iter().any(|it| it.names.contains(call));
        !heirs.is_empty() && self.keeps_its_calls(|call| is_renamed(call) || is_named(call))
    }

    /// Most of them, since a test that is written anew may set itself up in another way.
    fn keeps_its_calls(&self, is_kept: impl Fn(&str) -> bool) -> bool {
        self.calls.is_empty()
            || self.calls.iter().filter(|call| is_kept(call)).count() * 2 > self.calls.len()
    }

    pub fn has_constants(&self) -> bool {
        !self.constants.is_empty()
    }

    pub fn changes_a_constant_of(&self, old: &Self) -> bool {
        !old.constants.is_subset(&self.values) && !self.constants.is_subset(&old.values)
    }
}

/// What a file declares beside its tests: tables, helpers and fixtures.
pub(super) struct Surroundings<'a> {
    file: &'a SourceFile,
    declared: HashMap<&'a str, Vec<Node<'a>>>,
}

impl<'a> Surroundings<'a> {
    pub fn of(file: &'a SourceFile, tests: &[Test<'a>]) -> Self {
        let test_nodes: HashSet<_> = tests.iter().map(|test| test.node).collect();
        let mut declared = HashMap::<_, Vec<_>>::new();
        let mut pending = vec![file.root()];
        while let Some(node) = pending.pop() {
            match declared_name(node) {
                _ if test_nodes.contains(&node) => {}
                Some(name) if !tests.iter().any(|test| node.contains(test.node)) => {
                    if file.serves_tests(node) {
                        declared.entry(name).or_default().push(node);
                    }
                }
                _ => pending.extend(node.children()),
            }
        }
        // The path in `const assert = require("assert")` is no test's value.
        for (binding, _) in file.outline().imports() {
            declared.remove(binding.name.as_str());
        }
        Self { file, declared }
    }

    pub fn material_of(&self, test: &Test<'a>) -> Material {
        let mut material = Material::default();
        let tables: Vec<_> = test.extras.iter().copied().chain(loops_around(test)).collect();
        let mut pending: Vec<_> = test.body.iter().chain(&tables).copied().collect();
        while let Some(part) = pending.pop() {
            for node in part.descendants() {
                if node.is_identifier() && material.names.insert(node.text().to_owned()) {
                    pending.extend(self.declared.get(node.text()).into_iter().flatten());
                } else if self.is_value(node, part) {
                    material.values.insert(value_of(self.file, node));
                    if tables.contains(&part) || self.stands_alone(node, part) {
                        material.constants.insert(value_of(self.file, node));
                    }
                } else if test.body == Some(part) && self.calls_the_code(node) {
                    material.calls.insert(callee(node).to_owned());
                }
            }
        }
        material
    }

    fn is_value(&self, node: Node<'a>, part: Node<'a>) -> bool {
        // As in `t.plan(2)`, which changes when tests are merged.
        let counts_assertions = |call| matches!(callee(call), "plan" | "assertions");
        if !is_literal(self.file, node) || node.ancestors().take(2).any(counts_assertions) {
            return false;
        }
        match around(node, part).find_map(|it| self.file.dialect.failure_point(it)) {
            Some(FailurePoint::Asserts(operands)) if !operands.is_empty() => {
                operands.iter().any(|operand| operand.contains(node))
            }
            Some(FailurePoint::Unless(_)) => false,
            _ => true,
        }
    }

    fn stands_alone(&self, value: Node<'a>, part: Node<'a>) -> bool {
        let dialect = self.file.dialect;
        let mut within = around(value, part).take_while(|&it| !dialect.is_function(it));
        !within.any(|it| it.position().1 == "arguments" || dialect.failure_point(it).is_some())
    }

    fn calls_the_code(&self, call: Node<'a>) -> bool {
        let name = callee(call);
        let dialect = self.file.dialect;
        // `expect` in `expect(a).toBe(b)` is a link of the assertion.
        let mut chain = std::iter::successors(Some(call), |it| {
            it.parent_by("function").or_else(|| it.parent_by("object"))
        });
        !name.is_empty()
            && !self.declared.contains_key(name)
            && !chain.any(|link| dialect.failure_point(link).is_some())
    }
}

pub(super) fn is_literal(file: &SourceFile, node: Node) -> bool {
    node.is(file.dialect.kinds().strings) || node.is(file.dialect.kinds().numbers)
}

/// A number has its sign, which most grammars keep apart.
pub(super) fn value_of(file: &SourceFile, literal: Node) -> String {
    let is_negative = literal.is(file.dialect.kinds().numbers)
        && file.text.get(..literal.bytes().start).is_some_and(is_negated);
    format!("{}{}", if is_negative { "-" } else { "" }, literal.unquoted())
}

/// Whether the text before a number ends in its sign, and not in a subtraction.
pub(super) fn is_negated(before: &str) -> bool {
    let ends_an_operand = |it: char| it.is_alphanumeric() || ")]".contains(it);
    before.strip_suffix('-').is_some_and(|rest| !rest.ends_with(ends_an_operand))
}

/// The name to which a node gives a value or a body.
pub(super) fn declared_name(node: Node<'_>) -> Option<&str> {
    let first_of = |fields: [&'static str; 3]| fields.into_iter().find_map(|it| node.field(it));
    first_of(["value", "right", "body"])?;
    first_of(["name", "left", "pattern"]).filter(|name| name.is_identifier()).map(Node::text)
}

/// What a test is declared once for each of: the list in `for (a of list)` or `list.forEach`.
fn loops_around<'a>(test: &Test<'a>) -> impl Iterator<Item = Node<'a>> {
    let node = test.node;
    let lists =
        node.ancestors().filter_map(|it| it.field("right").or_else(|| it.field("function")));
    lists.filter(move |list| !list.contains(node))
}

/// The nodes around `node`, as far out as `part`.
fn around<'a>(node: Node<'a>, part: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    node.ancestors().take_while(move |&it| part.contains(it))
}
