//! Rust's branches, dropped errors and skips.

use super::Rust;
use super::attributes::attributes;
use crate::base::words::Words;
use crate::languages::syntax::{Guard, Idioms, Node, Test, Vocabulary, callee};

impl Idioms for Rust {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            choosers: &[("if_expression", "condition"), ("match_arm", "pattern")],
            blocks: &["source_file", "block", "declaration_list"],
            lists: &["reference_expression", "slice_pattern", "negative_literal"],
            texts: &["char_literal"],
            interpolations: &[],
            constructors: Words(
                "Some None Ok String Vec Default new default from to_string to_owned into vec",
            ),
            failures: Words("todo unimplemented panic bail Err"),
            error_passing: Words("? Err"),
            runner_traces: Words("/deps/ --nocapture NEXTEST RUST_TEST_THREADS"),
            call_stack: Words("Backtrace caller thread"),
            replacers: Words(""),
            mock_answers: Words(""),
        }
    }

    fn guard<'a>(&self, node: Node<'a>) -> Option<Guard<'a>> {
        let dropping = |guarded| Some(Guard { guarded, handler: None });
        match node.kind() {
            "let_declaration" if node.has("_") => dropping(node.field("value")?),
            "match_arm" if node.field("pattern")?.spelling() == "Err(_)" => {
                let guarded = node.parent()?.parent()?.field("value")?;
                Some(Guard { guarded, handler: node.field("value") })
            }
            "call_expression" => {
                let guarded = node.field("function")?.field("value")?;
                let last = node.children_of("arguments").last();
                match callee(node) {
                    "ok" if node.position().0 == "expression_statement" => dropping(guarded),
                    "unwrap_or_default" | "unwrap_or" | "unwrap_or_else" => {
                        let handler = last.map(|it| it.field("body").unwrap_or(it));
                        Some(Guard { guarded, handler })
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn standing_skip<'a>(&self, test: &Test<'a>) -> Option<Node<'a>> {
        // With no message to expect, the panic may be that of the test's own assertion.
        let last = test.body?.children().last();
        let ends_in_an_assertion = last.is_some_and(|it| it.text().starts_with("assert"));
        attributes(test.node).find(|it| {
            let mark = it.spelling();
            mark.starts_with("#[ignore") || (mark == "#[should_panic]" && ends_in_an_assertion)
        })
    }
}
