//! PHP.

use super::UserFolder::Cache;
use super::checks::Tools;
use super::commands::Programs;
use super::{Language, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::words::{Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static PHP: Language = Language {
    sources: Sources {
        test_names: TestNames::OF_CLASSES,
        harness_prefixes: Prefixes("phpunit.xml"),
        ..Sources::NONE
    },
    project: ProjectFiles {
        manifests: Words("composer.json"),
        unread_dependencies: Suffixes("composer.json"),
        never_redacted: Words("composer.json"),
        ..ProjectFiles::NONE
    },
    toolchain: Toolchain { caches: &[(Cache, Words("composer"))], ..Toolchain::NONE },
    tools: &Tools {
        test_files: Patterns("*Test.php"),
        programs: Programs {
            test: Words("phpunit"),
            lint: Words("phpcs"),
            types: Words("phpstan"),
            package_managers: Words("composer"),
            hosts: Words("php"),
            ..Programs::NONE
        },
        ..Tools::NONE
    },
    ..Language::named("PHP", "php")
};
