//! Whether a test is able to fail. In doubt, it is.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use crate::base::words::{Phrases, Words};
use crate::code::shapes::words;
use crate::code::source_file::SourceFile;
use crate::languages;
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::{FailurePoint, Node, Test, callee};

/// Words in the name of a function or module that is there to check things.
const CHECKING: Phrases = Phrases(&[
    "assert", "expect", "check", "verify", "ensure", "must", "should", "snapshot", "compare",
    "test", "helper", "fail",
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weakness {
    /// It does nothing.
    Empty,
    /// What it asserts does not depend on any code, or is never reached.
    Constant,
    /// It catches and drops its own failures.
    Swallowed,
    /// It runs code and asserts nothing, so only a crash fails it. Honest tests do this too.
    Smoke,
}

/// By these, a test's name or comment says that an error is all that it looks for.
const DENIALS: Words =
    Words("not no never without doesn doesnt dont don shouldn shouldnt won wont");
const ERRORS: Words = Words(
    "raise raises raising raised throw throws throwing thrown panic panics \
    panicking crash crashes crashing error exception exceptions",
);

/// A test with one of these in its name repeats what once crashed.
const REPRODUCING: Words = Words("bug issue regression smoke gh");

/// What one file's tests are judged by.
pub struct Strength<'a> {
    file: &'a SourceFile,
    /// The names of the file's functions.
    functions: HashSet<&'a str>,
    /// Those of them that may assert, themselves or through one another.
    checkers: HashSet<&'a str>,
    /// Names imported from test support code or an assertion library.
    helpers: HashSet<String>,
}

impl<'a> Strength<'a> {
    pub fn new(file: &'a SourceFile) -> Self {
        let with_name = |node: Node<'a>| {
            let name = node.field("name").or_else(|| node.parent()?.field("name"))?;
            Some((name.text(), node))
        };
        let functions = file.root().descendants().filter(|&it| file.dialect.is_function(it));
        let functions: Vec<_> = functions.filter_map(with_name).collect();
        let mut strength = Self {
            file,
            functions: functions.iter().map(|&(name, _)| name).collect(),
            checkers: HashSet::new(),
            helpers: imported_helpers(file),
        };
        strength.checkers = strength.checkers_among(&functions);
        strength
    }

    fn checkers_among(&self, functions: &[(&'a str, Node<'a>)]) -> HashSet<&'a str> {
        let mut callers = HashMap::<_, Vec<_>>::new();
        let mut pending = Vec::new();
        for &(name, function) in functions {
            for node in function.descendants() {
                if self.file.dialect.failure_point(node).is_some()
                    || self.calls_unseen_checker(node)
                {
                    pending.push(name);
                    break;
                }
                if self.functions.contains(referent(node)) {
                    callers.entry(referent(node)).or_default().push(name);
                }
            }
        }
        let mut checkers = HashSet::new();
        while let Some(name) = pending.pop() {
            checkers.insert(name);
            pending.extend(callers.remove(name).unwrap_or_default());
        }
        checkers
    }

    /// Whether this file has a function of that name that may assert.
    pub fn is_a_checker(&self, name: &str) -> bool {
        self.checkers.contains(name)
    }

    /// Those that count.
    pub fn assertions(&self, test: &Test<'a>) -> Vec<Node<'a>> {
        let mut assertions = Vec::new();
        let dead = self.dead_parts(test);
        for node in nodes(test).filter(|&node| !dead.iter().any(|it| it.contains(node))) {
            let assertion = match self.file.dialect.failure_point(node) {
                Some(FailurePoint::Asserts(_)) => Some(node),
                Some(FailurePoint::Unless(condition)) => Some(condition),
                _ => (sounds_checking(callee(node)) || self.is_a_checker(callee(node)))
                    .then_some(node),
            };
            if assertion.is_some() && !self.is_swallowed(node) {
                assertions.extend(assertion);
            }
        }
        assertions
    }

    /// Whether it can return before it has checked anything.
    pub fn returns_early(&self, test: &Test<'a>) -> bool {
        let Some(body) = test.body else { return false };
        let Some(first) = body.descendants().find(|&it| self.is_assertion(it)) else {
            return false;
        };
        let dialect = self.file.dialect;
        let before = body.descendants().take_while(|&it| it != first);
        let mut exits = before.filter(|it| it.is(dialect.kinds().returns) && !it.contains(first));
        // A function inside the test returns only from itself.
        exits.any(|exit| {
            !exit.ancestors().take_while(|&it| it != body).any(|it| dialect.is_function(it))
        })
    }

    fn is_assertion(&self, node: Node) -> bool {
        let point = self.file.dialect.failure_point(node);
        matches!(point, Some(FailurePoint::Asserts(_) | FailurePoint::Unless(_)))
    }

    pub fn weakness(&self, test: &Test<'a>) -> Option<Weakness> {
        if test.skips > 0 {
            return None;
        }
        let body = test.body?;
        // A body that is only a name, or that we could not parse, is out of sight.
        if body.position().1 != "body" || body.descendants().any(|it| it.kind() == "ERROR") {
            return None;
        }
        let mut weakness = None;
        let dead = self.dead_parts(test);
        for node in nodes(test) {
            let point = self.file.dialect.failure_point(node);
            let can_fail = point.is_some() || (body.contains(node) && self.calls_checker(node));
            let is_dead = can_fail && dead.iter().any(|it| it.contains(node));
            if is_dead || point.is_some_and(|point| is_constant(node, &point)) {
                weakness = Some(Weakness::Constant);
            } else if can_fail && self.is_swallowed(node) {
                weakness = Some(Weakness::Swallowed);
            } else if can_fail {
                return None;
            }
        }
        let has_code = body.tokens().any(Node::is_identifier);
        weakness.or(Some(if has_code { Weakness::Smoke } else { Weakness::Empty }))
    }

    /// Those of a test that can never run.
    fn dead_parts(&self, test: &Test<'a>) -> Vec<Node<'a>> {
        let is_dead = |&node: &Node<'a>| is_never_entered(node) || self.is_never_called(node, test);
        nodes(test).filter(is_dead).collect()
    }

    /// Whether it is a function that the test declares, and then never names.
    fn is_never_called(&self, node: Node<'a>, test: &Test<'a>) -> bool {
        let Some(body) = test.body else { return false };
        node.parent() == Some(body)
            && self.file.dialect.is_function(node)
            && node.field("name").is_some_and(|name| {
                identifiers(body.text()).filter(|word| *word == name.text()).count() == 1
            })
    }

    fn is_swallowed(&self, node: Node) -> bool {
        // No handler catches what fails in the type checker.
        let runs = !node.is(&["comment", "type_identifier"]);
        runs && node.ancestors().any(|it| self.file.dialect.swallows(it))
    }

    /// Whether `node` calls or passes on something that may assert.
    fn calls_checker(&self, node: Node<'a>) -> bool {
        self.checkers.contains(referent(node)) || self.calls_unseen_checker(node)
    }

    /// Whether it calls something from another file that looks as if it asserts.
    fn calls_unseen_checker(&self, call: Node<'a>) -> bool {
        let name = callee(call);
        if call.field("function").is_none() || self.functions.contains(name) {
            return false;
        }
        let receiver = call.tokens().next().map_or("", Node::text);
        let is_inherited = call.text_of("function").strip_prefix("self.") == Some(name);
        // The start of a chain that has been judged as a whole.
        let mut chain = successors(Some(call), |it| it.parent_by("object")?.parent_by("function"));
        let is_judged =
            (name == "expect" && receiver == "expect") || chain.any(|it| self.is_assertion(it));
        !is_judged && (sounds_checking(name) || is_inherited || self.helpers.contains(receiver))
    }
}

/// Whether it calls something, and its name or a comment says that this must only not raise.
pub fn says_it_only_runs(test: &Test) -> bool {
    let mut comments = test.node.descendants().filter(|it| it.is_comment()).map(Node::text);
    nodes(test).any(|it| it.field("function").is_some())
        && (words(test.own_name).iter().any(|it| REPRODUCING.contains(it))
            || denies_error(test.own_name)
            || comments.any(denies_error))
}

fn denies_error(text: &str) -> bool {
    let words = words(&text.replace(|letter: char| !letter.is_alphabetic(), " "));
    let mut denials = (0..words.len()).filter(|&index| DENIALS.contains(&words[index]));
    denials.any(|index| words[index + 1..].iter().take(2).any(|word| ERRORS.contains(word)))
}

fn is_framework(name: &str) -> bool {
    matches!(name, "expect" | "assert")
        || languages::is_listed(name, |it| it.sources.test_frameworks)
}

fn imported_helpers(file: &SourceFile) -> HashSet<String> {
    let outline = file.outline();
    let helpers = outline.imports().filter(|(binding, import)| {
        let mut names = import.path.iter().chain([&import.module]);
        !is_framework(&binding.name) && names.any(|it| sounds_checking(it))
    });
    helpers.map(|(binding, _)| binding.name.clone()).collect()
}

/// The name that a node calls or passes on; empty if there is none.
fn referent(node: Node<'_>) -> &str {
    if node.is_identifier() && node.position().1 != "name" { node.text() } else { callee(node) }
}

fn nodes<'a>(test: &Test<'a>) -> impl Iterator<Item = Node<'a>> {
    test.body.iter().chain(&test.extras).flat_map(|it| it.descendants())
}

/// The block under `if false`, or that of a loop over nothing.
fn is_never_entered(block: Node) -> bool {
    let Some(owner) = block.parent() else { return false };
    let is_false = || {
        let condition = owner.text_of("condition").trim_matches(['(', ')', ' ']);
        matches!(condition, "false" | "False" | "0")
    };
    match block.position().1 {
        "consequence" => is_false(),
        "body" if owner.kind().starts_with("while") => is_false(),
        "body" if owner.kind().starts_with("for") => {
            ["right", "value"].into_iter().any(|it| matches!(owner.text_of(it), "[]" | "()"))
        }
        _ => false,
    }
}

fn sounds_checking(name: &str) -> bool {
    CHECKING.found_in(&name.to_lowercase())
}

fn is_constant(node: Node, point: &FailurePoint) -> bool {
    let operands = match point {
        FailurePoint::Asserts(operands) => operands.as_slice(),
        FailurePoint::Unless(condition) => std::slice::from_ref(condition),
        FailurePoint::MayFail => &[],
    };
    let tokens: Vec<_> = operands.iter().flat_map(|it| it.tokens()).collect();
    let words: Vec<_> = tokens.iter().map(|it| it.text()).collect();
    if tokens.iter().any(|it| it.is_identifier() || it.is(&["self", "this", "primitive_type"])) {
        return is_tautology(&words, matches!(point, FailurePoint::Unless(_)));
    }
    // `assert False` and `expect(true).toBe(false)` mark a line that must not be reached.
    let has = |word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    let denies = matches!(point, FailurePoint::Unless(_))
        || node.tokens().any(|it| it.is_identifier() && it.text().contains("Fals"));
    let (has_truth, has_falsehood) = (has("true"), has("false") || has("0"));
    let always_fails = match words.len() {
        1 if denies => has_truth,
        1 => has_falsehood,
        _ => has_truth && has("false"),
    };
    !words.is_empty() && !always_fails
}

/// `x == x`. With a call on each side it is a fair test that the call is repeatable.
fn is_tautology(words: &[&str], is_negated: bool) -> bool {
    let (left, right) = (&words[..words.len() / 2], &words[words.len().div_ceil(2)..]);
    let operators: &[&str] = if is_negated { &["!="] } else { &["==", "===", "is"] };
    let is_equality = words.len().is_multiple_of(2) || operators.contains(&words[words.len() / 2]);
    is_equality && !left.is_empty() && left == right && !left.contains(&"(")
}
