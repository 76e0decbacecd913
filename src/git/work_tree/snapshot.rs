//! The work tree as a git tree, made without touching the user's index.

use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bstr::ByteSlice;

use super::untracked::UntrackedFilter;
use crate::base::error::{Context, Result};
use crate::base::paths;
use crate::git::output::{items, path_list};
use crate::git::program::Git;
use crate::git::{Exclusions, Leaf, Oid, Repo};

#[derive(Debug)]
pub struct CheckoutState {
    /// The tracked files, and the untracked ones that are neither ignored nor excluded. A bulky
    /// or excluded file whose content git lacks is there as a stand-in.
    pub tree: Oid,
    /// The tracked files alone.
    pub tracked: Oid,
    /// What else the checkout holds, outermost paths only: ignored files, credentials,
    /// submodules, and installed or built folders that nobody thought to ignore.
    pub ignored_paths: Vec<PathBuf>,
    /// The untracked files that are excluded but not ignored, so that `git add -A` would take them.
    pub withheld: Vec<PathBuf>,
    /// A digest of all the other files that a run may read, once someone has needed it.
    pub files_around: OnceLock<String>,
    /// Tracked files that a sparse checkout leaves out.
    pub(super) absent: BTreeSet<PathBuf>,
    /// By the file system's clock, which runs behind the system's.
    taken_at: (i64, i64),
}

impl CheckoutState {
    /// Whether a file may have changed since the snapshot read it.
    pub(super) fn predates(&self, file: &Metadata) -> bool {
        (file.ctime(), file.ctime_nsec()) >= self.taken_at
    }
}

impl Repo {
    pub fn snapshot_without(&self, exclusions: &Exclusions) -> Result<CheckoutState> {
        let advice =
            "make the file readable or ignore it; git-vow also has to be able to write in .git";
        self.take_snapshot(self.work_tree()?, exclusions).map_err(|error| error.hint(advice))
    }

    fn take_snapshot(&self, root: &Path, exclusions: &Exclusions) -> Result<CheckoutState> {
        let folder = tempfile::tempdir().trying_to("make a temporary folder")?;
        let clock = folder.path().metadata().reading(folder.path())?;
        let index = folder.path().join("index");
        self.copy_index(&index)?;
        let git = |args: &[&str]| self.git_with_private_index(&index, args);

        let Tracked { paths, absent, submodules } = unmask(root, &git)?;
        let changed = git(&["diff-files", "-z", "--name-only", "--ignore-submodules"]).paths()?;
        set_aside(&self.leaves_kept_from_git(&changed, exclusions)?, &git)?;
        // An agent's sandbox hides a file behind a device. What the index has of it stands.
        let hidden = changed.iter().filter(|path| is_device(&root.join(path)));
        overlook(&Vec::from_iter(hidden), &git)?;
        git(&["add", "--update", "--sparse"]).run()?;
        let tracked = git(&["write-tree", "--missing-ok"]).oid()?;

        let untracked = git(&["ls-files", "-z", "--others", "--exclude-standard"]).paths()?;
        let holds_tracked = |folder: &Path| {
            paths.range(folder.to_owned()..).next().is_some_and(|it| it.starts_with(folder))
        };
        let filter = UntrackedFilter::new(root);
        let mut outside: BTreeSet<_> =
            untracked.iter().filter_map(|path| filter.unfit(path, holds_tracked)).collect();
        let is_source = |path: &PathBuf| !path.ancestors().any(|it| outside.contains(it));
        let (withheld, added): (Vec<_>, Vec<_>) =
            untracked.into_iter().filter(is_source).partition(|path| exclusions.cover(path));
        outside.extend(withheld.iter().cloned());
        let mut tree = tracked;
        if !added.is_empty() {
            let bulky = self.leaves_kept_from_git(&added, exclusions)?;
            set_aside(&bulky, &git)?;
            let plain = added.iter().filter(|path| bulky.iter().all(|(other, _)| other != *path));
            git(&["update-index", "-z", "--add", "--remove", "--replace", "--stdin"])
                .input(path_list(plain))
                .run()?;
            tree = git(&["write-tree", "--missing-ok"]).oid()?;
        }

        // All that is still not in the index, empty folders too.
        let rest = git(&["ls-files", "-z", "--others", "--directory"]).paths()?;
        outside.extend(rest.iter().map(|path| path.components().collect()));
        outside.extend(submodules);
        outside.retain(|path| !is_device(&root.join(path)));
        let outermost = |path: &&PathBuf| !path.ancestors().skip(1).any(|it| outside.contains(it));
        let ignored_paths = outside.iter().filter(outermost).cloned().collect();
        let taken_at = (clock.ctime(), clock.ctime_nsec());
        let files_around = OnceLock::new();
        Ok(CheckoutState { tree, tracked, ignored_paths, withheld, files_around, absent, taken_at })
    }

    /// The leaves of those files that git must not store: the excluded and the bulky.
    fn leaves_kept_from_git(
        &self,
        paths: &[PathBuf],
        exclusions: &Exclusions,
    ) -> Result<Vec<(PathBuf, Option<Leaf>)>> {
        let root = self.work_tree()?;
        let mut excluded = Vec::new();
        let mut bulky = Vec::new();
        for path in paths {
            let Ok(file) = root.join(path).symlink_metadata() else { continue };
            if file.is_file() && exclusions.cover(path) {
                excluded.push((path.clone(), file));
            } else if self.is_bulky(path, &file)? {
                bulky.push(path.clone());
            }
        }
        if excluded.is_empty() && bulky.is_empty() {
            return Ok(Vec::new());
        }
        let head = self.head_tree()?;
        let mut leaves = self.withheld_leaves(head, excluded)?;
        leaves.extend(self.leaves_on_disk(head, &bulky, &mut self.hashed())?);
        Ok(leaves)
    }

    pub(super) fn git_with_private_index(&self, index: &Path, args: &[&str]) -> Git {
        let settings =
            ["core.splitIndex", "core.safecrlf", "core.ignoreStat", "core.sparseCheckout"];
        let mut git =
            self.git(settings.iter().flat_map(|key| ["-c".into(), format!("{key}=false")]));
        git.index(index).args(args);
        git
    }

    /// With its time, by which git knows which entries are too recent to trust.
    pub(in crate::git) fn copy_index(&self, copy: &Path) -> Result<()> {
        let original = self.git_dir.join("index");
        let mut source = match File::open(&original) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            source => source.reading(&original)?,
        };
        let mut target = File::create(copy).writing(copy)?;
        std::io::copy(&mut source, &mut target).writing(copy)?;
        source.metadata().and_then(|it| target.set_modified(it.modified()?)).writing(copy)
    }
}

#[derive(Default)]
struct Tracked {
    paths: BTreeSet<PathBuf>,
    absent: BTreeSet<PathBuf>,
    submodules: Vec<PathBuf>,
}

/// Clears the flags that make git overlook a file's changes: the tests see those changes.
fn unmask(root: &Path, git: &impl Fn(&[&str]) -> Git) -> Result<Tracked> {
    let listing = git(&["ls-files", "-z", "-v", "--stage"]).bytes()?;
    let mut tracked = Tracked::default();
    let mut masked = Vec::new();
    for (details, path) in items(&listing).filter_map(|entry| entry.split_once_str("\t")) {
        let flag = details[0];
        let path = paths::from_bytes(path);
        if details[2..].starts_with(b"160000") && root.join(&path).exists() {
            tracked.submodules.push(path.clone());
        }
        let skipped = flag.eq_ignore_ascii_case(&b'S');
        if skipped && root.join(&path).symlink_metadata().is_err() {
            tracked.absent.insert(path.clone());
        } else if skipped || flag.is_ascii_lowercase() {
            masked.push(path.clone());
        }
        tracked.paths.insert(path);
    }
    for flag in ["--no-assume-unchanged", "--no-skip-worktree"] {
        if !masked.is_empty() {
            git(&["update-index", "-z", flag, "--stdin"]).input(path_list(&masked)).run()?;
        }
    }
    Ok(tracked)
}

/// Puts leaves in the index, and has git overlook their files.
fn set_aside(leaves: &[(PathBuf, Option<Leaf>)], git: &impl Fn(&[&str]) -> Git) -> Result<()> {
    let mut entries = Vec::new();
    let mut paths = Vec::new();
    for (path, leaf) in leaves {
        let Some(leaf) = leaf else { continue };
        entries.extend(format!("{:o} {}\t", leaf.kind as u16, leaf.id).bytes());
        entries.extend(path_list([path]));
        paths.push(path);
    }
    if paths.is_empty() {
        return Ok(());
    }
    git(&["update-index", "-z", "--replace", "--index-info"]).input(entries).run()?;
    overlook(&paths, git)
}

fn overlook(paths: &[&PathBuf], git: &impl Fn(&[&str]) -> Git) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    git(&["update-index", "-z", "--assume-unchanged", "--stdin"]).input(path_list(paths)).run()
}

fn is_device(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.file_type().is_char_device())
}
