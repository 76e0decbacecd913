//! From Kotlin's grammar, which names few fields, to the common shape.

use regex_lite::Regex;

use crate::base::words::Words;
use crate::languages::syntax::{Draft, Shape};

pub static SHAPE: Shape = Shape {
    prepare: Some(as_plain_calls),
    kinds: "
        program: source_file
        namespace_definition: package_header
        import_statement: import
        class_definition: class_declaration object_declaration
        class_body: enum_class_body
        bases: delegation_specifiers
        function_definition: function_declaration primary_constructor secondary_constructor
        lambda_expression: lambda_literal anonymous_function anonymous_initializer
        variable_definition: property_declaration enum_entry type_alias
        parameters: function_value_parameters class_parameters lambda_parameters
        parameter: class_parameter
        member_expression: navigation_expression
        arguments: value_arguments
        argument: value_argument
        block: function_body
        if_statement: if_expression
        expression_case: when_entry
        try_statement: try_expression
        catch_clause: catch_block
        return_statement: return_expression
        list: collection_literal
        string_literal: multiline_string_literal
        number_literal: float_literal",
    fields: "
        package_header: name=last
        class_definition: body=class_body
        function_declaration: type=>: extends=<.
        function_definition: parameters=parameters body=block
        lambda_expression: parameters=parameters body=block
        variable_declaration: name=first type=>:
        property_declaration: value=>=
        enum_entry: name=identifier
        type_alias: name=.type type=>=
        parameter: value=>= type=>: name=identifier
        call_expression: function=first arguments=arguments block=lambda_expression
        member_expression: object=first property=last
        if_statement: consequence=>) alternative=>else
        expression_case: value=.condition
        try_statement: body=block
        catch_clause: name=identifier type=>: body=block",
    dissolved: Words(
        "modifiers parameter_modifiers variable_declaration annotated_lambda constructor_invocation",
    ),
    mend,
};

/// The grammar takes `f<T> { }` for a comparison, and so is shown `f(T) { }`.
fn as_plain_calls(text: &str) -> String {
    let generic = Regex::new(r"(\b[a-z]\w*)<([\w.]+)>( *\{)").expect("tested");
    generic.replace_all(text, "$1($2)$3").into_owned()
}

fn mend(node: &mut Draft, text: &str) {
    match (node.kind, node.text(text)) {
        ("identifier", "true") => node.kind = "true",
        ("identifier", "false") => node.kind = "false",
        ("identifier", "null") => node.kind = "null",
        ("string_content", "$") => node.kind = "interpolation",
        ("parameters", _) => node.gather_parameters(),
        ("block", _) if node.parts.len() == 1 && node.parts[0].kind == "block" => node.dissolve(0),
        ("lambda_expression", _) if node.find("{") == Some(0) => {
            let start = node.find("->").unwrap_or(0) + 1;
            node.wrap(start..start.max(node.parts.len() - 1), "block", "body");
        }
        // The grammar makes a second call of a lambda that follows the arguments.
        ("call_expression", _)
            if node.find("arguments").is_none()
                && node.find("call_expression") == Some(0)
                && node.parts[0].find_field("block").is_none() =>
        {
            node.dissolve(0);
        }
        ("infix_expression", _) if node.parts.len() == 3 => infix(node, text),
        _ => {}
    }
}

/// `a to b` is a pair, and any other `a f b` is the call `a.f(b)`.
fn infix(node: &mut Draft, text: &str) {
    if node.parts[1].text(text) == "to" {
        node.kind = "pair";
        node.assign("key", "first");
        node.assign("value", "last");
    } else {
        node.kind = "call_expression";
        node.parts[0].field = "object";
        node.parts[1].field = "property";
        node.wrap(2..3, "arguments", "arguments");
        node.gather_callee();
    }
}
