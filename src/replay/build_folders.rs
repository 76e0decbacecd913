//! Builds again a folder that the user has configured, so that none of its objects answers for a
//! replayed tree and none of its paths leads into the checkout.

use std::fmt::Write;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::ignored_files::copy;
use crate::base::env::Env;
use crate::base::{files, text};
use crate::languages::checks::{Check, Purpose};
use crate::languages::{self, BuildFolder, BuildSystem};

/// A tree that has been laid out.
pub(super) struct Layout<'a> {
    pub checkout: &'a Path,
    /// The tree on our side of the sandbox, and on the command's.
    pub export: &'a Path,
    pub root: &'a Path,
    /// The checkout's ignored paths that were put around it.
    pub added: &'a [PathBuf],
    pub env: &'a Env,
}

#[derive(Default)]
pub(super) struct Renewal {
    /// Shell text to put before the check's line.
    pub line: String,
    /// The checkout's folders that the copy now stands in for.
    pub unmounted: Vec<PathBuf>,
}

impl Layout<'_> {
    /// Empties the copy's build folders that a check may use, and says how to fill them again.
    pub fn renew(&self, check: &Check, output_folder: &Path) -> io::Result<Renewal> {
        let mut renewal = Renewal::default();
        let mut script = String::new();
        for system in languages::all().flat_map(|it| it.installed.build_systems) {
            if !self.may_use(check, system) {
                continue;
            }
            let mut folders = system.folders_in(self.checkout);
            // One whose sources are ignored is a dependency's.
            folders.retain(|it| self.export.join(&it.source).join(system.manifest).is_file());
            let used = used_by(check, &folders);
            let is_stale = |it: &&BuildFolder| used.iter().any(|used| used.source == it.source);
            let stale: Vec<_> = folders.iter().filter(is_stale).collect();
            renewal.unmounted.extend(self.empty(system, &stale)?);
            for command in
                used.iter().flat_map(|it| (system.rebuild)(it, self.root, &check.command))
            {
                let words: Vec<_> = command.iter().map(|word| text::shell_word(word)).collect();
                let _ = writeln!(script, "{}", words.join(" "));
            }
        }
        if !script.is_empty() {
            // It may be longer than an argument can be.
            let path = output_folder.join("rebuild.sh");
            fs::write(&path, script)?;
            renewal.line = format!("sh -e {} || exit; ", text::shell_word(&path.to_string_lossy()));
        }
        Ok(renewal)
    }

    /// A script or a Makefile may start its programs where we cannot see.
    fn may_use(&self, check: &Check, system: &BuildSystem) -> bool {
        let is_opaque = check.purpose == Purpose::Test && !check.starts_a_runner();
        (is_opaque && self.export.join(&check.folder).join(system.manifest).is_file())
            || check.programs(self.env).any(|program| system.programs.contains(&program))
    }

    /// Returns the paths that must not be mounted any more.
    fn empty(&self, system: &BuildSystem, stale: &[&BuildFolder]) -> io::Result<Vec<PathBuf>> {
        let is_product = |path: &Path| {
            let mut around =
                stale.iter().filter(|it| path.starts_with(&it.folder) && path != it.folder);
            around.any(|it| {
                if it.folder == it.source {
                    system.products_among_sources.contains(files::name(path))
                } else {
                    path.strip_prefix(&it.folder).is_ok_and(|inside| !(system.is_fetched)(inside))
                }
            })
        };
        let mut unmounted = Vec::new();
        for added in self.added {
            if stale.iter().any(|it| it.folder.starts_with(added)) {
                unmounted.push(self.checkout.join(added));
                remove(&self.export.join(added))?;
                self.copy_but(added, stale, &is_product)?;
            } else if added.ancestors().any(is_product) {
                unmounted.push(self.checkout.join(added));
            }
        }
        for BuildFolder { folder, .. } in stale {
            let copy = self.export.join(folder);
            // A symlink must not lead us out.
            if !copy.canonicalize().is_ok_and(|real| real == copy) {
                continue;
            }
            let entries = WalkDir::new(&copy).into_iter().flatten().map(DirEntry::into_path);
            let products: Vec<_> =
                entries.filter(|it| it.strip_prefix(self.export).is_ok_and(is_product)).collect();
            products.iter().try_for_each(|product| remove(product))?;
        }
        Ok(unmounted)
    }

    /// Copies a path of the checkout, without what was built in it.
    fn copy_but(
        &self,
        path: &Path,
        stale: &[&BuildFolder],
        is_product: &dyn Fn(&Path) -> bool,
    ) -> io::Result<()> {
        let (source, target) = (self.checkout.join(path), self.export.join(path));
        let overlaps =
            |it: &&BuildFolder| it.folder.starts_with(path) || path.starts_with(&it.folder);
        if !source.is_dir() || source.is_symlink() || !stale.iter().any(overlaps) {
            return copy(&source, &target);
        }
        fs::create_dir(target)?;
        for child in files::children(&source) {
            let child = path.join(child.file_name().unwrap_or_default());
            if !is_product(&child) {
                self.copy_but(&child, stale, is_product)?;
            }
        }
        Ok(())
    }
}

/// Those that its line names, by their path or as a preset would. Failing that, its project's latest.
fn used_by<'f>(check: &Check, folders: &'f [BuildFolder]) -> Vec<&'f BuildFolder> {
    let words = check.command.split(|c: char| c.is_whitespace() || "=;&|()'\"".contains(c));
    let words: Vec<_> = words.map(|word| word.trim_start_matches("./")).collect();
    let project = Path::new(&check.folder);
    let is_named = |folder: &Path| {
        let names_it = |word: &&str| {
            project.join(word).starts_with(folder)
                || (folder.starts_with(project) && *word == files::name(folder))
        };
        !project.starts_with(folder) && words.iter().any(names_it)
    };
    let mut used: Vec<_> = folders.iter().filter(|it| is_named(&it.folder)).collect();
    if used.is_empty() {
        let works_in = folders.iter().find(|it| it.folder == project);
        used.extend(works_in.or_else(|| folders.iter().find(|it| it.source == project)));
    }
    used
}

/// A symlink is removed, and not followed.
fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(entry) if entry.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
