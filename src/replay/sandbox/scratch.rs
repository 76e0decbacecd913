//! The temporary folder of one run.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::base::error::{Context, Result};
use crate::base::files;

const PREFIX: &str = "vow-";
/// Made once the folder is locked. If it is there and the lock is free, its run was killed.
const HELD: &str = ".held-by-git-vow";

pub struct Scratch {
    path: PathBuf,
    _lock: File,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        static SWEEP: Once = Once::new();
        SWEEP.call_once(|| sweep(&tempfile::env::temp_dir()));
        Self::new_in(&tempfile::env::temp_dir())
    }

    fn new_in(parent: &Path) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700));
        let folder = builder.tempdir_in(parent).trying_to("make a temporary folder")?.keep();
        let path = folder.canonicalize().reading(&folder)?;
        let lock = File::open(&path).reading(&path)?;
        // Where a file system has no locks, the folder is never swept.
        let is_held = lock.try_lock().is_ok();
        let scratch = Self { path, _lock: lock };
        scratch.folder("out")?;
        if is_held {
            scratch.folder(HELD)?;
        }
        Ok(scratch)
    }

    /// The folder in which they are made, if that has little room left.
    pub fn crowded_folder() -> Option<PathBuf> {
        const ROOMY_BYTES: u64 = 1 << 30;
        let folder = tempfile::env::temp_dir();
        let disk = rustix::fs::statvfs(&folder).ok()?;
        (disk.f_bavail.saturating_mul(disk.f_frsize) < ROOMY_BYTES).then_some(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        fs::create_dir_all(&path).writing(&path)?;
        Ok(path)
    }

    /// Where the command may leave files for us, at the same path on both sides.
    pub fn output_folder(&self) -> PathBuf {
        self.path.join("out")
    }

    /// A file that the command left. Anything but a plain file could lead us out of the sandbox.
    pub fn collect(&self, name: &str) -> Option<String> {
        let path = self.output_folder().join(name);
        if !path.symlink_metadata().ok()?.is_file() {
            return None;
        }
        files::read_text(&path).ok()?
    }

    /// Holds a socket for each port that is carried into the sandbox.
    pub(super) fn relay_folder(&self) -> PathBuf {
        self.path.join("ports")
    }

    /// Tells a sandbox that never started from a command that failed.
    pub(super) fn started_marker(&self) -> PathBuf {
        self.output_folder().join(".started")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// Removes the folders that this user's killed runs have left.
fn sweep(parent: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for path in files::children(parent) {
        if files::name(&path).starts_with(PREFIX)
            && path.symlink_metadata().is_ok_and(|it| it.is_dir() && it.uid() == user)
            && path.join(HELD).exists()
            && let Ok(folder) = File::open(&path)
            && folder.try_lock().is_ok()
        {
            remove(&path);
        }
    }
}

fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() {
        unlock(folder);
        let _ = fs::remove_dir_all(folder);
    }
}

/// Tests leave folders behind that their owner may not write to.
fn unlock(path: &Path) {
    if path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
        let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
        for child in files::children(path) {
            unlock(&child);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_folder_of_a_run_that_is_gone_is_swept() {
        let parent = tempfile::tempdir().unwrap();
        let running = Scratch::new_in(parent.path()).unwrap();
        let [killed, foreign] = ["vow-killed", "vow-notes"].map(|name| parent.path().join(name));
        fs::create_dir_all(killed.join(HELD)).unwrap();
        fs::create_dir_all(foreign.join("out")).unwrap();
        sweep(parent.path());
        assert!(!killed.exists());
        assert!(running.output_folder().exists() && foreign.exists());
    }
}
