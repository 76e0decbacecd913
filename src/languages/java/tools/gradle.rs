//! `gradle test`, read from its JUnit reports.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::names::{class_and_method, tidy_name};
use crate::base::files;
use crate::base::words::{Prefixes, Words};
use crate::languages::Language;
use crate::languages::checks::{
    Check, Launch, Operands, Project, RunOutput, Runner, RunnerArguments,
};
use crate::languages::java::JAVA;
use crate::languages::reports::{Results, TestResult};

const BUILD_FILES: Words = Words("build.gradle build.gradle.kts");
const SETTINGS: Words = Words("settings.gradle settings.gradle.kts");
/// What shows that a folder called `build` is Gradle's.
const OUTPUTS: Words = Words("classes test-results tmp");
const RUNS_NOTHING: Words = Words("-m --dry-run");

pub fn detect(project: &Project) -> Option<Check> {
    if !BUILD_FILES.iter().chain(SETTINGS.iter()).any(|file| project.has(file)) {
        return None;
    }
    let can_use_wrapper = has_downloaded(project) || project.env.which("gradle").is_none();
    let program = if project.has("gradlew") && can_use_wrapper { "./gradlew" } else { "gradle" };
    Some(Check::detected(&Gradle, project.folder, format!("{program} test")))
}

/// Whether the wrapper has fetched the Gradle that it asks for.
fn has_downloaded(project: &Project) -> bool {
    let wanted = project.read("gradle/wrapper/gradle-wrapper.properties").unwrap_or_default();
    let downloads = project.env.folder("GRADLE_USER_HOME", ".gradle").join("wrapper/dists");
    files::children(&downloads).iter().any(|it| wanted.contains(files::name(it)))
}

pub fn has_subprojects(project: &Project) -> bool {
    SETTINGS.iter().any(|file| project.has(file))
}

/// With these, Gradle would call the tests up to date, and write its reports where they are lost.
pub fn is_output(folder: &Path) -> bool {
    let is_project = |folder: &Path| {
        BUILD_FILES.iter().chain(SETTINGS.iter()).any(|file| folder.join(file).is_file())
    };
    match files::name(folder) {
        ".gradle" => folder.parent().is_some_and(is_project),
        "build" => {
            OUTPUTS.iter().any(|it| folder.join(it).is_dir()) && folder.ancestors().any(is_project)
        }
        _ => false,
    }
}

pub fn prepare(launch: &mut Launch) {
    // A daemon would outlive the sandbox, and the build cache would answer for the tests.
    launch.append("GRADLE_OPTS", "-Dorg.gradle.daemon=false -Dorg.gradle.caching=false");
    let in_home = || Some(launch.path("HOME")?.join(".gradle"));
    let Some(mut home) = launch.path("GRADLE_USER_HOME").or_else(in_home) else { return };
    if !launch.overlays {
        let writable = launch.cache("gradle");
        if home.join("caches/modules-2").is_dir() {
            launch.set("GRADLE_RO_DEP_CACHE", home.join("caches"));
        }
        // Without them, only a wrapper fails, and says that it wants to download.
        let _ = link_distributions(&home, &writable);
        home = writable;
    }
    // Java finds the home folder in the user database, and not in `HOME`.
    launch.set("GRADLE_USER_HOME", home);
}

/// The wrapper takes a lock beside each of them.
fn link_distributions(home: &Path, writable: &Path) -> io::Result<()> {
    let children = |folder: PathBuf| files::children(&folder);
    for entry in
        children(home.join("wrapper/dists")).into_iter().flat_map(children).flat_map(children)
    {
        if let Ok(inside) = entry.strip_prefix(home)
            && entry.extension().is_none_or(|it| it != "lck")
        {
            let link = writable.join(inside);
            fs::create_dir_all(link.parent().unwrap_or(writable))?;
            symlink(&entry, link)?;
        }
    }
    Ok(())
}

#[derive(Debug)]
pub struct Gradle;

impl Runner for Gradle {
    fn language(&self) -> &'static Language {
        &JAVA
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        let is_test = |word: &str| {
            let task = word.rsplit(':').next().unwrap_or(word);
            matches!(task, "test" | "check")
                || (task.ends_with("Test") && !task.starts_with("clean"))
        };
        let is_left_out = |pair: &[&str]| matches!(pair[0], "-x" | "--exclude-task");
        let skips_tests = words.windows(2).any(|pair| is_left_out(pair) && pair[1] == "test");
        matches!(words[0], "gradle" | "gradlew")
            && words.windows(2).any(|pair| is_test(pair[1]) && !is_left_out(pair))
            && !skips_tests
            && !words.iter().any(|word| RUNS_NOTHING.contains(word))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            filters: Words("--tests"),
            widening: Prefixes("check integ functionalTest connected -P"),
            operands: Operands::Tasks,
            ..RunnerArguments::PLAIN
        }
    }

    /// Other source sets have tasks of their own.
    fn runs_file(&self, project: &Project, file: &Path) -> bool {
        let has_build_file =
            |folder: &&Path| BUILD_FILES.iter().any(|it| project.has(folder.join(it)));
        let name = file.ancestors().find(has_build_file).map_or("", files::name);
        let mut settings = SETTINGS.iter().filter_map(|file| project.read(file));
        file.iter().any(|folder| folder == "test" || folder == "tests")
            && (name.is_empty() || settings.any(|text| text.contains(name)))
    }

    fn reports_in_tree(&self) -> bool {
        true
    }

    /// Or else the first project that fails hides the tests of all later ones.
    fn instrument(&self, check: &Check, _: &Path) -> String {
        let mut line = check.command.replace(" --build-cache", "");
        if !line.contains(" --continue") {
            line.push_str(" --continue");
        }
        if !line.contains(" --offline") {
            line.push_str(" ${GIT_VOW_OFFLINE:+--offline}");
        }
        line
    }

    /// A project that holds none of them fails, and the others go on.
    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let pattern = |test: &&TestResult| {
            Some(match class_and_method(&test.name)? {
                (class, Some(method)) => format!("--tests={class}.{method}"),
                (class, None) => format!("--tests={class}"),
            })
        };
        let patterns: BTreeSet<_> = tests.iter().map(pattern).collect::<Option<_>>()?;
        Some(patterns.into_iter().chain(["--continue".into()]).collect())
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        run_output.junit(|path, _| is_report(path), tidy_name)
    }
}

/// As in `build/test-results/test/TEST-a.CalcTest.xml`.
fn is_report(path: &Path) -> bool {
    files::name(path).starts_with("TEST-")
        && path.ancestors().nth(2).is_some_and(|folder| folder.ends_with("test-results"))
}
