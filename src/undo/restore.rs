//! Putting a snapshot's files back. Nothing is overwritten that another snapshot does not hold.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Snapshot;
use crate::authorship::Watch;
use crate::error::{Context, Error, Result};
use crate::git::{ChangedLeaf, Leaf, Oid, Repo};

#[derive(Debug, Default, Serialize)]
pub struct Restored {
    pub snapshot: u32,
    /// The snapshot of what was there before. `None` if there was nothing to change.
    pub undo: Option<u32>,
    pub written: Vec<String>,
    pub removed: Vec<String>,
    /// Where something that no snapshot holds is in the way.
    pub left_alone: Vec<String>,
    /// The commit that the snapshot was taken on, if the checkout has since left it.
    pub other_commit: Option<Oid>,
}

/// Only what is `within` those paths, from the checkout's root, if there are any.
pub fn restore(watch: &mut Watch, snapshot: &Snapshot, within: &[PathBuf]) -> Result<Restored> {
    let (repo, root) = (watch.repo, watch.repo.work_tree()?);
    watch.find_overlooked()?;
    let current = watch.scan()?;
    for path in within.iter().filter(|path| root.join(path).symlink_metadata().is_err()) {
        if !repo.holds(snapshot.tree, path)? {
            return Err(Error::new(format!("snapshot {} has no {}", snapshot.id, path.display()))
                .hint(format!("see what differs with: git vow snapshots diff {}", snapshot.id)));
        }
    }
    let mut differences = repo.changed_leaves(current, snapshot.tree)?;
    differences.retain(|ChangedLeaf { path, old, new }| {
        let is_wanted = within.is_empty() || within.iter().any(|it| path.starts_with(it));
        let is_submodule = old.iter().chain(new).copied().any(Leaf::is_submodule);
        is_wanted && !is_submodule && !watch.exclusions.cover(path)
    });
    let head = repo.target_of("HEAD")?;
    let other_commit = snapshot.head.filter(|_| snapshot.head != head);
    let mut restored = Restored { snapshot: snapshot.id, other_commit, ..Restored::default() };
    if differences.is_empty() {
        return watch.save().map(|()| restored);
    }
    let occasion = format!("before restoring {}", snapshot.id);
    restored.undo = Some(super::add(watch, current, None, &occasion)?);
    watch.save()?;
    put_back(repo, snapshot.tree, &differences, &mut restored)?;
    watch.look_at_restored()?;
    watch.save().map(|()| restored)
}

/// Removals come first, since they can make room for a file or a folder of the same name.
fn put_back(
    repo: &Repo,
    tree: Oid,
    differences: &[ChangedLeaf],
    restored: &mut Restored,
) -> Result<()> {
    let root = repo.work_tree()?;
    // A file that cannot be read is in the snapshot as it was committed, not as it is.
    let is_saved = |difference: &ChangedLeaf| {
        let place = root.join(&difference.path);
        difference.old.is_some() && (place.is_symlink() || fs::File::open(place).is_ok())
    };
    let name = |path: &Path| path.to_string_lossy().into_owned();
    for removal in differences.iter().filter(|it| it.new.is_none()) {
        if is_saved(removal) {
            remove(root, &removal.path)?;
            restored.removed.push(name(&removal.path));
        } else {
            restored.left_alone.push(name(&removal.path));
        }
    }
    let mut written = Vec::new();
    for write in differences.iter().filter(|it| it.new.is_some()) {
        if is_saved(write) || is_vacant(root, &write.path) {
            written.push(write.path.as_path());
            restored.written.push(name(&write.path));
        } else {
            restored.left_alone.push(name(&write.path));
        }
    }
    repo.write_files(tree, &written)
}

/// With the folders that this leaves empty.
fn remove(root: &Path, path: &Path) -> Result<()> {
    fs::remove_file(root.join(path)).writing(path)?;
    let folders = path.ancestors().skip(1).filter(|it| *it != Path::new(""));
    let _ = folders.map(|it| root.join(it)).try_for_each(fs::remove_dir);
    Ok(())
}

/// Whether nothing is at a path, and only folders lead to it.
fn is_vacant(root: &Path, path: &Path) -> bool {
    path.ancestors().all(|it| match root.join(it).symlink_metadata() {
        Ok(found) => found.is_dir() && it != path,
        Err(_) => true,
    })
}
