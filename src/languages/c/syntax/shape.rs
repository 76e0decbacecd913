//! From the grammars of C and C++ to the common shape.

use super::macros::{self, is_macro};
use crate::base::words::Words;
use crate::languages::syntax::{Draft, Shape};

pub static SHAPE: Shape = Shape {
    prepare: Some(macros::without_decorations),
    kinds: "
        program: translation_unit
        import_statement: preproc_include
        class_definition: class_specifier struct_specifier union_specifier enum_specifier
        class_body: field_declaration_list enumerator_list declaration_list
        bases: base_class_clause
        function_definition: preproc_function_def
        variable_definition: declaration field_declaration init_declarator enumerator
        variable_definition: type_definition alias_declaration concept_definition preproc_def
        parameters: parameter_list preproc_params
        parameter: parameter_declaration optional_parameter_declaration variadic_parameter
        parameter: variadic_parameter_declaration
        member_expression: field_expression qualified_identifier
        generic_function: template_function template_method
        arguments: argument_list
        block: compound_statement
        expression_case: case_statement
        list: initializer_list
        string_literal: raw_string_literal
        character_literal: char_literal
        unparsed: preproc_arg",
    fields: "
        variable_definition: value=.default_value
        parameter: value=.default_value
        member_expression: object=.argument object=.scope property=.field property=.name
        generic_function: function=.name
        catch_clause: type=.parameters",
    dissolved: Words(
        "pointer_declarator reference_declarator function_declarator array_declarator \
        variadic_declarator abstract_pointer_declarator abstract_reference_declarator \
        abstract_function_declarator",
    ),
    mend,
};

fn mend(node: &mut Draft, text: &str) {
    match node.kind {
        // `struct a` in a declaration defines nothing, and neither does the guard of a header.
        "class_definition" if node.find_field("body").is_none() => node.kind = "type_reference",
        "variable_definition" if node.find("#define").is_some() && node.parts.len() < 3 => {
            node.kind = "flag";
        }
        "function_definition" if node.find("delete_method_clause").is_some() => {
            node.kind = "deleted_function";
        }
        "function_definition" if is_a_macro_with_a_block(node, text) => {
            node.kind = "call_expression";
            node.assign("function", ".declarator");
            node.assign("arguments", ".parameters");
            node.parts[1].kind = "arguments";
            node.wrap(2..3, "lambda_expression", "block");
        }
        "variable_definition" | "function_definition" | "parameter" => name_declarators(node),
        _ => attach_blocks(node, text),
    }
}

/// `TEST(A, B){`, which had no room for a semicolon.
fn is_a_macro_with_a_block(function: &Draft, text: &str) -> bool {
    matches!(&function.parts[..], [name, _, body]
        if is_macro(name.text(text)) && name.kind == "identifier" && body.kind == "block")
}

fn name_declarators(node: &mut Draft) {
    if let Some(pointer) = node.find("parenthesized_declarator") {
        node.dissolve(pointer);
    } else if node.kind == "variable_definition"
        && node.find_field("parameters").is_some()
        && node.find("typedef").is_none()
    {
        node.kind = "function_definition";
    }
    let is_name = |it: &Draft| matches!(it.field, "declarator" | "property");
    while let Some(at) =
        node.parts.iter().position(|it| is_name(it) && it.kind == "member_expression")
    {
        node.dissolve(at);
    }
    for part in node.parts.iter_mut().filter(|it| is_name(it) && !it.kind.ends_with("_definition"))
    {
        part.field = "name";
    }
}

/// Makes one call of a macro and the block after it, between which we put a semicolon.
fn attach_blocks(node: &mut Draft, text: &str) {
    for at in (1..node.parts.len()).rev() {
        let is_opening = matches!(&node.parts[at - 1].parts[..], [call, end]
            if call.kind == "call_expression" && end.kind == ";" && end.text(text) != ";");
        if is_opening && node.parts[at].kind == "block" {
            let block = Draft { field: "body", ..node.parts.remove(at) };
            let mut call = node.parts[at - 1].parts.remove(0);
            call.bytes.end = block.bytes.end;
            call.parts.push(block);
            call.wrap(call.parts.len() - 1..call.parts.len(), "lambda_expression", "block");
            node.parts[at - 1] = call;
        }
    }
}
