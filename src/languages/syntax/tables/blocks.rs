//! Tests and groups that a call declares, as `it "adds" do` and `TEST(Calc, Adds) {` do.

use super::nodes::{calls_in_chain, ends_a_chain, is_string, receiver};
use crate::base::words::Words;
use crate::languages::syntax::{Node, callee};

/// Among keywords, it lets a title stand for one, as in `"adds" { … }`.
const BARE_TITLE: &str = "\"\"";

#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// With any calls that follow, such as `.config(…)`.
    pub node: Node<'a>,
    /// The first call, which has the keyword and the title.
    pub opening: Node<'a>,
    pub keyword: &'a str,
}

impl<'a> Block<'a> {
    pub(super) fn of(node: Node<'a>, keywords: Words) -> Option<Self> {
        if !ends_a_chain(node) {
            return None;
        }
        let opening = calls_in_chain(node).last()?;
        let owner = receiver(opening);
        let is_bare = owner.or(opening.field("function")).is_some_and(is_string);
        let keyword = if is_bare { BARE_TITLE } else { callee(opening) };
        let is_plain = match owner {
            Some(_) if is_bare => callee(opening) == "config",
            Some(module) => module.text() == "RSpec",
            None => true,
        };
        let block = Self { node, opening, keyword };
        let is_declared = || block.body().is_some() || (!is_bare && block.literal().is_some());
        (is_plain && keywords.contains(keyword) && is_declared()).then_some(block)
    }

    pub fn title(&self) -> &'a str {
        if let Some(literal) = self.literal() {
            return literal.unquoted();
        }
        // By the text, since a name may be one that the grammar takes for a keyword.
        let arguments = self.opening.text_of("arguments").trim_matches(['(', ')']);
        let last = arguments.rsplit(',').next().unwrap_or_default().trim();
        if last.is_empty() || self.body().is_none() { "example" } else { last }
    }

    /// The string that is its title, if it has one.
    pub(super) fn literal(&self) -> Option<Node<'a>> {
        let heading = self.opening.descendants();
        heading.take_while(|it| !it.is(&["lambda_expression", "pair"])).find(|&it| is_string(it))
    }

    pub(super) fn body(&self) -> Option<Node<'a>> {
        let mut parts =
            self.node.field("block").into_iter().chain(self.opening.children_of("arguments"));
        parts.find(|it| it.kind() == "lambda_expression")?.field("body")
    }

    /// The calls that follow the first.
    pub(super) fn modifiers(&self) -> impl Iterator<Item = Node<'a>> {
        let opening = self.opening;
        calls_in_chain(self.node).filter(move |&it| it != opening)
    }
}
