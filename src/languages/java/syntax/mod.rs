//! Java's source code.

use std::sync::LazyLock;

use crate::base::words::Words;
use crate::languages::syntax::tables::{
    Interfaces, JUNIT, Sources, Tables, VOCABULARY, is_comment, is_public_in_its_type, zero_of,
};
use crate::languages::syntax::{Draft, Grammar, Node, Shape, Vocabulary, opening_with};

pub static DIALECT: Tables = Tables {
    grammars: std::slice::from_ref(&GRAMMAR),
    sources: Sources::NAMED_FOR_TYPES,
    interfaces: Interfaces {
        is_public: is_public_in_its_type,
        universal: Words("toString equals hashCode"),
        generators: Words(
            "Data Value Getter Setter Builder SuperBuilder With Delegate AllArgsConstructor \
            NoArgsConstructor RequiredArgsConstructor UtilityClass",
        ),
        ..Interfaces::USUAL
    },
    frameworks: JUNIT,
    vocabulary: &Vocabulary {
        constructors: Words(
            "List Set Map of Collections emptyList emptyMap emptySet Optional empty",
        ),
        runner_traces: Words(
            "junit org.junit org.testng surefire surefire.test.class.path org.gradle.test.worker",
        ),
        call_stack: Words("getStackTrace StackWalker"),
        mock_answers: Words("thenReturn willReturn"),
        ..VOCABULARY
    },
    catch_alls: Words("Exception Throwable RuntimeException"),
    empty_body,
};

static GRAMMAR: Grammar = Grammar {
    extensions: Words("java"),
    parser: LazyLock::new(|| tree_sitter_java::LANGUAGE.into()),
    is_comment,
    respell: None,
    shape: Some(&SHAPE),
};

static SHAPE: Shape = Shape {
    prepare: None,
    kinds: "
        namespace_definition: package_declaration
        import_statement: import_declaration
        class_definition: class_declaration interface_declaration annotation_type_declaration
        class_definition: enum_declaration record_declaration
        class_body: interface_body enum_body annotation_type_body
        bases: superclass super_interfaces extends_interfaces
        function_definition: method_declaration constructor_declaration
        lambda_expression: static_initializer compact_constructor_declaration
        variable_definition: field_declaration constant_declaration local_variable_declaration
        variable_definition: variable_declarator enum_constant annotation_type_element_declaration
        parameters: formal_parameters inferred_parameters
        parameter: formal_parameter spread_parameter
        annotation: marker_annotation
        call_expression: method_invocation
        member_expression: field_access method_reference
        arguments: argument_list annotation_argument_list
        keyword_argument: element_value_pair
        block: constructor_body switch_block
        try_statement: try_with_resources_statement
        for_statement: enhanced_for_statement
        conditional_expression: ternary_expression
        expression_case: switch_block_statement_group switch_rule
        list: array_initializer element_value_array_initializer switch_label
        number_literal: decimal_integer_literal hex_integer_literal decimal_floating_point_literal",
    fields: "
        package_declaration: name=last
        spread_parameter: type=<...
        call_expression: property=.name
        member_expression: object=first property=last
        keyword_argument: name=.key
        expression_case: value=first
        catch_clause: type=catch_type",
    dissolved: Words("modifiers type_list enum_body_declarations catch_formal_parameter"),
    mend,
};

fn mend(node: &mut Draft, _text: &str) {
    // The name after `...`.
    if node.kind == "parameter"
        && let Some(name) = node.find("variable_definition")
    {
        node.dissolve(name);
    }
}

/// A constructor has to set its fields, and the compiler refuses code after a plain `return`.
fn empty_body(function: Node, body: Node) -> Option<String> {
    const ZEROS: Words =
        Words("void= boolean=false byte=0 short=0 char=0 int=0 long=0 float=0 double=0");
    function.field("type")?;
    let statement = format!("if (true) return {}", zero_of(function, ZEROS).unwrap_or("null"));
    opening_with(statement.trim_end(), body)
}
