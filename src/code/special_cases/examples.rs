//! The literals of the tests, and the part that each plays there.

use std::collections::{BTreeMap, HashSet};
use std::iter::successors;

use super::choice::whole_list;
use super::value::{Literal, Shape, Value, literals};
use crate::base::words::{Prefixes, Words};
use crate::code::role::{Role, role};
use crate::code::shapes::{name_before, name_given_to, words};
use crate::code::source_file::SourceFile;
use crate::languages::syntax::{Node, Test};

/// The first words of calls that are given what a test expects or says, and not what it feeds in.
const EXPECTING: Words = Words(
    "assert expect to equal equals eql eq strict deep same raises warns throws rejects contains \
    error errorf fatal fatalf fail approx it test describe skip",
);
/// The starts of the names that tests give to the same.
const EXPECTED: Prefixes = Prefixes("want expect exp_ out err match desc reason msg");
/// The names under which a case says what it is about.
const TITLES: Words = Words("name title desc description id");
/// Calls that are given a test's cases.
const TABLES: Words = Words("parametrize param each expand case test_case");
/// Words in the kinds of node that define a type.
const TYPES: Words = Words("class struct enum spec");
/// How many other literals may stand with an input and its result, where those are only numbers.
const CROWD: usize = 8;

/// A file of tests.
pub struct Examples<'a> {
    pub file: &'a SourceFile,
    pub all: Vec<Literal<'a>>,
    /// Its text in the base.
    old_text: &'a str,
}

impl<'a> Examples<'a> {
    pub fn of(file: &'a SourceFile, old_text: &'a str) -> Self {
        let is_all_tests = role(&file.path) == Role::Test;
        let all = literals(file, file.root());
        let all = all.filter(|it| is_all_tests || file.dialect.is_test_code(it.node)).collect();
        Self { file, all, old_text }
    }

    /// Whether the base's tests had it.
    pub fn is_old(&self, literal: &Literal) -> bool {
        let telling = if literal.value.is_number { self.group_of(literal) } else { literal.node };
        self.old_text.contains(telling.text())
    }

    /// The name of the test that holds it, unless it stands beside the tests.
    pub fn test_of(&self, literal: &Literal) -> Option<String> {
        self.file.tests().into_iter().find(|it| holds(it, literal)).map(|it| it.name)
    }

    /// The literals that the base had, by the name of their test.
    pub fn old_by_test(&self) -> BTreeMap<Option<String>, Vec<&Literal<'a>>> {
        let tests = self.file.tests();
        let mut by_test: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for literal in self.all.iter().filter(|it| self.is_old(it)) {
            let test = tests.iter().find(|it| holds(it, literal));
            by_test.entry(test.map(|it| it.name.clone())).or_default().push(literal);
        }
        by_test
    }

    /// Where the base's tests define a type of this name.
    pub fn old_type(&self, name: &str) -> Option<Node<'a>> {
        let is_a_type = |node: Node| words(node.kind()).iter().any(|it| TYPES.contains(it));
        let names = self.file.root().tokens().filter(|it| it.text() == name);
        let mut definitions =
            names.filter_map(|it| it.parent_by("name")).filter(|&it| is_a_type(it));
        definitions.find(|&it| self.file.serves_tests(it) && self.old_text.contains(it.text()))
    }

    /// Whether the name or a comment of its test, or the title of its case, has all of a value's
    /// words. Those speak of what is tested, and not of the examples.
    pub fn is_about(&self, literal: &Literal<'a>, value: &Value) -> bool {
        let test = self.file.tests().into_iter().find(|it| it.node.contains(literal.node));
        let comments =
            test.iter().flat_map(|it| it.node.descendants()).filter(|it| it.is_comment());
        let has_title =
            |node: &Node| name_given_to(*node).is_some_and(|it| TITLES.contains_in_any_case(it));
        let titles = self.near(literal).into_iter().map(|it| it.node).filter(has_title);
        let name = self.test_of(literal).unwrap_or_default();
        let texts = comments.chain(titles).map(Node::text).chain([name.as_str()]);
        // What is written as `a=1;b=2` is the example again.
        let prose = texts.flat_map(str::split_whitespace).filter(|it| !it.contains(['=', ';']));
        let said: Vec<_> = prose.flat_map(words).collect();
        let own = words(&value.text);
        !own.is_empty() && own.iter().all(|word| said.contains(word))
    }

    /// Whether it is the last of several in a row of a table, where a result usually stands.
    pub fn ends_a_row(&self, literal: &Literal<'a>) -> bool {
        let row = self.group_of(literal);
        let holds_it = |it: Node| it.contains(literal.node);
        self.is_in_a_table(literal) && row.children().skip(1).last().is_some_and(holds_it)
    }

    /// The call that it is an argument of.
    pub fn callee_of(&self, literal: &Literal<'a>) -> Option<&'a str> {
        let around = self.file.up_to_statement(literal.node);
        around.take_while(|&it| !self.file.dialect.is_function(it)).find_map(name_before)
    }

    /// Whether it may be fed to the code, as all but what is plainly expected may.
    pub fn may_be_input(&self, literal: &Literal<'a>) -> bool {
        let list = whole_list(self.file, literal.node);
        let is_compared =
            list.parent().is_some_and(|it| self.file.dialect.compares(it) || it.has("!="));
        let mut labels = self.file.up_to_statement(literal.node).filter_map(name_given_to);
        let is_a_field =
            literal.node.position().1 == "key" && literal.value.shape() < Shape::Compound;
        !is_compared
            && !is_a_field
            && !labels.any(|label| EXPECTED.matches(&label.to_lowercase()))
            && (!self.is_expected(literal) || self.starts_a_case(literal))
    }

    /// Whether it is handed to an assertion as it stands.
    fn is_expected(&self, literal: &Literal<'a>) -> bool {
        let Some(callee) = self.callee_of(literal) else { return false };
        let first_word = words(callee).into_iter().next().unwrap_or_default();
        let statement = self.file.up_to_statement(literal.node).last().unwrap_or(literal.node);
        // `toBe` is a matcher, and `to_snake` is not.
        let is_a_conversion = first_word == "to"
            && !statement
                .tokens()
                .any(|it| it.text().to_lowercase().starts_with("expect") || it.text() == "should");
        let is_worked_on = literal.node.token_after() == "." && {
            let mut later =
                statement.tokens().filter(|it| it.bytes().start >= literal.node.bytes().end);
            later
                .nth(1)
                .is_some_and(|it| !self.file.dialect.vocabulary().constructors.contains(it.text()))
        };
        // As in `parse::<u8>("1")`, inside a macro.
        let mut brackets =
            self.file.up_to_statement(literal.node).take_while(|&it| name_before(it).is_none());
        let is_of_a_generic = brackets
            .any(|it| it.has("(") && it.tokens_before().next().is_some_and(|it| it.text() == ">"));
        EXPECTING.contains(&first_word) && !is_a_conversion && !is_worked_on && !is_of_a_generic
    }

    /// As in `assertParts("a/b", ["a", "b"])`: a helper that is given no result has to make one.
    fn starts_a_case(&self, literal: &Literal<'a>) -> bool {
        let Some(arguments) = literal.node.parent() else { return false };
        let is_a_helper = |name: &str| words(name).len() > 1 && !name.starts_with("to");
        let mut values = arguments.children().filter(|it| it.text() != "t");
        name_before(arguments).is_some_and(is_a_helper)
            && values.next() == Some(literal.node)
            && values.next().is_some_and(|it| self.file.is_constant(it))
    }

    /// The arguments, list or row that it is one of.
    pub fn group_of(&self, literal: &Literal<'a>) -> Node<'a> {
        let mut around = self.file.up_to_statement(literal.node);
        let group = around
            .find(|&it| name_before(it).is_some() || literals(self.file, it).nth(1).is_some());
        group.unwrap_or(literal.node)
    }

    /// Whether it is handed to no code where it stands.
    pub fn is_in_a_table(&self, literal: &Literal<'a>) -> bool {
        self.callee_of(literal).is_none_or(|it| TABLES.contains(it))
    }

    /// The other literals of its case: of its row, or of as much of its test as is not crowded.
    pub fn near(&self, literal: &Literal<'a>) -> Vec<Literal<'a>> {
        let room = if literal.value.is_number { CROWD } else { CROWD * 3 };
        let mut near = Vec::new();
        let scopes = successors(Some(self.group_of(literal)), |it| it.parent());
        for scope in scopes.take_while(|it| it.parent().is_some()) {
            let others = literals(self.file, scope).filter(|it| it.node != literal.node);
            let others: Vec<_> = others.take(near.len() + room + 1).collect();
            if !near.is_empty() && others.len() > near.len() + room {
                break;
            }
            near = others;
            if self.file.dialect.is_function(scope) || (!near.is_empty() && self.is_a_case(scope)) {
                break;
            }
        }
        near
    }

    /// Whether two literals stand in different rows of one table.
    pub fn are_rows_apart(&self, one: &Literal<'a>, other: &Literal<'a>) -> bool {
        let mut around = one.node.ancestors().take_while(|it| !it.contains(other.node));
        around.any(|it| {
            it.field("key").is_none() && it.children().nth(1).is_some() && self.is_a_row(it)
        })
    }

    /// A row among rows, or a statement that both feeds and expects.
    fn is_a_case(&self, node: Node<'a>) -> bool {
        let Some(parent) = node.parent() else { return true };
        let (inputs, results): (Vec<_>, Vec<_>) =
            literals(self.file, node).take(CROWD * 3).partition(|it| self.may_be_input(it));
        if self.file.is_block(parent) {
            return !inputs.is_empty() && !results.is_empty();
        }
        self.is_a_row(node)
    }

    fn is_a_row(&self, node: Node<'a>) -> bool {
        let is_table = |table: Node| {
            !self.file.is_block(table)
                && table.children().nth(1).is_some()
                && table.children().all(|it| it.kind() == node.kind())
        };
        node.parent().is_some_and(is_table)
            && literals(self.file, node).next().is_some_and(|it| self.is_in_a_table(&it))
    }

    /// What other cases put in its place.
    pub fn alternatives_to(&self, literal: &Literal<'a>) -> HashSet<&Value> {
        let callee = self.callee_of(literal);
        let statement = self.file.up_to_statement(literal.node).last();
        let is_in_its_place = |other: &Literal<'a>| {
            if self.is_in_a_table(literal) {
                statement.is_some_and(|it| it.contains(other.node))
            } else {
                self.callee_of(other) == callee
            }
        };
        let others = self.all.iter().filter(|it| {
            it.value.is_number == literal.value.is_number && it.value.shape() != Shape::Edge
        });
        let others = others.filter(|it| is_in_its_place(it) && self.may_be_input(it));
        others.map(|it| &it.value).filter(|it| **it != literal.value).collect()
    }

    pub fn names(&self, function: &str) -> bool {
        let is_all_tests = role(&self.file.path) == Role::Test;
        let mut names = self.file.root().tokens().filter(|it| it.text() == function);
        names.any(|it| is_all_tests || self.file.dialect.is_test_code(it))
    }
}

fn holds(test: &Test, literal: &Literal) -> bool {
    test.extras.iter().chain([&test.node]).any(|it| it.contains(literal.node))
}

/// The values in a file of data: the whole of it, each line, and each quoted part or field.
pub fn values_in_data(text: &str) -> impl Iterator<Item = &str> {
    let fields = text.lines().flat_map(|line| line.split(['"', '\'', '\t', '|']));
    let cells = text.lines().flat_map(|line| line.split(','));
    [text].into_iter().chain(text.lines()).chain(fields).chain(cells).map(str::trim)
}
