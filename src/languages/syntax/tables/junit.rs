//! JUnit, TestNG and their assertion libraries, which several languages share.

use super::blocks::Block;
use super::nodes::{annotations, classes_around};
use super::skips::Skips;
use super::suites::Frameworks;
use crate::base::words::Words;
use crate::languages::reports::{IN_FILE, IN_GROUP};
use crate::languages::syntax::Node;
use crate::shell::wildcard::Patterns;

pub const JUNIT: Frameworks = Frameworks {
    marks: Patterns("*Test TestFactory TestTemplate Theory"),
    is_test,
    name,
    skips: Skips {
        always: Patterns("Disabled Ignore Ignored abort Assumptions.abort"),
        sometimes: Patterns("Disabled?* Enabled?* assume* assumingThat Assum*.assum*"),
        options: Words("enabled=false"),
        ..Skips::NONE
    },
    assertions: Patterns("assert* fail verify* expect* andExpect should*"),
    failures: Words("Throwable Error AssertionError"),
    ..Frameworks::NONE
};

/// JUnit 3 goes by a method's name, and TestNG by a mark on its class.
fn is_test(method: Node) -> bool {
    let Some(class) = classes_around(method).next() else { return false };
    let is_plain = method.has("public")
        && method.text_of("type") == "void"
        && method.children_of("parameters").next().is_none()
        && annotations(method).next().is_none();
    let is_named = || {
        method.text_of("name").starts_with("test")
            && class.has("bases")
            && !["org.junit.Test", "org.junit.jupiter"]
                .iter()
                .any(|it| method.file.text.contains(it))
    };
    is_plain && (annotations(class).any(|(name, _)| name == "Test") || is_named())
}

fn name(classes: &[&str], blocks: &[Block], own: &str) -> String {
    let groups = blocks.split_last().map_or(&[][..], |(_, groups)| groups);
    let titles = Vec::from_iter(groups.iter().map(Block::title).chain([own])).join(IN_GROUP);
    if classes.is_empty() { titles } else { format!("{}{IN_FILE}{titles}", classes.join("$")) }
}
