//! What a run is to do without, of all that the checkout has around its tree.

pub(super) mod mounts;

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Fingerprint;
use super::ignored_files::{copy, is_left_behind, is_small};
use crate::base::{files, text};

const NO_FILE: &str = ".git-vow-has-no-such-file";

#[derive(Clone, Default)]
pub struct Omissions {
    /// By its real path, each file or folder that is to be absent, or to have another content.
    pub files: BTreeMap<PathBuf, Option<Vec<u8>>>,
    /// From the root, the submodules that are to be as they were committed.
    pub submodules: BTreeSet<PathBuf>,
}

impl Omissions {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.submodules.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        self.files.extend(other.files.clone());
        self.submodules.extend(other.submodules.iter().cloned());
    }

    /// One that lays the same folders out in the same way, and leaves nothing out of them.
    pub fn control(&self) -> Self {
        let files = self.files.keys().map(|file| (file.with_file_name(NO_FILE), None));
        Self { files: files.collect(), submodules: BTreeSet::new() }
    }

    pub fn is_a_control(&self) -> bool {
        self.files.keys().any(|file| file.ends_with(NO_FILE))
    }

    pub fn digest(&self) -> String {
        let mut fingerprint = Fingerprint::default();
        for (path, content) in &self.files {
            fingerprint.add(path);
            fingerprint.add_list(content.as_ref().map(text::digest));
        }
        fingerprint.add_list(&self.submodules);
        fingerprint.digest()
    }
}

/// To omit this leaves the folder whole, as one of links in which a run can write.
pub(super) fn nothing_in(folder: &Path) -> PathBuf {
    folder.join(NO_FILE)
}

/// Removes a path from an export, or gives it another content. No write goes through a link.
pub(super) fn apply(export: &Path, path: &Path, content: Option<&[u8]>) -> io::Result<()> {
    let mut target = export.to_owned();
    for name in path {
        if target != export && target.is_symlink() {
            open_up(&target)?;
        }
        target.push(name);
    }
    let permissions = target.metadata().map(|it| it.permissions());
    remove(&target)?;
    if let (Some(content), Ok(permissions)) = (content, permissions) {
        fs::write(&target, content)?;
        fs::set_permissions(&target, permissions)?;
    }
    Ok(())
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(it) if it.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Makes a folder of a link to one. A loader follows a file's link and goes on from there, so only
/// the folders in a large one stay links.
fn open_up(link: &Path) -> io::Result<()> {
    let source = link.canonicalize()?;
    fs::remove_file(link)?;
    if is_small(&source) {
        return copy(&source, link);
    }
    fs::create_dir(link)?;
    for child in files::children(&source).iter().filter(|it| !is_left_behind(it)) {
        let target = link.join(child.file_name().unwrap_or_default());
        if child.is_file() && is_small(child) {
            copy(child, &target)?;
        } else {
            symlink(child, target)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    #[test]
    fn what_lies_behind_a_link_is_left_as_it_is() {
        let project = Project::new(
            "mkdir -p real/a real/b export; echo new > real/a/f; echo 1 > real/b/g
            (cd real; seq 300 | xargs touch); ln -s \"$PWD/real\" export/packages",
        );
        let export = project.env.cwd.join("export");
        apply(&export, "packages/a/f".as_ref(), Some(b"old\n")).unwrap();
        apply(&export, "packages/b".as_ref(), None).unwrap();
        assert_eq!(project.sh("cat export/packages/a/f real/a/f real/b/g"), "old\nnew\n1\n");
        assert!(export.join("packages/300").exists() && !export.join("packages/b").exists());
    }
}
