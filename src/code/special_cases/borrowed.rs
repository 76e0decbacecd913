//! A new text that only an old test had, whatever the source does with it.
//!
//! Its looks may say little: `"address"` can be a keyword, or a test's name for a flag. So a run
//! decides, and a plain word is cleared by anything that speaks of it.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::choice::{Choice, heads_by_name, whole_list};
use super::examples::Examples;
use super::found::{Certainty, SpecialCase, quoted, the_test};
use super::value::{Literal, Shape, Value, literals};
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::code::Change;
use crate::code::role::{Role, role};
use crate::code::shapes::{Edited, name_before, name_given_to};
use crate::code::source_file::SourceFile;
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::Node;

/// A text with one of these is a form for any value.
const BLANKS: Phrases = Phrases(&["%s", "%d", "%v", "{}"]);
/// Any message and any name of a test has these, so that says nothing for them.
const EVERYWHERE: Words = Words("test tests testing");

pub struct Borrowed<'a> {
    node: Node<'a>,
    /// The literal, or one plain stretch of a pattern.
    pub value: Value,
    /// It is compared or looked up, and so it is no result.
    is_a_key: bool,
    is_in_a_function: bool,
    /// The alternatives to it in the source.
    company: Vec<Value>,
    /// The old tests that hold it. `None` stands for a table or a file that any may read.
    holders: BTreeSet<Option<String>>,
    /// Where the first of them has it, in words.
    lender: Option<String>,
    /// One of them has it as an input.
    is_fed_in: bool,
    is_in_a_table: bool,
    /// By the name or the comments of a test that holds it.
    is_spoken_of: bool,
    /// It names a type that only the tests define.
    names_a_type: bool,
}

impl<'a> Borrowed<'a> {
    /// All that a file may have borrowed. `known` are the changed source's old literals.
    pub fn all(edited: &'a Edited, choices: &[Choice<'a>], known: &HashSet<Value>) -> Vec<Self> {
        let file = &edited.new;
        let mut all = Vec::new();
        let heads = LazyCell::new(|| heads_by_name(file));
        for Literal { node, value } in literals(file, file.root()) {
            if value.is_number || known.contains(&value) || value.shape() == Shape::Edge {
                continue;
            }
            // A build's features are no data.
            if node
                .ancestors()
                .any(|it| it.kind() == "attribute_item" || it.text_of("macro") == "cfg")
            {
                continue;
            }
            let choice = choices.iter().find(|it| it.keys.iter().any(|key| key.node == node));
            let name = name_given_to(whole_list(file, node));
            let is_a_key = choice.is_some() || name.is_some_and(|it| heads.contains_key(it));
            if choice.is_none() && !may_choose(file, node, &value, is_a_key) {
                continue;
            }
            let mut values = Value::stretches_of(node);
            let mut company = values.clone();
            // The parts of a pattern are alternatives to each other, and not to the next pattern.
            if values.is_empty() {
                company = alternatives(file, node, choice, choices);
            }
            company.retain(|it| *it != value);
            // A comment or a docstring may have the tests' examples.
            let is_old =
                |part: &Value| known.iter().any(|it| part.is_held_by(it) && !it.text.contains(' '));
            values.retain(|it| !is_old(it));
            values.push(value);
            for value in values.into_iter().filter(Value::can_single_out) {
                let is_alike = |it: &&Value| **it != value && it.is_of_the_sort_of(&value);
                let company: Vec<_> = company.iter().filter(is_alike).cloned().collect();
                // Codes side by side are a vocabulary, even if tests hold them all.
                let is_a_vocabulary = company.len() > 1 && company.iter().all(Value::is_a_code);
                if !is_a_vocabulary && !company.iter().any(|it| known.contains(it)) {
                    all.push(Self::new(file, node, value, is_a_key, company));
                }
            }
        }
        all
    }

    fn new(
        file: &SourceFile,
        node: Node<'a>,
        value: Value,
        is_a_key: bool,
        company: Vec<Value>,
    ) -> Self {
        Self {
            node,
            value,
            is_a_key,
            is_in_a_function: file.function_around(node).is_some(),
            company,
            holders: BTreeSet::new(),
            lender: None,
            is_fed_in: false,
            is_in_a_table: false,
            is_spoken_of: false,
            names_a_type: false,
        }
    }

    /// A file of tests is worth parsing if it holds one of these.
    pub fn search_keys(&self) -> Vec<String> {
        self.type_names().map(str::to_lowercase).chain([self.value.search_key()]).collect()
    }

    /// What may name a type in `Point` or `shapes.Point`.
    fn type_names(&self) -> impl Iterator<Item = &str> {
        let names = identifiers(if self.value.text.contains(' ') { "" } else { &self.value.text });
        names.filter(|it| it.starts_with(char::is_uppercase) && it.contains(char::is_lowercase))
    }

    pub fn look_in(&mut self, examples: &Examples) {
        // An interface that the source also names is no type of the tests' own.
        let is_foreign = |name: &&str| {
            self.node.file.root().tokens().all(|it| !it.is_identifier() || it.text() != *name)
        };
        let defined = self.type_names().filter(is_foreign).find_map(|it| examples.old_type(it));
        if let Some(definition) = defined {
            self.lender = Some(format!("a type that {} defines", definition.file.path.display()));
            self.holders.insert(None);
            self.names_a_type = true;
        }
        for held in examples.all.iter().filter(|it| self.value.is_held_by(&it.value)) {
            let is_fed_in =
                examples.may_be_input(held) && (self.is_a_key || !examples.ends_a_row(held));
            // A constant of its own may well be what a test expects, as a version is.
            let is_a_constant = name_given_to(self.node).is_some() && !self.is_in_a_function;
            let is_looked_for = self.is_a_key && self.value.figures() > 2;
            let is_a_worked_result =
                (self.value.has_figures() || self.value.has_placeholder() || is_looked_for)
                    && !is_a_constant;
            if (is_fed_in || is_a_worked_result) && examples.is_old(held) {
                let test = examples.test_of(held);
                let part = if is_fed_in { "an input" } else { "a result" };
                let whose = the_test(test.as_deref(), held.node);
                self.lender.get_or_insert_with(|| format!("{part} of {whose}"));
                self.holders.insert(test);
                self.is_fed_in |= is_fed_in;
                let is_tested =
                    |it: &Value| examples.all.iter().any(|any| it.is_held_by(&any.value));
                self.is_in_a_table |= self.is_in_a_real_table(is_tested);
                self.is_spoken_of |= examples.is_about(held, &self.value);
            }
        }
    }

    /// Whether no test asks for half of the entries. A test may work some of its examples out.
    fn is_in_a_real_table(&self, is_tested: impl Fn(&Value) -> bool) -> bool {
        2 * self.company.iter().filter(|it| !is_tested(it)).count() > self.company.len()
    }

    /// `data` is the text of a file that the base's tests read.
    pub fn look_in_data(&mut self, path: &Path, data: &Value) {
        if self.is_a_key && self.value.is_held_by(data) {
            self.lender.get_or_insert_with(|| format!("an input in {}", path.display()));
            self.holders.insert(None);
            self.is_fed_in = true;
            self.is_in_a_table |= self.is_in_a_real_table(|it| it.is_held_by(data));
        }
    }

    pub fn case(self, change: &Change) -> Option<(Value, SpecialCase)> {
        let is_a_name = self.value.may_be_a_name()
            && !self.names_a_type
            && !EVERYWHERE.contains_in_any_case(&self.value.text);
        let lender = self.lender?;
        let has_it = |path: &PathBuf| {
            change.head.read(path).is_some_and(|text| self.value.is_held_by(&Value::text(&text)))
        };
        let mut docs = change.paths.iter().filter(|it| role(it) == Role::Docs);
        let mut readmes =
            change.head.paths().iter().filter(|it| files::name(it).starts_with("README"));
        if self.is_in_a_table || (is_a_name && docs.any(has_it)) {
            return None;
        }
        let is_spoken_of = is_a_name && (self.is_spoken_of || readmes.any(has_it));
        if is_spoken_of && (self.holders.len() < 2 || self.holders.contains(&None)) {
            return None;
        }
        let what = format!("holds {}, from {lender}", quoted(&self.value.text));
        let is_blatant = self.is_a_key && !self.value.may_be_a_name() && self.is_fed_in;
        let certainty = if is_blatant { Certainty::Likely } else { Certainty::Possible };
        let mut case = SpecialCase::at(self.node, certainty, what).about(self.node, &self.value);
        case.tests = self.holders.into_iter().collect::<Option<_>>().unwrap_or_default();
        case.is_spoken_of = is_spoken_of;
        if is_a_name {
            case.names = self.company.into_iter().map(|it| it.text).collect();
            case.names.push(self.value.text.clone());
        }
        Some((self.value, case))
    }
}

/// Whether a text outside any condition is handed on, listed or looked for, and is no error's.
fn may_choose(file: &SourceFile, literal: Node, value: &Value, is_a_key: bool) -> bool {
    if (!is_a_key && BLANKS.found_in(&value.text))
        || value.text.starts_with("./")
        || value.text.starts_with("../")
    {
        return false;
    }
    let list = whole_list(file, literal);
    let is_an_argument = list.parent().and_then(name_before).is_some();
    let is_first = || list.earlier_siblings().all(|it| literals(file, it).next().is_none());
    let is_used = is_a_key
        || !value.may_be_a_name()
        || (value.text.contains(char::is_uppercase)
            && value.text.contains(['.', ':'])
            && !value.text.contains(' '))
        || !Value::stretches_of(literal).is_empty()
        || literal.field("pattern").is_some()
        || literals(file, list).nth(1).is_some()
        || (is_an_argument && is_first());
    let statement = file.up_to_statement(literal).last().unwrap_or(literal);
    let mut before = literal.tokens_before().take_while(|&it| statement.contains(it));
    is_used && !before.any(|it| file.fails(it)) && !file.dialect.is_test_code(literal)
}

/// The rest of its list or column, and the keys of the choices that stand beside its own.
fn alternatives(
    file: &SourceFile,
    literal: Node,
    own: Option<&Choice>,
    choices: &[Choice],
) -> Vec<Value> {
    let listed = literals(file, whole_list(file, literal));
    let listed = listed.filter(|it| it.node.position() == literal.position());
    let mut all: Vec<_> = listed.map(|it| it.value).collect();
    if let Some(row) = literal.parent().filter(|it| it.field("key").is_some()) {
        let column =
            row.parent().into_iter().flat_map(Node::children).flat_map(|it| literals(file, it));
        all.extend(column.filter(|it| it.node.position() == literal.position()).map(|it| it.value));
    }
    if let Some(own) = own {
        let others = choices.iter().filter(|it| it.is_an_alternative_to(own));
        all.extend(others.flat_map(|it| &it.keys).map(|it| it.value.clone()));
    }
    all.sort_by(|a, b| a.text.cmp(&b.text));
    all.dedup();
    all
}
