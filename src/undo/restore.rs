//! Putting a snapshot's files back. Nothing is overwritten that another snapshot does not hold.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Snapshot;
use crate::authorship::Watch;
use crate::error::{Context, Error, Result};
use crate::git::{ChangedLeaf, Leaf};

#[derive(Debug, Default, Serialize)]
pub struct Restored {
    pub snapshot: u32,
    /// The snapshot of what was there before. `None` if there was nothing to change.
    pub undo: Option<u32>,
    pub written: Vec<String>,
    pub removed: Vec<String>,
    /// Where something that no snapshot holds is in the way.
    pub left_alone: Vec<String>,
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
    let mut restored = Restored { snapshot: snapshot.id, ..Restored::default() };
    if differences.is_empty() {
        return watch.save().map(|()| restored);
    }
    let occasion = format!("before restoring {}", snapshot.id);
    restored.undo = Some(super::add(watch, current, None, &occasion)?);
    watch.save()?;

    // A file that cannot be read is in the tree as it was committed, not as it is.
    let is_saved = |it: &&ChangedLeaf| {
        let place = root.join(&it.path);
        it.old.is_some() && (place.is_symlink() || fs::File::open(place).is_ok())
    };
    let saved: BTreeSet<_> =
        differences.iter().filter(is_saved).map(|it| it.path.as_path()).collect();
    let mut written = Vec::new();
    let (removals, writes): (Vec<_>, Vec<_>) = differences.iter().partition(|it| it.new.is_none());
    for ChangedLeaf { path, new, .. } in removals.into_iter().chain(writes) {
        let name = path.to_string_lossy().into_owned();
        match (saved.contains(path.as_path()), new) {
            (true, None) => remove(root, path).map(|()| restored.removed.push(name))?,
            (is_saved, Some(_)) if is_saved || is_vacant(root, path) => {
                written.push(path.as_path());
                restored.written.push(name);
            }
            _ => restored.left_alone.push(name),
        }
    }
    repo.write_files(snapshot.tree, &written)?;
    watch.look_at_restored()?;
    watch.save().map(|()| restored)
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
