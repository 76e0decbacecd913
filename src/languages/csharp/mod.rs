//! C#.

mod syntax;
mod tools;

use std::path::Path;

use super::UserFolder::Home;
use super::{Generated, Installed, Language, Outputs, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::files;
use crate::base::words::{Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static CSHARP: Language = Language {
    sources: Sources { test_names: TestNames::OF_CLASSES, ..Sources::NONE },
    project: ProjectFiles {
        manifest_suffixes: Suffixes(".csproj .sln .slnx"),
        unread_dependencies: Suffixes(".csproj packages.config Directory.Packages.props"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        always: Outputs::folders(".vs"),
        if_ignored: Outputs { folders: Patterns("obj testresults"), files: Patterns("*.nupkg") },
        ..Generated::NONE
    },
    toolchain: Toolchain {
        folders: &[(Home, Words(".dotnet"))],
        folder_variables: Words("DOTNET_ROOT"),
        caches: &[(Home, Words(".nuget/packages"))],
        cache_variables: Words("NUGET_PACKAGES"),
        ..Toolchain::NONE
    },
    installed: Installed {
        is_rebuilt,
        packages: |_, _, env| vec![env.folder("NUGET_PACKAGES", ".nuget/packages")],
        ..Installed::NONE
    },
    tools: &tools::TOOLS,
    dialect: Some(&syntax::DIALECT),
    ..Language::named("C#", "cs")
};

/// A project's assemblies, and the reports of earlier runs. `obj` also holds what was restored.
fn is_rebuilt(path: &Path) -> bool {
    let is_project = |folder: &Path| {
        files::children(folder).iter().any(|file| file.extension().is_some_and(|it| it == "csproj"))
    };
    path.ancestors().any(|folder| {
        let mut outputs = Words("bin TestResults obj/Debug obj/Release").iter();
        let output = outputs.find(|it| folder.ends_with(it));
        output.and_then(|it| folder.ancestors().nth(it.split('/').count())).is_some_and(is_project)
    })
}
