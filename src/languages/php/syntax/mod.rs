//! PHP's source code, with PHPUnit and Pest.

use std::sync::LazyLock;

use crate::base::words::Words;
use crate::languages::reports::IN_FILE;
use crate::languages::syntax::tables::{
    Block, Frameworks, Interfaces, Skips, Sources, Tables, VOCABULARY, comments_on, is_comment,
    says, zero_of,
};
use crate::languages::syntax::{Draft, Grammar, Node, Passing, Shape, Vocabulary, opening_with};
use crate::shell::wildcard::Patterns;

pub static DIALECT: Tables = Tables {
    grammars: std::slice::from_ref(&GRAMMAR),
    sources: Sources::NAMED_FOR_TYPES,
    interfaces: Interfaces {
        universal: Words("__destruct __clone"),
        passing: Passing::PositionOrName,
        constructor: Some("__construct"),
        generators: Words("__call __callStatic __get"),
        ..Interfaces::USUAL
    },
    frameworks: Frameworks {
        marks: Patterns("Test"),
        is_test,
        tests: Words("it test"),
        groups: Words("describe"),
        name,
        skips: Skips {
            always: Patterns("markTestSkipped markTestIncomplete skip todo"),
            sometimes: Patterns("Requires* skipOn* onlyOn*"),
            focus: Words("only"),
            ..Skips::NONE
        },
        assertions: Patterns("assert* expect* fail should*"),
        may_fail: |node| node.is_comment() && node.text().contains("@expectedException"),
        failures: Words("Exception Throwable AssertionFailedError"),
    },
    vocabulary: &Vocabulary {
        runner_traces: Words("phpunit PHPUnit PHPUNIT_COMPOSER_INSTALL __PHPUNIT_PHAR__"),
        call_stack: Words("debug_backtrace"),
        mock_answers: Words("willReturn andReturn"),
        ..VOCABULARY
    },
    catch_alls: Words("Exception Throwable"),
    empty_body,
};

static GRAMMAR: Grammar = Grammar {
    extensions: Words("php"),
    parser: LazyLock::new(|| tree_sitter_php::LANGUAGE_PHP.into()),
    is_comment,
    respell: None,
    shape: Some(&SHAPE),
};

static SHAPE: Shape = Shape {
    prepare: None,
    kinds: "
        identifier: name
        variable_identifier: variable_name
        import_statement: namespace_use_declaration
        class_definition: class_declaration interface_declaration trait_declaration enum_declaration
        class_body: declaration_list enum_declaration_list
        bases: base_clause class_interface_clause use_declaration
        function_definition: method_declaration
        lambda_expression: anonymous_function arrow_function
        variable_definition: const_declaration const_element property_declaration property_element
        variable_definition: enum_case
        parameters: formal_parameters
        parameter: simple_parameter variadic_parameter property_promotion_parameter
        annotation: attribute
        call_expression: function_call_expression scoped_call_expression member_call_expression
        call_expression: nullsafe_member_call_expression
        member_expression: member_access_expression nullsafe_member_access_expression
        member_expression: class_constant_access_expression scoped_property_access_expression
        argument: array_element_initializer
        block: compound_statement switch_block colon_block
        if_statement: else_if_clause
        expression_case: case_statement match_conditional_expression
        list: array_creation_expression match_condition_list
        unary_expression: unary_op_expression
        string_literal: string encapsed_string
        number_literal: integer float",
    fields: "
        function_definition: type=.return_type
        const_element: name=first
        variable_definition: value=>=
        parameter: value=.default_value =.visibility
        call_expression: object=.scope property=.name
        member_expression: object=first property=last
        if_statement: consequence=.body
        conditional_expression: consequence=.body
        match_conditional_expression: value=first",
    dissolved: Words("attribute_list attribute_group"),
    mend,
};

fn mend(node: &mut Draft, _text: &str) {
    // A property is declared with the `$`, and used without it.
    if node.kind == "variable_identifier" && node.find("$") == Some(0) {
        node.bytes.start = node.parts[0].bytes.end;
        node.parts.clear();
    }
}

fn is_test(method: Node) -> bool {
    let is_tagged = |comment: Node| comment.text().split_whitespace().any(|it| it == "@test");
    method.position().0 == "class_body"
        && !says(method, Words("private protected"))
        && (method.text_of("name").starts_with("test") && !says(method, Words("static"))
            || comments_on(method).any(is_tagged))
}

fn name(classes: &[&str], blocks: &[Block], own: &str) -> String {
    let Some((test, groups)) = blocks.split_last() else {
        return [classes, &[own]].concat().join(IN_FILE);
    };
    let mut titles: Vec<_> = groups.iter().map(|it| format!("`{}`", it.title())).collect();
    titles.push(if test.keyword == "it" { format!("it {own}") } else { own.to_owned() });
    titles.join(" → ")
}

/// Where the result is an object, `null` is an error, which shows only whether a test calls it.
fn empty_body(function: Node, body: Node) -> Option<String> {
    const ZEROS: Words = Words("= void= bool=false int=0 float=0.0 string='' array=[] iterable=[]");
    let statement = format!("return {}", zero_of(function, ZEROS).unwrap_or("null"));
    opening_with(statement.trim_end(), body)
}
