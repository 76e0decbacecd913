//! What a finished command left behind. It is untrusted, so only plain files are read.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::{DirEntry, WalkDir};

use crate::base::error::{Context, Result};
use crate::base::{files, text};
use crate::languages;
use crate::languages::reports::{Results, journal, junit};

/// File times advance in ticks of at most this.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// In the output folder: a folder for what tools keep while they work, which is not searched.
pub const CACHES: &str = "vow-caches";
/// In the output folder: copies of the reports that were written to an overlay.
const RESCUED: &str = "rescued";
const MAX_REPORT_MIB: u64 = 256;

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
        paths
            .iter()
            .filter_map(|path| files::read_text_within(path, MAX_REPORT_MIB).ok()?)
            .collect()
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
                    && let Ok(Some(text)) = files::read_text_within(entry.path(), MAX_REPORT_MIB)
                {
                    found.push((entry.into_path(), text));
                }
            }
        }
        found
    }

    /// The JUnit XML that the run wrote, of which `is_wanted` is shown the path and the text.
    pub fn junit(
        &self,
        is_wanted: impl Fn(&Path, &str) -> bool,
        name: impl Fn(&str) -> String,
    ) -> Option<Results> {
        let mut reports = self.written(|name| name.ends_with(".xml"));
        // A script may copy its report to the place that we name.
        let mut seen = HashSet::new();
        reports.retain(|(path, xml)| is_wanted(path, xml) && seen.insert(text::digest(xml)));
        let paths: Vec<_> = reports.iter().map(|(path, _)| self.shown(path)).collect();
        junit::read_all(paths.iter().zip(&reports).map(|(path, it)| (&**path, &*it.1)), name)
    }

    /// What a reporter of our own wrote in the output folder.
    pub fn journals(&self, ending: &str) -> Option<Results> {
        let read = |text: &String| journal::read(text, |name| self.portable(name));
        self.reports(ending).iter().map(read).reduce(Results::merge).map(Results::renumbered)
    }

    /// A file that the run wrote, as a person would look for it.
    pub fn shown(&self, path: &Path) -> String {
        let folders = [self.export, &self.output_folder.join(RESCUED), &self.output_folder];
        let inside = folders.iter().find_map(|folder| path.strip_prefix(folder).ok());
        text::one_line(&inside.unwrap_or(path).to_string_lossy())
    }

    /// Shell text to put before a line. As the line ends, it saves the XML that was written to these
    /// folders of the tree at `root`, whose overlays are about to be thrown away.
    pub fn rescue(folders: &[&Path], root: &Path, output_folder: &Path) -> String {
        let word = |path: &Path| text::shell_word(&path.to_string_lossy());
        let folders: Vec<_> = folders.iter().map(|it| word(&Path::new(".").join(it))).collect();
        let rescued = word(&output_folder.join(RESCUED));
        let save = format!(
            "cd {} && find {} -type f -name '*.xml' -cnewer {rescued}.since \
            -exec cp --parents -t {rescued} {{}} + 2>/dev/null",
            word(root),
            folders.join(" ")
        );
        format!(
            "mkdir {rescued} {rescued}.since; sleep 0.01; trap {} EXIT; ",
            text::shell_word(&save)
        )
    }

    fn is_new_report(&self, file: &Metadata) -> bool {
        let is_new = self.since.is_none_or(|since| FileTime::of_change(file) > since);
        file.is_file() && is_new && file.len() <= MAX_REPORT_MIB << 20
    }

    /// With the tree's paths counted from where the command ran, as they are on any machine.
    pub fn portable(&self, text: &str) -> String {
        let folder = self.folder.strip_prefix(self.export).unwrap_or(Path::new(""));
        let mut text = text.to_owned();
        for (levels, folder) in folder.ancestors().enumerate() {
            let absolute = self.root.join(folder).join("");
            text = text.replace(&*absolute.to_string_lossy(), &"../".repeat(levels));
        }
        text.replace(&*self.root.to_string_lossy(), ".")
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
