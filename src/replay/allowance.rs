//! Keeps the cost of a replay from following the number and the size of the ignored files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::sandbox::{Access, View};
use crate::languages;

/// A smaller file costs about as much to copy as to link.
const MIN_BYTES: u64 = 64 << 10;
const MAX_COPIED_BYTES: u64 = 32 << 20;
/// Each makes bubblewrap slower, and a few thousand stop it.
const MAX_MOUNTS: usize = 64;

/// What has been spent on files of data. Beyond it they are read-only, and then links.
#[derive(Default)]
pub(super) struct Allowance {
    copied_bytes: u64,
    mounts: usize,
}

impl Allowance {
    pub fn take_copy(&mut self, source: &Path) -> bool {
        let Some(bytes) = size_of_data(source) else { return true };
        self.copied_bytes += bytes;
        self.copied_bytes <= MAX_COPIED_BYTES
    }

    pub fn take_mount(&mut self, source: &Path) -> bool {
        if size_of_data(source).is_none() {
            return true;
        }
        self.mounts += 1;
        self.mounts <= MAX_MOUNTS
    }
}

/// Shows the checkout at another path for the links to lead to, read-only and without its repository.
pub(super) fn lend(checkout: &Path, scratch: &Path, view: &mut View) -> io::Result<PathBuf> {
    let lent = scratch.join("lent");
    if !view.has_rule(&lent) {
        view.set(&lent, Access::Borrowed(checkout.to_owned()));
        if checkout.join(".git").is_dir() {
            // A back end tells a folder from a file by what is there on our side.
            fs::create_dir_all(lent.join(".git"))?;
            view.set(lent.join(".git"), Access::Hidden);
        }
    }
    Ok(lent)
}

/// Code is never a link, since a loader would follow it and go on in the checkout.
fn size_of_data(source: &Path) -> Option<u64> {
    let file = source.symlink_metadata().ok()?;
    let is_data = file.is_file() && file.len() >= MIN_BYTES && languages::of_file(source).is_none();
    is_data.then_some(file.len())
}
