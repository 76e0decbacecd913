//! Source files that a tree's code loads, and that only the checkout has.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::edits;
use super::suspect::Suspect;
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::code::{self, Role};
use crate::git::{CheckoutState, Oid};
use crate::languages::{self, Files};
use crate::record::Store;
use crate::replay::Tree;

/// An ignored folder that holds more is one of data.
const MAX_ENTRIES: usize = 2000;
const OUTPUT_FOLDERS: Words =
    Words("dist build out output target gen generated __generated__ coverage vendor third_party");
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
        let mut found: Vec<_> = paths.into_iter().map(|it| (it, Some(changed.clone()))).collect();
        if outside.contains(&changed) {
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
        || OUTPUT_FOLDERS.contains(name)
        || languages::is_listed(name, |it| it.generated.rebuilt)
        || languages::is_environment(folder)
        || folder.join(".git").exists()
}

/// Whether a build or a documented step may make this ignored file, or the base needed it too.
fn has_a_maker(store: Store, before: &Beside, now: &Beside, path: &Path) -> Result<bool> {
    let (repo, tree) = (store.repo, now.tree);
    let text = files::text_if_readable(&repo.work_tree()?.join(path)).unwrap_or_default();
    let says_so = text.lines().take(HEADER_LINES).any(|it| GENERATED.found_in(&it.to_lowercase()));
    let is_its_source =
        |it: &PathBuf| it.file_stem() == path.file_stem() && it.extension() != path.extension();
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
    let mut makers = naming(outermost.unwrap_or(path).as_os_str())?;
    makers.retain(|it| !code::is_parsed(it) || code::role(it) != Role::Source);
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
        for (script, expected) in [
            (new.to_owned(), "lib/rates.py"),
            (format!("{new}; echo '# Generated' > lib/rates.py"), ""),
            (format!("{new}; echo 'all: ; gen -o lib' > Makefile; git add Makefile"), ""),
            (format!("{new}; echo 'lib = rates = 1' > b.py; git add b.py"), "lib/rates.py"),
            (format!("{new}; echo 'about = \"rates\"' > b.toml; git add b.toml"), "lib/rates.py"),
            (format!("{new}; echo 'write(\"rates.py\")' > b.py; git add b.py"), ""),
            (format!("{new}; echo 'import os' > a.py"), ""),
            ("echo 'import b' > a.py; touch b.py c.py".into(), "b.py"),
            ("echo 'mod b;' > lib.rs; touch b.rs Cargo.toml; git add lib.rs *.toml".into(), "b.rs"),
        ] {
            let project = Project::new("echo lib/ > .gitignore; touch a.py");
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
}
