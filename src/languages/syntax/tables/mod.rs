//! One dialect for all the languages of classes and methods. Each gives it tables, and a `Shape`
//! that puts its grammar's tree into these kinds of node:
//!
//! | Kind | Fields |
//! |---|---|
//! | `namespace_definition`, `class_definition` | `name`, and a `class_body` as `body`. A class may have `bases` and `parameters` |
//! | `function_definition`, `lambda_expression` | `name`, `parameters`, `type`, and a `block` as `body` |
//! | `variable_definition`, `parameter` | `name`, `type`, `value`. One declaration may hold several variables |
//! | `call_expression` | `function`, `arguments`, and a lambda that follows as `block` |
//! | `member_expression` | `object`, `property` |
//! | `keyword_argument`, `pair` | `name` or `key`, `value` |
//! | `if_statement`, `conditional_expression` | `condition`, `consequence`, `alternative` |
//! | `expression_case` | `value` |
//! | `try_statement`, `catch_clause` | `body`, and the `type` that is caught |
//! | `import_statement` | `path`, if it names a file |
//!
//! Modifiers and each `annotation` are direct parts of what they mark.

mod assertions;
mod blocks;
mod idioms;
mod junit;
mod layout;
mod nodes;
mod outline;
mod signature;
mod skips;
mod suites;

use super::shape::UNPARSED;
use super::{Dialect, Grammar, Mention, Node, NodeKinds, Outline, Probing, Vocabulary};
use crate::base::words::Words;
pub use blocks::Block;
pub use idioms::VOCABULARY;
pub use junit::JUNIT;
pub use layout::Sources;
pub use nodes::{comments_on, is_comment, says};
pub use outline::{Interfaces, is_public_in_its_type};
pub use signature::zero_of;
pub use skips::Skips;
pub use suites::Frameworks;

pub struct Tables {
    pub grammars: &'static [Grammar],
    pub sources: Sources,
    pub interfaces: Interfaces,
    pub frameworks: Frameworks,
    pub vocabulary: &'static Vocabulary,
    /// The types by which a `catch` takes every error.
    pub catch_alls: Words,
    /// As [`Probing::empty_body`], given a function and its body.
    pub empty_body: fn(Node, Node) -> Option<String>,
}

impl Dialect for Tables {
    fn grammars(&self) -> &'static [Grammar] {
        self.grammars
    }

    fn kinds(&self) -> &'static NodeKinds {
        &NodeKinds {
            strings: &["string_literal"],
            numbers: &["number_literal"],
            wrappers: &["list", "parenthesized_expression", "unary_expression"],
            returns: &["return_statement"],
            preamble: &[],
            late_bindings: &[],
        }
    }

    fn outline(&self, root: Node) -> Outline {
        self.interfaces.read(root)
    }

    fn is_function(&self, node: Node) -> bool {
        node.is(&["function_definition", "lambda_expression"])
    }

    fn mention(&self, identifier: Node) -> Mention {
        match identifier.position() {
            ("keyword_argument", "name") => Mention::Labels,
            (kind, "name") if kind.ends_with("_definition") => Mention::Declares,
            ("parameter" | "catch_clause" | "for_statement", "name")
            | ("lambda_expression", "parameters")
            | ("parameters", "" | "name") => Mention::Declares,
            _ => Mention::Refers,
        }
    }

    fn compares(&self, parent: Node) -> bool {
        parent.kind() == "expression_case" || parent.has("==") || parent.has("===")
    }

    fn quoted_code<'a>(&self, node: Node<'a>) -> &'a str {
        match node.kind() {
            UNPARSED | "symbol" => node.text(),
            "string_literal" if !node.text().contains(' ') => node.text(),
            _ => "",
        }
    }

    fn constructor(&self) -> Option<&'static str> {
        self.interfaces.constructor
    }
}

impl Probing for Tables {
    fn empty_body(&self, function: Node) -> Option<String> {
        if function.kind() != "function_definition" {
            return None;
        }
        (self.empty_body)(function, function.field("body")?)
    }

    fn is_inert(&self, node: Node) -> bool {
        node.kind() == "import_statement"
            || matches!(node.position(), ("parameter" | "function_definition", "type"))
    }
}
