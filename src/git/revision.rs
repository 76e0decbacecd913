//! How trees and the checkout differ, and a file that is kept under a ref of its own.

use std::fmt::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{Oid, Repo, items, path_of};
use crate::error::{Context, Result};
use crate::text;

/// A file or a folder that is not the same in two trees.
#[derive(Clone, Debug)]
pub struct Difference {
    pub path: PathBuf,
    /// A plain file in both, of which only the content differs.
    pub is_edit: bool,
    pub is_folder: bool,
}

impl Repo {
    /// A folder counts only if it comes or goes.
    pub fn differences(&self, from: Oid, to: Oid) -> Result<Vec<Difference>> {
        const FOLDER: &[u8] = b"040000";
        let mut git = self.git(["diff-tree", "-r", "-t", "-z", "--ignore-submodules=none"]);
        let listing = git.args([from.to_string(), to.to_string()]).bytes()?;
        let fields: Vec<_> = items(&listing).collect();
        let difference = |entry: &[&[u8]]| {
            let (old, new) = (entry[0].get(1..7)?, entry[0].get(8..14)?);
            let (is_edit, is_folder) =
                (old == new && old.starts_with(b"100"), old == FOLDER || new == FOLDER);
            let path = path_of(entry[1]);
            (!is_folder || old != new).then_some(Difference { path, is_edit, is_folder })
        };
        Ok(fields.chunks_exact(2).filter_map(difference).collect())
    }

    /// From one scan: a digest that stays the same only while a snapshot would, unless
    /// [`Self::overlooks_files`]. `None` if a submodule or a nested repository has changes.
    pub fn checkout_digest(&self) -> Result<Option<String>> {
        let root = self.work_tree()?;
        let mut git = self.git(["--no-optional-locks", "status", "--porcelain", "-z"]);
        git.args(["-uall", "--ignored=matching", "--no-renames", "--ignore-submodules=none"]);
        let status = git.bytes()?;
        let changed = items(&status).filter(|entry| !entry.starts_with(b"!!"));
        let changed = changed.filter_map(|entry| Some(root.join(path_of(entry.get(3..)?))));
        let mut facts = format!("{:?} {}", self.reference("HEAD")?, text::digest(&status));
        for path in changed.chain([self.git_dir.join("index")]) {
            match path.symlink_metadata() {
                Ok(it) if it.is_dir() => return Ok(None),
                Ok(it) => {
                    _ = write!(facts, "{:?}", (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
                }
                Err(_) => facts.push('-'),
            }
        }
        Ok(Some(text::digest(facts)))
    }

    /// Whether the index tells git not to look at some file.
    pub fn overlooks_files(&self) -> Result<bool> {
        Ok(items(&self.git(["ls-files", "-z", "-v"]).bytes()?).any(|entry| entry[0] != b'H'))
    }

    pub fn is_bisecting(&self) -> bool {
        self.git_dir.join("BISECT_LOG").exists()
    }

    /// Where a ref with this full name points.
    pub fn target_of(&self, name: &str) -> Result<Option<Oid>> {
        self.reference(name)
    }

    /// A file in a commit that [`Self::commit_lone_file`] made. A blob is taken to be the file.
    pub fn lone_file(&self, holder: Oid, name: &str) -> Result<String> {
        match self.find_commit(holder)? {
            Some(commit) => Ok(self.read_file(commit.tree, Path::new(name))?.unwrap_or_default()),
            None => Ok(text::decode(&self.blob(holder)?)),
        }
    }

    /// Moves a ref from `old` to a new commit that holds only this file.
    pub fn commit_lone_file(
        &self,
        reference: &str,
        old: Option<Oid>,
        name: &str,
        content: &str,
    ) -> Result<()> {
        let blob = self.objects.write_blob(content).writing(Path::new(reference))?.detach();
        let entry = format!("100644 blob {blob}\t{name}\n");
        let tree = self.git(["mktree"]).input(entry.into()).oid()?;
        let mut git = self.git(["-c", "user.name=git-vow", "-c", "user.email=git-vow@localhost"]);
        git.args([
            "commit-tree",
            "--no-gpg-sign",
            "-m",
            &format!("Edit {name}"),
            &tree.to_string(),
        ]);
        if let Some(parent) = old.map(|id| self.find_commit(id)).transpose()?.flatten() {
            git.args(["-p", &parent.id.to_string()]);
        }
        let (new, old) = (git.oid()?.to_string(), old.map(String::from).unwrap_or_default());
        self.git(["update-ref", reference, &new, &old]).run()
    }
}
