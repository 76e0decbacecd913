//! Kotlin. Java's tools build it and run its tests.

use super::{Generated, Language, Outputs, Sources, TestNames};

pub static KOTLIN: Language = Language {
    sources: Sources { test_names: TestNames::OF_CLASSES, ..Sources::NONE },
    generated: Generated { always: Outputs::folders(".kotlin"), ..Generated::NONE },
    ..Language::named("Kotlin", "kt kts")
};
