//! What a repository and a recipe say that they need.
//!
//! Manifests are parsed. In scripts and configuration, whose formats are too many, a name counts
//! if it stands as a word outside a comment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::undeclared::UndeclaredKind;
use crate::base::files;
use crate::base::words::{Prefixes, Words};
use crate::languages::setup::{Declarations, Setup, script_words};
use crate::languages::{self, Files};
use crate::replay::setup::recipe::Recipe;

/// Files that set a machine up, or that run the tests, in a project of any language.
const PROVISIONING_FILES: Prefixes = Prefixes(
    "Dockerfile Containerfile docker-compose compose. Makefile GNUmakefile justfile Justfile \
    Taskfile Brewfile Aptfile apt.txt packages.txt flake.nix shell.nix mise.toml .mise.toml \
    .tool-versions .gitlab-ci.yml .travis.yml .pre-commit-config .envrc .env.example .env.sample \
    .env.template .env.test",
);
const PROVISIONING_FOLDERS: Words =
    Words(".github/workflows .github/actions .circleci .ci .devcontainer .gitvow");

pub struct Declared<'a> {
    tree: &'a dyn Files,
    /// With an entry for every set-up.
    packages: BTreeMap<&'static Setup, BTreeSet<String>>,
    /// Of the provisioning files and the recipe.
    words: BTreeSet<String>,
    variables: BTreeSet<String>,
}

impl<'a> Declared<'a> {
    pub fn by(tree: &'a dyn Files, recipe: Option<&Recipe>) -> Self {
        let packages = languages::setups().map(|setup| (setup, BTreeSet::new())).collect();
        let mut declared =
            Self { tree, packages, words: BTreeSet::new(), variables: BTreeSet::new() };
        for path in tree.paths() {
            declared.read(path);
        }
        if let Some(recipe) = recipe {
            declared.variables.extend(recipe.env.keys().cloned());
            for line in recipe.setup.iter().chain([&recipe.test]) {
                declared.words.extend(script_words(line));
            }
        }
        declared
    }

    /// Also where only a runner's settings name it, as those of an environment manager do.
    pub fn names_package(&self, setup: &'static Setup, name: &str) -> bool {
        let packages = &self.packages[setup];
        [&self.words, &self.variables].into_iter().any(|words| {
            words.contains(name)
                || setup.manager.is_declared(name, Declarations { packages, words })
        })
    }

    pub(super) fn covers(&self, kind: UndeclaredKind, name: &str, root: &Path) -> bool {
        if self.words.contains(name) {
            return true;
        }
        match kind {
            UndeclaredKind::Package(setup) => {
                let declarations =
                    Declarations { packages: &self.packages[setup], words: &self.words };
                setup.manager.is_declared(name, declarations)
            }
            UndeclaredKind::Path => {
                Path::new(name).strip_prefix(root).is_ok_and(|it| !self.tree.under(it).is_empty())
            }
            UndeclaredKind::Variable => self.variables.contains(name),
            UndeclaredKind::System => false,
        }
    }

    fn read(&mut self, path: &Path) {
        let words = || script_words(&self.tree.read(path).unwrap_or_default());
        if self.packages.keys().any(|setup| setup.variable_files.contains(files::name(path))) {
            self.variables.extend(words());
        }
        for (setup, packages) in &mut self.packages {
            if let Some(names) = setup.manager.declared_in(self.tree, path) {
                packages.extend(names);
                return;
            }
        }
        let mut setups = self.packages.keys();
        if is_among(path, PROVISIONING_FILES, PROVISIONING_FOLDERS)
            || setups.any(|it| is_among(path, it.provisioning_files, it.provisioning_folders))
        {
            self.words.extend(words());
        }
    }
}

fn is_among(path: &Path, names: Prefixes, folders: Words) -> bool {
    names.matches(files::name(path)) || folders.iter().any(|folder| path.starts_with(folder))
}
