//! What a linked worktree takes from the main checkout, where it has installed nothing itself.

use std::path::PathBuf;

use super::Subject;
use crate::base::error::Result;
use crate::base::{files, paths};
use crate::languages::{self, PackageFolder};

/// A folder of packages in the main checkout.
pub(super) struct Borrowed {
    pub kind: &'static PackageFolder,
    pub source: PathBuf,
    /// From the root of either checkout.
    pub path: PathBuf,
}

/// None once the worktree has any of that kind, since two installations do not mix.
pub(super) fn package_folders(subject: Subject) -> Result<Vec<Borrowed>> {
    let Some(main) = paths::main_checkout(subject.repo.work_tree()?) else { return Ok(Vec::new()) };
    let own = &subject.checkout.ignored_paths;
    let tree = subject.repo.files(subject.tree)?;
    let mut borrowed = Vec::new();
    for kind in languages::package_folders() {
        if own.iter().any(|path| path.ends_with(kind.name)) {
            continue;
        }
        for manifest in tree.iter().filter(|file| files::name(&file.path) == kind.manifest) {
            let path = manifest.path.with_file_name(kind.name);
            let source = main.join(&path);
            if source.is_dir() {
                borrowed.push(Borrowed { kind, source, path });
            }
        }
    }
    Ok(borrowed)
}
