//! Go's source code.

mod frameworks;
mod idioms;
mod outline;
mod probing;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::manifest;
use crate::base::files;
use crate::base::words::Words;
use crate::languages::Files;
use crate::languages::paths::{folder, is_within};
use crate::languages::syntax::{Dialect, Grammar, Layout, Mention, Node, NodeKinds, Outline};

static GRAMMAR: Grammar = Grammar {
    extensions: Words("go"),
    parser: LazyLock::new(|| tree_sitter_go::LANGUAGE.into()),
    // Directives look like comments, but change what is built.
    is_comment: |node| node.kind() == "comment" && !node.text().starts_with("//go:"),
    respell: None,
    shape: None,
};

pub struct Go;

impl Dialect for Go {
    fn grammars(&self) -> &'static [Grammar] {
        std::slice::from_ref(&GRAMMAR)
    }

    fn kinds(&self) -> &'static NodeKinds {
        &NodeKinds {
            strings: &["raw_string_literal", "interpreted_string_literal"],
            numbers: &["int_literal", "float_literal"],
            wrappers: &["expression_list", "parenthesized_expression", "unary_expression"],
            returns: &["return_statement"],
            preamble: &["package_clause"],
            late_bindings: &["short_var_declaration"],
        }
    }

    fn outline(&self, root: Node) -> Outline {
        outline::read(root)
    }

    fn is_function(&self, node: Node) -> bool {
        node.is(&["function_declaration", "method_declaration", "func_literal", "method_elem"])
    }

    fn mention(&self, identifier: Node) -> Mention {
        match identifier.position() {
            ("qualified_type", _) => return Mention::Refers,
            (_, "name") | ("package_clause", _) => return Mention::Declares,
            _ => {}
        }
        if identifier.ancestors().any(|it| it.position().1 == "receiver") {
            return Mention::Declares;
        }
        match identifier.parent().map(Node::position) {
            Some(("short_var_declaration" | "range_clause", "left")) => Mention::Declares,
            Some(("keyed_element", "key")) if !is_map_key(identifier) => Mention::Labels,
            _ => Mention::Refers,
        }
    }

    fn compares(&self, parent: Node) -> bool {
        parent.kind() == "expression_case"
            || (parent.kind() == "binary_expression" && parent.has("=="))
    }
}

fn is_map_key(key: Node) -> bool {
    let literal = key.ancestors().nth(3).and_then(|it| it.field("type"));
    literal.is_some_and(|it| it.kind() == "map_type")
}

impl Layout for Go {
    fn module_of(&self, path: &Path) -> PathBuf {
        folder(path).to_owned()
    }

    fn files_of(&self, files: &dyn Files, module: &Path) -> Vec<PathBuf> {
        let is_part = |path: &&PathBuf| {
            files::name(path).ends_with(".go")
                && !files::name(path).ends_with("_test.go")
                && folder(path) == module
        };
        files.under(module).iter().filter(is_part).cloned().collect()
    }

    fn candidates(&self, files: &dyn Files, from: &Path, name: &str) -> Vec<PathBuf> {
        let mut packages = Vec::new();
        for root in folder(from).ancestors() {
            if let Some(text) = files.read(&root.join("go.mod"))
                && let Some(module) = manifest::module_path(&text)
                && let Ok(inside) = Path::new(name).strip_prefix(module)
            {
                packages.push(root.join(inside));
            }
        }
        packages
    }

    fn entrances(&self, _files: &dyn Files, path: &Path) -> Vec<PathBuf> {
        if is_within(path, Words("internal")) { Vec::new() } else { vec![self.module_of(path)] }
    }

    fn imports_files(&self) -> bool {
        false
    }
}
