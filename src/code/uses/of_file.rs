//! Who loads a file or a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::index::{Indexed, Use, language_of, parse_holders, qualifier};
use super::of_name;
use super::sought::Sought;
use crate::base::files;
use crate::code::imports::route;
use crate::code::source_file::{SourceFile, dialect_of};
use crate::languages::Files;
use crate::languages::syntax::{Dialect, Node};

pub fn uses(files: &dyn Files, path: &Path) -> Vec<Use> {
    let path = completed(files, path);
    let dialect = dialect_of(path);
    let needs_no_import = dialect.is_some_and(|it| it.has_one_namespace());
    if dialect.is_some_and(|it| !it.imports_files()) {
        return uses_of_declarations(files, path);
    }
    let module = dialect.map_or(path.to_owned(), |it| it.module_of(path));
    let names = HashSet::from([files::name(&module)]);
    let mut parsed = parse_holders(files, &names, language_of(path));
    parsed.retain(|file| !file.path.starts_with(path));
    let mut found = if needs_no_import { uses_of_declarations(files, path) } else { Vec::new() };
    for source in Indexed::all(&parsed, &names) {
        found.extend(imports(files, &source, &module, dialect));
        if !source.file.dialect.has_one_namespace() {
            found.extend(qualified_paths(files, &source, &module));
        }
    }
    found
}

/// People often give only the end of a path.
fn completed<'a>(files: &'a dyn Files, path: &'a Path) -> &'a Path {
    if files.holds(path) {
        return path;
    }
    files.paths().iter().find(|it| it.ends_with(path)).map_or(path, PathBuf::as_path)
}

/// `dialect` is that of the module's file. A folder has none.
fn imports(
    files: &dyn Files,
    source: &Indexed,
    module: &Path,
    dialect: Option<&dyn Dialect>,
) -> Vec<Use> {
    let is_exact = dialect.is_some_and(|it| !it.loads_parents());
    let has_relative_paths = dialect.is_some_and(|it| it.has_relative_paths());
    let is_reached = |it: &PathBuf| if is_exact { it == module } else { it.starts_with(module) };
    let mut spans = HashSet::new();
    for (binding, import) in source.plain_imports() {
        let is_inherited = import.module.is_empty() && !has_relative_paths;
        if !is_inherited && route(files, source.file, import).iter().any(is_reached) {
            spans.insert(binding.bytes.clone());
        }
    }
    let mut uses = Vec::new();
    for node in source.file.root().descendants() {
        // Of several nodes with one span, the outermost stands for the import.
        if spans.remove(&node.bytes()) && !source.file.dialect.only_declares(node) {
            uses.push(source.use_at(node));
        }
    }
    uses
}

/// `name::item` needs no import.
fn qualified_paths(files: &dyn Files, source: &Indexed, module: &Path) -> Vec<Use> {
    let (name, file) = (files::name(module), source.file);
    let is_imported_from_outside = source.outline.imports().any(|(binding, import)| {
        binding.name == name && file.dialect.is_external(files, &file.path, import)
    });
    let is_ours = |node: &Node| match qualifier(*node) {
        Some((_, "crate" | "super" | "self")) => true,
        Some((_, parent)) => module.iter().any(|it| it == parent),
        None => !is_imported_from_outside,
    };
    let paths = source.identifiers(name).iter().copied().filter(|it| it.token_after() == "::");
    paths.filter(is_ours).map(|node| source.use_at(node)).collect()
}

/// Where a file need not be imported, what matters is who uses what it declares.
fn uses_of_declarations(files: &dyn Files, path: &Path) -> Vec<Use> {
    let outline = SourceFile::read(files, path).map(|file| file.outline()).unwrap_or_default();
    let declared = outline.definitions().filter(|it| outline.owner(it).is_none());
    let mut names: HashSet<_> = declared.map(|it| it.name.as_str()).collect();
    // A file that is gone was named for its type, if for anything.
    let stem = path.file_stem().and_then(|it| it.to_str());
    names.extend(stem.filter(|it| !files.holds(path) && it.starts_with(char::is_uppercase)));
    let parsed = parse_holders(files, &names, None);
    let sources = Indexed::all(&parsed, &names);
    let sought = names.iter().map(|&name| Sought { name, owner: None, home: Some(path) });
    sought
        .flat_map(|it| of_name::uses(&it, files, &sources))
        .filter(|it| it.place.path != path)
        .collect()
}
