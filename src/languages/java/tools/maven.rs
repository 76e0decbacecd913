//! `mvn test`, read from Surefire's JUnit reports.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::names::{class_and_method, tidy_name};
use crate::base::files;
use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::checks::{
    Check, Launch, Operands, Project, RunOutput, Runner, RunnerArguments,
};
use crate::languages::java::JAVA;
use crate::languages::reports::{Results, TestResult};
use crate::languages::{Language, paths};

const TEST_GOALS: Words = Words("test verify integration-test surefire:test");
const SKIPS: Words = Words("-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true");
const REPORT_FOLDERS: Words = Words("surefire-reports failsafe-reports");
/// Surefire writes no report then.
const RAN_NOTHING: Phrases = Phrases(&["Tests are skipped.", "No tests to run.", "Tests run: 0,"]);

pub fn detect(project: &Project) -> Option<Check> {
    if !project.has("pom.xml") {
        return None;
    }
    // The wrapper downloads a Maven unless it has done so before.
    let can_use_wrapper =
        project.env.home.join(".m2/wrapper").exists() || project.env.which("mvn").is_none();
    let program = if project.has("mvnw") && can_use_wrapper { "./mvnw" } else { "mvn" };
    Some(Check::detected(&Maven, project.folder, format!("{program} test")))
}

/// A project inside another's folder is built with it only as one of its modules.
pub fn has_modules(project: &Project) -> bool {
    project.read("pom.xml").is_some_and(|pom| pom.contains("<module>"))
}

/// Whether a folder is the project's own or one of its modules, at any depth.
fn is_built(project: &Project, folder: &Path) -> bool {
    let is_module_of = |outer: &Path| {
        let pom = project.read(outer.join("pom.xml")).unwrap_or_default();
        modules(&pom).iter().any(|module| outer.join(module) == folder) && is_built(project, outer)
    };
    folder.as_os_str().is_empty() || folder.ancestors().skip(1).any(is_module_of)
}

/// Without those of a profile, which may not be active.
fn modules(pom: &str) -> Vec<String> {
    let Ok(document) = roxmltree::Document::parse(pom) else { return Vec::new() };
    let lists = document.root_element().children().filter(|node| node.has_tag_name("modules"));
    let names = lists.flat_map(|list| list.children()).filter_map(|module| module.text());
    names.map(|name| name.trim().trim_start_matches("./").to_owned()).collect()
}

pub fn prepare(launch: &mut Launch) {
    // Java reads neither variable, and the sandbox may have moved both folders.
    if let Some(home) = launch.path("HOME") {
        // Maven's script splits its options at spaces.
        if !home.to_string_lossy().contains(char::is_whitespace) {
            launch.append("MAVEN_OPTS", &format!("-Duser.home={}", home.display()));
        }
    }
    // Maven refuses an artifact that came through a mirror which it does not know, and the
    // settings that name the mirror are hidden for their passwords.
    launch.append("MAVEN_OPTS", "-Daether.enhancedLocalRepository.trackingFilename=_untracked");
    if launch.check.runner.is_some_and(|runner| runner.language() == &JAVA) {
        let folder = launch.cache("java");
        if fs::create_dir_all(&folder).is_ok() {
            launch.append("JAVA_TOOL_OPTIONS", &format!("-Djava.io.tmpdir={}", folder.display()));
        }
    }
}

#[derive(Debug)]
pub struct Maven;

impl Runner for Maven {
    fn language(&self) -> &'static Language {
        &JAVA
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words[0], "mvn" | "mvnw")
            && words.iter().any(|word| TEST_GOALS.contains(word))
            && !words.iter().any(|word| SKIPS.contains(word))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            filters: Words("-Dtest"),
            widening: Prefixes("verify integration-test -P --activate-profiles -Dgroups"),

            operands: Operands::Tasks,
            ..RunnerArguments::PLAIN
        }
    }

    /// Failsafe's tests belong to a later phase.
    fn runs_file(&self, project: &Project, file: &Path) -> bool {
        let module = file.ancestors().find(|folder| project.has(folder.join("pom.xml")));
        !files::name(file).ends_with("IT.java")
            && module.is_some_and(|module| is_built(project, module))
    }

    fn reports_in_tree(&self) -> bool {
        true
    }

    /// Or else the first module that fails hides the tests of all later ones.
    fn instrument(&self, check: &Check, _: &Path) -> String {
        check.with_arguments(&["--batch-mode".into(), "--fail-at-end".into()])
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let patterns: BTreeSet<_> =
            tests.iter().map(|it| pattern(&it.name)).collect::<Option<_>>()?;
        Some(only(&Vec::from_iter(patterns).join(",")))
    }

    fn select_related(&self, _: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        let classes = files.iter().filter_map(|file| Path::new(file).file_stem()?.to_str());
        let classes = classes.filter(|class| !class.ends_with("IT"));
        let classes = Vec::from_iter(classes).join(",");
        (!classes.is_empty()).then(|| only(&classes))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let is_surefires = |path: &Path, xml: &str| {
            let folder = files::name(paths::folder(path));
            files::name(path).starts_with("TEST-")
                && (REPORT_FOLDERS.contains(folder) || xml.contains("surefire"))
        };
        let results = run_output.junit(is_surefires, tidy_name);
        if results.is_none() && RAN_NOTHING.found_in(run_output.output) {
            return Some(Results::default());
        }
        results
    }
}

fn only(patterns: &str) -> Vec<String> {
    vec![
        format!("-Dtest={patterns}"),
        // For the modules that hold none of them. Surefire 2 and 3 spell it differently.
        "-DfailIfNoTests=false".into(),
        "-Dsurefire.failIfNoSpecifiedTests=false".into(),
    ]
}

/// As `-Dtest` takes it.
fn pattern(name: &str) -> Option<String> {
    Some(match class_and_method(name)? {
        (class, Some(method)) => format!("{class}#{method}"),
        (class, None) => class.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reported_name_becomes_a_pattern_for_that_test() {
        for (reported, expected) in [
            ("a.CalcTest::adds", Some("a.CalcTest#adds")),
            ("a.CalcTest::adds(int, int)[2]", Some("a.CalcTest#adds*")),
            ("a.CalcTest$Inner::adds{Path}", Some("a.CalcTest$Inner#adds")),
            ("a.CalcTest::adds two (or three) numbers", Some("a.CalcTest")),
            ("A calculator::adds", None),
        ] {
            assert_eq!(pattern(&tidy_name(reported)).as_deref(), expected, "{reported}");
        }
    }
}
