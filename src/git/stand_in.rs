//! Small blobs that take a file's place in a tree, and change when it does.

use std::fmt::Display;
use std::fs::{File, Metadata};
use std::io::Read;
use std::path::Path;

use super::{MAX_TEXT_BYTES, Oid, Repo};
use crate::error::Result;

const HEADING: &str = "git-vow keeps this file's content out of git.\n";
const LONGEST_STAND_IN: u64 = 256;
/// Binary files neither compress nor have lines to follow, so less of one is too much.
pub(super) const MAX_BINARY_BYTES: u64 = 1 << 20;
/// How far git looks to tell whether a file is binary.
const SNIFFED_BYTES: u64 = 8000;

impl Repo {
    pub fn is_stand_in(&self, blob: Oid) -> bool {
        self.stand_in_text(blob).is_some()
    }

    pub(super) fn store_stand_in(&self, reason: &str, version: impl Display) -> Result<Oid> {
        self.store_file(format!("{HEADING}{reason} {version}\n").as_bytes())
    }

    /// For a bulky file with this content: its own blob if git has that already.
    pub(super) fn blob_for_bulky(&self, content: Oid) -> Result<Oid> {
        if self.has(content) { Ok(content) } else { self.store_stand_in("bulky", content) }
    }

    /// The content that a bulky file's stand-in stands for.
    pub(super) fn bulky_content(&self, blob: Oid) -> Option<Oid> {
        Oid::parse(self.stand_in_text(blob)?.strip_prefix(b"bulky ")?).ok()
    }

    fn stand_in_text(&self, blob: Oid) -> Option<Vec<u8>> {
        self.stored_size(blob).filter(|&size| size <= LONGEST_STAND_IN)?;
        Some(self.stored_blob(blob)?.strip_prefix(HEADING.as_bytes())?.to_vec())
    }

    /// Whether each version of a file would cost too much as an object, which only `git gc` can
    /// take back. What a filter such as LFS makes of one is small.
    pub(super) fn is_bulky(&self, path: &Path, file: &Metadata) -> Result<bool> {
        if !file.is_file() || file.len() <= MAX_BINARY_BYTES {
            return Ok(false);
        }
        let Ok(opened) = File::open(self.work_tree()?.join(path)) else { return Ok(false) };
        let mut start = Vec::new();
        let is_binary =
            opened.take(SNIFFED_BYTES).read_to_end(&mut start).is_ok_and(|_| start.contains(&0));
        Ok((is_binary || file.len() > MAX_TEXT_BYTES) && !self.has_attribute(path, &["filter="])?)
    }
}
