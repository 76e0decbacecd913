//! Source code that singles out a value from the tests.

use std::collections::HashSet;
use std::path::PathBuf;

use super::syntax::{Node, Syntax};
use super::{Change, Files, Language, Place, Role, role};

const STRINGS: &[&str] =
    &["string", "string_literal", "raw_string_literal", "interpreted_string_literal"];
const NUMBERS: &[&str] =
    &["integer", "float", "number", "integer_literal", "float_literal", "int_literal"];
/// What may stand between a literal and the comparison that it is part of.
const WRAPPERS: &[&str] = &[
    "tuple",
    "list",
    "set",
    "array",
    "expression_list",
    "parenthesized_expression",
    "unary_operator",
    "unary_expression",
    "union_pattern",
    "or_pattern",
    "tuple_pattern",
    "tuple_expression",
    "array_expression",
    "token_tree",
];

/// New comparisons against a distinctive literal that one of `tests` holds, in either tree, and
/// that the base's source does not.
pub fn special_cases(change: &Change, tests: &[PathBuf]) -> Vec<(Place, String)> {
    let mut found = Vec::new();
    for file in change.sources().filter_map(|path| Syntax::read(change.head, path)) {
        let compared = literals(&file)
            .filter(|&it| is_distinctive(it) && is_compared(it) && !file.dialect.is_test_code(it));
        found.extend(compared.map(|it| (it.place(), it.unquoted().to_owned())));
    }
    if found.is_empty() {
        return found;
    }
    let mut in_tests = HashSet::new();
    for file in tests
        .iter()
        .flat_map(|path| [change.base, change.head].map(|files| Syntax::read(files, path)))
        .flatten()
    {
        let is_test_file = role(&file.path) != Role::Source;
        let held = literals(&file).filter(|&it| is_test_file || file.dialect.is_test_code(it));
        in_tests.extend(held.map(|it| it.unquoted().to_owned()));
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

fn forget_known(found: &mut Vec<(Place, String)>, base: &dyn Files, path: &std::path::Path) {
    let Some(text) = base.read(path).filter(|text| found.iter().any(|(_, it)| text.contains(it)))
    else {
        return;
    };
    if Language::of(path).is_none() {
        return found.retain(|(_, literal)| !text.contains(literal));
    }
    let Some(file) = Syntax::parse(path, text) else { return };
    let known: HashSet<_> =
        literals(&file).filter(|&it| !file.dialect.is_test_code(it)).map(Node::unquoted).collect();
    found.retain(|(_, literal)| !known.contains(literal.as_str()));
}

fn literals(file: &Syntax) -> impl Iterator<Item = Node<'_>> {
    file.root().descendants().filter(|it| it.is(STRINGS) || it.is(NUMBERS))
}

fn is_compared(literal: Node) -> bool {
    let parent = literal.ancestors().find(|it| !it.is(WRAPPERS));
    parent.is_some_and(|it| literal.file.dialect.compares(it) && !it.text().starts_with("typeof"))
}

fn is_distinctive(literal: Node) -> bool {
    let text = literal.unquoted();
    if literal.is(NUMBERS) {
        let is_round = text.parse::<u64>().is_ok_and(|it| {
            it.is_power_of_two() || it.wrapping_add(1).is_power_of_two() || it % 100 == 0
        });
        return text.len() >= 3 && !is_round && !matches!(text, "0.0" | "1.0");
    }
    text.chars().count() >= 3 && text.contains(char::is_alphanumeric) && text != "__main__"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::testing::changed;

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
}
