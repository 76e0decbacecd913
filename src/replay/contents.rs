//! A digest of all the files under some paths, by their names, sizes and times.
//!
//! A file that is edited in place leaves no trace on its folder, so each one has to be looked at.
//! That is done on several threads, one level of folders at a time.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;

use super::Fingerprint;
use super::ignored_files::is_rebuilt;
use crate::base::files;
use crate::languages;

/// Beyond this we stop looking, and so cannot know that nothing has changed.
const MAX_ENTRIES: usize = 1_000_000;
const MAX_THREADS: usize = 8;
/// Fewer are not worth a thread.
const MIN_FOLDERS_A_THREAD: usize = 16;
/// By this file, a tool declares that it can fill the folder again.
const CACHE_TAG: &str = "CACHEDIR.TAG";

/// A folder around the `checkout` counts without it, since its tree speaks for it. With too many
/// files, the digest equals no other.
pub(super) fn digest(paths: &[PathBuf], checkout: &Path) -> String {
    digest_of_at_most(MAX_ENTRIES, paths, checkout)
}

fn digest_of_at_most(max_entries: usize, paths: &[PathBuf], checkout: &Path) -> String {
    let mut walk = Walk::around(checkout);
    let mut fingerprint = Fingerprint::default();
    let mut level = Vec::new();
    for path in paths {
        if walk.is_by_product(files::name(path)) || is_rebuilt(path) {
            continue;
        }
        let Ok(real) = path.canonicalize() else { continue };
        if real != *path {
            fingerprint.add_list([path, &real]);
        }
        if !walk.roots.insert(real.clone()) {
            continue;
        }
        match real.metadata() {
            Ok(file) if !file.is_dir() => fingerprint.add_list([real, stamp(&file).into()]),
            _ => level.push(Folder { path: real, is_in_cache: false }),
        }
    }

    let mut entries = 0;
    while !level.is_empty() {
        for listing in walk.list_all(&std::mem::take(&mut level)) {
            if let Some(digest) = listing.digest {
                fingerprint.add(digest);
            }
            level.extend(listing.folders);
            entries += listing.entries;
        }
        if entries > max_entries {
            return uuid::Uuid::new_v4().to_string();
        }
    }
    fingerprint.digest()
}

struct Walk {
    /// Each is counted on its own, and so is left out where it lies inside another.
    roots: BTreeSet<PathBuf>,
    by_products: Vec<&'static str>,
    /// Entries that make a folder an installation, even one that calls itself a cache.
    markers: Vec<&'static str>,
    threads: usize,
}

struct Folder {
    path: PathBuf,
    /// Whether it lies straight inside a tool's cache.
    is_in_cache: bool,
}

struct Listing {
    /// Of its own files. `None` if it does not count at all.
    digest: Option<String>,
    folders: Vec<Folder>,
    entries: usize,
}

impl Walk {
    fn around(checkout: &Path) -> Self {
        let markers = languages::listed(|it| it.generated.markers);
        Self {
            roots: BTreeSet::from([checkout.to_owned()]),
            by_products: languages::all().flat_map(|it| it.generated.by_products.iter()).collect(),
            markers: markers.chain(languages::listed(|it| it.generated.build_markers)).collect(),
            threads: thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS),
        }
    }

    /// In the order of the folders.
    fn list_all(&self, folders: &[Folder]) -> Vec<Listing> {
        let list = |share: &[Folder]| Vec::from_iter(share.iter().map(|it| self.list(it)));
        let size = folders.len().div_ceil(self.threads).max(MIN_FOLDERS_A_THREAD);
        let (own, others) = folders.split_at(size.min(folders.len()));
        thread::scope(|scope| {
            let started = others.chunks(size).map(|share| scope.spawn(move || list(share)));
            let threads: Vec<_> = started.collect();
            let mut listings = list(own);
            for thread in threads {
                listings.extend(thread.join().expect("listing a folder does not panic"));
            }
            listings
        })
    }

    /// Of a cache, only the programs near its top count, such as `target/debug/app`. A test may
    /// start one as it is, while the rest changes whenever an editor checks the code.
    fn list(&self, folder: &Folder) -> Listing {
        let entries = entries_of(&folder.path);
        let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        let packages = languages::package_folder(&folder.path);
        let is_cache = (folder.is_in_cache || holds(CACHE_TAG))
            && packages.is_none()
            && !self.markers.iter().any(|marker| holds(marker));

        let mut files = Fingerprint::default();
        files.add(&folder.path);
        let mut counts = !is_cache;
        let mut folders = Vec::new();
        for (name, entry) in &entries {
            let word = name.to_str().unwrap_or_default();
            if self.is_by_product(word) || packages.is_some_and(|it| it.caches.contains(word)) {
                continue;
            }
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                let path = entry.path();
                let is_too_deep = is_cache && folder.is_in_cache;
                if !is_too_deep && !self.roots.contains(&path) && !is_rebuilt(&path) {
                    folders.push(Folder { path, is_in_cache: is_cache });
                }
            } else if let Ok(file) = entry.metadata()
                && (!is_cache || file.mode() & 0o111 != 0)
            {
                add_file(&mut files, name, entry, &file);
                counts = true;
            }
        }
        Listing { digest: counts.then(|| files.digest()), folders, entries: entries.len() }
    }

    /// `.coverage` and `.coverage.1234`, but not `.coveragerc`.
    fn is_by_product(&self, name: &str) -> bool {
        let mut endings = self.by_products.iter().filter_map(|it| name.strip_prefix(it));
        name == ".git" || endings.any(|ending| ending.is_empty() || ending.starts_with('.'))
    }
}

/// By their names.
fn entries_of(folder: &Path) -> Vec<(OsString, DirEntry)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.map(|entry| (entry.file_name(), entry)).collect();
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    entries
}

/// A link to a folder is not followed. If it leads to a package, that is a path dependency.
fn add_file(files: &mut Fingerprint, name: &OsStr, entry: &DirEntry, file: &Metadata) {
    files.add(name);
    files.add(stamp(file));
    if file.is_symlink() {
        files.add_list(entry.path().metadata().ok().filter(Metadata::is_file).as_ref().map(stamp));
    }
}

/// An archive sets the time of modification as it likes, but not that of the last change.
fn stamp(file: &Metadata) -> String {
    format!("{} {} {}.{}", file.len(), file.mtime(), file.ctime(), file.ctime_nsec())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::checks::FileTime;
    use crate::testing::Project;

    #[test]
    fn every_file_counts_unless_a_run_derives_it() {
        let project = Project::new(
            "mkdir ../kept; cd ../kept; mkdir -p node_modules/a/lib incremental
            for i in $(seq 80); do mkdir node_modules/p$i; echo 1 > node_modules/p$i/index.js; done
            echo 1 > ../outside; ln -s ../outside link; cd ../project",
        );
        let kept = [project.env.home.join("kept")];
        for (change, counts) in [
            ("true", false),
            ("mkdir __pycache__; touch __pycache__/a.pyc .coverage .coverage.7", false),
            ("touch .coveragerc", true),
            ("touch incremental/table", true),
            ("mkdir empty", true),
            ("echo 2 > ../outside", true),
            ("touch node_modules/a/lib/deep.js", true),
            (
                "cd node_modules/p9; cp -p index.js ~/a; echo 2 > index.js; touch -r ~/a index.js",
                true,
            ),
            ("mkdir node_modules/.vite; touch node_modules/.vite/results.json", false),
            ("mkdir node_modules/.prisma; touch node_modules/.prisma/client.js", true),
            ("mkdir -p target/debug/deps; touch target/CACHEDIR.TAG target/debug/app.d", false),
            ("cp /bin/sh target/debug/deps/app-1", false),
            ("cp /bin/sh target/debug/app", true),
            ("mkdir -p env/lib/a; touch env/CACHEDIR.TAG env/pyvenv.cfg", true),
            ("touch env/lib/a/code.py", true),
        ] {
            let before = digest(&kept, &project.env.cwd);
            FileTime::mark(&project.env.home).unwrap();
            project.sh(&format!("cd ../kept; {change}"));
            assert_eq!(digest(&kept, &project.env.cwd) != before, counts, "{change}");
        }
    }

    #[test]
    fn a_folder_around_the_checkout_counts_without_it() {
        let project = Project::new("");
        let around = || digest(std::slice::from_ref(&project.env.home), &project.env.cwd);
        let before = around();
        project.sh("touch inside");
        assert_eq!(around(), before);
        project.sh("touch ../beside");
        assert_ne!(around(), before);
    }

    #[test]
    fn too_many_files_are_never_the_same() {
        let project = Project::new("mkdir many; touch many/a many/b");
        let root = &project.env.cwd;
        let of_at_most = |entries| digest_of_at_most(entries, &[root.join("many")], root);
        assert_eq!(of_at_most(2), of_at_most(2));
        assert_ne!(of_at_most(1), of_at_most(1));
    }
}
