//! Where a path really leads, whether or not anything is there yet.

use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// An absolute path without symlinks or `..`. A link to a file that does not exist yet is followed,
/// as a write would follow it.
pub fn resolve(path: &Path) -> PathBuf {
    let (mut resolved, mut links_left) = (PathBuf::new(), MAX_LINKS);
    descend(&mut resolved, path, &mut links_left);
    resolved
}

fn descend(at: &mut PathBuf, path: &Path, links_left: &mut usize) {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(at.pop()),
            name => {
                at.push(name);
                if *links_left > 0
                    && let Ok(target) = at.read_link()
                {
                    *links_left -= 1;
                    at.pop();
                    descend(at, &target, links_left);
                }
            }
        }
    }
}

/// The entry in its real folder, and then what it leads to if it is a symlink.
pub fn spellings(path: &Path) -> Vec<PathBuf> {
    let Some((folder, name)) = path.parent().zip(path.file_name()) else {
        return vec![resolve(path)];
    };
    let entry = resolve(folder).join(name);
    let target = entry.is_symlink().then(|| resolve(&entry));
    [entry].into_iter().chain(target).collect()
}
