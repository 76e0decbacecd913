//! Changes to files, worked out in full before any is made.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use super::names::RECEIPT;
use crate::base::error::{Context, Error, Result};
use crate::base::{files, paths};

pub const PLAIN: u32 = 0o644;
pub const PRIVATE: u32 = 0o600;
pub const EXECUTABLE: u32 = 0o755;

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub content: Vec<u8>,
    pub mode: u32,
}

#[derive(Clone, Debug)]
pub struct PlannedChange {
    pub path: PathBuf,
    pub before: Option<File>,
    pub after: Option<File>,
    pub purpose: String,
    /// Whether the whole file is ours, and not one of the user's that we edit.
    pub is_ours: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    WriteReceipt,
    WriteOurs,
    EditTheirs,
    RemoveOurs,
    RemoveReceipt,
}

/// The file system as it will be. Later steps of planning read what earlier ones wrote.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    changes: Vec<PlannedChange>,
    /// Removed at the end, if nothing is left in them.
    pub(super) folders_to_prune: Vec<PathBuf>,
    /// What the person should know, or has still to do.
    pub remarks: Vec<String>,
}

impl Plan {
    /// In an order that is safe to stop in: no setting ever names a script that is not there,
    /// and the receipt outlasts all that it accounts for.
    pub fn changes(&self) -> Vec<&PlannedChange> {
        let mut changes: Vec<_> = self.changes.iter().filter(|it| it.before != it.after).collect();
        changes.sort_by_key(|it| it.phase());
        changes
    }

    pub fn apply(&self) -> Result<()> {
        let changes = self.changes();
        for change in &changes {
            if on_disk(&change.path)? != change.before {
                return Err(Error::new("nothing was changed")
                    .because(format!("{} was edited in the meantime", change.path.display()))
                    .hint("run this again"));
            }
            change.check_access()?;
        }
        let half_done = "mend this and run it again, or undo the rest with: git vow uninstall";
        for change in &changes {
            change.apply().map_err(|error| error.hint(half_done))?;
        }
        for folder in &self.folders_to_prune {
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    pub(super) fn file(&self, path: &Path) -> Result<Option<File>> {
        let resolved = real_path(path);
        match self.changes.iter().find(|it| it.path == path || it.path == resolved) {
            Some(change) => Ok(change.after.clone()),
            None => on_disk(path),
        }
    }

    /// Empty if there is no such file.
    pub(super) fn content(&self, path: &Path) -> Result<Vec<u8>> {
        Ok(self.file(path)?.map(|file| file.content).unwrap_or_default())
    }

    /// Writes a file of our own.
    pub(super) fn place(
        &mut self,
        path: &Path,
        text: &str,
        mode: u32,
        purpose: &str,
    ) -> Result<()> {
        self.place_file(path, File { content: text.into(), mode }, purpose)
    }

    pub(super) fn place_file(&mut self, path: &Path, file: File, purpose: &str) -> Result<()> {
        self.set(path.into(), Some(file), purpose, true)
    }

    /// Saves someone's file under another name, before ours takes its place.
    pub(super) fn keep_copy(&mut self, path: &Path, file: File) -> Result<()> {
        self.set(path.into(), Some(file), "another tool's hook", true)
    }

    /// Removes a file of our own.
    pub(super) fn discard(&mut self, path: &Path, purpose: &str) -> Result<()> {
        self.set(path.into(), None, purpose, true)
    }

    /// Sets or removes a file of the user's, behind any link that leads to it.
    pub(super) fn put(&mut self, path: &Path, file: Option<File>, purpose: &str) -> Result<()> {
        self.set(real_path(path), file, purpose, false)
    }

    /// Gives a file of the user's new content and keeps its mode. No file is made to be empty.
    pub(super) fn edit(&mut self, path: &Path, content: Vec<u8>, purpose: &str) -> Result<()> {
        if self.content(path)? == content {
            return Ok(());
        }
        let mode = self.file(path)?.map_or(PLAIN, |file| file.mode);
        self.put(path, Some(File { content, mode }), purpose)
    }

    /// As [`Self::edit`], for a file that has to be text. A byte-order mark stays.
    pub(super) fn edit_text(
        &mut self,
        path: &Path,
        purpose: &str,
        edit: impl FnOnce(&str) -> Result<String>,
    ) -> Result<()> {
        let text = String::from_utf8(self.content(path)?).map_err(|_| {
            Error::new(format!("{} is not UTF-8, so nothing was changed", path.display()))
                .hint("save it as UTF-8 and run this again")
        })?;
        let body = text.trim_start_matches('\u{feff}');
        let mark = &text[..text.len() - body.len()];
        self.edit(path, [mark, &edit(body)?].concat().into(), purpose)
    }

    fn set(
        &mut self,
        path: PathBuf,
        after: Option<File>,
        purpose: &str,
        is_ours: bool,
    ) -> Result<()> {
        let before = match self.changes.iter().position(|it| it.path == path) {
            Some(earlier) => self.changes.remove(earlier).before,
            None => on_disk(&path)?,
        };
        self.changes.push(PlannedChange { path, before, after, purpose: purpose.into(), is_ours });
        Ok(())
    }
}

impl PlannedChange {
    fn phase(&self) -> Phase {
        let is_receipt = files::name(&self.path) == RECEIPT;
        if !self.is_ours {
            return Phase::EditTheirs;
        }
        match self.after {
            Some(_) if is_receipt => Phase::WriteReceipt,
            Some(_) => Phase::WriteOurs,
            None if is_receipt => Phase::RemoveReceipt,
            None => Phase::RemoveOurs,
        }
    }

    /// A file that another tool manages often lies in a read-only store.
    fn check_access(&self) -> Result<()> {
        let folder = nearest_folder(&self.path);
        access(folder, Access::WRITE_OK).map_err(|why| {
            Error::new(format!("{} cannot be written, so nothing was changed", self.path.display()))
                .because(format!("{}: {why}", folder.display()))
                .hint("make that folder writable, or leave the file out with --repo or --agent")
        })
    }

    fn apply(&self) -> Result<()> {
        let path = &self.path;
        let Some(file) = &self.after else { return fs::remove_file(path).writing(path) };
        let draft = files::draft(path, &file.content)?;
        draft.as_file().set_permissions(Permissions::from_mode(file.mode)).writing(path)?;
        draft.into_temp_path().persist(path).writing(path)
    }
}

pub(super) fn is_writable(path: &Path) -> bool {
    let folder = nearest_folder(path);
    folder.is_dir() && access(folder, Access::WRITE_OK).is_ok()
}

/// The one in which something has to be made, for a file to be written at `path`.
fn nearest_folder(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|it| it.exists()).unwrap_or(path)
}

fn on_disk(path: &Path) -> Result<Option<File>> {
    let metadata = match path.metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        metadata => metadata.reading(path)?,
    };
    if !metadata.is_file() {
        return Err("it is not a regular file").reading(path);
    }
    let mode = metadata.permissions().mode() & 0o7777;
    Ok(Some(File { content: fs::read(path).reading(path)?, mode }))
}

/// With every link followed. A variable may have given the path from the current folder.
pub(super) fn real_path(path: &Path) -> PathBuf {
    std::path::absolute(path).map_or_else(|_| path.into(), |path| paths::resolve(&path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_goes_through_a_link_and_keeps_the_mode_and_the_mark() {
        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("link"), folder.path().join("target"));
        files::replace(&target, "\u{feff}a".as_bytes()).unwrap();
        std::os::unix::fs::symlink("target", &link).unwrap();
        let mut plan = Plan::default();
        for _ in 0..2 {
            plan.edit_text(&link, "", |text| Ok(format!("<{text}>"))).unwrap();
        }
        plan.apply().unwrap();
        assert!(link.is_symlink());
        let expected = File { content: "\u{feff}<<a>>".into(), mode: PRIVATE };
        assert_eq!(on_disk(&target).unwrap(), Some(expected));
    }

    #[test]
    fn a_file_that_changed_since_the_plan_stops_all_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, theirs) = (folder.path().join("ours"), folder.path().join("theirs"));
        let mut plan = Plan::default();
        plan.place(&ours, "a", PLAIN, "").unwrap();
        plan.edit(&theirs, "b".into(), "").unwrap();
        fs::write(&theirs, "meanwhile").unwrap();
        assert!(plan.apply().is_err() && !ours.exists());
    }
}
