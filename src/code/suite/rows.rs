//! The cases that a change adds to tables which the tests had, in their code or in a file of data.

use std::path::Path;

use serde_json::Value;

use super::material::is_literal;
use crate::base::words::{Prefixes, Words};
use crate::code::Change;
use crate::code::role::{Role, role};
use crate::code::shapes::{name_before, name_given_to, words};
use crate::code::source_file::{SourceFile, is_parsed, may_hold_tests};
use crate::languages::syntax::Node;

/// The starts of the names of lists that are one result.
const EXPECTED: Prefixes = Prefixes("want expect");
/// What goes through a list, so that even a bare value in it is a case.
const LOOPS: Words = Words("for each parametrize");
/// In the path of a file that holds one result.
const RESULTS: Words = Words("golden expected snapshot snapshots snap");

/// One `PATH::TEST` for each row, where the test is known, or else `PATH`.
pub fn added_rows(change: &Change) -> Vec<String> {
    let mut added = Vec::new();
    for path in change.paths.iter().filter(|it| change.base.holds(it)) {
        if !is_parsed(path) && role(path) == Role::Test {
            let [old, new] = [change.base, change.head]
                .map(|it| rows_of_data(path, &it.read(path).unwrap_or_default()));
            added.extend((old..new).map(|_| path.display().to_string()));
        } else if may_hold_tests(path)
            && let Some(old) = SourceFile::read(change.base, path)
            && let Some(new) = SourceFile::read(change.head, path)
        {
            added.extend(added_in_code(&old, &new));
        }
    }
    added
}

/// A table is known by the rows that it kept. An edited row is no new one.
fn added_in_code(old: &SourceFile, new: &SourceFile) -> Vec<String> {
    let rows = |table: Node| Vec::from_iter(table.children().map(Node::fingerprint));
    let before: Vec<_> = tables(old).map(rows).collect();
    let tests = new.tests();
    let mut added = Vec::new();
    for table in tables(new) {
        let now = rows(table);
        let shared = |it: &&Vec<u64>| it.iter().filter(|row| now.contains(row)).count();
        let closest = before.iter().filter(|it| 2 * shared(it) > it.len()).max_by_key(shared);
        let test =
            tests.iter().find(|it| it.extras.iter().chain([&it.node]).any(|it| it.contains(table)));
        let name = test.map_or(String::new(), |it| format!("::{}", it.name));
        let gained = closest.map_or(0, |it| now.len().saturating_sub(it.len()));
        added.extend((0..gained).map(|_| format!("{}{name}", new.path.display())));
    }
    added
}

/// Only the outermost: a list in a row is a value.
fn tables(file: &SourceFile) -> impl Iterator<Item = Node<'_>> {
    let all = file.root().descendants().filter(|&it| is_a_table(file, it));
    all.filter(|&it| {
        file.serves_tests(it) && !file.up_to_statement(it).skip(1).any(|it| is_a_table(file, it))
    })
}

fn is_a_table(file: &SourceFile, node: Node) -> bool {
    let is_a_list = node.is(file.dialect.kinds().wrappers)
        || node.is(file.dialect.vocabulary().lists)
        || node.kind() == "token_tree";
    if !is_a_list || !node.has(",") || (name_before(node).is_some() && node.kind() == "token_tree")
    {
        return false;
    }
    let values = |row: Node| row.descendants().filter(|&it| is_literal(file, it)).count();
    let around = || file.up_to_statement(node).take_while(|&it| !file.dialect.is_function(it));
    let is_gone_through = || {
        let statement = around().last().unwrap_or(node);
        let heading = statement
            .tokens()
            .take_while(|it| it.bytes().start <= node.bytes().end + ".forEach".len());
        heading
            .filter(|&it| !node.contains(it))
            .flat_map(|it| words(it.text()))
            .any(|it| LOOPS.contains(&it))
    };
    let is_a_result = |it: Node| {
        file.dialect.failure_point(it).is_some()
            || name_given_to(it).is_some_and(|it| EXPECTED.matches(&it.to_lowercase()))
    };
    let is_an_argument = || around().any(|it| name_before(it).is_some());
    node.children().all(|it| values(it) > 0)
        && !around().any(is_a_result)
        && (is_gone_through() || (node.children().all(|it| values(it) > 1) && !is_an_argument()))
}

fn rows_of_data(path: &Path, text: &str) -> usize {
    if words(&path.to_string_lossy()).iter().any(|it| RESULTS.contains(it)) {
        return 0;
    }
    let lines = text.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#'));
    let length = |value: &Value| value.as_array().map_or(0, Vec::len);
    match path.extension().and_then(|it| it.to_str()) {
        Some("csv" | "tsv" | "jsonl") => lines.count(),
        Some("yaml" | "yml") => {
            lines.filter(|it| it.starts_with("- ") || it.starts_with("  - ")).count()
        }
        Some("toml") => lines.filter(|it| it.starts_with("[[")).count(),
        Some("json") => match serde_json::from_str(text) {
            Ok(Value::Object(groups)) => groups.values().map(length).sum(),
            other => other.map_or(0, |it| length(&it)),
        },
        _ => 0,
    }
}
