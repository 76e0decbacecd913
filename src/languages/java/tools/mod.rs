//! The build tools of Java.

pub mod gradle;
mod maven;
mod names;

use std::path::Path;

use crate::base::words::{Phrases, Words};
use crate::languages::checks::{Check, ErrorSigns, Project, Purpose, Tools};
use crate::languages::commands::Programs;
use crate::shell::wildcard::Patterns;

const DOES_NOT_COMPILE: Phrases = Phrases(&[
    "COMPILATION ERROR",
    "Compilation failure",
    "> Compilation failed; see",
    "> Compilation error. See",
]);

pub static TOOLS: Tools = Tools {
    encloses: |project| maven::has_modules(project) || gradle::has_subprojects(project),
    detect,
    yields_to_make: true,
    test_files: Patterns("*Test.java *Test.kt *IT.java"),
    runners: &[&maven::Maven, &gradle::Gradle],
    prepare: |launch| {
        maven::prepare(launch);
        gradle::prepare(launch);
    },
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
        does_not_load: DOES_NOT_COMPILE,
        compiler_errors: Phrases(&[" symbol: "]),
        summaries: DOES_NOT_COMPILE,
        wrong_arguments: Phrases(&["cannot be applied to given types"]),
        not_installed: Phrases(&[
            "could not be resolved",
            "could not resolve dependencies",
            "no cached version",
        ]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

/// Where a project has both, Maven comes first unless Gradle has been used there.
fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    if purpose != Purpose::Test || !project.files().any(is_test_source) {
        return Vec::new();
    }
    let mut checks = [maven::detect(project), gradle::detect(project)];
    if project.checkout.join(project.folder).join(".gradle").is_dir() {
        checks.reverse();
    }
    checks.into_iter().flatten().take(1).collect()
}

fn is_test_source(path: &Path) -> bool {
    let is_source = path.extension().is_some_and(|it| it == "java" || it == "kt" || it == "groovy");
    is_source && path.iter().any(|folder| folder == "test" || folder == "tests")
}
