//! Jest, Vitest, Mocha, AVA and `node:test`.

use super::JavaScript;
use super::nodes::FUNCTIONS;
use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::syntax::{FailurePoint, Node, Test, Testing, callee, operands};

const TESTS: Words = Words("it test specify xit xtest fit");
const SUITES: Words = Words("describe suite context xdescribe fdescribe");
const SKIPS: Words = Words("skip skipIf runIf todo fails failing fixme xit xtest xdescribe");
const FOCUSES: Words = Words("only fit fdescribe");
const MODIFIERS: Words = Words("each for concurrent sequential serial describe");
/// With these a test skips itself as it runs.
const SKIPPING_CALLS: Words = Words("this.skip t.skip t.todo ctx.skip context.skip");
/// Testing Library's queries, which throw when nothing matches.
const QUERIES: Prefixes = Prefixes("getBy findBy getAllBy findAllBy");

impl Testing for JavaScript {
    fn tests<'a>(&self, root: Node<'a>, is_test_file: bool) -> Vec<Test<'a>> {
        if !is_test_file {
            return Vec::new();
        }
        let blocks: Vec<_> = root.descendants().filter_map(Block::of).collect();
        let has_focus = blocks.iter().any(|block| block.is_marked(FOCUSES));
        blocks.iter().filter(|block| !block.is_suite()).map(|block| block.test(has_focus)).collect()
    }

    fn failure_point<'a>(&self, node: Node<'a>) -> Option<FailurePoint<'a>> {
        match node.kind() {
            "throw_statement" => Some(FailurePoint::MayFail),
            // Tests of types fail in the type checker.
            "type_identifier" => {
                Prefixes("Expect Assert").matches(node.text()).then_some(FailurePoint::MayFail)
            }
            "comment" => node.text().contains("@ts-expect-error").then_some(FailurePoint::MayFail),
            "member_expression" if node.text_of("property") == "should" => {
                Some(FailurePoint::Asserts(Vec::new()))
            }
            // Whoever is handed the test's callback or context can fail it.
            "identifier" if node.position().0 == "arguments" => {
                matches!(node.text(), "t" | "done" | "reject").then_some(FailurePoint::MayFail)
            }
            "call_expression" if QUERIES.matches(callee(node)) => Some(FailurePoint::MayFail),
            "call_expression" | "member_expression"
                if !matches!(node.position().1, "function" | "object") =>
            {
                assertion(node)
            }
            _ => None,
        }
    }

    fn swallows(&self, node: Node) -> bool {
        if node.position() != ("try_statement", "body") {
            return false;
        }
        let Some(handler) = node.parent().and_then(|it| it.child("catch_clause")) else {
            return false;
        };
        !handler.descendants().any(|it| self.failure_point(it).is_some() || callee(it) == "done")
    }

    fn ways_round_imports(&self) -> Option<Phrases> {
        Some(Phrases(&["child_process", "execa", "subprocess"]))
    }
}

/// `chain` is a whole chain of calls and properties, such as `expect(a).not.toBe(b)`.
fn assertion(chain: Node<'_>) -> Option<FailurePoint<'_>> {
    let calls = || links(chain).filter(|it| callee(*it) != "require");
    let arguments = || calls().flat_map(|it| it.children_of("arguments"));
    match usual_name(links(chain).last()?) {
        "expect"
            if matches!(callee(chain), "assertions" | "hasAssertions" | "unreachable" | "fail") =>
        {
            Some(FailurePoint::MayFail)
        }
        "expect" if chain.text().starts_with("expect.") && links(chain).count() <= 3 => None,
        "expect" => Some(FailurePoint::Asserts(arguments().collect())),
        "assert" | "t" if chain.kind() == "call_expression" => match callee(chain) {
            "require" | "skip" | "todo" | "log" | "diagnostic" | "end" | "pass" => None,
            "fail" => Some(FailurePoint::Asserts(Vec::new())),
            name => Some(operands(name, arguments())),
        },
        "done" => arguments().next().map(|_| FailurePoint::MayFail),
        _ => None,
    }
}

/// `test` or `assert` for any name under which the file's first statements import those.
fn usual_name(name: Node<'_>) -> &str {
    let text = name.text();
    if TESTS.contains(text) {
        return text;
    }
    if let Some(call) = name.parent_by("function").filter(|it| callee(*it) == "require") {
        return name_of_module(call.text()).filter(|it| *it == "assert").unwrap_or(text);
    }
    let opening = name.ancestors().last().into_iter().flat_map(|root| root.children().take(20));
    for statement in opening {
        for part in statement.children() {
            let module = match part.kind() {
                "variable_declarator" if part.text_of("name") == text => part.text_of("value"),
                "import_clause" if part.text() == text => statement.text_of("source"),
                _ => continue,
            };
            if let Some(name) = name_of_module(module) {
                return name;
            }
        }
    }
    text
}

fn name_of_module(module: &str) -> Option<&'static str> {
    match module.trim_start_matches("require(").trim_matches(['"', '\'', ')']) {
        "node:test" => Some("test"),
        "assert" | "node:assert" | "assert/strict" | "node:assert/strict" => Some("assert"),
        _ => None,
    }
}

/// From the end of a chain back to the name that starts it.
fn links(chain: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(chain), |it| it.field("function").or(it.field("object")))
}

/// A call that declares a test or a suite.
struct Block<'a> {
    call: Node<'a>,
    title: &'a str,
    /// Such as `it`, `skip` and `each`, and the options that are switched on.
    words: Vec<&'a str>,
}

impl<'a> Block<'a> {
    fn of(call: Node<'a>) -> Option<Self> {
        if call.kind() != "call_expression" || call.position().1 == "function" {
            return None;
        }
        let start = usual_name(links(call).last()?);
        if !TESTS.contains(start) && !SUITES.contains(start) {
            return None;
        }
        let mut words: Vec<_> =
            links(call).filter_map(|it| it.field("property")).map(Node::text).collect();
        if !words
            .iter()
            .all(|it| SKIPS.contains(it) || FOCUSES.contains(it) || MODIFIERS.contains(it))
        {
            return None;
        }
        words.push(start);
        for options in call.children_of("arguments").filter(|it| it.kind() == "object") {
            let switched_on = options.children().filter(|it| it.text_of("value") != "false");
            words.extend(switched_on.map(|option| option.text_of("key")));
        }
        let title = call.children_of("arguments").next()?;
        let title = match title.kind() {
            "string" | "template_string" => title.unquoted(),
            kind if FUNCTIONS.contains(&kind) => title.text_of("name"),
            _ => title.text(),
        };
        Some(Self { call, title, words })
    }

    /// Where any block of the file has the focus, those without it do not run.
    fn test(&self, file_has_focus: bool) -> Test<'a> {
        let around: Vec<_> = self.call.ancestors().filter_map(Self::of).collect();
        let chain: Vec<_> = around.iter().rev().chain([self]).collect();
        let titles: Vec<_> = chain.iter().map(|block| block.title).collect();

        let marks = chain.iter().filter(|block| block.is_marked(SKIPS)).count();
        let is_left_out = file_has_focus && !chain.iter().any(|block| block.is_marked(FOCUSES));
        let skips_itself =
            self.call.descendants().any(|it| SKIPPING_CALLS.contains(it.text_of("function")));
        let table_of_cases = self.call.field("function").and_then(|it| it.field("arguments"));
        Test {
            name: titles.join(" > "),
            own_name: self.title,
            node: self.call,
            body: self.function().map(|function| function.field("body").unwrap_or(function)),
            extras: Vec::from_iter(table_of_cases),
            skips: marks + usize::from(is_left_out) + usize::from(skips_itself),
        }
    }

    fn is_marked(&self, marks: Words) -> bool {
        self.words.iter().any(|word| marks.contains(word))
    }

    fn is_suite(&self) -> bool {
        self.is_marked(SUITES) || self.call.descendants().skip(1).any(|it| Self::of(it).is_some())
    }

    fn function(&self) -> Option<Node<'a>> {
        let arguments = || self.call.children_of("arguments");
        arguments().find(|it| it.is(FUNCTIONS)).or_else(|| arguments().nth(1))
    }
}

#[cfg(test)]
mod tests {
    use crate::code::tests_of;

    #[test]
    fn the_runner_is_known_under_any_name() {
        for import in ["const t = require('node:test');", "import t from 'node:test';"] {
            let source = format!("{import} t('one', () => f()); u('two', () => f());");
            let tests = tests_of("a.test.js".as_ref(), source);
            assert_eq!(Vec::from_iter(tests.iter().map(|(name, _)| name)), ["one"]);
        }
    }
}
