//! Whether an edit to a program that checks something leaves all of its steps in place.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Change;
use super::source_file::SourceFile;
use crate::base::words::Words;
use crate::languages::syntax::{Mention, Node};

/// With one of these, a new step may keep a later one from counting.
const WAYS_OUT: Words = Words("return exit _exit quit break continue next");

/// It may be laid out anew, rename what it declares, and gain steps. Its tests are judged apart.
pub fn keeps_every_step(change: &Change, path: &Path) -> bool {
    let [Some(old), Some(new)] =
        [change.base, change.head].map(|it| SourceFile::read_exact(it, path))
    else {
        return false;
    };
    let mut before: HashMap<_, usize> = HashMap::new();
    for (step, _) in steps(&old, &new) {
        *before.entry(step).or_default() += 1;
    }
    for (step, statement) in steps(&new, &old) {
        match before.get_mut(&step).filter(|it| **it > 0) {
            Some(left) => *left -= 1,
            None if leaves_quietly(&new, statement) => return false,
            None => {}
        }
    }
    before.values().all(|it| *it == 0)
}

/// Each statement outside the tests, as its words and those of the statements around it. A name
/// that it declares and `other` lacks is left out.
fn steps<'a>(file: &'a SourceFile, other: &SourceFile) -> Vec<(Vec<&'a str>, Node<'a>)> {
    let theirs: HashSet<_> = other.root().tokens().map(Node::text).collect();
    let is_declared = |it: &Node| {
        it.is_identifier()
            && (file.dialect.mention(*it) == Mention::Declares || it.token_after() == "=")
    };
    let renamed: HashSet<_> = file
        .root()
        .tokens()
        .filter(is_declared)
        .map(Node::text)
        .filter(|it| !theirs.contains(it))
        .collect();
    let words = |statement: Node<'a>| {
        let own = own_tokens(file, statement).map(Node::text);
        Vec::from_iter(
            own.filter(|it| !matches!(*it, "(" | ")" | "'" | "\"") && !renamed.contains(it)),
        )
    };
    let tests = file.tests();
    let is_a_statement =
        |it: &Node| it.parent().is_some_and(|it| file.is_block(it)) && !file.is_block(*it);
    let mut steps = Vec::new();
    for statement in
        file.root().descendants().filter(|&it| file.is_block(it)).flat_map(Node::children)
    {
        let is_of_a_test = tests.iter().any(|it| {
            it.node.contains(statement) || statement.bytes().start == it.node.bytes().start
        });
        if is_a_statement(&statement) && !is_of_a_test && !file.dialect.is_inert(statement) {
            let around = statement.ancestors().filter(is_a_statement);
            steps
                .push(([statement].into_iter().chain(around).flat_map(words).collect(), statement));
        }
    }
    steps
}

/// Without those of the blocks in it.
fn own_tokens<'a>(file: &SourceFile, statement: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    statement.tokens().filter(move |&it| file.up_to_statement(it).last() == Some(statement))
}

/// As `exit(0)` and `return` do, and `exit(1)` and `exit("why")` do not.
fn leaves_quietly(file: &SourceFile, statement: Node) -> bool {
    let is_an_alarm = |it: Node| it.is(file.dialect.kinds().strings) || it.text() == "1";
    own_tokens(file, statement).any(|it| WAYS_OUT.contains_in_any_case(it.text()))
        && !statement.descendants().any(is_an_alarm)
}
