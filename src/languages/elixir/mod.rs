//! Elixir.

mod tools;

use std::path::Path;

use super::UserFolder::Home;
use super::{Generated, Installed, Language, Outputs, ProjectFiles, Sources, Toolchain};
use crate::base::words::{Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static ELIXIR: Language = Language {
    sources: Sources { module_extensions: Words("exs"), ..Sources::NONE },
    project: ProjectFiles {
        manifests: Words("mix.exs"),
        test_lists: Words("mix.exs"),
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
        programs: Words("elixir erl"),
        folders: &[(Home, Words(".mix"))],
        caches: &[(Home, Words(".hex/packages"))],
        ..Toolchain::NONE
    },
    installed: Installed { holds_reports: is_build_folder, is_rebuilt, ..Installed::NONE },
    tools: &tools::TOOLS,
    ..Language::named("Elixir", "ex exs")
};

/// Mix writes to it on every run.
fn is_build_folder(path: &Path) -> bool {
    path.ends_with("_build") && path.with_file_name("mix.exs").is_file()
}

/// The project's own applications, as in `_build/test/lib/calc`. Its dependencies are kept.
fn is_rebuilt(path: &Path) -> bool {
    path.ancestors().any(|application| {
        let is_dependency = |build: &Path| {
            build.with_file_name("deps").join(application.file_name().unwrap_or_default()).exists()
        };
        application.ancestors().nth(3).is_some_and(|it| is_build_folder(it) && !is_dependency(it))
    })
}
