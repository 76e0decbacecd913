//! Python's source code.

mod decorators;
mod frameworks;
mod idioms;
mod outline;
mod probing;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::base::files;
use crate::base::words::Words;
use crate::languages::Files;
use crate::languages::paths::folder;
use crate::languages::syntax::{
    Dialect, Grammar, Layout, Mention, Node, NodeKinds, Outline, module_by_stem,
};

pub static GRAMMAR: Grammar = Grammar {
    extensions: Words("py"),
    parser: LazyLock::new(|| tree_sitter_python::LANGUAGE.into()),
    is_comment,
    respell: None,
    shape: None,
};

/// A docstring is one too.
fn is_comment(node: Node) -> bool {
    let is_plain_string = |part: Node| part.kind() == "string" && !part.has("interpolation");
    node.kind() == "comment"
        || (node.kind() == "expression_statement" && node.parts().all(is_plain_string))
}

pub struct Python;

impl Dialect for Python {
    fn grammars(&self) -> &'static [Grammar] {
        std::slice::from_ref(&GRAMMAR)
    }

    fn kinds(&self) -> &'static NodeKinds {
        &NodeKinds {
            strings: &["string"],
            numbers: &["integer", "float"],
            wrappers: &[
                "tuple",
                "list",
                "set",
                "expression_list",
                "parenthesized_expression",
                "unary_operator",
                "union_pattern",
                "tuple_pattern",
            ],
            returns: &["return_statement"],
            preamble: &["future_import_statement"],
            late_bindings: &[],
        }
    }

    fn outline(&self, root: Node) -> Outline {
        outline::read(root)
    }

    fn is_function(&self, node: Node) -> bool {
        outline::is_function(node)
    }

    fn mention(&self, identifier: Node) -> Mention {
        match identifier.position() {
            ("keyword_argument", "name") => Mention::Labels,
            ("function_definition" | "class_definition" | "named_expression", "name")
            | ("default_parameter" | "typed_default_parameter", "name")
            | ("assignment" | "for_statement" | "for_in_clause", "left")
            | ("parameters" | "lambda_parameters" | "typed_parameter" | "as_pattern_target", _)
            | ("pattern_list" | "tuple_pattern" | "list_splat_pattern", _)
            | ("dictionary_splat_pattern", _) => Mention::Declares,
            _ => Mention::Refers,
        }
    }

    fn compares(&self, parent: Node) -> bool {
        parent.kind() == "case_pattern"
            || (parent.kind() == "comparison_operator" && (parent.has("==") || parent.has("in")))
    }

    fn constructor(&self) -> Option<&'static str> {
        Some("__init__")
    }

    fn may_bind_twice(&self) -> bool {
        true
    }
}

impl Layout for Python {
    fn module_of(&self, path: &Path) -> PathBuf {
        module_by_stem(path, Words("__init__"))
    }

    fn files_of(&self, files: &dyn Files, module: &Path) -> Vec<PathBuf> {
        let forms = [module.join("__init__.py"), module.with_added_extension("py")];
        forms.into_iter().filter(|path| files.holds(path)).take(1).collect()
    }

    fn candidates(&self, files: &dyn Files, from: &Path, name: &str) -> Vec<PathBuf> {
        let relative = name.trim_start_matches('.');
        let mut roots = Vec::new();
        if relative == name {
            for root in folder(from).ancestors().filter(|it| !files.holds(&it.join("__init__.py")))
            {
                roots.extend([root.to_owned(), root.join("src"), root.join("lib")]);
            }
        } else {
            let dots = name.len() - relative.len();
            roots.extend(from.ancestors().nth(dots).map(Path::to_owned));
        }
        for root in &mut roots {
            root.extend(relative.split_terminator('.'));
        }
        roots
    }

    fn entrances(&self, _files: &dyn Files, path: &Path) -> Vec<PathBuf> {
        if path == Path::new("setup.py") {
            return Vec::new();
        }
        let is_public =
            |module: &&Path| !module.ancestors().any(|it| files::name(it).starts_with('_'));
        self.module_of(path).ancestors().filter(is_public).map(Path::to_owned).collect()
    }

    fn loaded_with(&self, files: &dyn Files, path: &Path, is_test: bool) -> Vec<PathBuf> {
        let mut loaded: Vec<_> =
            folder(path).ancestors().map(|it| it.join("__init__.py")).collect();
        if is_test {
            loaded.extend(folder(path).ancestors().map(|it| it.join("conftest.py")));
        }
        loaded.retain(|file| files.holds(file));
        loaded
    }

    fn may_be_reexported(&self, files: &dyn Files, path: &Path) -> bool {
        files.holds(&path.with_file_name("__init__.py"))
    }
}
