//! Branches and catch-alls in the common shape.

use super::Tables;
use crate::base::words::Words;
use crate::languages::syntax::{Guard, Idioms, Node, Test, Vocabulary};

/// A language adds its own words to this.
pub const VOCABULARY: Vocabulary = Vocabulary {
    choosers: &[
        ("if_statement", "condition"),
        ("conditional_expression", "condition"),
        ("expression_case", "value"),
        ("pair", "key"),
    ],
    blocks: &["program", "block", "class_body"],
    lists: &[],
    texts: &["character_literal", "symbol", "regex"],
    interpolations: &["interpolation", "variable_identifier", "member_expression"],
    constructors: Words(""),
    failures: Words("throw"),
    error_passing: Words(""),
    runner_traces: Words(""),
    call_stack: Words(""),
    replacers: Words(""),
    mock_answers: Words(""),
};

impl Idioms for Tables {
    fn vocabulary(&self) -> &'static Vocabulary {
        self.vocabulary
    }

    fn guard<'a>(&self, node: Node<'a>) -> Option<Guard<'a>> {
        if node.kind() == "rescue_modifier" {
            return Some(Guard { guarded: node.field("body")?, handler: node.field("handler") });
        }
        if !catches(node, self.catch_alls) {
            return None;
        }
        Some(Guard { guarded: node.parent()?.field("body")?, handler: node.field("body") })
    }

    fn standing_skip<'a>(&self, test: &Test<'a>) -> Option<Node<'a>> {
        let skips = self.frameworks.skips_of(test.node);
        skips.into_iter().find(|it| it.is_standing).map(|it| it.marker)
    }
}

/// Whether a node is a `catch` of one of these types, or of any if they hold `...`.
pub fn catches(node: Node, types: Words) -> bool {
    node.kind() == "catch_clause"
        && !node.has("catch_filter_clause")
        && match node.field("type") {
            Some(caught) => caught.tokens().any(|it| types.contains(it.text())),
            None => types.contains("..."),
        }
}
