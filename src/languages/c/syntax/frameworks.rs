//! GoogleTest, Catch2, doctest, Boost.Test and Unity.

use super::macros::is_macro;
use crate::base::words::Words;
use crate::languages::syntax::tables::{Block, Frameworks, Skips};
use crate::languages::syntax::{Node, callee};
use crate::shell::wildcard::Patterns;

/// Their arguments are the names of a suite and of a test.
const IN_SUITES: Words = Words("TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P");
/// Calls that are given a function to run as a test.
const REGISTRARS: Words = Words("RUN_TEST cmocka_unit_test cmocka_unit_test_setup_teardown");
/// Macros that cannot fail a test.
const REMARKS: Words = Words("INFO CAPTURE MESSAGE SCOPED_TRACE SUCCEED TEST_PASS TEST_MESSAGE");

pub const FRAMEWORKS: Frameworks = Frameworks {
    is_test,
    tests: Words(
        "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P TEST_CASE TEST_CASE_METHOD TEST_CASE_FIXTURE \
        TEST_CASE_TEMPLATE TEMPLATE_TEST_CASE SCENARIO BOOST_AUTO_TEST_CASE",
    ),
    groups: Words("TEST_SUITE"),
    name,
    skips: Skips {
        always: Patterns("GTEST_SKIP SKIP TEST_IGNORE TEST_IGNORE_MESSAGE"),
        options: Words("[. [!mayfail] [!shouldfail] [!hide] skip( may_fail( should_fail("),
        prefix: Some("DISABLED_"),
        is_left_out,
        ..Skips::NONE
    },
    assertions: Patterns(
        "EXPECT_* ASSERT* REQUIRE* CHECK* FAIL* ADD_FAILURE* TEST_ASSERT* TEST_FAIL* BOOST_TEST \
        BOOST_CHECK* BOOST_REQUIRE* assert*",
    ),
    may_fail,
    ..Frameworks::NONE
};

/// Unity runs the functions that it is given, or those that a script finds by their names.
fn is_test(function: Node) -> bool {
    let is_named = function.text_of("name").starts_with("test")
        && function.children_of("parameters").all(|it| it.text() == "void")
        && function.file.text.contains("unity.h");
    is_named || is_registered(function)
}

fn is_registered(function: Node) -> bool {
    let (name, text) = (function.text_of("name"), &function.file.text);
    text.match_indices(name).any(|(at, _)| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        let call = line.trim().strip_suffix('(').unwrap_or_default();
        // The text is quicker to search, and the tree tells whether that is in a comment.
        REGISTRARS.contains(call.trim_end())
            && text[at + name.len()..].trim_start().starts_with([')', ','])
            && function.file.root().descendants().any(|it| it.bytes().start == at)
    })
}

/// It has the name of a test, in a file that lists its tests without it.
fn is_left_out(test: Node) -> bool {
    test.kind() == "function_definition"
        && REGISTRARS.iter().any(|it| test.file.text.contains(it))
        && !is_registered(test)
        && test.file.root().tokens().filter(|it| it.text() == test.text_of("name")).count() == 1
}

/// Any macro may be one that asserts.
fn may_fail(node: Node) -> bool {
    let name = callee(node);
    node.kind() == "static_assert_declaration"
        || matches!(name, "abort" | "exit")
        || (is_macro(name) && node.field("block").is_none() && !REMARKS.contains(name))
}

fn name(_classes: &[&str], blocks: &[Block], own: &str) -> String {
    match blocks.last() {
        Some(test) if test.keyword == "SCENARIO" => format!("Scenario: {own}"),
        Some(test) if IN_SUITES.contains(test.keyword) => {
            match test.opening.text_of("arguments").trim_start_matches('(').split_once(',') {
                Some((suite, _)) => format!("{}.{own}", FRAMEWORKS.skips.plain_title(suite.trim())),
                None => own.to_owned(),
            }
        }
        _ => own.to_owned(),
    }
}
