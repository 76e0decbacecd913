//! From Ruby's grammar to the common shape.

use crate::base::words::Words;
use crate::languages::syntax::{Draft, Shape};

pub static SHAPE: Shape = Shape {
    prepare: None,
    kinds: "
        identifier: constant instance_variable class_variable global_variable
        class_definition: class module
        bases: superclass
        function_definition: method singleton_method
        lambda_expression: block do_block
        parameters: method_parameters block_parameters lambda_parameters
        parameter: optional_parameter keyword_parameter splat_parameter hash_splat_parameter
        parameter: forward_parameter
        call_expression: call
        member_expression: scope_resolution
        arguments: argument_list
        block: body_statement block_body then else do
        if_statement: if unless elsif if_modifier unless_modifier
        conditional_expression: conditional
        expression_case: when in_clause
        try_statement: begin
        catch_clause: rescue
        return_statement: return
        list: array string_array hash
        unary_expression: unary
        string_literal: string bare_string
        symbol: simple_symbol bare_symbol
        number_literal: integer float",
    fields: "
        call_expression: object=.receiver property=.method
        member_expression: object=.scope property=.name
        if_statement: consequence=.body
        expression_case: value=.pattern
        catch_clause: type=.exceptions",
    dissolved: Words("pattern"),
    mend,
};

fn mend(node: &mut Draft, text: &str) {
    match node.kind {
        "function_definition" | "lambda_expression" if node.find_field("body").is_none() => {
            let end = node.parts.len().saturating_sub(1);
            node.wrap(end..end, "block", "body");
        }
        "block" | "try_statement" => gather_guarded(node),
        "class_definition" => class(node),
        "assignment"
            if node.find("identifier") == Some(0)
                && node.text(text).starts_with(char::is_uppercase) =>
        {
            node.kind = "variable_definition";
            node.assign("name", ".left");
            node.assign("value", ".right");
        }
        "call_expression" => call(node, text),
        _ => {}
    }
}

/// A `rescue` stands among the statements that it guards.
fn gather_guarded(node: &mut Draft) {
    let Some(clause) = node.find("catch_clause") else { return };
    let start = usize::from(node.kind == "try_statement").min(clause);
    node.wrap(start..clause, "block", "body");
    if node.kind == "block" {
        node.wrap(0..node.parts.len(), "try_statement", "");
    }
}

/// A module that only holds types is a namespace, which many files open.
fn class(node: &mut Draft) {
    let Some(at) = node.find_field("body") else { return };
    node.parts[at].kind = "class_body";
    let mut members = node.parts[at].parts.iter().filter(|it| it.is_child());
    let is_a_type = |it: &Draft| matches!(it.kind, "class_definition" | "namespace_definition");
    if node.find("module").is_some() && members.all(is_a_type) {
        node.kind = "namespace_definition";
    }
}

fn call(node: &mut Draft, text: &str) {
    let [function, arguments] = &node.parts[..] else { return };
    let mut given = arguments.parts.iter().filter(|it| it.is_child());
    match (function.text(text), given.next().map(|it| it.kind)) {
        ("require" | "require_relative", Some("string_literal")) => {
            node.kind = "import_statement";
            node.parts[0].field = "";
            node.dissolve(1);
            node.assign("path", "last");
        }
        // In `private def f`, the call is a modifier.
        (_, Some("function_definition")) if arguments.parts.len() == 1 => {
            node.kind = "function_definition";
            node.parts[0].field = "";
            node.parts[1].field = "";
            node.dissolve(1);
            node.dissolve(1);
        }
        _ => {}
    }
}
