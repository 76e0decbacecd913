//! How modules lie in a tree, and how they reach each other.

use std::path::{Path, PathBuf};

use super::outline::Import;
use super::tree::Node;
use crate::base::files;
use crate::base::words::Words;
use crate::languages::Files;
use crate::languages::paths::folder;

/// A module is named by a path without an extension, so that it stays the same module when its
/// file becomes a folder.
pub trait Layout {
    fn module_of(&self, path: &Path) -> PathBuf;

    fn files_of(&self, files: &dyn Files, module: &Path) -> Vec<PathBuf>;

    /// The modules that `name` may mean in the file `from`, likeliest first. They need not exist.
    fn candidates(&self, files: &dyn Files, from: &Path, name: &str) -> Vec<PathBuf>;

    /// The modules through which outsiders may reach what `path` defines.
    fn entrances(&self, files: &dyn Files, path: &Path) -> Vec<PathBuf>;

    /// Whether a name means the same whichever file defines it, and needs no import.
    fn has_one_namespace(&self) -> bool {
        false
    }

    /// Files outside `module` that may add members to its types.
    fn extenders(&self, _files: &dyn Files, _module: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether an import surely leads out of the repository.
    fn is_external(&self, files: &dyn Files, from: &Path, import: &Import) -> bool {
        let is_absent = |module: &PathBuf| {
            files.under(module).is_empty() && self.files_of(files, module).is_empty()
        };
        self.candidates(files, from, &import.module).iter().all(is_absent)
    }

    /// The files that are loaded along with `path`, though it does not import them.
    fn loaded_with(&self, _files: &dyn Files, _path: &Path, _is_test: bool) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the package around `path` may offer that file's names as its own.
    fn may_be_reexported(&self, _files: &dyn Files, _path: &Path) -> bool {
        false
    }

    /// Whether an import names a file. If not, it names only the package that the file is in.
    fn imports_files(&self) -> bool {
        true
    }

    /// Whether importing from a folder also loads the folder's own module.
    fn loads_parents(&self) -> bool {
        true
    }

    /// Whether a path that names no module can lead into another file.
    fn has_relative_paths(&self) -> bool {
        false
    }

    /// Whether a file's imports name all the code that it can bring in.
    fn imports_tell_all(&self) -> bool {
        true
    }

    /// Whether this name can mean a definition in another file, though no import says so.
    fn needs_no_import(&self, _name: Node, _in_test: bool) -> bool {
        false
    }

    /// Whether this import only makes a file part of the program, and uses nothing of it.
    fn only_declares(&self, _import: Node) -> bool {
        false
    }

    /// Whether another file declares this one, so that the build breaks if it alone is removed.
    fn needs_declaration(&self, _path: &Path) -> bool {
        false
    }
}

/// The module of a file, where a file with one of the `index` names stands for its folder.
pub fn module_by_stem(path: &Path, index: Words) -> PathBuf {
    let stem = path.with_extension("");
    if index.contains(files::name(&stem)) { folder(path).to_owned() } else { stem }
}
