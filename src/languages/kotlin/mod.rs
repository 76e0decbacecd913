//! Kotlin. Java's tools build it and run its tests.

mod syntax;

use super::{Generated, Language, Outputs, Sources, TestNames};
use crate::base::words::Words;

pub static KOTLIN: Language = Language {
    sources: Sources {
        test_names: TestNames::OF_CLASSES,
        test_folders: Words("commonTest jvmTest androidTest androidUnitTest"),
        ..Sources::NONE
    },
    generated: Generated { always: Outputs::folders(".kotlin"), ..Generated::NONE },
    dialect: Some(&syntax::DIALECT),
    ..Language::named("Kotlin", "kt kts")
};
