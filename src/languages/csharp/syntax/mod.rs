//! C#'s source code, with xUnit, NUnit and MSTest.

use std::sync::LazyLock;

use crate::base::words::Words;
use crate::languages::syntax::tables::{
    Frameworks, Interfaces, Skips, Sources, Tables, VOCABULARY, is_comment, is_public_in_its_type,
    says,
};
use crate::languages::syntax::{Draft, Grammar, Node, Passing, Shape, Vocabulary, opening_with};
use crate::shell::wildcard::Patterns;

pub static DIALECT: Tables = Tables {
    grammars: std::slice::from_ref(&GRAMMAR),
    sources: Sources::NAMED_FOR_TYPES,
    interfaces: Interfaces {
        is_public: is_public_in_its_type,
        passing: Passing::PositionOrName,
        generators: Words("ObservableProperty RelayCommand"),
        ..Interfaces::USUAL
    },
    frameworks: Frameworks {
        marks: Patterns("*Fact *Theory *TestMethod Test TestCase TestCaseSource"),
        skips: Skips {
            always: Patterns("Ignore Explicit Assert.Ignore Assert.Inconclusive Assert.Skip"),
            sometimes: Patterns("Platform Assume.* Skip.If* Assert.Skip?*"),
            options: Words("SkipUnless= SkipWhen= Skip= Ignore= Explicit="),
            ..Skips::NONE
        },
        assertions: Patterns("Assert* Should* Verify* Received DidNotReceive Must*"),
        failures: Words("... Exception"),
        ..Frameworks::NONE
    },
    vocabulary: &Vocabulary {
        constructors: Words("Task FromResult CompletedTask Array Enumerable Empty List Dictionary"),
        runner_traces: Words("xunit nunit nunit.framework testhost"),
        call_stack: Words("StackTrace StackFrame"),
        mock_answers: Words("Returns ReturnsAsync"),
        ..VOCABULARY
    },
    catch_alls: Words("... Exception"),
    empty_body,
};

static GRAMMAR: Grammar = Grammar {
    extensions: Words("cs"),
    parser: LazyLock::new(|| tree_sitter_c_sharp::LANGUAGE.into()),
    is_comment,
    respell: None,
    shape: Some(&SHAPE),
};

static SHAPE: Shape = Shape {
    prepare: None,
    kinds: "
        program: compilation_unit
        namespace_definition: namespace_declaration file_scoped_namespace_declaration
        import_statement: using_directive
        class_definition: class_declaration interface_declaration struct_declaration
        class_definition: enum_declaration record_declaration
        class_body: declaration_list enum_member_declaration_list
        bases: base_list
        function_definition: method_declaration constructor_declaration local_function_statement
        function_definition: operator_declaration conversion_operator_declaration
        function_definition: indexer_declaration delegate_declaration
        lambda_expression: anonymous_method_expression
        variable_definition: field_declaration event_field_declaration local_declaration_statement
        variable_definition: variable_declarator property_declaration event_declaration
        variable_definition: enum_member_declaration
        parameters: parameter_list bracketed_parameter_list
        identifier: implicit_parameter
        annotation: attribute
        call_expression: invocation_expression
        member_expression: member_access_expression member_binding_expression
        generic_function: generic_name
        arguments: argument_list attribute_argument_list
        argument: attribute_argument
        block: arrow_expression_clause switch_body
        expression_case: switch_section switch_expression_arm
        list: initializer_expression collection_expression tuple_expression
        unary_expression: prefix_unary_expression
        string_literal: verbatim_string_literal raw_string_literal interpolated_string_expression
        number_literal: integer_literal real_literal",
    fields: "
        class_definition: parameters=parameters
        function_definition: type=.returns
        variable_declarator: value=>=
        member_expression: object=.expression property=.name
        generic_function: function=first
        switch_section: value=>case
        switch_expression_arm: value=first",
    dissolved: Words(
        "attribute_list variable_declaration catch_declaration constant_pattern \
        collection_element expression_element",
    ),
    mend,
};

fn mend(node: &mut Draft, _text: &str) {
    // What follows `params` has no node of its own.
    if node.kind == "parameters" {
        node.gather_parameters();
    }
}

fn empty_body(function: Node, body: Node) -> Option<String> {
    let result = function.field("type")?.text();
    let is_async = says(function, Words("async"));
    let statement = match result {
        _ if body.tokens().any(|it| it.kind() == "yield") => "yield break",
        "Task" if !is_async => "return System.Threading.Tasks.Task.CompletedTask",
        "void" | "Task" | "ValueTask" if is_async || result == "void" => "return",
        _ => "return default!",
    };
    if body.has("=>") {
        return Some(format!(
            "=>{}",
            statement.strip_prefix("return").filter(|it| !it.is_empty())?
        ));
    }
    // The compiler warns of unreachable code after a condition that it can work out.
    opening_with(&format!("if (\"\".Length == 0) {statement}"), body)
}
