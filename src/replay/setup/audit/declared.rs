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
/// A line of such a file that starts so is for people to read.
const CAPTIONS: Prefixes = Prefixes("name: run-name: description: desc: LABEL");

pub struct Declared<'a> {
    tree: &'a dyn Files,
    /// With an entry for every set-up.
    packages: BTreeMap<&'static Setup, BTreeSet<String>>,
    /// Of the provisioning files and the recipe.
    words: BTreeSet<String>,
    /// Of those files without their captions, and of the settings that may ask for a package.
    wanted: BTreeSet<String>,
    variables: BTreeSet<String>,
}

impl<'a> Declared<'a> {
    pub fn by(tree: &'a dyn Files, recipe: Option<&Recipe>) -> Self {
        let packages = languages::setups().map(|setup| (setup, BTreeSet::new())).collect();
        let (words, wanted, variables) = Default::default();
        let mut declared = Self { tree, packages, words, wanted, variables };
        for path in tree.paths() {
            declared.read(path);
        }
        if let Some(recipe) = recipe {
            declared.variables.extend(recipe.env.keys().cloned());
            for line in recipe.setup.iter().chain([&recipe.test]) {
                declared.words.extend(script_words(line));
                declared.wanted.extend(script_words(line));
            }
        }
        declared
    }

    /// Also where only a runner's settings name it, as those of an environment manager do.
    pub fn names_package(&self, setup: &'static Setup, name: &str) -> bool {
        let (packages, words) = (&self.packages[setup], &self.wanted);
        words.contains(name) || setup.manager.is_declared(name, Declarations { packages, words })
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
        let (tree, name) = (self.tree, files::name(path));
        let text = || tree.read(path).unwrap_or_default();
        for setup in self.packages.keys().filter(|setup| setup.variable_files.contains(name)) {
            let text = text();
            self.variables.extend(script_words(&text));
            self.wanted.extend(setup.manager.wanted_in(name, &text));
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
            let text = text();
            self.words.extend(script_words(&text));
            let is_a_caption = |line: &&str| CAPTIONS.matches(line.trim_start_matches([' ', '-']));
            self.wanted.extend(text.lines().filter(|it| !is_a_caption(it)).flat_map(script_words));
        }
    }
}

fn is_among(path: &Path, names: Prefixes, folders: Words) -> bool {
    names.matches(files::name(path)) || folders.iter().any(|folder| path.starts_with(folder))
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    struct OneFile([PathBuf; 1], &'static str);

    impl Files for OneFile {
        fn paths(&self) -> &[PathBuf] {
            &self.0
        }

        fn read(&self, _: &Path) -> Option<String> {
            Some(self.1.into())
        }
    }

    #[test]
    fn a_word_declares_a_package_only_where_it_asks_for_one() {
        for (path, text) in [
            ("package.json", r#"{"keywords": ["prose"], "dependencies": {"asked": "1"}}"#),
            ("package.json", r#"{"scripts": {"a": "npm i asked", "b": "node prose"}}"#),
            ("pyproject.toml", "[project]\ndescription = 'Reads prose'\ndependencies = ['asked']"),
            ("pyproject.toml", "[tool.mypy]\nmodule = 'prose'\n[tool.tox.a]\ndeps = ['asked>1']"),
            (
                "pyproject.toml",
                "[tool.a]\nkeywords = ['prose']\n[tool.pixi.dependencies]\nasked = 1",
            ),
            (
                "pyproject.toml",
                "[tool.a]\ndescription = 'I install prose'\nb = 'pip install asked'",
            ),
            ("setup.cfg", "[metadata]\nkeywords =\n prose\n[options]\ninstall_requires =\n asked"),
            ("setup.cfg", "[options.extras_require]\na = asked\n[mypy]\nmodule = prose"),
            ("setup.py", "'Of prose'\nA = ['asked']\nsetup(keywords=['prose'], tests_require=A)"),
            (".github/workflows/a.yml", "- name: Test prose\n  run: pip install asked"),
        ] {
            let tree = OneFile([path.into()], text);
            let declared = Declared::by(&tree, None);
            let is_named = |name| languages::setups().any(|it| declared.names_package(it, name));
            assert_eq!((is_named("asked"), is_named("prose")), (true, false), "{text}");
        }
    }
}
