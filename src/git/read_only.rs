//! Working where `.git` is read-only, as an agent's sandbox or a container may leave it.

use std::fs;
use std::path::Path;

use rustix::fs::{Access, access};
use walkdir::WalkDir;

use super::Repo;
use super::repo::Cache;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::state::{self, StandIn};

impl Repo {
    /// Gives `work` this repository with a throwaway index, and a throwaway store for new objects.
    pub fn without_writing<T>(&self, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let folder = tempfile::tempdir().trying_to("make a temporary folder")?;
        work(&self.writing_in(folder.path())?)
    }

    /// Itself; or if it cannot be written, one that forgets what it is given when it is dropped.
    pub fn even_if_read_only(self) -> Result<Self> {
        if access(self.common_dir.join("refs"), Access::WRITE_OK).is_ok() {
            return Ok(self);
        }
        let stand_in = StandIn(tempfile::tempdir().trying_to("make a temporary folder")?);
        copy_state(&self.common_dir, &stand_in.common_dir());
        copy_state(&self.git_dir, &stand_in.git_dir());
        let repo = self.writing_in(stand_in.0.path())?;
        Ok(Self { stand_in: Some(stand_in), ..repo })
    }

    pub fn is_read_only(&self) -> bool {
        self.stand_in.is_some()
    }

    fn writing_in(&self, folder: &Path) -> Result<Self> {
        let index = folder.join("index");
        let store = folder.join("objects");
        self.copy_index(&index)?;
        let real_store = self.common_dir.join("objects");
        files::replace(&store.join("info/alternates"), real_store.as_os_str().as_encoded_bytes())?;

        let mut objects = self.objects.clone();
        let handle = gix::odb::at(&store, objects.object_hash()).reading(&store)?;
        objects.objects = gix::OdbHandle::from(handle).with_write_passthrough();
        let mut env = self.env.clone();
        env.vars.insert("GIT_INDEX_FILE".into(), index.into());
        env.vars.insert("GIT_OBJECT_DIRECTORY".into(), store.into());
        Ok(Self {
            env,
            objects,
            git_dir: self.git_dir.clone(),
            common_dir: self.common_dir.clone(),
            work_tree: self.work_tree.clone(),
            cache: Cache::default(),
            stand_in: None,
        })
    }
}

/// Without the copies of bulky files. What another user has kept to themselves is done without.
fn copy_state(git_dir: &Path, into: &Path) {
    let walk = WalkDir::new(state::REPOSITORY_STATE.under(git_dir)).into_iter();
    let bulky = state::COPIES.under(git_dir);
    for entry in walk.filter_entry(|entry| entry.path() != bulky).flatten() {
        let Ok(inside) = entry.path().strip_prefix(git_dir) else { continue };
        let copy = into.join(inside);
        let _ = if entry.file_type().is_dir() {
            fs::create_dir_all(copy)
        } else {
            fs::read(entry.path()).and_then(|content| fs::write(copy, content))
        };
    }
}
