//! Folders that a build tool has configured, which hold the checkout's path and its objects.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::words::Words;
use crate::languages;

/// Deep enough for `cpp/out/build/debug`.
const MAX_DEPTH: usize = 4;

pub struct BuildSystem {
    /// The file that a source folder has.
    pub manifest: &'static str,
    /// The programs that work in a configured folder.
    pub programs: Words,
    /// The source folder and the build folder that a real folder was configured with, if it was.
    pub configured_with: fn(&Path) -> Option<(PathBuf, PathBuf)>,
    /// Whether a path from a build folder holds what was fetched, and not what was built.
    pub is_fetched: fn(&Path) -> bool,
    /// What its tools write among the sources, where those are the build folder too.
    pub products_among_sources: Words,
    /// Commands that configure the folder as the checkout's is, given the path of the tree that
    /// they run on. Unless the check's line will do so, the last of them builds it.
    pub rebuild: fn(&BuildFolder, &Path, &str) -> Vec<Vec<String>>,
}

pub struct BuildFolder {
    /// Both are from the repository's root.
    pub folder: PathBuf,
    pub source: PathBuf,
    /// The folder in the checkout.
    pub real: PathBuf,
    /// Where the checkout lay when the folder was configured.
    pub configured_at: PathBuf,
}

impl BuildSystem {
    /// Those whose sources are in the checkout, the latest first.
    pub fn folders_in(&self, checkout: &Path) -> Vec<BuildFolder> {
        let mut found = Vec::new();
        let walk = WalkDir::new(checkout).max_depth(MAX_DEPTH).sort_by_file_name();
        let mut walk = walk.into_iter().filter_entry(may_hold_a_build);
        while let Some(entry) = walk.next() {
            if let Some(folder) = entry.ok().and_then(|it| self.folder_at(it.path(), checkout)) {
                if folder.folder != folder.source {
                    walk.skip_current_dir();
                }
                found.push(folder);
            }
        }
        found.sort_by_cached_key(|it| {
            std::cmp::Reverse(it.real.metadata().and_then(|it| it.modified()).ok())
        });
        found
    }

    fn folder_at(&self, real: &Path, checkout: &Path) -> Option<BuildFolder> {
        let (source, built_in) = (self.configured_with)(real)?;
        let folder = real.strip_prefix(checkout).ok()?;
        let configured_at = built_in.ancestors().nth(folder.iter().count())?;
        Some(BuildFolder {
            folder: folder.to_owned(),
            source: source.strip_prefix(configured_at).ok()?.to_owned(),
            real: real.to_owned(),
            configured_at: configured_at.to_owned(),
        })
    }
}

impl BuildFolder {
    /// A setting of it, with the checkout's paths leading into the tree at `root`.
    pub fn moved(&self, setting: &str, root: &Path) -> String {
        let (old, new) = (self.configured_at.to_string_lossy(), root.to_string_lossy());
        match setting.strip_suffix(&*old) {
            Some(start) => format!("{start}{new}"),
            None => setting.replace(&format!("{old}/"), &format!("{new}/")),
        }
    }
}

fn may_hold_a_build(entry: &DirEntry) -> bool {
    let path = entry.path();
    let is_foreign = || {
        path.ends_with(".git")
            || path.join(".git").exists()
            || languages::package_folder(path).is_some()
            || languages::is_environment(path)
    };
    entry.depth() == 0 || (entry.file_type().is_dir() && !is_foreign())
}
