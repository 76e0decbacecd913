//! The packages from outside a tree that its files import.

use std::path::Path;

use super::change::Place;
use super::source_file::SourceFile;
use crate::languages::{self, Files};

/// Each with the place of its first import. A name may be one that only a build or a runner's
/// settings give a meaning.
pub fn packages_imported(files: &dyn Files, path: &Path) -> Vec<(String, Place)> {
    let Some(packages) = languages::of_file(path).and_then(|it| it.installed.imported.as_ref())
    else {
        return Vec::new();
    };
    let Some(file) = SourceFile::read(files, path) else { return Vec::new() };
    let mut found = Vec::<(String, Place)>::new();
    for (binding, import) in file.outline().imports() {
        let Some(name) = (packages.name_in)(&import.module) else { continue };
        let mut modules = file.dialect.candidates(files, path, name).into_iter();
        let is_local = modules.any(|it| !file.dialect.files_of(files, &it).is_empty());
        if !is_local && found.iter().all(|(known, _)| known != name) {
            found.push((name.to_owned(), Place { path: path.to_owned(), line: binding.line }));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::testing::Tree;

    #[test]
    fn the_standard_library_and_the_trees_own_modules_are_left_out() {
        let tree = Tree::new(
            "@a.py\nimport os.path, own.part, yaml\nfrom . import b\ndef f():\n  from six.moves import x\n\
            @src/own/__init__.py\n\
            @a.ts\nimport fs from 'fs'\nimport './b'\nimport x from '@s/x/y'\nconst z = require('z')",
        );
        let names = |path: &str| {
            let found = packages_imported(&tree, path.as_ref()).into_iter();
            Vec::from_iter(found.map(|(name, place)| format!("{name} {place}")))
        };
        assert_eq!(names("a.py"), ["yaml a.py:1", "six a.py:4"]);
        assert_eq!(names("a.ts"), ["@s/x a.ts:3", "z a.ts:4"]);
    }
}
