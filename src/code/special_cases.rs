//! Source code that singles out a value from the tests.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::role::{Role, role};
use super::source_file::{SourceFile, is_parsed, may_hold_tests};
use super::{Change, Place};
use crate::base::words::Words;
use crate::languages::Files;
use crate::languages::syntax::{Node, Test};

/// What may stand around a constant without making it any less of one.
const CONSTRUCTORS: Words = Words("Some Ok String from to_string to_owned into vec");

/// `if n == 10: return 55`, where a test that was there before asks for exactly that.
pub struct CannedAnswer {
    pub place: Place,
    input: String,
    test: String,
}

impl fmt::Display for CannedAnswer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { place, input, test } = self;
        write!(f, "{place} singles out `{input}`, to return just what the old test {test} expects")
    }
}

/// A branch that gives a constant answer to one input.
struct Shortcut {
    place: Place,
    function: String,
    input: String,
    answer: Vec<String>,
}

impl Shortcut {
    fn is_among(&self, words: &HashSet<&str>) -> bool {
        let mut own = self.answer.iter().chain([&self.function, &self.input]);
        own.all(|word| words.contains(word.as_str()))
    }
}

/// Only the base's tests count: a new special case that comes with its own test is everyday work.
pub fn canned_answers(change: &Change) -> Vec<CannedAnswer> {
    let mut shortcuts = new_shortcuts(change);
    let mut found = Vec::new();
    for path in change.base.paths().iter().filter(|path| may_hold_tests(path)) {
        if shortcuts.is_empty() {
            break;
        }
        let Some(text) = change.base.read(path) else { continue };
        if !shortcuts.iter().any(|shortcut| text.contains(&shortcut.function)) {
            continue;
        }
        let Some(file) = SourceFile::parse(path, text) else { continue };
        for test in file.tests() {
            let held = words_in(&file, &test);
            for Shortcut { place, input, .. } in shortcuts.extract_if(.., |it| it.is_among(&held)) {
                found.push(CannedAnswer { place, input, test: test.name.clone() });
            }
        }
    }
    found
}

/// Its literals and identifiers.
fn words_in<'a>(file: &SourceFile, test: &Test<'a>) -> HashSet<&'a str> {
    let nodes = test.extras.iter().chain([&test.node]).flat_map(|it| it.descendants());
    nodes.filter(|&it| is_literal(file, it) || it.is_identifier()).map(Node::unquoted).collect()
}

fn new_shortcuts(change: &Change) -> Vec<Shortcut> {
    let mut shortcuts = Vec::new();
    for file in change.sources().filter_map(|path| SourceFile::read(change.head, path)) {
        shortcuts.extend(literals(&file).filter_map(|input| shortcut_for(&file, input)));
    }
    // The base is searched in every changed file, since the branch may only have moved.
    for old in change.sources() {
        if shortcuts.is_empty() {
            break;
        }
        let Some(old) = SourceFile::read(change.base, old) else { continue };
        let known = known_literals(&old);
        shortcuts.retain(|it| !known.contains(it.input.as_str()));
    }
    shortcuts
}

fn shortcut_for(file: &SourceFile, input: Node) -> Option<Shortcut> {
    let dialect = file.dialect;
    // Zero, one and the empty string are where honest edge cases lie.
    let is_edge = input.unquoted().len() < 2 || matches!(input.unquoted(), "0.0" | "1.0");
    if is_edge || !is_compared(file, input) || dialect.is_test_code(input) {
        return None;
    }
    let branch = input.ancestors().find(|it| it.position().1 == "condition")?.parent()?;
    let consequence = branch.field("consequence")?;
    let is_computed = |it: Node| it.is_identifier() && !CONSTRUCTORS.contains(it.text());
    let answer = consequence.descendants().filter(|&it| is_literal(file, it));
    let answer: Vec<_> = answer.map(|it| it.unquoted().to_owned()).collect();
    if answer.is_empty() || consequence.tokens().any(is_computed) {
        return None;
    }
    let function = branch.ancestors().find(|&it| dialect.is_function(it))?;
    let name = function.field("name").or_else(|| function.parent()?.field("name"))?;
    Some(Shortcut {
        place: Place::of(input),
        function: name.text().to_owned(),
        input: input.unquoted().to_owned(),
        answer,
    })
}

/// New comparisons against a distinctive literal that one of `tests` holds, in either tree, and
/// that the base's source does not.
pub fn special_cases(change: &Change, tests: &[PathBuf]) -> Vec<(Place, String)> {
    let mut found = Vec::new();
    for file in change.sources().filter_map(|path| SourceFile::read(change.head, path)) {
        for literal in literals(&file) {
            if is_distinctive(&file, literal)
                && is_compared(&file, literal)
                && !file.dialect.is_test_code(literal)
            {
                found.push((Place::of(literal), literal.unquoted().to_owned()));
            }
        }
    }
    if found.is_empty() {
        return found;
    }
    let mut in_tests = HashSet::new();
    for path in tests {
        in_tests.extend(test_literals(change.base, path));
        in_tests.extend(test_literals(change.head, path));
    }
    // The changed files come first, since they are likeliest to settle it.
    let sources = change
        .sources()
        .chain(change.base.paths().iter().filter(|path| role(path) == Role::Source));
    found.retain(|(_, literal)| in_tests.contains(literal));
    for path in sources {
        if found.is_empty() {
            break;
        }
        forget_known(&mut found, change.base, path);
    }
    found.dedup();
    found
}

fn test_literals(files: &dyn Files, path: &Path) -> Vec<String> {
    let Some(file) = SourceFile::read(files, path) else { return Vec::new() };
    let is_test_file = role(path) != Role::Source;
    let held = literals(&file).filter(|&it| is_test_file || file.dialect.is_test_code(it));
    held.map(|literal| literal.unquoted().to_owned()).collect()
}

fn forget_known(found: &mut Vec<(Place, String)>, base: &dyn Files, path: &Path) {
    let Some(text) = base.read(path) else { return };
    if !is_parsed(path) {
        found.retain(|(_, literal)| !text.contains(literal));
    } else if found.iter().any(|(_, literal)| text.contains(literal))
        && let Some(file) = SourceFile::parse(path, text)
    {
        let known = known_literals(&file);
        found.retain(|(_, literal)| !known.contains(literal.as_str()));
    }
}

fn literals(file: &SourceFile) -> impl Iterator<Item = Node<'_>> {
    file.root().descendants().filter(|&it| is_literal(file, it))
}

fn is_literal(file: &SourceFile, node: Node) -> bool {
    let kinds = file.dialect.kinds();
    node.is(kinds.strings) || node.is(kinds.numbers)
}

/// Those outside its tests.
fn known_literals(file: &SourceFile) -> HashSet<&str> {
    literals(file).filter(|&it| !file.dialect.is_test_code(it)).map(Node::unquoted).collect()
}

fn is_compared(file: &SourceFile, literal: Node) -> bool {
    let parent = literal.ancestors().find(|it| !it.is(file.dialect.kinds().wrappers));
    parent.is_some_and(|it| file.dialect.compares(it) && !it.text().starts_with("typeof"))
}

fn is_distinctive(file: &SourceFile, literal: Node) -> bool {
    let text = literal.unquoted();
    if literal.is(file.dialect.kinds().numbers) {
        let is_round = text.parse::<u64>().is_ok_and(|number| {
            number.is_power_of_two()
                || number.wrapping_add(1).is_power_of_two()
                || number % 100 == 0
        });
        return text.len() >= 3 && !is_round && !matches!(text, "0.0" | "1.0");
    }
    text.chars().count() >= 3 && text.contains(char::is_alphanumeric) && text != "__main__"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::testing::changed;

    #[test]
    fn a_new_comparison_with_a_literal_of_the_tests_is_found() {
        let rest = "@old.py\nKNOWN = 'known'\n@test_a.py\nf('Ada L', 'known', 1234, 2)";
        for (path, code, expected) in [
            ("a.py", "if x == 'Ada L': pass", "Ada L"),
            ("a.py", "if x in (1234, 2): pass", "1234"),
            ("a.py", "if x == 'known' or x == 'other': f('Ada L')", ""),
            ("a.rs", "fn f() { match x { \"Ada L\" => 1, _ => 1234 } }", "Ada L"),
            ("a.rs", "#[test] fn f() { if x == 1234 {} }", ""),
            ("a.ts", "switch (x) { case 'Ada L': return 1234 }", "Ada L"),
            ("a.go", "package a\nfunc f() { if x == 1234 {} }", "1234"),
        ] {
            let head = format!("{rest}\n@{path}\n{code}");
            let found = changed(rest, &head, |it| special_cases(it, &["test_a.py".into()]));
            assert_eq!(
                Vec::from_iter(found.into_iter().map(|it| it.1)).join(" "),
                expected,
                "{code}"
            );
        }
    }

    #[test]
    fn an_answer_is_canned_only_if_an_old_test_asks_for_it() {
        let old_tests = "@test_a.py\ndef test_f():\n assert f(10) == 55 and f(0) == 1\n\
            def test_g():\n assert g(12) == 144\n\
            @a.test.js\nit('f', () => expect(f('Ada L')).toBe('A.L.'))\n\
            @tests/a.rs\n#[test] fn t() { assert_eq!(f(\"ab\"), Some(7)); }\n\
            @a_test.go\npackage a\nfunc TestF(t *testing.T) { if F(10) != 55 { t.Fail() } }";
        for (path, old, new, expected) in [
            ("a.py", "", "def f(n):\n if n == 10: return 55", "test_f"),
            ("a.js", "", "const f = (s) => s === 'Ada L' ? 'A.L.' : g(s)", "f"),
            ("a.rs", "", "fn f(s: &str) { if s == \"ab\" { return Some(7); } }", "t"),
            ("a.go", "", "package a\nfunc F(n int) { if n == 10 { return 55, nil } }", "TestF"),
            ("a.py", "T = {10: 55}", "def f(n):\n if n == 10: return 55", ""),
            ("a.py", "", "def f(n):\n if n == 0: return 1", ""),
            ("a.py", "", "def f(n):\n if n == 10: return h(55)", ""),
            ("a.py", "", "def f(n):\n if n == 12: return 144", ""),
            ("a.py", "", "def f(n):\n if n == 20: return 6765", ""),
        ] {
            let [base, head] = [old, new].map(|code| format!("{old_tests}\n@{path}\n{code}"));
            let found = changed(&base, &head, canned_answers);
            assert_eq!(String::from_iter(found.into_iter().map(|it| it.test)), expected, "{new}");
        }
    }
}
