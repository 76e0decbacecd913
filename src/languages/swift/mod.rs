//! Swift.

mod tools;

use std::path::Path;

use super::UserFolder::{Home, Library};
use super::{Generated, Installed, Language, Outputs, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::files;
use crate::base::words::{Prefixes, Suffixes, Words};

pub static SWIFT: Language = Language {
    sources: Sources { test_names: TestNames::OF_CLASSES, ..Sources::NONE },
    project: ProjectFiles {
        manifests: Words("Package.swift"),
        unread_dependencies: Suffixes("Package.swift Podfile"),
        incremental_builds: Words("Package.swift"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        always: Outputs::folders(".build"),
        if_ignored: Outputs::folders("pods carthage deriveddata *.dsym *.xcarchive"),
        ..Generated::NONE
    },
    toolchain: Toolchain {
        folders: &[(Home, Words(".swiftly")), (Library, Words("Developer/Toolchains"))],
        inherited: Prefixes("SDKROOT DEVELOPER_DIR"),
        ..Toolchain::NONE
    },
    installed: Installed { holds_reports: is_build_folder, is_rebuilt, ..Installed::NONE },
    tools: &tools::TOOLS,
    ..Language::named("Swift", "swift")
};

fn is_build_folder(path: &Path) -> bool {
    path.ends_with(".build") && path.with_file_name("Package.swift").is_file()
}

/// All in `.build` but what was fetched.
fn is_rebuilt(path: &Path) -> bool {
    const FETCHED: Words = Words("artifacts checkouts repositories workspace-state.json");
    path.ancestors()
        .any(|it| it.parent().is_some_and(is_build_folder) && !FETCHED.contains(files::name(it)))
}
