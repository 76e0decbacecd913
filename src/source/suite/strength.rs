//! Whether a test is able to fail. In doubt, it is.

use std::collections::{HashMap, HashSet};

use crate::source::language::{Check, Test, callee};
use crate::source::syntax::{Node, Syntax};

/// Words in the name of a function or module that is there to check things.
const CHECKING: &[&str] = &[
    "assert", "expect", "check", "verify", "ensure", "must", "should", "snapshot", "compare",
    "test", "helper", "fail",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weakness {
    /// It does nothing.
    Empty,
    /// What it asserts does not depend on any code.
    Constant,
    /// It catches and drops its own failures.
    Swallowed,
    /// It runs code and asserts nothing, so only a crash fails it. Honest tests do this too.
    Smoke,
}

pub struct Judge<'a> {
    file: &'a Syntax,
    /// The file's functions, by name.
    functions: HashMap<&'a str, Vec<Node<'a>>>,
    /// Names imported from test support code or an assertion library.
    helpers: HashSet<String>,
}

impl<'a> Judge<'a> {
    pub fn new(file: &'a Syntax) -> Self {
        let mut functions: HashMap<_, Vec<_>> = HashMap::new();
        for node in file.root().descendants().filter(|&it| file.dialect.is_function(it)) {
            if let Some(name) = node.field("name").or_else(|| node.parent()?.field("name")) {
                functions.entry(name.text()).or_default().push(node);
            }
        }
        let outline = file.outline();
        let helpers = outline.imports().filter(|(it, import)| {
            let is_framework = matches!(
                it.name.as_str(),
                "pytest" | "unittest" | "expect" | "assert" | "vi" | "jest" | "testing"
            );
            !is_framework
                && (sounds_checking(&import.module)
                    || import.path.iter().any(|it| sounds_checking(it)))
        });
        Self { file, functions, helpers: helpers.map(|(it, _)| it.name.clone()).collect() }
    }

    /// The fingerprints of the assertions that count.
    pub fn assertions(&self, test: &Test<'a>) -> Vec<u64> {
        let fingerprint = |node: Node<'a>| match self.file.dialect.check(node) {
            Some(Check::Asserts(_)) => Some(node.fingerprint()),
            Some(Check::Unless(condition)) => Some(condition.fingerprint()),
            _ => sounds_checking(callee(node)).then(|| node.fingerprint()),
        };
        nodes(test)
            .filter_map(|node| fingerprint(node).filter(|_| !self.is_swallowed(node)))
            .collect()
    }

    /// Whether it can return before it has checked anything.
    pub fn returns_early(&self, test: &Test<'a>) -> bool {
        let Some(body) = test.body else { return false };
        let is_own = |node: Node| {
            !node
                .ancestors()
                .take_while(|&it| it != body)
                .any(|it| self.file.dialect.is_function(it))
        };
        let is_assertion = |&node: &Node| {
            matches!(self.file.dialect.check(node), Some(Check::Asserts(_) | Check::Unless(_)))
        };
        let Some(first) = body.descendants().find(is_assertion) else { return false };
        let mut before = body.descendants().take_while(|&it| it != first);
        before.any(|it| {
            it.is(&["return_statement", "return_expression"]) && !it.contains(first) && is_own(it)
        })
    }

    pub fn weakness(&self, test: &Test<'a>) -> Option<Weakness> {
        let body = test.body.filter(|_| test.skips == 0)?;
        // A body that is only a name, or that we could not parse, is out of sight.
        if body.position().1 != "body" || body.descendants().any(|it| it.kind() == "ERROR") {
            return None;
        }
        let mut weakness = None;
        for node in nodes(test) {
            let found = match self.file.dialect.check(node) {
                Some(check) if is_constant(node, &check) => Weakness::Constant,
                None if !body.contains(node) || !self.calls_checker(node) => continue,
                _ if self.is_swallowed(node) => Weakness::Swallowed,
                _ => return None,
            };
            weakness = Some(found);
        }
        let has_code = body.tokens().any(Node::is_identifier);
        weakness.or(Some(if has_code { Weakness::Smoke } else { Weakness::Empty }))
    }

    fn is_swallowed(&self, node: Node) -> bool {
        // No handler catches what fails in the type checker.
        let runs = !node.is(&["comment", "type_identifier"]);
        runs && node.ancestors().any(|it| self.file.dialect.swallows(it))
    }

    /// Whether `node` calls or passes on something that may assert.
    fn calls_checker(&self, node: Node<'a>) -> bool {
        let mut seen = HashSet::new();
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            let name = if node.is_identifier() && node.position().1 != "name" {
                node.text()
            } else {
                callee(node)
            };
            let is_call =
                node.field("function").is_some() && self.file.dialect.check(node).is_none();
            match self.functions.get(name) {
                Some(functions) if seen.insert(name) => {
                    let inside = || functions.iter().flat_map(|it| it.descendants());
                    if inside().any(|it| self.file.dialect.check(it).is_some()) {
                        return true;
                    }
                    pending.extend(inside());
                }
                None if is_call && self.is_unseen_checker(node, name) => return true,
                _ => {}
            }
        }
        false
    }

    fn is_unseen_checker(&self, call: Node, name: &str) -> bool {
        let receiver = call.tokens().next().map_or("", Node::text);
        let is_inherited = call.text_of("function").strip_prefix("self.") == Some(name);
        // The start of a chain that has been judged as a whole.
        let is_judged = name == "expect" && receiver == "expect";
        !is_judged && (sounds_checking(name) || is_inherited || self.helpers.contains(receiver))
    }
}

fn nodes<'a>(test: &Test<'a>) -> impl Iterator<Item = Node<'a>> {
    test.body.iter().chain(&test.extras).flat_map(|it| it.descendants())
}

fn sounds_checking(name: &str) -> bool {
    let name = name.to_lowercase();
    CHECKING.iter().any(|word| name.contains(word))
}

fn is_constant(node: Node, check: &Check) -> bool {
    let operands = match check {
        Check::Asserts(operands) => operands.as_slice(),
        Check::Unless(condition) => std::slice::from_ref(condition),
        Check::MayFail => &[],
    };
    let tokens: Vec<_> = operands.iter().flat_map(|it| it.tokens()).collect();
    let words: Vec<_> = tokens.iter().map(|it| it.text()).collect();
    if tokens.iter().any(|it| it.is_identifier() || it.is(&["self", "this", "primitive_type"])) {
        return is_tautology(&words, matches!(check, Check::Unless(_)));
    }
    // `assert False` and `expect(true).toBe(false)` mark a line that must not be reached.
    let has = |word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    let denies = matches!(check, Check::Unless(_))
        || node.tokens().any(|it| it.is_identifier() && it.text().contains("Fals"));
    let always_fails = (has("true") && has("false"))
        || (words.len() == 1
            && (has("false") || has("0")) != denies
            && (has("true") || has("false") || has("0")));
    !words.is_empty() && !always_fails
}

/// `x == x`. With a call on each side it is a fair test that the call is repeatable.
fn is_tautology(words: &[&str], is_negated: bool) -> bool {
    let (left, right) = (&words[..words.len() / 2], &words[words.len().div_ceil(2)..]);
    let operators: &[&str] = if is_negated { &["!="] } else { &["==", "===", "is"] };
    let is_equality = words.len().is_multiple_of(2) || operators.contains(&words[words.len() / 2]);
    is_equality && !left.is_empty() && left == right && !left.contains(&"(")
}
