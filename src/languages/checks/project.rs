//! A project: one folder of a tree, with a manifest of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Purpose;
use crate::base::env::Env;
use crate::base::files;
use crate::base::words::Words;
use crate::languages::Files;
use crate::languages::paths::{self, BENCHMARKS, DOCS, EXAMPLES, FIXTURES};
use crate::shell::Makefile;

/// In the order in which make looks for them.
pub const MAKEFILES: Words = Words("GNUmakefile makefile Makefile");
const JUSTFILES: Words = Words("justfile Justfile .justfile");
/// A project in one of these needs a tool of its own, or has yet to be filled in.
const NOT_RUNNABLE: Words = Words("fuzz templates");

#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub tree: &'a dyn Files,
    /// From the repository's root; empty for the root itself.
    pub folder: &'a Path,
    /// The checkout's own path.
    pub checkout: &'a Path,
    /// The checkout's ignored paths, among which lies what is installed.
    pub ignored: &'a [PathBuf],
    pub env: &'a Env,
}

impl Project<'_> {
    /// From the project's folder.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.tree.under(self.folder).iter().filter_map(|path| path.strip_prefix(self.folder).ok())
    }

    pub fn has(&self, file: impl AsRef<Path>) -> bool {
        self.tree.holds(&self.folder.join(file))
    }

    /// The target of its Makefile for this purpose.
    pub fn make_target(&self, purpose: Purpose) -> Option<&'static str> {
        let makefile = self.makefile("make")?.1;
        purpose.script_names().iter().find(|name| makefile.has_goal(name))
    }

    /// The file that `make` or `just` would read, with its name. `None` for another program.
    pub fn makefile(&self, program: &str) -> Option<(&'static str, Makefile)> {
        let names = match program {
            "make" => MAKEFILES,
            "just" => JUSTFILES,
            _ => return None,
        };
        let (name, text) = names.iter().find_map(|name| Some((name, self.read(name)?)))?;
        Some((name, Makefile::parse(&text, program == "make")))
    }

    pub fn read(&self, file: impl AsRef<Path>) -> Option<String> {
        self.tree.read(&self.folder.join(file))
    }
}

/// The folders that hold a file with one of these names, but for samples and fixtures. Each is
/// followed by those inside it.
pub fn project_folders(tree: &dyn Files, is_marker: impl Fn(&str) -> bool) -> BTreeSet<&Path> {
    let marked = tree.paths().iter().filter(|path| is_marker(files::name(path)));
    marked
        .filter(|path| !is_incidental(path) && !paths::is_among_tests(path))
        .filter_map(|path| path.parent())
        .filter(|folder| folder.to_str().is_some())
        .collect()
}

/// Whether a file lies where the repository's own checks are not looked for.
pub fn is_incidental(file: &Path) -> bool {
    paths::is_within_any(file, &[FIXTURES, EXAMPLES, BENCHMARKS, DOCS, NOT_RUNNABLE])
        || paths::is_third_party(file)
}
