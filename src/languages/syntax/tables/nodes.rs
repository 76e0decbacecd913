//! Questions about nodes of the common shape.

use std::iter::successors;

use crate::base::words::Words;
use crate::languages::syntax::Node;

/// What a test calls its own class.
const OWN: Words = Words("this self static parent");

pub fn is_comment(node: Node) -> bool {
    node.kind().ends_with("comment")
}

/// Whether a definition has one of these modifiers or keywords.
pub fn says(definition: Node, words: Words) -> bool {
    let parts = declaration_of(definition).parts().chain(definition.parts());
    parts.filter(|it| it.position().1.is_empty()).any(|it| words.contains(it.text()))
}

/// The statement that a variable shares with others, or else the definition itself.
pub fn declaration_of(definition: Node<'_>) -> Node<'_> {
    let is_variable = |node: &Node| node.kind() == "variable_definition";
    definition
        .parent()
        .filter(|it| is_variable(it) && is_variable(&definition))
        .unwrap_or(definition)
}

/// Those just above a definition, and in its heading.
pub fn comments_on(definition: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let declaration = declaration_of(definition);
    // A body without braces starts after the comments on its first member.
    let start = declaration.parent().filter(|it| it.bytes().start == declaration.bytes().start);
    let above = start.unwrap_or(declaration).earlier_siblings().take_while(|it| it.is_comment());
    let is_in_heading = move |it: &Node| it.is_comment() && it.line() == declaration.line();
    above.chain(declaration.parts().filter(is_in_heading))
}

/// Each with its name.
pub fn annotations(definition: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let all = declaration_of(definition).children().filter(|it| it.kind() == "annotation");
    all.filter_map(|it| Some((path_in(it).pop()?.trim_end_matches("Attribute"), it)))
}

/// `a` and `B` in `a.B<C>` and `@a.B(c)`.
pub fn path_in(node: Node<'_>) -> Vec<&str> {
    let tokens = node.tokens().take_while(|it| !it.is(&["<", "(", "by"]));
    tokens.filter(|it| it.is_identifier()).map(Node::text).collect()
}

/// Innermost first.
pub fn classes_around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.ancestors().filter(|it| it.kind() == "class_definition")
}

/// Whether it is the last call of a chain such as `a.b().c()`.
pub fn ends_a_chain(node: Node) -> bool {
    node.kind() == "call_expression" && !matches!(node.position().1, "function" | "object")
}

/// From the last to the first.
pub fn calls_in_chain(last: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let links = successors(Some(last), |it| it.field("function").or(it.field("object")));
    links.filter(|it| it.kind() == "call_expression")
}

pub fn receiver(call: Node<'_>) -> Option<Node<'_>> {
    call.field("function")?.field("object")
}

pub fn is_own_class(receiver: Node) -> bool {
    OWN.contains(receiver.text())
}

pub fn is_string(node: Node) -> bool {
    node.kind() == "string_literal"
}
