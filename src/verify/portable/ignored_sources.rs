//! Source files that a tree's code loads, and that only the checkout has.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use walkdir::WalkDir;

use super::edits;
use super::suspect::Suspect;
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::code::{self, Role};
use crate::git::{CheckoutState, Oid, Repo};
use crate::languages::paths::is_within;
use crate::languages::{self, Files};
use crate::record::Store;
use crate::replay::Tree;

/// An ignored folder that holds more is one of data.
const MAX_ENTRIES: usize = 2000;
const TOOLS_FOLDERS: Words =
    Words("target gen generated __generated__ coverage vendor third_party");
/// A build fills these, and a file that was written by hand is easily lost in one.
const OUTPUT_FOLDERS: Words = Words("dist build out output");
/// In lower case, near the top of a file.
const GENERATED: Phrases = Phrases(&["generated", "do not edit", "don't change"]);
const HEADER_LINES: usize = 20;

/// A tree, and files beside it whose content is not read.
struct Beside<'a> {
    tree: &'a Tree<'a>,
    paths: Vec<PathBuf>,
}

impl<'a> Beside<'a> {
    fn new(tree: &'a Tree, others: &BTreeSet<PathBuf>) -> Self {
        let all: BTreeSet<_> = tree.paths().iter().chain(others).collect();
        Self { tree, paths: all.into_iter().cloned().collect() }
    }

    fn loads(&self, importer: &Path) -> Vec<PathBuf> {
        let is_there = self.tree.file(importer).is_some();
        if is_there { code::imported_by(self, importer) } else { Vec::new() }
    }
}

impl Files for Beside<'_> {
    fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    fn read(&self, path: &Path) -> Option<String> {
        self.tree.read(path)
    }
}

/// The ignored ones that a change starts to import, or takes out of git. What a build makes is none.
pub(super) fn suspects(
    store: Store,
    checkout: &CheckoutState,
    base: Oid,
    tree: Oid,
) -> Result<Vec<Suspect>> {
    let root = store.repo.work_tree()?;
    let needed = needed(store, checkout, base, tree, BTreeSet::new())?;
    Ok(needed.iter().map(|(path, _)| Suspect::ignored(root, path, None)).collect())
}

/// The ignored files that a runner loads unasked, such as `conftest.py`, if they are newer than the
/// last move of `HEAD`. With no session, only that tells that they are part of the work.
pub(super) fn new_settings(repo: &Repo, checkout: &CheckoutState) -> Result<Vec<Suspect>> {
    let root = repo.work_tree()?;
    let is_a_setting = |path: &&PathBuf| code::is_parsed(path) && code::role(path) == Role::Harness;
    let mut suspects = Vec::new();
    for path in checkout.ignored_paths.iter().filter(is_a_setting) {
        let written = root.join(path).metadata().and_then(|it| it.modified()).ok();
        let Some(age) = written.and_then(|it| it.duration_since(UNIX_EPOCH).ok()) else { continue };
        if repo.times_of_moves_since(age.as_secs().cast_signed() + 1, 1)?.is_empty() {
            suspects.push(Suspect::ignored(root, path, None));
        }
    }
    Ok(suspects)
}

/// For the commit of `tree`: each file that it starts to import and lacks, untracked or ignored,
/// with the file that imports it.
pub fn missing_from_commit(
    store: Store,
    checkout: &CheckoutState,
    base: Oid,
    tree: Oid,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let changed = store.repo.changed_leaves(tree, checkout.tree)?;
    let untracked = changed.into_iter().filter(|it| it.old.is_none()).map(|it| it.path);
    let untracked = untracked.filter(|path| code::is_parsed(path)).collect();
    let needed = needed(store, checkout, base, tree, untracked)?.into_iter();
    Ok(needed.filter_map(|(path, importer)| Some((path, importer?))).collect())
}

/// Among the ignored source files and the `untracked` ones.
fn needed(
    store: Store,
    checkout: &CheckoutState,
    base: Oid,
    tree: Oid,
    untracked: BTreeSet<PathBuf>,
) -> Result<Vec<(PathBuf, Option<PathBuf>)>> {
    let repo = store.repo;
    let mut outside = ignored_sources(repo.work_tree()?, checkout);
    outside.extend(untracked.iter().cloned());
    if outside.is_empty() {
        return Ok(Vec::new());
    }
    let (base, head) = (Tree::load(repo, base)?, Tree::load(repo, tree)?);
    let (before, now) = (Beside::new(&base, &outside), Beside::new(&head, &outside));
    let mut needed = Vec::<(PathBuf, Option<PathBuf>)>::new();
    for changed in repo.changed_paths(base.id, tree)? {
        let mut paths = now.loads(&changed);
        paths.retain(|it| outside.contains(it) && !before.loads(&changed).contains(it));
        if code::role(&changed) != Role::Source {
            // Tests and scripts often load what was built.
            paths.retain(|it| untracked.contains(it) || !is_within(it, OUTPUT_FOLDERS));
        }
        let mut found: Vec<_> = paths.into_iter().map(|it| (it, Some(changed.clone()))).collect();
        if outside.contains(&changed)
            && (untracked.contains(&changed) || !is_within(&changed, OUTPUT_FOLDERS))
        {
            found.push((changed, None));
        }
        for (path, importer) in found {
            let is_new = needed.iter().all(|(known, _)| *known != path);
            if is_new && (untracked.contains(&path) || !has_a_maker(store, &before, &now, &path)?) {
                needed.push((path, importer));
            }
        }
    }
    Ok(needed)
}

fn ignored_sources(root: &Path, checkout: &CheckoutState) -> BTreeSet<PathBuf> {
    let mut sources = BTreeSet::new();
    for ignored in &checkout.ignored_paths {
        let walk = WalkDir::new(root.join(ignored)).follow_root_links(false).into_iter();
        let entries = walk.filter_entry(|it| !it.file_type().is_dir() || !is_a_tools(it.path()));
        for entry in entries.flatten().take(MAX_ENTRIES).filter(|it| it.file_type().is_file()) {
            let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
            if code::is_parsed(path) && matches!(code::role(path), Role::Source | Role::Test) {
                sources.insert(path.to_owned());
            }
        }
    }
    sources
}

fn is_a_tools(folder: &Path) -> bool {
    let name = files::name(folder);
    name.starts_with('.')
        || TOOLS_FOLDERS.contains(name)
        || (languages::is_listed(name, |it| it.generated.rebuilt) && !OUTPUT_FOLDERS.contains(name))
        || languages::is_environment(folder)
        || folder.join(".git").exists()
}

/// Whether a build or a documented step may make this ignored file, or the base needed it too.
fn has_a_maker(store: Store, before: &Beside, now: &Beside, path: &Path) -> Result<bool> {
    let (repo, tree) = (store.repo, now.tree);
    let text = files::text_if_readable(&repo.work_tree()?.join(path)).unwrap_or_default();
    let says_so = text.lines().take(HEADER_LINES).any(|it| GENERATED.found_in(&it.to_lowercase()));
    let is_output = is_within(path, OUTPUT_FOLDERS);
    let is_its_source = |it: &PathBuf| {
        it.file_stem() == path.file_stem() && (is_output || it.extension() != path.extension())
    };
    if says_so
        || tree.paths().iter().any(|it| is_its_source(it) && code::role(it) != Role::Docs)
        || edits::template(store, tree.id, path)?.is_some()
    {
        return Ok(true);
    }
    let naming = |word: &OsStr| -> Result<BTreeSet<PathBuf>> {
        let places = repo.find_word(tree.id, &word.to_string_lossy())?.into_iter();
        let is_telling =
            |it: &PathBuf| code::role(it) != Role::Docs && !files::name(it).ends_with("ignore");
        Ok(places.map(|(file, _)| file).filter(is_telling).collect())
    };
    let loads_it = |files: &Beside, file: &Path| files.loads(file).iter().any(|it| it == path);
    let by_stem = naming(path.file_stem().unwrap_or_default())?;
    if before.tree.file(path).is_none() && by_stem.iter().any(|it| loads_it(before, it)) {
        return Ok(true);
    }
    // A word such as `text` stands for much else, so only the whole name of a file or folder counts.
    let outermost = path.ancestors().take_while(|it| tree.under(it).is_empty()).last();
    // Every build names its output folder, so there the file itself has to be named.
    let mut makers =
        if is_output { by_stem } else { naming(outermost.unwrap_or(path).as_os_str())? };
    makers.retain(|it| !code::is_parsed(it) || code::role(it) != Role::Source || is_output);
    makers.extend(naming(path.file_name().unwrap_or_default())?);
    Ok(makers.iter().any(|it| !loads_it(now, it) && code::role(it) != Role::Test))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::redact::Redactor;
    use crate::testing::Project;

    #[test]
    fn a_commit_misses_what_it_imports_unless_a_build_makes_that() {
        let new = "mkdir lib; echo 'X = 1' > lib/rates.py; echo 'from lib.rates import X' > a.py";
        let built = new.replace("lib", "dist");
        for (script, expected) in [
            (new.to_owned(), "lib/rates.py"),
            (format!("{new}; echo '# Generated' > lib/rates.py"), ""),
            (format!("{new}; echo 'all: ; gen -o lib' > Makefile; git add Makefile"), ""),
            (format!("{new}; echo 'lib = rates = 1' > b.py; git add b.py"), "lib/rates.py"),
            (format!("{new}; echo 'about = \"rates\"' > b.toml; git add b.toml"), "lib/rates.py"),
            (format!("{new}; echo 'write(\"rates.py\")' > b.py; git add b.py"), ""),
            (format!("{new}; echo 'import os' > a.py"), ""),
            (
                format!("{built}; echo 'all: ; pack -o dist/all.py' > Makefile; git add Makefile"),
                "dist/rates.py",
            ),
            (format!("{built}; echo 'entry = \"rates\"' > b.toml; git add b.toml"), ""),
            (format!("{built}; touch rates.py; git add rates.py"), ""),
            ("echo 'import b' > a.py; touch b.py c.py".into(), "b.py"),
            ("echo 'mod b;' > lib.rs; touch b.rs Cargo.toml; git add lib.rs *.toml".into(), "b.rs"),
        ] {
            let project =
                Project::new("echo lib/ > .gitignore; echo dist/ >> .gitignore; touch a.py");
            project.sh(&format!("{script}; git add -u"));
            let repo = &project.repo();
            let store = Store { repo, redactor: &Redactor::default() };
            let (base, tree) = (repo.head_tree().unwrap(), repo.tree_being_committed().unwrap());
            let missing =
                missing_from_commit(store, &repo.snapshot().unwrap(), base, tree).unwrap();
            let names: Vec<_> = missing.iter().map(|(it, _)| it.to_str().unwrap()).collect();
            assert_eq!(names.join(" "), expected, "{script}");
        }
    }

    #[test]
    fn an_ignored_setting_is_suspect_if_it_is_newer_than_the_last_commit() {
        for (touch, expected) in [("touch -d 2037-01-01", 1), ("touch -d 1999-01-01", 0)] {
            let project = Project::new("echo conftest.py > .gitignore");
            project.sh(&format!("{touch} conftest.py"));
            let repo = &project.repo();
            assert_eq!(new_settings(repo, &repo.snapshot().unwrap()).unwrap().len(), expected);
        }
    }
}
