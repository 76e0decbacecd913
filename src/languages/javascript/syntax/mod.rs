//! Source code in JavaScript and TypeScript.

mod exports;
mod frameworks;
mod idioms;
mod nodes;
mod outline;
mod probing;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::manifest;
use crate::base::files;
use crate::base::words::Words;
use crate::languages::Files;
use crate::languages::paths::{folder, is_within};
use crate::languages::syntax::{
    Dialect, Grammar, Import, Layout, Mention, Node, NodeKinds, Outline, module_by_stem,
};
use nodes::{FUNCTIONS, loaded};

/// In the order in which an import tries them.
pub const EXTENSIONS: Words = Words("ts tsx mts cts js jsx mjs cjs");

static GRAMMARS: [Grammar; 3] = [
    grammar("js jsx mjs cjs", || tree_sitter_javascript::LANGUAGE.into()),
    grammar("ts mts cts", || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    grammar("tsx", || tree_sitter_typescript::LANGUAGE_TSX.into()),
];

const fn grammar(extensions: &'static str, parser: fn() -> tree_sitter::Language) -> Grammar {
    Grammar {
        extensions: Words(extensions),
        parser: LazyLock::new(parser),
        is_comment: |node| node.kind().ends_with("comment"),
        respell: Some(respell),
        shape: None,
    }
}

/// The grammar lacks `export type *`, and needs a semicolon before a generic call signature.
fn respell(text: &str) -> String {
    let mut respelled = String::new();
    let mut may_end = false;
    for line in text.replace("export type *", "export      *").split_inclusive('\n') {
        let code = line.trim();
        match line.strip_prefix(' ') {
            Some(rest) if may_end && code.starts_with('<') => respelled.extend([";", rest]),
            _ => respelled.push_str(line),
        }
        if !code.is_empty() && !code.starts_with(['/', '*']) {
            may_end = !code.ends_with("=>")
                && code.ends_with(|c: char| c.is_alphanumeric() || ">])}".contains(c));
        }
    }
    respelled
}

pub struct JavaScript;

impl Dialect for JavaScript {
    fn grammars(&self) -> &'static [Grammar] {
        &GRAMMARS
    }

    fn kinds(&self) -> &'static NodeKinds {
        &NodeKinds {
            strings: &["string"],
            numbers: &["number"],
            wrappers: &["array", "parenthesized_expression", "unary_expression"],
            returns: &["return_statement"],
            preamble: &["hash_bang_line"],
            late_bindings: &[],
        }
    }

    fn outline(&self, root: Node) -> Outline {
        let mut outline = Outline::default();
        outline::declarations(&mut outline, "", root);
        exports::read(&mut outline, root);
        outline
    }

    fn is_function(&self, node: Node) -> bool {
        node.is(FUNCTIONS)
    }

    fn mention(&self, identifier: Node) -> Mention {
        match identifier.position() {
            ("pair" | "pair_pattern", "key") if !is_loaded(identifier) => return Mention::Labels,
            ("jsx_attribute", _) => return Mention::Labels,
            _ => {}
        }
        // Exporting a name is part of defining it.
        if exports::is_own_export(identifier) {
            return Mention::Declares;
        }
        match identifier.position() {
            (
                "import_specifier" | "export_specifier" | "generic_type" | "nested_type_identifier",
                _,
            ) => Mention::Refers,
            (parent, _) if parent.starts_with("jsx_") || is_loaded(identifier) => Mention::Refers,
            (_, "name" | "pattern" | "parameter")
            | (
                "formal_parameters" | "object_pattern" | "array_pattern" | "rest_pattern"
                | "enum_body",
                _,
            )
            | ("assignment_pattern" | "object_assignment_pattern" | "for_in_statement", "left")
            | ("field_definition", "property")
            | ("pair_pattern", "value") => Mention::Declares,
            _ => Mention::Refers,
        }
    }

    fn compares(&self, parent: Node) -> bool {
        parent.kind() == "switch_case"
            || (parent.kind() == "binary_expression" && (parent.has("==") || parent.has("===")))
    }

    fn constructor(&self) -> Option<&'static str> {
        Some("constructor")
    }
}

/// Whether it is one of the names that a `require` or an `import()` is taken apart into.
fn is_loaded(identifier: Node) -> bool {
    identifier.ancestors().take(3).any(|it| it.field("value").and_then(loaded).is_some())
}

impl Layout for JavaScript {
    fn module_of(&self, path: &Path) -> PathBuf {
        module_by_stem(path, Words("index"))
    }

    fn files_of(&self, files: &dyn Files, module: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for stem in [module, &module.join("index")] {
            paths.extend(EXTENSIONS.iter().map(|extension| stem.with_added_extension(extension)));
        }
        paths.retain(|path| files.holds(path));
        paths
    }

    fn candidates(&self, _files: &dyn Files, from: &Path, name: &str) -> Vec<PathBuf> {
        let mut modules = Vec::new();
        // The usual aliases for a project's own root.
        if let Some(rest) = name.strip_prefix("@/").or(name.strip_prefix("~/")) {
            for root in folder(from).ancestors() {
                modules.push(module_at(&root.join("src"), rest));
                modules.push(module_at(root, rest));
            }
        } else if name.starts_with('.') {
            modules.push(module_at(folder(from), name));
        }
        modules
    }

    fn entrances(&self, _files: &dyn Files, path: &Path) -> Vec<PathBuf> {
        let name = files::name(path);
        let is_tooling =
            name.starts_with('.') || name.contains(".config.") || name.contains(".stories.");
        let is_public =
            !is_tooling && !name.starts_with('_') && !is_within(path, Words("internal bin"));
        let module = self.module_of(path);
        let innermost = if is_public { Some(module.as_path()) } else { module.parent() };
        innermost.into_iter().flat_map(Path::ancestors).map(Path::to_owned).collect()
    }

    /// A bare name may be a workspace package or an alias, unless a manifest gives its version.
    fn is_external(&self, files: &dyn Files, from: &Path, import: &Import) -> bool {
        let name = import.module.as_str();
        let mut manifests =
            folder(from).ancestors().filter_map(|it| files.read(&it.join("package.json")));
        name.starts_with("node:")
            || Words("fs path os url util").contains(name)
            || manifests.any(|text| manifest::gives_version(&text, name))
    }

    fn loads_parents(&self) -> bool {
        false
    }
}

/// The module that a relative import means from `root`.
fn module_at(root: &Path, relative: &str) -> PathBuf {
    let mut path = root.to_owned();
    for step in relative.split('/') {
        match step {
            "" | "." => {}
            ".." => path = folder(&path).to_owned(),
            name => path.push(name),
        }
    }
    let extension = path.extension().and_then(|it| it.to_str()).unwrap_or_default();
    if EXTENSIONS.contains(extension) || path.ends_with("index") {
        JavaScript.module_of(&path)
    } else {
        path
    }
}
