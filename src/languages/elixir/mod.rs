//! Elixir.

use super::UserFolder::Home;
use super::checks::Tools;
use super::commands::Programs;
use super::{Generated, Language, Outputs, ProjectFiles, Toolchain};
use crate::base::words::{Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static ELIXIR: Language = Language {
    project: ProjectFiles {
        manifests: Words("mix.exs"),
        unread_dependencies: Suffixes("mix.exs"),
        incremental_builds: Words("mix.exs"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        always: Outputs { folders: Patterns(".elixir_ls"), files: Patterns("*.beam") },
        if_ignored: Outputs::folders("deps"),
        ..Generated::NONE
    },
    toolchain: Toolchain {
        folders: &[(Home, Words(".mix"))],
        caches: &[(Home, Words(".hex/packages"))],
        ..Toolchain::NONE
    },
    tools: &Tools {
        test_files: Patterns("*_test.exs"),
        programs: Programs { package_managers: Words("mix"), ..Programs::NONE },
        ..Tools::NONE
    },
    ..Language::named("Elixir", "ex exs")
};
