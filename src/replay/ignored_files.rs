//! Ways to put the checkout's files around a tree without a mount.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::files;
use crate::languages;
use crate::replay::sandbox::View;

/// An ignored path up to this size is copied, which needs no mount and leaves it writable.
const COPY_LIMIT_BYTES: u64 = 4 << 20;
const COPY_LIMIT_FILES: usize = 200;

/// Never worth having: a repository, or what a tool could trust though it is stale. The path is
/// the real one.
pub fn is_left_behind(path: &Path) -> bool {
    let name = files::name(path);
    name == ".git" || languages::is_listed(name, |it| it.generated.stale_caches) || is_rebuilt(path)
}

pub fn is_rebuilt(path: &Path) -> bool {
    languages::all().any(|language| (language.installed.is_rebuilt)(path))
}

/// Whether a replay gets a copy of it, and not the checkout's own.
pub fn is_copied(path: &Path, has_overlays: bool) -> bool {
    path.is_symlink()
        || languages::all().any(|language| (language.installed.holds_reports)(path))
        || (!has_overlays && languages::is_marked(path, |it| it.installed.writable_markers))
        || is_small(path)
}

/// Keeps relative paths such as `../library` working from the temporary folder.
pub fn link_neighbours(checkout: &Path, export: &Path, view: &View) -> io::Result<()> {
    for (real, mirror) in checkout.ancestors().zip(export.ancestors()).skip(1) {
        for neighbour in files::children(real) {
            if !checkout.starts_with(&neighbour) && view.opens_part_of(&neighbour) {
                view.mirror(&neighbour, &mirror.join(neighbour.file_name().unwrap_or_default()))?;
            }
        }
    }
    Ok(())
}

/// An environment never counts as small: its scripts name it by its own path.
pub fn is_small(path: &Path) -> bool {
    let entries = WalkDir::new(path).into_iter().flatten().take(COPY_LIMIT_FILES + 1);
    let sizes: Vec<_> = entries.map(|entry| entry.metadata().map_or(0, |it| it.len())).collect();
    let fits = sizes.len() <= COPY_LIMIT_FILES && sizes.iter().sum::<u64>() <= COPY_LIMIT_BYTES;
    fits && !languages::is_environment(path)
}

/// Passes over what vanishes or cannot be read: these files are the user's, and in use.
pub fn copy(source: &Path, target: &Path) -> io::Result<()> {
    let walk = WalkDir::new(source).follow_root_links(false).into_iter();
    for entry in walk.filter_entry(|entry| !is_left_behind(entry.path())).flatten() {
        let inside = entry.path().strip_prefix(source).unwrap_or(entry.path());
        let destination: PathBuf = target.join(inside).components().collect();
        if entry.file_type().is_dir() {
            fs::create_dir(destination)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, destination)?;
        } else if entry.file_type().is_file()
            && let Ok(mut original) = File::open(entry.path())
        {
            let metadata = original.metadata()?;
            let mut copy = File::create_new(destination)?;
            io::copy(&mut original, &mut copy)?;
            copy.set_permissions(metadata.permissions())?;
            copy.set_modified(metadata.modified()?)?;
        }
    }
    Ok(())
}
