//! Emptying a function, and what a run never shows.

use super::Python;
use crate::languages::syntax::{Node, Probing, opening_with};

impl Probing for Python {
    fn empty_body(&self, function: Node) -> Option<String> {
        if function.kind() != "function_definition" {
            return None;
        }
        opening_with("return", function.field("body")?)
    }

    fn is_inert(&self, node: Node) -> bool {
        match node.kind() {
            "import_statement" | "import_from_statement" | "future_import_statement" => true,
            "type" | "->" | "type_alias_statement" => true,
            ":" => node.parent().is_some_and(|parent| parent.field("type").is_some()),
            "if_statement" => node.text_of("condition").ends_with("TYPE_CHECKING"),
            "assignment" => node.text_of("left") == "__all__",
            _ => false,
        }
    }
}
