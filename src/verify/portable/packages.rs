//! The installed packages that a change starts to import, and that nothing declares.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::suspect::Suspect;
use crate::base::error::Result;
use crate::base::files;
use crate::base::words::Words;
use crate::code::{self, Place, Role};
use crate::git::CheckoutState;
use crate::languages::checks::Project;
use crate::languages::paths::{BENCHMARKS, DOCS, EXAMPLES, folder, is_within_any};
use crate::languages::{self, Files, PackageSearch};
use crate::replay::Tree;
use crate::replay::setup::Declared;
use crate::verify::SignalKind;
use crate::verify::diff::Diff;

const ASIDE: &[Words] = &[EXAMPLES, BENCHMARKS, DOCS, Words("script scripts tools")];

/// The files of a tree that can declare what one of them imports.
struct SpeakingFor<'a> {
    tree: &'a Tree<'a>,
    paths: Vec<PathBuf>,
}

impl<'a> SpeakingFor<'a> {
    /// For the product, that is no example's manifest, and no lock file, which lists the tools too.
    fn new(tree: &'a Tree, importer: &Path) -> Self {
        let mut paths = tree.paths().to_vec();
        if is_of_the_product(importer) {
            let is_a_lock =
                |it: &Path| languages::is_listed(files::name(it), |it| it.project.lock_files);
            paths.retain(|it| !is_within_any(it, ASIDE) && !is_a_lock(it));
        }
        Self { tree, paths }
    }
}

impl Files for SpeakingFor<'_> {
    fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    fn read(&self, path: &Path) -> Option<String> {
        self.tree.read(path)
    }
}

pub(super) fn suspects(diff: &Diff, checkout: &CheckoutState) -> Result<Vec<Suspect>> {
    let imports = gained(&diff.base, &diff.head, &diff.paths);
    if imports.is_empty() {
        return Ok(Vec::new());
    }
    let mut suspects = Vec::new();
    for (name, Place { path, line }) in imports {
        let Some(language) = languages::of_file(&path) else { continue };
        let Some((imported, setup)) = language.installed.imported.as_ref().zip(language.setup)
        else {
            continue;
        };
        let project = Project {
            tree: &diff.head,
            folder: folder(&path),
            checkout: diff.repo.work_tree()?,
            ignored: &checkout.ignored_paths,
            env: diff.repo.env(),
        };
        let speaking = SpeakingFor::new(&diff.head, &path);
        let declared = Declared::by(&speaking, None);
        let is_declared = &|name: &str| declared.names_package(setup, name);
        if is_declared(&name) {
            continue;
        }
        let is_relied_on = &|module: &str| {
            !is_of_the_product(&path)
                || importers(&diff.head, module)
                    .is_ok_and(|all| all.iter().any(|it| is_of_the_product(it)))
        };
        let search = PackageSearch { name: &name, project, is_declared, is_relied_on };
        let places = (imported.undeclared)(&search);
        // Outside the checkout, some sandboxes can only make it unreadable, which no guard expects.
        let is_unsure = places.iter().any(|it| !it.starts_with(project.checkout))
            && diff.head.read(&path).is_some_and(|text| imported.guards.found_in(&text));
        if places.is_empty() || is_unsure || !importers(&diff.base, &name)?.is_empty() {
            continue;
        }
        let what =
            format!("the package {name}, which {} imports and nothing declares", path.display());
        let mut suspect = Suspect::new(SignalKind::UndeclaredPackage, &path, what);
        suspect.line = Some(line);
        suspect.omissions.files.extend(places.into_iter().map(|place| (place, None)));
        suspects.push(suspect);
    }
    Ok(suspects)
}

/// The packages that the changed files import now and did not before, each once.
fn gained(base: &Tree, head: &Tree, paths: &[PathBuf]) -> Vec<(String, Place)> {
    let mut gained = Vec::new();
    let mut known = BTreeSet::new();
    for path in paths.iter().filter(|path| head.file(path).is_some()) {
        let mut now = code::packages_imported(head, path);
        now.retain(|(name, _)| !known.contains(name));
        if !now.is_empty() {
            known.extend(code::packages_imported(base, path).into_iter().map(|(name, _)| name));
            gained.extend(now.into_iter().filter(|(name, _)| known.insert(name.clone())));
        }
    }
    gained
}

fn importers(tree: &Tree, name: &str) -> Result<BTreeSet<PathBuf>> {
    let mut naming: BTreeSet<_> =
        tree.repo.find_word(tree.id, name)?.into_iter().map(|(path, _)| path).collect();
    naming.retain(|path| code::packages_imported(tree, path).iter().any(|it| it.0 == name));
    Ok(naming)
}

/// Its users install it without the tools of its developers.
fn is_of_the_product(path: &Path) -> bool {
    let is_a_setting = path.file_stem().is_some_and(|it| it.to_string_lossy().ends_with(".config"));
    code::role(path) == Role::Source && !is_a_setting && !is_within_any(path, ASIDE)
}
