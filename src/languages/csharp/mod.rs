//! C#.

use super::UserFolder::Home;
use super::checks::Tools;
use super::commands::Programs;
use super::{Generated, Language, Outputs, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::words::{Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static CSHARP: Language = Language {
    sources: Sources { test_names: TestNames::OF_CLASSES, ..Sources::NONE },
    project: ProjectFiles {
        manifest_suffixes: Suffixes(".csproj"),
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
    tools: &Tools {
        test_files: Patterns("*Tests.cs"),
        programs: Programs {
            build: Words("msbuild"),
            package_managers: Words("dotnet"),
            ..Programs::NONE
        },
        ..Tools::NONE
    },
    ..Language::named("C#", "cs")
};
