//! Emptying a function, and what a run never shows.

use super::Go;
use crate::languages::syntax::{Node, Probing, opening_with};

impl Probing for Go {
    fn empty_body(&self, function: Node) -> Option<String> {
        let types = match function.field("result") {
            Some(list) if list.kind() == "parameter_list" => {
                // Results that have names start as zeros.
                let unnamed = list.children().filter(|result| result.field("name").is_none());
                unnamed.map(Node::text).collect()
            }
            only => Vec::from_iter(only.map(Node::text)),
        };
        let zeros: Vec<_> = types.iter().map(|name| format!(" *new({name})")).collect();
        opening_with(&format!("return{}", zeros.join(",")), function.field("body")?)
    }

    fn is_inert(&self, node: Node) -> bool {
        node.is(&["package_clause", "import_declaration", "type_declaration"])
            || matches!(node.position(), ("parameter_declaration", "type"))
    }
}
