//! All that we know of each language, in a folder of its own, and the shapes that it fills in.

mod build_system;
pub mod checks;
pub mod commands;
mod data;
pub mod declared;
mod files;
mod imported;
mod installed;
mod language;
pub mod manifest;
pub mod named_python;
pub mod paths;
pub mod reports;
pub mod setup;
pub mod syntax;
mod toml;

mod c;
mod csharp;
mod elixir;
pub mod go;
mod java;
pub mod javascript;
mod kotlin;
mod others;
mod php;
pub mod python;
mod ruby;
pub mod rust;
mod shell;
mod swift;

use std::path::Path;

use crate::base::words::Words;
pub use build_system::{BuildFolder, BuildSystem};
pub use data::{
    CodePattern, DocExamples, Generated, Installation, Outputs, ProjectFiles, Sources, TestNames,
    ToolHome, Toolchain, UserFolder,
};
pub use files::Files;
pub use imported::{ImportedPackages, PackageSearch};
pub use installed::{Installed, PackageFolder, Placement};
pub use language::Language;

/// Those that have a folder, in the order in which their checks run.
const SUPPORTED: &[&Language] = &[
    &python::PYTHON,
    &rust::RUST,
    &javascript::JAVASCRIPT,
    &go::GO,
    &java::JAVA,
    &kotlin::KOTLIN,
    &ruby::RUBY,
    &php::PHP,
    &csharp::CSHARP,
    &elixir::ELIXIR,
    &swift::SWIFT,
    &c::C,
    &shell::SHELL,
];

pub fn all() -> impl DoubleEndedIterator<Item = &'static Language> {
    SUPPORTED.iter().copied().chain(others::OTHERS)
}

/// The language that a file is written in.
pub fn of_file(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    all().find(|language| language.extensions.contains(extension))
}

/// Whether a change to this file has to be built before a test can run.
pub fn is_compiled(path: &Path) -> bool {
    path.extension().and_then(|it| it.to_str()).is_some_and(|it| language::COMPILED.contains(it))
}

/// The readers of every language that has one.
pub fn manifests() -> impl Iterator<Item = &'static dyn manifest::Manifests> {
    all().filter_map(|language| language.manifests)
}

/// By their rank.
pub fn setups() -> impl Iterator<Item = &'static setup::Setup> {
    let mut setups: Vec<_> = all().filter_map(|language| language.setup).collect();
    setups.sort();
    setups.into_iter()
}

/// The words that any language has in one of its lists.
pub fn listed(list: fn(&Language) -> Words) -> impl Iterator<Item = &'static str> {
    all().flat_map(move |language| list(language).iter())
}

pub fn is_listed(word: &str, list: fn(&Language) -> Words) -> bool {
    listed(list).any(|listed| listed == word)
}

/// Whether a real folder holds a file that any language has in one of its lists.
pub fn is_marked(folder: &Path, list: fn(&Language) -> Words) -> bool {
    listed(list).any(|marker| folder.join(marker).exists())
}

pub fn is_environment(folder: &Path) -> bool {
    is_marked(folder, |language| language.installed.environment_markers)
}

pub fn package_folders() -> impl Iterator<Item = &'static PackageFolder> {
    all().filter_map(|language| language.installed.package_folder.as_ref())
}

pub fn package_folder(path: &Path) -> Option<&'static PackageFolder> {
    package_folders().find(|folder| path.ends_with(folder.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_or_an_extension_belongs_to_one_language() {
        for language in all() {
            assert_eq!(all().filter(|other| other.name == language.name).count(), 1);
            for extension in language.extensions.iter() {
                assert_eq!(of_file(&Path::new("a").with_extension(extension)), Some(language));
            }
        }
    }

    #[test]
    fn each_set_up_has_a_rank_of_its_own() {
        assert!(setups().is_sorted_by(|a, b| a.rank < b.rank));
    }

    #[test]
    fn a_grammar_reads_only_its_own_language() {
        for language in all() {
            let grammars = language.dialect.iter().flat_map(|dialect| dialect.grammars());
            for extension in grammars.flat_map(|grammar| grammar.extensions.iter()) {
                assert!(language.extensions.contains(extension), "{extension}");
            }
        }
    }

    #[test]
    fn an_equality_that_always_holds_is_found() {
        let count = |text| {
            let patterns = all().filter_map(|language| language.sources.always_equal.as_ref());
            patterns.map(|pattern| pattern.find(text).len()).sum::<usize>()
        };
        assert_eq!(count("def __eq__(self, other) -> bool:\n    return True"), 1);
        assert_eq!(count("def __eq__(self, other):\n    return self.a == other.a"), 0);
        assert_eq!(count("fn eq(&self, _: &Self) -> bool {\n    true\n}"), 1);
        assert_eq!(count("fn eq(&self, b: &Self) -> bool { self.0 == b.0 }"), 0);
    }

    /// The gate lowers a name before it matches it.
    #[test]
    fn wildcards_for_outputs_are_in_lower_case() {
        for language in all() {
            for outputs in [&language.generated.always, &language.generated.if_ignored] {
                for wildcard in outputs.folders.iter().chain(outputs.files.iter()) {
                    assert_eq!(wildcard, wildcard.to_lowercase());
                }
            }
        }
    }
}
