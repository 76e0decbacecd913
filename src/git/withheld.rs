//! The files whose content never enters the object store: credentials, and what the policy excludes.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Leaf, Oid, Patterns, Repo};
use crate::error::Result;

const CREDENTIALS: &str = include_str!("credentials.txt");
/// From an elliptic key to a long RSA key with its certificates.
const KEY_FILE_BYTES: std::ops::Range<u64> = 100..16_384;

pub struct Exclusions([Patterns; 2]);

impl Exclusions {
    /// Apart from the built-in list, so that no pattern of a repository's can undo that.
    pub fn new(further: &[String]) -> Self {
        Self([Patterns::of(CREDENTIALS), Patterns::of(&further.join("\n"))])
    }

    pub fn cover(&self, file: &Path) -> bool {
        self.0.iter().any(|patterns| patterns.cover(file))
    }
}

impl Repo {
    /// `tree` with these files as they are on disk, though none of their content is stored.
    pub fn with_withheld(&self, tree: Oid, paths: &[PathBuf]) -> Result<Oid> {
        let (root, mut files, mut others) = (self.work_tree()?, Vec::new(), Vec::new());
        for path in paths {
            match root.join(path).symlink_metadata() {
                Ok(file) if file.is_file() => files.push((path.clone(), file)),
                _ => others.push(path.clone()),
            }
        }
        let leaves = self.withheld_leaves(tree, files)?;
        self.with_leaves(self.with_files(tree, &others)?, &leaves)
    }

    /// Each file's own blob if git has that already, and else a stand-in.
    pub(super) fn withheld_leaves(
        &self,
        tree: Oid,
        mut files: Vec<(PathBuf, Metadata)>,
    ) -> Result<Vec<(PathBuf, Option<Leaf>)>> {
        let root = self.work_tree()?;
        files.retain(|(path, _)| fs::File::open(root.join(path)).is_ok());
        let blobs = self.hash_files(&[], files.iter().map(|(path, _)| path.as_path()))?;
        let mut leaves = Vec::new();
        for ((path, file), blob) in files.into_iter().zip(blobs) {
            let id = self.blob_for_withheld(blob, &file)?;
            let leaf = Leaf { kind: self.kind_of(tree, &path, &file)?, id };
            leaves.push((path, Some(leaf)));
        }
        Ok(leaves)
    }
}

/// Whether a file of any name is a private key: in PEM or PuTTY's form, or a service account's.
pub(super) fn is_private_key(place: &Path, file: &Metadata) -> bool {
    if !file.is_file() || !KEY_FILE_BYTES.contains(&file.len()) {
        return false;
    }
    let content = fs::read(place).unwrap_or_default();
    let first_line = content.trim_start().lines().next().unwrap_or_default();
    let is_pem = first_line.starts_with(b"-----BEGIN ") && content.contains_str("PRIVATE KEY");
    let is_account = first_line.starts_with(b"{")
        && content.contains_str("\"private_key\"")
        && content.contains_str("PRIVATE KEY-----");
    is_pem || is_account || first_line.starts_with(b"PuTTY-User-Key-File-")
}
