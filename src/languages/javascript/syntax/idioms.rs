//! JavaScript's branches, catch-alls and skips.

use super::JavaScript;
use crate::base::words::Words;
use crate::languages::syntax::{Guard, Idioms, Node, Test, Vocabulary, callee};

const SKIPS: Words = Words("skip todo fails failing fixme xit xtest xdescribe");

impl Idioms for JavaScript {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            choosers: &[
                ("if_statement", "condition"),
                ("ternary_expression", "condition"),
                ("switch_case", "value"),
                ("pair", "key"),
            ],
            blocks: &["program", "statement_block", "class_body"],
            lists: &["object"],
            texts: &["template_string", "regex"],
            interpolations: &["template_substitution"],
            constructors: Words("Promise resolve undefined"),
            failures: Words("throw reject"),
            error_passing: Words(""),
            runner_traces: Words(
                "jest vitest mocha jasmine describe --test __vitest_worker__ VITEST \
                VITEST_WORKER_ID",
            ),
            call_stack: Words("stack captureStackTrace"),
            replacers: Words("stub method replace replaceProperty"),
            mock_answers: Words(
                "mockReturnValue mockReturnValueOnce mockResolvedValue mockResolvedValueOnce \
                mockImplementation mockImplementationOnce mockRejectedValue returnValue callFake",
            ),
        }
    }

    fn guard<'a>(&self, node: Node<'a>) -> Option<Guard<'a>> {
        let (guarded, handler) = if node.kind() == "catch_clause" {
            (node.parent()?.field("body")?, node)
        } else if callee(node) == "catch" {
            (node.field("function")?.field("object")?, node.children_of("arguments").next()?)
        } else {
            return None;
        };
        Some(Guard { guarded, handler: Some(handler.field("body")?) })
    }

    fn standing_skip<'a>(&self, test: &Test<'a>) -> Option<Node<'a>> {
        // `it.todo("…")` has no body, and only says what is still to be tested.
        let statements = test.body?.children().filter_map(|it| it.child("call_expression"));
        let mut own_calls = statements.filter(|&it| {
            let receiver = it.tokens().next().map_or("", Node::text);
            Words("this t ctx context").contains(receiver)
                && SKIPS.contains(callee(it))
                && it.children_of("arguments").all(|it| it.kind() == "string")
        });
        let blocks = std::iter::once(test.node).chain(test.node.ancestors());
        own_calls.next().or_else(|| blocks.filter_map(skip_of_block).next())
    }
}

fn skip_of_block(call: Node<'_>) -> Option<Node<'_>> {
    let function = call.field("function")?;
    let mut names = function.text().split('(').next()?.split('.');
    if names.any(|name| SKIPS.contains(name)) {
        return call.children_of("arguments").next();
    }
    let options = call.children_of("arguments").filter(|it| it.kind() == "object");
    options.flat_map(Node::children).find(|option| {
        SKIPS.contains(option.text_of("key"))
            && option.field("value").is_some_and(|it| it.is(&["true", "string"]))
    })
}
