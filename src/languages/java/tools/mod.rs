//! The build tools of Java. Only Maven's tests are run and read.

mod maven;

use crate::base::words::{Phrases, Words};
use crate::languages::checks::{ErrorSigns, Purpose, Tools};
use crate::languages::commands::Programs;
use crate::shell::wildcard::Patterns;

pub static TOOLS: Tools = Tools {
    encloses: maven::has_modules,
    detect: maven::detect,
    test_files: Patterns("*Test.java *Test.kt *IT.java"),
    runners: &[&maven::Maven],
    prepare: maven::prepare,
    programs: Programs {
        test: Words("junit"),
        lint: Words("ktlint"),
        build: Words("javac"),
        task_runners: Words("mvn mvnw gradle gradlew"),
        subcommands: &[
            ("gradle check", Some(Purpose::Test)),
            ("gradlew check", Some(Purpose::Test)),
        ],
        task_skipping_options: &[
            "gradle -x",
            "gradlew -x",
            "gradle --exclude-task",
            "gradlew --exclude-task",
        ],
        ..Programs::NONE
    },
    errors: ErrorSigns {
        does_not_load: Phrases(&["COMPILATION ERROR", "Compilation failure"]),
        compiler_errors: Phrases(&[" symbol: "]),
        summaries: Phrases(&["COMPILATION ERROR", "Compilation failure"]),
        wrong_arguments: Phrases(&["cannot be applied to given types"]),
        not_installed: Phrases(&["could not be resolved", "could not resolve dependencies"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};
