//! Tests that replace the very function that they check.

use std::collections::HashSet;

use super::found::Hollow;
use crate::base::words::{Prefixes, Words};
use crate::code::Change;
use crate::code::role::{Role, role};
use crate::code::shapes::{name_before, name_given_to};
use crate::code::source_file::SourceFile;
use crate::languages::Files;
use crate::languages::checks::test_names::identifiers;
use crate::languages::syntax::{Node, Test, callee};

/// The starts of the names of calls that run none of the project's code, in lower case.
const TESTING: Prefixes = Prefixes(
    "assert expect tobe toequal tostrict tohave tomatch tocontain tothrow equal strictequal deep \
    mock magicmock asyncmock spyon stub restore approx error fatal cleanup returns resolves",
);
const PLAIN: Words = Words("ok fn is len str int list isinstance unwrap Some Ok func if");
const SET_UPS: Words = Words("before beforeeach beforeall setup setup_method");
/// With these, a mock still calls the real thing.
const PASSING_THROUGH: Words = Words("wraps callThrough requireActual importActual");

/// Of a test that the change wrote or edited.
pub(super) fn mocks_its_subject(change: &Change, file: &SourceFile, test: &Test) -> Option<Hollow> {
    let subject = mocked_subject(file, test)?;
    let is_new = !did_so_before(change.base, file, test) && defines(change.head, subject);
    let what = format!("replaces `{subject}` with a mock, and checks only that mock");
    is_new.then(|| Hollow::test(test, what))
}

fn did_so_before(base: &dyn Files, file: &SourceFile, test: &Test) -> bool {
    SourceFile::read(base, &file.path).is_some_and(|old| {
        old.tests().iter().any(|it| it.name == test.name && mocked_subject(&old, it).is_some())
    })
}

/// A function that the test replaces and then calls, where it runs no other code.
fn mocked_subject<'a>(file: &SourceFile, test: &Test<'a>) -> Option<&'a str> {
    let body = test.body?;
    // As `vi.mock("./a", …)` holds for every test of its file.
    let mocks_a_module = |it: &Node| it.children().any(|call| callee(call) == "mock");
    let for_all: Vec<_> = file.root().children().filter(mocks_a_module).collect();
    let steps: Vec<_> = set_ups(file, test).chain([body]).collect();
    let nodes = || for_all.iter().chain(&test.extras).chain(&steps).flat_map(|it| it.descendants());
    let replacements: Vec<_> =
        nodes().filter_map(|it| Some((it, replaced_by(file, it)?))).collect();
    if replacements.is_empty() || nodes().any(|it| PASSING_THROUGH.contains(it.text())) {
        return None;
    }
    // The block that follows Ruby's `stub` is where the mock holds.
    let makes = |mock: &Node, node: Node| {
        mock.contains(node) && !mock.fields("block").any(|it| it.contains(node))
    };
    let is_in_a_mock = |node: Node| replacements.iter().any(|(mock, _)| makes(mock, node));
    let calls = steps
        .iter()
        .flat_map(|it| it.descendants())
        .filter(|&it| !is_in_a_mock(it))
        .filter_map(name_before);
    let is_code = |name: &&str| !PLAIN.contains(name) && !TESTING.matches(&name.to_lowercase());
    let called: HashSet<_> = calls.filter(is_code).collect();
    let is_replaced = |name: &&str| replacements.iter().any(|(_, it)| it == name);
    let own_calls = body.descendants().filter(|&it| !is_in_a_mock(it)).filter_map(name_before);
    let subject = own_calls.filter(is_code).filter(is_replaced).min()?;
    // It may make the object whose method it replaced.
    let is_its_owner = |name: &&str| {
        name.starts_with(char::is_uppercase) && body.text().contains(&format!(".{subject}("))
    };
    called.iter().all(|it| is_replaced(it) || is_its_owner(it)).then_some(subject)
}

/// The bodies of the hooks that run before a test.
fn set_ups<'a>(file: &SourceFile, test: &Test<'a>) -> impl Iterator<Item = Node<'a>> {
    let beside = test.node.ancestors().filter(|&it| file.is_block(it)).flat_map(Node::children);
    beside.filter_map(|hook| {
        let name = hook.field("name").or(hook.tokens().next())?;
        SET_UPS.contains_in_any_case(name.text()).then_some(())?;
        hook.descendants().find(|&it| file.dialect.is_function(it))?.field("body")
    })
}

/// The name of the function that a node puts another in place of.
fn replaced_by<'a>(file: &SourceFile, node: Node<'a>) -> Option<&'a str> {
    let vocabulary = file.dialect.vocabulary();
    if let Some(function) = file.function(node) {
        // One that is decorated, or a member of something, is a new thing of that name.
        let is_plain = file.is_block(node.parent()?) || name_given_to(node).is_some();
        let is_a_member = node.ancestors().any(|it| it.is(&["object", "class_body", "impl_item"]));
        // One that is put on an object stands in for its method, unless it may call that.
        let target = node.parent_by("right").and_then(|it| it.field("left"));
        let takes_over = target.is_some_and(|it| it.has("."))
            && function.body.descendants().all(|it| callee(it).is_empty());
        let stands_in = takes_over || (is_plain && file.is_constant(function.body));
        return (stands_in && !is_a_member).then(|| name_given_to(node).unwrap_or(function.name));
    }
    let name = callee(node);
    if vocabulary.mock_answers.contains(name) {
        let mock = node.field("function")?.field("object")?;
        return identifiers(mock.text()).last();
    }
    if !vocabulary.replacers.contains(name) {
        let makes_a_mock = name.ends_with("Mock") || name == "fn";
        return if makes_a_mock { name_given_to(node) } else { None };
    }
    let mut targets = node.children_of("arguments").take(2);
    let spelled = targets.find(|it| it.is(file.dialect.kinds().strings) || it.kind() == "symbol");
    identifiers(spelled.or(node.children_of("arguments").next())?.text()).last()
}

/// Whether the project's source has a function of this name.
fn defines(files: &dyn Files, name: &str) -> bool {
    files.paths().iter().filter(|path| role(path) == Role::Source).any(|path| {
        let text = files.read(path).filter(|text| identifiers(text).any(|it| it == name));
        let file = text.and_then(|text| SourceFile::parse(path, text));
        file.is_some_and(|file| file.functions().any(|it| it.name == name))
    })
}
