//! What a function takes and gives.

use super::nodes::{declaration_of, says};
use crate::base::words::Words;
use crate::languages::syntax::{Node, Parameter, Passing, Signature, Type};

/// `passing` is how the language passes an ordinary argument.
pub fn signature(function: Node, passing: Passing) -> Signature {
    let extended = function.field("extends").map(|it| Parameter {
        name: "this".to_owned(),
        accepts: Type::from([it.spelling()]),
        ..Parameter::default()
    });
    let listed = function.field("parameters").into_iter().flat_map(Node::parts);
    let listed = listed.filter(|it| it.is(&["parameter", "identifier", "..."]));
    let listed = listed.filter(|it| it.text() != "void").map(|it| parameter(it, passing));
    Signature {
        parameters: extended.into_iter().chain(listed).collect(),
        returns: type_of(function),
        is_async: says(function, Words("suspend")),
    }
}

fn parameter(node: Node, passing: Passing) -> Parameter {
    let is_typed = node.field("type").is_some();
    let passing = if node.text() == "..." || says(node, Words("... params vararg")) {
        Passing::OtherPositions
    } else if is_typed {
        passing
    } else if node.has("*") {
        Passing::OtherPositions
    } else if node.has("**") {
        Passing::OtherNames
    } else if node.has(":") {
        Passing::Name
    } else {
        passing
    };
    let assigned = || if node.has("=") { node.children().last() } else { None };
    let default = node.field("value").or_else(assigned).map(Node::spelling);
    let name = node.field("name").or(node.is_identifier().then_some(node));
    Parameter {
        name: name.map_or("_", Node::text).to_owned(),
        passing,
        accepts: type_of(node),
        optional: default.is_some(),
        default,
        ..Parameter::default()
    }
}

/// Of a variable, a parameter or a function's result. Empty where it is not written.
pub fn type_of(node: Node) -> Type {
    let written = node.field("type").or_else(|| declaration_of(node).field("type"));
    let Some(written) = written.filter(|it| it.kind() != "class_definition") else {
        return Type::new();
    };
    let mut text = written.spelling();
    text.extend(node.parts().filter(|it| it.is(&["*", "&", "&&"])).map(Node::text));
    if node.kind() == "variable_definition" {
        // It points to a function.
        text.extend(node.field("parameters").map(Node::spelling));
    }
    let plain = text.trim_matches('?');
    let alternatives = plain.split('|').chain((plain != text).then_some("null"));
    alternatives.map(str::to_owned).collect()
}

/// The value that a table of `TYPE=VALUE` has for a function's result, whatever its type arguments.
pub fn zero_of(function: Node, zeros: Words) -> Option<&'static str> {
    let name = function.text_of("type").split('<').next()?;
    zeros.iter().find_map(|it| it.strip_prefix(name)?.strip_prefix('='))
}
