//! PHP.

mod syntax;
mod tools;

use super::UserFolder::Cache;
use super::{Generated, Installed, Language, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::words::{Prefixes, Suffixes, Words};

pub static PHP: Language = Language {
    sources: Sources {
        test_names: TestNames::OF_CLASSES,
        harness_prefixes: Prefixes("phpunit.xml phpunit.dist.xml"),
        ..Sources::NONE
    },
    project: ProjectFiles {
        manifests: Words("composer.json"),
        unread_dependencies: Suffixes("composer.json"),
        never_redacted: Words("composer.json"),
        ..ProjectFiles::NONE
    },
    generated: Generated { by_products: Prefixes(".phpunit."), ..Generated::NONE },
    toolchain: Toolchain {
        programs: Words("php phpunit"),
        caches: &[(Cache, Words("composer"))],
        ..Toolchain::NONE
    },
    // Its autoloader finds the project by its own real path, so a link would lead to the checkout.
    installed: Installed {
        writable_markers: Words("composer/autoload_real.php"),
        ..Installed::NONE
    },
    tools: &tools::TOOLS,
    dialect: Some(&syntax::DIALECT),
    ..Language::named("PHP", "php")
};
