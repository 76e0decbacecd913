//! The temporary folder of one run.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result};
use crate::base::files;

pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("vow-").permissions(Permissions::from_mode(0o700));
        let folder = builder.tempdir().trying_to("make a temporary folder")?.keep();
        let scratch = Self(folder.canonicalize().reading(&folder)?);
        scratch.folder("out")?;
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
        &self.0
    }

    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        fs::create_dir_all(&path).writing(&path)?;
        Ok(path)
    }

    /// Where the command may leave files for us, at the same path on both sides.
    pub fn output_folder(&self) -> PathBuf {
        self.0.join("out")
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
        self.0.join("ports")
    }

    /// Tells a sandbox that never started from a command that failed.
    pub(super) fn started_marker(&self) -> PathBuf {
        self.output_folder().join(".started")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_err() {
            unlock(&self.0);
            let _ = fs::remove_dir_all(&self.0);
        }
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
