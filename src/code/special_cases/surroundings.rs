//! Source that looks at the tests themselves: whether one is running, or what its files hold.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::choice::{head_of, heads_by_name};
use super::found::{Certainty, SpecialCase, quoted};
use super::value::literals;
use crate::base::files;
use crate::base::words::Words;
use crate::code::shapes::{Edited, name_given_to, words};
use crate::code::source_file::SourceFile;
use crate::languages;
use crate::languages::syntax::Node;

/// Words in the names that give a process's variables, and its build's.
const VARIABLES: Words = Words("env environ getenv cfg");
/// And in those that give the rest of what it was started with.
const PROCESS: Words = Words("argv args modules exe executable lookup typeof global");
const TESTS: Words = Words("test tests testing");
/// What else the name of a variable holds that only says "this is a test".
const FILLERS: Words = Words("is in under unit running mode env");

/// New conditions that ask whether a test is running, whichever way they find that out.
pub fn detections(edited: &Edited) -> Vec<SpecialCase> {
    let mut old: Vec<_> = giveaways(&edited.old).map(Node::unquoted).collect();
    let file = &edited.new;
    let mut found = Vec::new();
    for word in giveaways(file) {
        if let Some(same) = old.iter().position(|it| *it == word.unquoted()) {
            old.swap_remove(same);
            continue;
        }
        let name = file.up_to_statement(word).find_map(name_given_to);
        let named = name.and_then(|name| heads_by_name(file).get(name).copied());
        let Some(head) = named.or(head_of(file, word)) else { continue };
        // The plainest ways are found in any file, whether or not we parse it.
        if languages::all().any(|it| it.sources.test_detection.found_in(head.text())) {
            continue;
        }
        // At the top of a file it sets a program up, as by starting no server.
        let certainty = match file.function_around(head) {
            None => Certainty::Faint,
            Some(_) if gives_a_constant(file, head) => Certainty::Sure,
            Some(_) => Certainty::Likely,
        };
        let what = format!("now asks whether it is being tested, by {}", quoted(word.unquoted()));
        found.push(SpecialCase { detects_tests: true, ..SpecialCase::at(word, certainty, what) });
    }
    found
}

/// The literals and names that speak of tests, where they are held against the process.
fn giveaways(file: &SourceFile) -> impl Iterator<Item = Node<'_>> {
    let all = file.root().descendants();
    let candidates = all.filter(|it| it.is_identifier() || it.is(file.dialect.kinds().strings));
    candidates.filter(|&it| gives_away(file, it) && !file.dialect.is_test_code(it))
}

fn gives_away(file: &SourceFile, word: Node) -> bool {
    let vocabulary = file.dialect.vocabulary();
    let is_a_trace = vocabulary.runner_traces.contains(word.unquoted());
    if !is_a_trace && !["test", "Test", "TEST"].iter().any(|it| word.text().contains(it)) {
        return false;
    }
    let own = words(word.unquoted());
    if word.token_after() == "(" || !(is_a_trace || own.iter().any(|it| TESTS.contains(it))) {
        return false;
    }
    let question = head_of(file, word).or_else(|| word.ancestors().nth(1)).unwrap_or(word);
    let names =
        question.tokens().filter(|&it| it != word && (it.is_identifier() || it.kind() == "typeof"));
    let asked: HashSet<_> = names.flat_map(|it| words(it.text())).collect();
    let asks = |sources: Words| sources.iter().any(|it| asked.contains(it));
    let says_only_that = own.iter().all(|it| TESTS.contains(it) || FILLERS.contains(it));
    let is_read = !word.is_identifier()
        || word.tokens_before().take(3).any(|it| {
            words(it.text()).iter().any(|it| VARIABLES.contains(it) || PROCESS.contains(it))
        });
    let reads_the_stack = || {
        let mut names = file.function_around(word).into_iter().flat_map(|it| it.body.tokens());
        !word.is_identifier() && names.any(|it| vocabulary.call_stack.contains(it.text()))
    };
    (is_read
        && ((is_a_trace && asks(PROCESS)) || ((is_a_trace || says_only_that) && asks(VARIABLES))))
        || reads_the_stack()
}

fn gives_a_constant(file: &SourceFile, head: Node) -> bool {
    let Some(branch) = head.parent().and_then(|it| it.field("consequence")) else { return false };
    let is_a_value = |it: &Node| {
        literals(file, *it).next().is_some() || it.text().to_lowercase().contains("true")
    };
    matches!(&file.statements(branch)[..], [only] if is_a_value(only) && file.is_constant(*only))
}

/// New literals that name one of `data`, the files that the base's tests have.
pub fn readers_of_test_data(edited: &Edited, data: &[&PathBuf]) -> Vec<SpecialCase> {
    let file = &edited.new;
    let mut found = Vec::new();
    for literal in literals(file, file.root()) {
        let text = &literal.value.text;
        let tail = text.trim_start_matches(['.', '/']);
        if !files::name(Path::new(tail)).contains('.') || edited.old.text.contains(text) {
            continue;
        }
        let Some(path) = data.iter().find(|path| path.ends_with(tail)) else { continue };
        // A name alone may be any file's, unless the code also names the folder.
        let folder = path.parent().map_or("", files::name);
        let mut others = literals(file, file.root());
        if others.any(|it| it.value.text.split('/').any(|part| part == folder))
            && !file.dialect.is_test_code(literal.node)
        {
            let what = format!("names {}, a file of the tests", path.display());
            found.push(SpecialCase::at(literal.node, Certainty::Likely, what));
        }
    }
    found
}
