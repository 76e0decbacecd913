//! Whether a change can affect a verifier. In doubt, it can.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::dependencies::built_folders;
use super::impact::{self, Query};
use super::past::EarlierPass;
use super::{Circumstances, Dependencies, Promise, Verifier, VerifierScope};
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Suffixes;
use crate::git::{CheckoutState, Difference, Oid};
use crate::languages::ProjectFiles;
use crate::{code, languages};

/// Each costs a search of the tree.
const MAX_SEARCHED_NAMES: usize = 100;
const COMPARED_PASSES: usize = 5;

pub struct Affected<'a> {
    dependencies: &'a Dependencies<'a>,
    circumstances: Circumstances<'a>,
    change: Vec<Difference>,
    /// Whether it touches what a project depends on, which can reach any code.
    changes_packages: bool,
    /// One for each changed file.
    queries: Vec<Query>,
    /// How the tree differs from those that verifiers last passed on. `None` for one that is gone.
    since_passes: RefCell<HashMap<Oid, Option<Vec<Difference>>>>,
    /// The files that hold each word. `None` where that is not known.
    holders: RefCell<HashMap<String, Option<BTreeSet<PathBuf>>>>,
}

impl<'a> Affected<'a> {
    pub fn since(
        base: Oid,
        dependencies: &'a Dependencies<'a>,
        checkout: &'a CheckoutState,
    ) -> Result<Self> {
        let change = dependencies.repo.differences(base, dependencies.tree.id)?;
        let files = change.iter().filter(|difference| !difference.is_folder);
        Ok(Self {
            dependencies,
            circumstances: Circumstances::new(dependencies.repo, Some(checkout)),
            changes_packages: change.iter().any(|it| declares_packages(&it.path)),
            queries: files.map(|file| Query::of_path(&file.path)).collect(),
            change,
            since_passes: RefCell::default(),
            holders: RefCell::default(),
        })
    }

    pub fn includes(&self, promise: &Promise, verifier: &Verifier) -> bool {
        let root = &self.dependencies.promises.root;
        let is_named = !impact::as_written(promise, &self.queries, root).is_empty();
        let keeps_a_cache = verifier.run.split([' ', '/']).any(brings_a_cache);
        let has_other_scope = verifier.scope != VerifierScope::Repo;
        if is_named || has_other_scope || keeps_a_cache || self.changes_packages {
            return true;
        }
        let mut passes: Vec<_> = self.dependencies.passes(verifier).take(COMPARED_PASSES).collect();
        let has_passed = !passes.is_empty();
        passes.retain(|pass| self.is_current(verifier, pass));
        if has_passed && passes.is_empty() {
            return true;
        }
        passes.retain(|pass| !pass.outcome.reads.is_empty());
        if passes.is_empty() {
            return self.reaches_imports(verifier);
        }
        // Any one pass that the change cannot have touched is proof enough.
        passes.iter().all(|pass| self.reaches_reads(verifier, pass))
    }

    /// Whether the variables, tools, packages and ignored files are as that pass had them.
    fn is_current(&self, verifier: &Verifier, pass: &EarlierPass) -> bool {
        let stamp = pass.outcome.stamp.as_ref();
        stamp.is_some_and(|stamp| !self.circumstances.have_changed(stamp, verifier))
    }

    /// What was read on one tree holds for another only if none of it has changed on the way.
    fn reaches_reads(&self, verifier: &Verifier, pass: &EarlierPass) -> bool {
        let Dependencies { repo, tree, promises, .. } = self.dependencies;
        let mut since_passes = self.since_passes.borrow_mut();
        let compare = || repo.differences(pass.tree, tree.id).ok();
        let Some(since_pass) = since_passes.entry(pass.tree).or_insert_with(compare) else {
            return true;
        };
        let reads = &pass.outcome.reads;
        let built = built_folders(reads);
        let read: BTreeSet<_> =
            reads.iter().map(|path| Path::new(path.trim_start_matches("./"))).collect();

        for difference in self.change.iter().chain(since_pass.iter()) {
            let path = &difference.path;
            if read.contains(path.as_path()) || declares_packages(path) {
                return true;
            }
            if path == Path::new(&promises.name) {
                continue;
            }
            let may_be_built = built.iter().any(|folder| path.starts_with(folder));
            if may_be_built || self.may_notice(difference, verifier, &read) {
                return true;
            }
        }
        false
    }

    /// Without opening a file, a run can tell that it came or went, and see its size and mode.
    fn may_notice(
        &self,
        Difference { path, is_edit, .. }: &Difference,
        verifier: &Verifier,
        read: &BTreeSet<&Path>,
    ) -> bool {
        let is_listed = path.parent().is_some_and(|folder| read.contains(folder));
        if !is_edit {
            return is_listed || self.is_mentioned(stem(path), verifier, |it| read.contains(it));
        }
        // A runner lists folders to find tests and modules, and opens those that it has a use for.
        (is_listed && !self.dependencies.selection(verifier).has_runner())
            || self.is_mentioned(files::name(path), verifier, |it| {
                // A manifest names files that only a build or a package needs.
                read.contains(it) && !declares_packages(it)
            })
    }

    fn reaches_imports(&self, verifier: &Verifier) -> bool {
        let imported = self.dependencies.imported(verifier);
        if imported.is_empty() || !imported.iter().all(|path| code::imports_tell_all(path)) {
            return true;
        }
        self.change.iter().any(|Difference { path, is_edit, .. }| {
            !is_edit
                || !code::imports_tell_all(path)
                || imported.contains(path)
                || self.is_mentioned(stem(path), verifier, |file| imported.contains(file))
        })
    }

    /// Whether the command, or a file that it is known to use, holds this name.
    fn is_mentioned(
        &self,
        name: &str,
        verifier: &Verifier,
        is_used: impl Fn(&Path) -> bool,
    ) -> bool {
        let mut holders = self.holders.borrow_mut();
        let may_search = holders.len() < MAX_SEARCHED_NAMES;
        let search = || if may_search { self.files_holding(name) } else { None };
        match holders.entry(name.to_owned()).or_insert_with(search) {
            Some(files) => verifier.run.contains(name) || files.iter().any(|file| is_used(file)),
            None => true,
        }
    }

    fn files_holding(&self, word: &str) -> Option<BTreeSet<PathBuf>> {
        let places = self.dependencies.repo.find_word(self.dependencies.tree.id, word).ok()?;
        Some(places.into_iter().map(|(file, _)| file).collect())
    }
}

fn stem(path: &Path) -> &str {
    let name = files::name(path);
    name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// A manifest, a lock file, another list of dependencies, or the choice of a toolchain.
fn declares_packages(path: &Path) -> bool {
    let name = files::name(path);
    let is_of = |project: &ProjectFiles| {
        project.is_manifest(name)
            || project.unread_dependencies.matches(name)
            || [project.lock_files, project.looked_up].iter().any(|names| names.contains(name))
    };
    Suffixes(".lock .lockb .lockfile .tool-versions").matches(name)
        || languages::all().any(|language| is_of(&language.project))
        || languages::manifests().any(|it| it.reader(path).is_some())
}

/// With such a word in its command, a run passes over files that it has seen, without opening them.
fn brings_a_cache(word: &str) -> bool {
    matches!(word, "bazel" | "--cache")
        || languages::is_listed(word, |it| it.generated.caching_programs)
}
