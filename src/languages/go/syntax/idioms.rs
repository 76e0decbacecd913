//! Go's branches, dropped errors and skips.

use super::Go;
use crate::base::words::Words;
use crate::languages::syntax::{Guard, Idioms, Node, Test, Vocabulary, callee};

impl Idioms for Go {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            choosers: &[
                ("if_statement", "condition"),
                ("expression_case", "value"),
                ("keyed_element", "key"),
            ],
            blocks: &["source_file", "block", "statement_list"],
            lists: &["literal_element", "literal_value", "composite_literal"],
            texts: &["rune_literal"],
            interpolations: &[],
            constructors: Words(""),
            failures: Words("panic Errorf errors"),
            error_passing: Words("err"),
            runner_traces: Words(".test test.v test.run -test. -test.v -test.run _test.go"),
            call_stack: Words("Caller Callers Stack FuncForPC"),
            replacers: Words("Patch ApplyFunc ApplyFuncReturn"),
            mock_answers: Words(""),
        }
    }

    fn guard<'a>(&self, node: Node<'a>) -> Option<Guard<'a>> {
        match node.kind() {
            "assignment_statement" | "short_var_declaration"
                if node.children_of("left").last()?.text() == "_" =>
            {
                Some(Guard { guarded: node.field("right")?, handler: None })
            }
            "if_statement" if node.field("condition")?.spelling() == "err!=nil" => {
                let before = || node.earlier_siblings().find(|it| it.field("right").is_some());
                let guarded = node.field("initializer").or_else(before)?;
                Some(Guard { guarded, handler: node.field("consequence") })
            }
            "defer_statement" => {
                let recovery = node.descendants().find(|&it| callee(it) == "recover")?;
                let check = recovery.ancestors().find(|&it| it == node || it.has("if"))?;
                let is_dropped = matches!(recovery.token_after(), "}" | "\n");
                let handler = if is_dropped { None } else { check.field("consequence") };
                (is_dropped || handler.is_some())
                    .then_some(Guard { guarded: node.parent()?, handler })
            }
            _ => None,
        }
    }

    fn standing_skip<'a>(&self, test: &Test<'a>) -> Option<Node<'a>> {
        let statements = test.body?.child("statement_list")?.children();
        let mut calls = statements.filter_map(|it| it.child("call_expression"));
        calls.find(|&it| matches!(callee(it), "Skip" | "Skipf" | "SkipNow"))
    }
}
