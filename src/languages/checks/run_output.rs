//! What a finished command left behind. It is untrusted, so only plain files are read.

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::{DirEntry, WalkDir};

use crate::base::error::{Context, Result};
use crate::base::files;
use crate::languages;

/// File times advance in ticks of at most this.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// In the output folder: a folder for what tools keep while they work, which is not searched.
pub const CACHES: &str = "vow-caches";
const MAX_REPORT_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub struct RunOutput<'a> {
    pub output: &'a str,
    /// Where it was told to leave files for us.
    pub output_folder: PathBuf,
    /// The tree, on our side of the sandbox and on the command's.
    pub export: &'a Path,
    pub root: &'a Path,
    /// Our side of the folder in which it ran.
    pub folder: PathBuf,
    /// Tells its reports from those that came with the tree. With `None`, the tree is not searched.
    pub since: Option<FileTime>,
}

/// A time by the file system's clock.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileTime(i64, i64);

impl FileTime {
    /// Every change from here on is later.
    pub fn mark(folder: &Path) -> Result<Self> {
        let path = folder.join("mark");
        let mark = fs::write(&path, "").and_then(|()| path.metadata()).writing(&path)?;
        std::thread::sleep(CLOCK_TICK);
        Ok(Self::of_change(&mark))
    }

    /// Unlike the time of modification, this one is not carried over from the checkout.
    pub fn of_change(file: &Metadata) -> Self {
        Self(file.ctime(), file.ctime_nsec())
    }
}

impl RunOutput<'_> {
    /// The reports in the output folder whose names end like this, in name order.
    pub fn reports(&self, ending: &str) -> Vec<String> {
        let mut paths = files::children(&self.output_folder);
        paths.retain(|path| files::name(path).ends_with(ending));
        paths.retain(|path| path.symlink_metadata().is_ok_and(|file| file.is_file()));
        paths.iter().filter_map(|path| files::read_text(path).ok()?).collect()
    }

    /// The wanted files that the run wrote in the output folder or the tree, with their text.
    pub fn written(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(PathBuf, String)> {
        let mut folders = vec![self.output_folder.as_path()];
        if self.since.is_some() {
            folders.push(self.export);
        }
        let mut found = Vec::new();
        for folder in folders {
            let entries = WalkDir::new(folder).follow_root_links(false).sort_by_file_name();
            for entry in entries.into_iter().filter_entry(may_hold_reports).flatten() {
                if is_wanted(files::name(entry.path()))
                    && entry.metadata().is_ok_and(|file| self.is_new_report(&file))
                    && let Ok(Some(text)) = files::read_text(entry.path())
                {
                    found.push((entry.into_path(), text));
                }
            }
        }
        found
    }

    fn is_new_report(&self, file: &Metadata) -> bool {
        let is_new = self.since.is_none_or(|since| FileTime::of_change(file) > since);
        file.is_file() && is_new && file.len() <= MAX_REPORT_BYTES
    }

    /// With the tree's paths counted from where the command ran, as they are on any machine.
    pub fn portable(&self, text: &str) -> String {
        let folder = self.folder.strip_prefix(self.export).unwrap_or(Path::new(""));
        let mut text = text.to_owned();
        for (levels, folder) in folder.ancestors().enumerate() {
            let absolute = self.root.join(folder).join("");
            text = text.replace(&*absolute.to_string_lossy(), &"../".repeat(levels));
        }
        text
    }
}

fn may_hold_reports(entry: &DirEntry) -> bool {
    let path = entry.path();
    !matches!(files::name(path), ".git" | CACHES) && languages::package_folder(path).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_files_that_the_run_wrote_are_read() {
        let scratch = tempfile::tempdir().unwrap();
        let [tree, outside, output_folder] =
            ["tree", "outside", "out"].map(|it| scratch.path().join(it));
        for folder in [&tree, &outside, &output_folder] {
            fs::create_dir(folder).unwrap();
        }
        fs::write(tree.join("old.xml"), "old").unwrap();
        let since = FileTime::mark(scratch.path()).ok();
        fs::write(tree.join("new.xml"), "new").unwrap();
        fs::write(outside.join("secret.xml"), "secret").unwrap();
        std::os::unix::fs::symlink(outside.join("secret.xml"), tree.join("link.xml")).unwrap();
        std::os::unix::fs::symlink(&outside, tree.join("folder")).unwrap();

        let (export, root) = (&tree, &tree);
        let run_output =
            RunOutput { output: "", output_folder, export, root, folder: tree.clone(), since };
        let written = run_output.written(|name| name.ends_with(".xml"));
        assert_eq!(written, [(tree.join("new.xml"), "new".into())]);
    }
}
