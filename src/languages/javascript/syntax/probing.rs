//! Emptying a function, and what a run never shows.

use super::JavaScript;
use super::nodes::loaded;
use crate::base::words::Words;
use crate::languages::syntax::{Node, Probing, opening_with};

const DECLARATIONS: Words = Words(
    "import_statement export export_clause type_annotation type_arguments type_parameters \
    interface_declaration type_alias_declaration ambient_declaration function_signature \
    method_signature abstract_method_signature implements_clause accessibility_modifier \
    override_modifier readonly as satisfies",
);

impl Probing for JavaScript {
    /// A runner may check types, so the value fits any, and the rest does not look unreachable.
    fn empty_body(&self, function: Node) -> Option<String> {
        let extension = function.file.path.extension().and_then(|it| it.to_str());
        let is_typed = Words("ts tsx mts cts").contains(extension.unwrap_or_default());
        let nothing = if is_typed { "undefined as never" } else { "undefined" };
        let body = function.field("body")?;
        if body.kind() != "statement_block" {
            return Some(format!("Boolean(1) ? {nothing} : ({})", body.text()));
        }
        let gives_nothing = function.has("set") || function.text_of("name") == "constructor";
        let value = if gives_nothing { "" } else { nothing };
        opening_with(&format!("if (Boolean(1)) return {value}"), body)
    }

    fn is_inert(&self, node: Node) -> bool {
        let only_loads = |declarator: Node| declarator.field("value").and_then(loaded).is_some();
        match node.kind() {
            "lexical_declaration" | "variable_declaration" => node.children().all(only_loads),
            "export_statement" => node.field("source").is_some(),
            kind => DECLARATIONS.contains(kind) || is_asserted_type(node),
        }
    }
}

/// The `T` of `value as T`.
fn is_asserted_type(node: Node) -> bool {
    node.parent().is_some_and(|parent| {
        parent.is(&["as_expression", "satisfies_expression"])
            && parent.children().next() != Some(node)
    })
}
