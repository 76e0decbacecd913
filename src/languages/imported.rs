//! How to tell that code imports a package which only this machine has. A language whose compiler
//! refuses an undeclared package needs none of this.

use std::path::PathBuf;

use super::checks::Project;
use crate::base::words::Phrases;

pub struct ImportedPackages {
    /// The name under which an import looks for a package. `None` for a relative one, and for the
    /// standard library.
    pub name_in: fn(&str) -> Option<&str>,
    /// By these, a file shows that it may do without a package that it imports.
    pub guards: Phrases,
    /// Where that package is installed, by real paths. Empty if it is not, or if installing what
    /// the project declares would bring it too, or if the project declares nothing at all.
    pub undeclared: fn(&PackageSearch) -> Vec<PathBuf>,
}

pub struct PackageSearch<'a> {
    pub name: &'a str,
    /// Its folder is that of the file with the import.
    pub project: Project<'a>,
    /// Whether any of the tree's files asks for a package, named as its index names it.
    pub is_declared: &'a dyn Fn(&str) -> bool,
    /// Whether the importing file may count on what a declared package brings, given the name by
    /// which that is imported. The product may not count on what only its tools bring.
    pub is_relied_on: &'a dyn Fn(&str) -> bool,
}
