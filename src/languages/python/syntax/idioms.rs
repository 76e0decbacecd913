//! Python's branches, catch-alls and skips.

use super::Python;
use super::decorators::decorators;
use crate::base::words::Words;
use crate::languages::syntax::{Guard, Idioms, Node, Test, Vocabulary, callee};

const CATCH_ALLS: Words = Words("Exception BaseException");

impl Idioms for Python {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            choosers: &[
                ("if_statement", "condition"),
                ("elif_clause", "condition"),
                ("case_clause", ""),
                ("pair", "key"),
            ],
            blocks: &["module", "block"],
            lists: &["dictionary", "case_pattern", "list_pattern"],
            texts: &[],
            interpolations: &["interpolation"],
            constructors: Words("dict list set tuple Decimal"),
            failures: Words("raise"),
            error_passing: Words(""),
            runner_traces: Words("pytest _pytest py.test unittest PYTEST_VERSION"),
            call_stack: Words("stack _getframe currentframe extract_stack format_stack f_back"),
            replacers: Words("patch object setattr"),
            mock_answers: Words(""),
        }
    }

    fn guard<'a>(&self, node: Node<'a>) -> Option<Guard<'a>> {
        let catches_all = |caught: Node| caught.tokens().any(|it| CATCH_ALLS.contains(it.text()));
        if node.kind() == "except_clause" && node.field("value").is_none_or(catches_all) {
            return Some(Guard {
                guarded: node.parent()?.field("body")?,
                handler: Some(node.child("block")?),
            });
        }
        let mut managers = node.child("with_clause")?.descendants();
        managers.find(|&it| callee(it) == "suppress" && catches_all(it))?;
        Some(Guard { guarded: node.field("body")?, handler: None })
    }

    fn standing_skip<'a>(&self, test: &Test<'a>) -> Option<Node<'a>> {
        let definitions = test.node.ancestors().filter(|it| it.kind() == "class_definition");
        let marks = definitions.chain([test.node]).flat_map(decorators);
        let root = test.node.file.root();
        let assignments = root.children().filter_map(|it| it.child("assignment"));
        let of_module = assignments.filter(|it| it.text_of("left") == "pytestmark");
        let statements = test.body?.children().filter(|it| it.kind() == "expression_statement");
        let holders = marks.chain(statements).chain(of_module);
        holders.filter_map(|it| it.children().last()).find(|&it| always_skips(it))
    }
}

fn always_skips(marker: Node) -> bool {
    let name = marker.field("function").unwrap_or(marker).text();
    let (owner, name) = name.rsplit_once('.').unwrap_or(("pytest", name));
    let mut conditions = marker.children_of("arguments").filter(|it| {
        it.kind() != "string"
            && (it.kind() != "keyword_argument" || it.text_of("name") == "condition")
    });
    let condition = conditions.next().map(Node::text);
    Words("pytest pytest.mark mark unittest self").contains(owner)
        && match name {
            "skip" | "skipTest" | "expectedFailure" => true,
            "xfail" => condition.is_none_or(|it| it == "True"),
            "skipif" | "skipIf" => condition == Some("True"),
            "skipUnless" => condition == Some("False"),
            _ => false,
        }
}
