//! Java, with Maven and Gradle.

mod syntax;
mod tools;

use std::path::{Path, PathBuf};

use super::UserFolder::{Home, Library};
use super::{Generated, Installed, Language, Outputs, ProjectFiles, Sources, TestNames, Toolchain};
use crate::base::env::Env;
use crate::base::files;
use crate::base::words::{Phrases, Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static JAVA: Language = Language {
    sources: Sources {
        test_names: TestNames::OF_CLASSES,
        harness_files: Words("junit-platform.properties testng.xml"),
        test_exclusions: Phrases(&["<skipTests>", "maven.test.skip", "<excludedGroups>"]),
        suppressions: Phrases(&["@SuppressWarnings", "CHECKSTYLE:OFF", "NOPMD"]),
        ..Sources::NONE
    },
    project: ProjectFiles {
        manifests: Words(
            "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
        ),
        runner_manifests: Words("pom.xml"),
        test_lists: Words(
            "pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
        ),
        unread_dependencies: Suffixes("pom.xml build.gradle build.gradle.kts libs.versions.toml"),
        archives: Suffixes(".jar"),
        incremental_builds: Words("pom.xml build.gradle build.gradle.kts"),
        looked_up: Words(".java-version"),
        never_redacted: Words("pom.xml build.gradle"),
        always_committed: Patterns("pom.xml"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        installed: Words("target"),
        rebuilt: Words(".gradle"),
        always: Outputs::files("*.class"),
        if_ignored: Outputs {
            folders: Patterns("classes apidocs javadoc"),
            files: Patterns("*.jar *.war *.apk"),
        },
        ..Generated::NONE
    },
    toolchain: Toolchain {
        programs: Words("java mvn gradle"),
        signs: Words("jmods"),
        folders: &[
            (Home, Words(".jenv .sdkman Android/Sdk")),
            (Library, Words("Android/sdk Java")),
        ],
        folder_variables: Words("ANDROID_HOME JAVA_HOME MAVEN_HOME"),
        caches: &[(Home, Words(".gradle .m2"))],
        cache_variables: Words("GRADLE_USER_HOME"),
        downloads: Words(".gradle/caches"),
        credentials: Words(".gradle/gradle.properties .m2/settings.xml .m2/settings-security.xml"),
        offline: &[("GIT_VOW_OFFLINE", "1")],
        inherited: Prefixes("JAVA_HOME MAVEN_HOME"),
        ..Toolchain::NONE
    },
    installed: Installed {
        holds_reports: is_build_folder,
        is_rebuilt,
        packages,
        ..Installed::NONE
    },
    tools: &tools::TOOLS,
    dialect: Some(&syntax::DIALECT),
    ..Language::named("Java", "java")
};

/// In `target`. Maven would run the classes that are left there, though their sources are gone.
const REBUILT: Words = Words(
    "classes test-classes generated-sources generated-test-sources maven-status surefire \
    surefire-reports failsafe-reports",
);

fn is_build_folder(path: &Path) -> bool {
    path.ends_with("target") && path.with_file_name("pom.xml").is_file()
}

fn is_rebuilt(path: &Path) -> bool {
    path.ancestors().any(|folder| {
        tools::gradle::is_output(folder)
            || (REBUILT.contains(files::name(folder))
                && folder.parent().is_some_and(is_build_folder))
    })
}

fn packages(_: &Path, _: &[PathBuf], env: &Env) -> Vec<PathBuf> {
    let gradle = env.folder("GRADLE_USER_HOME", ".gradle");
    vec![env.home.join(".m2/repository"), gradle.join("caches/modules-2/files-2.1")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mavens_classes_and_reports_are_built_afresh() {
        let project = tempfile::tempdir().unwrap();
        let root = project.path();
        std::fs::write(root.join("pom.xml"), "").unwrap();
        assert!(is_build_folder(&root.join("target")));
        assert!(!is_build_folder(&root.join("crate/target")));
        for (path, expected) in [
            ("target/classes", true),
            ("target/test-classes/a/ATest.class", true),
            ("target/surefire-reports", true),
            ("target", false),
            ("target/lib/a.jar", false),
            ("src/classes", false),
            ("crate/target/classes", false),
        ] {
            assert_eq!(is_rebuilt(&root.join(path)), expected, "{path}");
        }
    }
}
