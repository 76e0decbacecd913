//! Swift.

use super::UserFolder::{Home, Library};
use super::checks::Tools;
use super::commands::Programs;
use super::{Generated, Language, Outputs, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::words::{Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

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
    tools: &Tools {
        test_files: Patterns("*Tests.swift"),
        programs: Programs {
            lint: Words("swiftlint"),
            build: Words("xcodebuild"),
            package_managers: Words("swift"),
            ..Programs::NONE
        },
        ..Tools::NONE
    },
    ..Language::named("Swift", "swift")
};
