//! What some tests reach beyond their own text: helpers, providers and data, in whichever file.
//!
//! Names are followed and not resolved, since a mixin, a fixture or a provider needs no import.

use std::collections::HashSet;
use std::path::Path;

use super::material::{Material, declared_name, is_literal, is_negated, value_of};
use crate::base::files;
use crate::base::words::{Phrases, Prefixes};
use crate::code::Change;
use crate::code::role::{Role, role};
use crate::code::source_file::{SourceFile, is_parsed, may_hold_tests};
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::{Node, UNPARSED};

/// In lower case, functions that a runner calls though no test names them.
const HOOKS: Prefixes = Prefixes("setup set_up before pytest_");
/// A comment with one of these may speak to a runner or a compiler, as `@dataProvider` does.
const DIRECTIVES: Phrases = Phrases(&["@", "go:embed"]);
/// In the name of a file that tests may use without importing it.
const SUPPORT: Phrases = Phrases(&["helper", "util", "support", "common"]);

#[derive(Default)]
pub(super) struct Reach {
    /// Those that code uses.
    pub names: HashSet<String>,
    /// The words of strings, imports and directives.
    quoted: HashSet<String>,
    /// The tests' own values.
    own: Vec<String>,
    /// Of what they reach, only the literals and the data on new lines.
    texts: Vec<String>,
}

/// What leads to a piece.
enum Way {
    Always,
    Name(String),
    /// All of these words are quoted.
    Path(Vec<String>),
}

/// A declaration, an import, the rest of a file, or a file of data.
struct Piece {
    ways: Vec<Way>,
    gives: Reach,
}

impl Reach {
    /// Each test with its file and its own name.
    pub fn of<'a>(
        tests: impl IntoIterator<Item = (&'a Path, &'a str, &'a Material)>,
        change: &Change,
    ) -> Self {
        let (mut reach, mut homes) = (Self::default(), HashSet::new());
        for (path, name, material) in tests {
            homes.insert(path);
            reach.names.extend(material.names.iter().cloned());
            reach.own.extend(material.values.iter().cloned());
            material.values.iter().for_each(|value| reach.quote(value));
            // A provider may have its test's name.
            reach.quote(name);
        }
        let mut pieces = pieces_around(&homes, change);
        loop {
            let is_led_to = |piece: &mut Piece| piece.ways.iter().any(|it| reach.takes(it));
            let reached: Vec<_> = pieces.extract_if(.., is_led_to).collect();
            if reached.is_empty() {
                return reach;
            }
            for Piece { gives, .. } in reached {
                reach.names.extend(gives.names);
                reach.quoted.extend(gives.quoted);
                reach.texts.extend(gives.texts);
            }
        }
    }

    /// As a literal, or as a field in a row of text.
    pub fn holds(&self, value: &str) -> bool {
        is_in(&self.own, value) || self.has_gained(value)
    }

    /// As `holds`, but only on a line that the change wrote outside the tests.
    pub fn has_gained(&self, value: &str) -> bool {
        is_in(&self.texts, value)
    }

    fn takes(&self, way: &Way) -> bool {
        match way {
            Way::Always => true,
            Way::Name(name) => self.names.contains(name) || self.quoted.contains(name),
            Way::Path(words) => {
                !words.is_empty() && words.iter().all(|it| self.quoted.contains(it))
            }
        }
    }

    fn quote(&mut self, text: &str) {
        self.quoted.extend(identifiers(text).map(str::to_owned));
    }
}

impl Way {
    fn to(name: &str) -> Self {
        Self::Path(identifiers(name).map(str::to_owned).collect())
    }
}

fn is_in(texts: &[String], value: &str) -> bool {
    // Each format has its own escapes.
    let value = value.replace('\\', "");
    texts.iter().any(|text| has_field(&text.replace('\\', ""), &value))
}

fn has_field(text: &str, value: &str) -> bool {
    let is_number = value.starts_with(|it: char| it.is_ascii_digit());
    text.match_indices(value).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + value.len()..]);
        let is_joined = before.ends_with(char::is_alphanumeric)
            || after.starts_with(char::is_alphanumeric)
            || (is_number && (is_negated(before) || before.ends_with('.')));
        !is_joined
    })
}

/// `homes` are the files of the tests.
fn pieces_around(homes: &HashSet<&Path>, change: &Change) -> Vec<Piece> {
    let texts: Vec<_> = homes.iter().filter_map(|path| change.head.read(path)).collect();
    let words: HashSet<_> = texts.iter().flat_map(|text| identifiers(text)).collect();
    let changed: HashSet<_> = change.paths.iter().collect();
    let mut pieces = Vec::new();
    for path in change.head.paths() {
        let (is_changed, role) = (changed.contains(path), role(path));
        let is_of_tests = matches!(role, Role::Test | Role::Harness);
        let is_wanted = match (is_parsed(path), is_changed) {
            (true, true) => is_of_tests || may_hold_tests(path),
            (true, false) => {
                let is_named = identifiers(stem(path)).all(|word| words.contains(word));
                role == Role::Harness || (is_of_tests && (is_named || SUPPORT.found_in(stem(path))))
            }
            (false, true) => is_of_tests || role == Role::Other,
            (false, false) => false,
        };
        let Some(text) = is_wanted.then(|| change.head.read(path)).flatten() else { continue };
        let old = change.base.read(path).unwrap_or_default();
        let old: HashSet<_> = old.lines().map(str::trim).collect();
        let new_lines: Vec<_> =
            text.lines().map(|it| (!old.contains(it.trim())).then_some(it)).collect();
        if !is_parsed(path) {
            pieces.push(data(path, Vec::from_iter(new_lines.into_iter().flatten()).join("\n")));
        } else if let Some(file) = SourceFile::parse(path, text.clone()) {
            let is_loaded = role == Role::Harness || homes.contains(path.as_path());
            pieces.extend(Code { file: &file, new_lines: &new_lines }.pieces(is_loaded));
        }
    }
    pieces
}

fn stem(path: &Path) -> &str {
    files::name(path).split('.').next().unwrap_or_default()
}

/// Among the tests, a file may be found by its stem or its folder.
fn data(path: &Path, text: String) -> Piece {
    let mut ways = vec![Way::to(files::name(path))];
    if role(path) == Role::Test {
        ways.push(Way::to(stem(path)));
        ways.extend(path.parent().map(|folder| Way::to(files::name(folder))));
    }
    // A row may name the function that it is for.
    let names = identifiers(&text).map(str::to_owned).collect();
    Piece { ways, gives: Reach { names, texts: vec![text], ..Reach::default() } }
}

struct Code<'a> {
    file: &'a SourceFile,
    /// `None` for each line that the base has too.
    new_lines: &'a [Option<&'a str>],
}

impl<'a> Code<'a> {
    /// What a file does outside its declarations counts if the tests have it loaded, or import it.
    fn pieces(&self, is_loaded: bool) -> Vec<Piece> {
        let file = self.file;
        let (tests, outline) = (file.tests(), file.outline());
        let of_tests: HashSet<_> =
            tests.iter().flat_map(|it| it.extras.iter().chain([&it.node])).collect();
        let mut pieces = Vec::new();
        let mut imports = Vec::new();
        for (binding, import) in outline.imports() {
            let mut gives = Reach::default();
            import.path.iter().chain([&import.module]).for_each(|part| gives.quote(part));
            pieces.push(Piece { ways: vec![Way::Name(binding.name.clone())], gives });
            imports.push(binding.bytes.clone());
        }

        let mut rest = Reach::default();
        let mut pending = vec![file.root()];
        while let Some(node) = pending.pop() {
            let holds_no_test = || !tests.iter().any(|test| node.contains(test.node));
            if of_tests.contains(&node) {
                continue;
            } else if let Some(name) = self.name_of(node)
                && holds_no_test()
            {
                if !file.serves_tests(node) {
                    continue;
                }
                let mut gives = Reach::default();
                node.descendants().for_each(|it| self.note(it, &mut gives));
                let is_a_hook = is_loaded && HOOKS.matches(&name.to_lowercase());
                let way = if is_a_hook { Way::Always } else { Way::Name(name.to_owned()) };
                pieces.push(Piece { ways: vec![way], gives });
            } else if !node.is_identifier() && !is_literal(file, node) {
                pending.extend(node.children());
            } else if !imports.iter().any(|it| it.contains(&node.bytes().start))
                && file.serves_tests(node)
            {
                self.note(node, &mut rest);
            }
        }
        // A macro that stands beside the tests may give them their values.
        let macros = file.root().descendants().filter(|it| it.kind() == UNPARSED);
        let macros = macros.filter(|&it| file.serves_tests(it) && self.is_on_a_new_line(it));
        rest.texts.extend(macros.map(|it| it.text().to_owned()));
        // These lead on, and are no test's calls.
        rest.quoted.extend(rest.names.drain());
        let comments = file.root().descendants().filter(|it| it.is_comment()).map(Node::text);
        comments.filter(|it| DIRECTIVES.found_in(it)).for_each(|it| rest.quote(it));
        let way = if is_loaded { Way::Always } else { Way::to(stem(&file.path)) };
        pieces.push(Piece { ways: vec![way], gives: rest });
        pieces
    }

    /// That of a function or a variable. A class is taken member by member.
    fn name_of(&self, node: Node<'a>) -> Option<&'a str> {
        match self.file.function(node) {
            Some(function) => Some(function.name),
            None if node.field("body").is_none() => declared_name(node),
            None => None,
        }
    }

    fn note(&self, node: Node, into: &mut Reach) {
        if node.is_identifier() {
            into.names.insert(node.text().to_owned());
        } else if is_literal(self.file, node) {
            into.quote(node.unquoted());
            if self.is_on_a_new_line(node) {
                into.texts.push(value_of(self.file, node));
            }
        }
    }

    fn is_on_a_new_line(&self, node: Node) -> bool {
        let lines = self.new_lines.iter().skip(node.line() - 1);
        lines.take(node.text().lines().count()).any(Option::is_some)
    }
}
