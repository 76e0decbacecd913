//! Functions, statements and constants, in any language that we parse.

use std::iter::successors;
use std::path::Path;

use super::Change;
use super::source_file::{SourceFile, is_generated};
use super::test_parts::is_module_for_tests;
use crate::base::words::Words;
use crate::languages::paths::{BENCHMARKS, EXAMPLES, is_third_party, is_within_any};
use crate::languages::syntax::{Mention, Node};

/// A file of the product, before and after a change.
pub struct Edited {
    pub old: SourceFile,
    pub new: SourceFile,
}

impl Edited {
    /// Without examples, benchmarks, and what others or tools wrote.
    pub fn all(change: &Change) -> Vec<Self> {
        let is_aside = |path: &Path| {
            is_third_party(path)
                || is_within_any(path, &[EXAMPLES, BENCHMARKS])
                || path.file_stem().is_some_and(|it| it.to_string_lossy().ends_with(".bench"))
                || is_module_for_tests(change.head, path)
        };
        let read = |path: &Path| {
            let new = SourceFile::read(change.head, path)?;
            (!is_generated(&new.text))
                .then_some(Self { old: SourceFile::read(change.base, path)?, new })
        };
        change.sources().filter(|path| !is_aside(path)).filter_map(|path| read(path)).collect()
    }
}

/// A function that has a name and a body.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    pub body: Node<'a>,
}

impl Function<'_> {
    /// `return text`, or `return [text]`.
    pub fn hands_back(self, statement: Node) -> bool {
        const WRAPPING: Words = Words("return [ ] ( ) { } , ; ! vec Some Ok nil");
        let mut names = statement.tokens().filter(|it| !WRAPPING.contains(it.text()));
        let parameters = || self.node.children_of("parameters").flat_map(Node::tokens);
        let is_called = |name: Node| name.token_after() == "(";
        names
            .next()
            .is_some_and(|name| !is_called(name) && parameters().any(|it| it.text() == name.text()))
            && names.next().is_none()
    }
}

impl SourceFile {
    pub fn function<'a>(&self, node: Node<'a>) -> Option<Function<'a>> {
        if !self.dialect.is_function(node) {
            return None;
        }
        let name = node.field("name").map(Node::text).or_else(|| name_given_to(node))?;
        Some(Function { node, name, body: node.field("body")? })
    }

    /// Those outside its tests.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let all = self.root().descendants().filter_map(|it| self.function(it));
        all.filter(|it| !self.dialect.is_test_code(it.node))
    }

    pub fn function_around<'a>(&self, node: Node<'a>) -> Option<Function<'a>> {
        node.ancestors().find_map(|it| self.function(it))
    }

    pub fn is_block(&self, node: Node) -> bool {
        node.is(self.dialect.vocabulary().blocks)
    }

    /// An expression that stands for a body is its own only statement.
    pub fn statements<'a>(&self, body: Node<'a>) -> Vec<Node<'a>> {
        if !self.is_block(body) {
            return vec![body];
        }
        body.children().flat_map(|it| self.statements(it)).collect()
    }

    /// A node and what is around it, up to its statement.
    pub fn up_to_statement<'a>(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        successors(Some(node), |it| it.parent()).take_while(|&it| !self.is_block(it))
    }

    /// Whether it computes nothing, and does not fail.
    pub fn is_constant(&self, node: Node) -> bool {
        let is_computed = |token: Node| {
            token.is_identifier()
                && !token.is(&["type_identifier", "package_identifier"])
                && !self.dialect.vocabulary().constructors.contains(token.text())
                && self.dialect.mention(token) != Mention::Labels
        };
        !self.fails(node) && !node.tokens().any(|it| is_computed(it) || it.is(&["self", "this"]))
    }

    pub fn fails(&self, node: Node) -> bool {
        node.tokens().any(|it| self.dialect.vocabulary().failures.contains(it.text()))
    }

    /// Whether a function is given more than its own object.
    pub fn takes_input(&self, function: Function) -> bool {
        let node = function.node;
        let mut parameters = node.children_of("parameters").chain(node.field("parameter"));
        parameters.any(|it| !it.text().ends_with("self") && it.text() != "cls")
    }
}

/// `f` for the value in `f = …`, `a.f = …` or `{f: …}`.
pub fn name_given_to(value: Node<'_>) -> Option<&str> {
    let is_wrapper = |it: &Node| it.children().count() == 1 && it.field("name").is_none();
    let value = value.ancestors().take_while(is_wrapper).last().unwrap_or(value);
    let holder = value.parent_by("value").or(value.parent_by("right"))?;
    holder.parts().find(|it| it.is(&["=", ":=", ":"]))?;
    let target = ["name", "left", "pattern", "key"].into_iter().find_map(|it| holder.field(it))?;
    target.tokens().last().filter(|it| it.is_identifier()).map(Node::text)
}

/// The name before the brackets that a node is, as in a call or a macro.
pub fn name_before(brackets: Node<'_>) -> Option<&str> {
    brackets.parts().next().filter(|it| it.kind() == "(")?;
    let name = brackets.tokens_before().find(|it| it.kind() != "!")?;
    name.is_identifier().then(|| name.text())
}

/// In lower case, whether they were set apart by symbols or by capitals.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in text.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
