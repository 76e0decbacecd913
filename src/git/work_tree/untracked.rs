//! The untracked files that belong in no tree, though nobody thought to ignore them.

use std::path::{Path, PathBuf};

use crate::base::files;
use crate::languages;
use crate::redact::credentials;

/// A larger file is data, and would take too long to read at every change.
const MAX_BYTES: u64 = 64 << 20;

/// Made once for all the untracked paths of a checkout.
pub struct UntrackedFilter<'a> {
    root: &'a Path,
    generated_folders: Vec<&'static str>,
    /// Files that mark their folder as made by a tool.
    markers: Vec<&'static str>,
}

impl<'a> UntrackedFilter<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self {
            root,
            generated_folders: languages::listed(|it| it.generated.folders).collect(),
            markers: languages::listed(|it| it.generated.markers).chain(["CACHEDIR.TAG"]).collect(),
        }
    }

    /// The path, or the folder around it, if that does not belong in a tree.
    pub fn unfit(
        &self,
        path: &Path,
        mut holds_tracked: impl FnMut(&Path) -> bool,
    ) -> Option<PathBuf> {
        if let Some(folder) = self.generated_folder(path)
            && folder != Path::new("")
            && !holds_tracked(folder)
        {
            return Some(folder.components().collect());
        }
        let place = self.root.join(path);
        let file = place.symlink_metadata().ok()?;
        // Git lists a folder only when it is a repository of its own, and a device when an agent's
        // sandbox has mounted one over a name that it guards.
        let is_unfit = !(file.is_file() || file.is_symlink())
            || file.len() > MAX_BYTES
            || credentials::has_secret_content(&place, &file);
        is_unfit.then(|| path.components().collect())
    }

    fn generated_folder<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let named = path.ancestors().filter(|it| self.generated_folders.contains(&files::name(it)));
        match named.last() {
            Some(outermost) => Some(outermost),
            None if self.markers.contains(&files::name(path)) => path.parent(),
            None => None,
        }
    }
}
