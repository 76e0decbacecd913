//! How files reach each other where a name needs no import.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Tables;
use crate::base::files;
use crate::base::words::{Suffixes, Words};
use crate::languages::Files;
use crate::languages::checks::test_names::identifiers;
use crate::languages::paths::folder;
use crate::languages::syntax::Layout;

pub struct Sources {
    /// Folders in which an imported path is looked for. Where there are none, no import names a
    /// file, and a type is in the file that has its name.
    pub roots: Words,
    /// Whether other projects may use what this file defines.
    pub is_offered: fn(&dyn Files, &Path) -> bool,
    /// The endings of files that a build lists one by one.
    pub listed: Suffixes,
}

impl Sources {
    pub const NAMED_FOR_TYPES: Self =
        Self { roots: Words(""), is_offered: |_, _| true, listed: Suffixes("") };
}

impl Tables {
    fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.grammars.iter().flat_map(|grammar| grammar.extensions.iter())
    }

    /// `None` for a file of another language.
    fn stem<'a>(&self, path: &'a Path) -> Option<&'a str> {
        let (stem, extension) = files::name(path).rsplit_once('.')?;
        self.extensions().any(|it| it == extension).then_some(stem)
    }
}

impl Layout for Tables {
    fn module_of(&self, path: &Path) -> PathBuf {
        self.stem(path).map_or(path.to_owned(), |stem| path.with_file_name(stem))
    }

    fn files_of(&self, files: &dyn Files, module: &Path) -> Vec<PathBuf> {
        let forms = self.extensions().map(|it| module.with_added_extension(it));
        forms.filter(|path| files.holds(path)).collect()
    }

    fn candidates(&self, _files: &dyn Files, from: &Path, name: &str) -> Vec<PathBuf> {
        let module = self.module_of(Path::new(name.trim_start_matches(['.', '/'])));
        let roots = folder(from).ancestors().flat_map(|above| {
            [above.to_owned()].into_iter().chain(self.sources.roots.iter().map(|it| above.join(it)))
        });
        roots.map(|root| root.join(&module)).collect()
    }

    fn entrances(&self, files: &dyn Files, path: &Path) -> Vec<PathBuf> {
        Vec::from_iter((self.sources.is_offered)(files, path).then(|| self.module_of(path)))
    }

    /// The files of the types that it names, if it also names their folder or lies in it.
    fn loaded_with(&self, files: &dyn Files, path: &Path, _is_test: bool) -> Vec<PathBuf> {
        if !self.sources.roots.0.is_empty() {
            return Vec::new();
        }
        let text = files.read(path).unwrap_or_default();
        let words: HashSet<_> = identifiers(&text).collect();
        let is_named = |other: &&PathBuf| {
            let package = files::name(folder(other)).rsplit('.').next().unwrap_or_default();
            self.stem(other).is_some_and(|stem| words.contains(stem))
                && (folder(other) == folder(path) || package == "src" || words.contains(package))
        };
        files.paths().iter().filter(is_named).cloned().collect()
    }

    fn has_one_namespace(&self) -> bool {
        true
    }

    fn loads_parents(&self) -> bool {
        false
    }

    fn needs_declaration(&self, path: &Path) -> bool {
        self.sources.listed.matches(files::name(path))
    }

    fn imports_tell_all(&self) -> bool {
        false
    }
}
