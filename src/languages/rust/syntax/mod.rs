//! Rust's source code.

mod attributes;
mod frameworks;
mod idioms;
mod outline;
mod probing;
mod test_parts;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::base::files;
use crate::base::words::Words;
use crate::languages::Files;
use crate::languages::paths::folder;
use crate::languages::syntax::{
    Dialect, Grammar, Import, Layout, Mention, Node, NodeKinds, Outline, module_by_stem,
};

static GRAMMAR: Grammar = Grammar {
    extensions: Words("rs"),
    parser: LazyLock::new(|| tree_sitter_rust::LANGUAGE.into()),
    is_comment: |node| node.kind().ends_with("comment"),
    respell: None,
    shape: None,
};

pub struct Rust;

impl Dialect for Rust {
    fn grammars(&self) -> &'static [Grammar] {
        std::slice::from_ref(&GRAMMAR)
    }

    fn kinds(&self) -> &'static NodeKinds {
        &NodeKinds {
            strings: &["string_literal", "raw_string_literal"],
            numbers: &["integer_literal", "float_literal"],
            wrappers: &[
                "parenthesized_expression",
                "unary_expression",
                "or_pattern",
                "tuple_pattern",
                "tuple_expression",
                "array_expression",
                "token_tree",
            ],
            returns: &["return_expression"],
            preamble: &["inner_attribute_item"],
            late_bindings: &["let_declaration"],
        }
    }

    fn outline(&self, root: Node) -> Outline {
        outline::read(root)
    }

    fn is_function(&self, node: Node) -> bool {
        node.is(&["function_item", "function_signature_item", "closure_expression"])
    }

    fn mention(&self, identifier: Node) -> Mention {
        // In a pattern, a capital letter marks a constant or a variant.
        let is_variable = !identifier.text().starts_with(char::is_uppercase);
        match identifier.position() {
            ("field_initializer", "field") | ("field_pattern", "name") => Mention::Labels,
            ("field_declaration" | "enum_variant" | "macro_definition", "name")
            | ("impl_item", "type") => Mention::Declares,
            (parent, "name") if parent.ends_with("_item") => Mention::Declares,
            (_, "pattern") | ("closure_parameters", _) if is_variable => Mention::Declares,
            (parent, "") if parent.ends_with("_pattern") && is_variable => Mention::Declares,
            _ => Mention::Refers,
        }
    }

    fn compares(&self, parent: Node) -> bool {
        parent.is(&["match_pattern", "let_condition"])
            || (parent.kind() == "binary_expression" && parent.has("=="))
            || parent.text_of("macro") == "matches"
    }
}

impl Layout for Rust {
    fn module_of(&self, path: &Path) -> PathBuf {
        module_by_stem(path, Words("mod lib main"))
    }

    fn files_of(&self, files: &dyn Files, module: &Path) -> Vec<PathBuf> {
        let forms =
            [module.join("lib.rs"), module.join("mod.rs"), module.with_added_extension("rs")];
        forms.into_iter().filter(|path| files.holds(path)).take(1).collect()
    }

    /// `name` is `crate`, a run of `super`, or the path of a module that `from` declares.
    fn candidates(&self, files: &dyn Files, from: &Path, name: &str) -> Vec<PathBuf> {
        let mut module = self.module_of(from);
        for step in name.split("::") {
            module = match step {
                "crate" => crate_root(files, from).unwrap_or(folder(from)).to_owned(),
                "super" => folder(&module).to_owned(),
                child => module.join(child),
            };
        }
        vec![module]
    }

    fn entrances(&self, files: &dyn Files, path: &Path) -> Vec<PathBuf> {
        let is_binary = files::name(path) == "main.rs" || folder(path).ends_with("bin");
        if is_binary {
            return Vec::new();
        }
        Vec::from_iter(crate_root(files, path).map(Path::to_owned))
    }

    fn extenders(&self, files: &dyn Files, module: &Path) -> Vec<PathBuf> {
        let paths = crate_root(files, module).map(|root| files.under(root)).unwrap_or_default();
        paths.iter().filter(|path| files::name(path).ends_with(".rs")).cloned().collect()
    }

    fn is_external(&self, _files: &dyn Files, _from: &Path, import: &Import) -> bool {
        import.path.first().is_some_and(|first| matches!(first.as_str(), "std" | "core" | "alloc"))
    }

    fn has_relative_paths(&self) -> bool {
        true
    }

    /// A macro can bring in any file.
    fn imports_tell_all(&self) -> bool {
        false
    }

    /// Macros need no import, and the imports of test modules are not in the outline.
    fn needs_no_import(&self, name: Node, in_test: bool) -> bool {
        name.token_after() == "!" || in_test
    }

    fn only_declares(&self, import: Node) -> bool {
        import.kind() == "mod_item"
    }

    fn needs_declaration(&self, path: &Path) -> bool {
        path.iter().any(|part| part == "src")
    }
}

fn crate_root<'a>(files: &dyn Files, path: &'a Path) -> Option<&'a Path> {
    path.ancestors().find(|it| files.holds(&it.join("lib.rs")) || files.holds(&it.join("main.rs")))
}
