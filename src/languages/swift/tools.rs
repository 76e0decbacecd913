//! `swift test`: XCTest from what it prints, and Swift Testing from its JUnit report. Written from
//! the documented formats, and never run.

use std::collections::BTreeSet;
use std::path::Path;

use regex_lite::Regex;

use super::SWIFT;
use crate::base::files;
use crate::base::words::{Phrases, Words};
use crate::languages::Language;
use crate::languages::checks::{
    Check, ErrorSigns, Operands, Project, Purpose, RunOutput, Runner, RunnerArguments, Tools,
};
use crate::languages::commands::Programs;
use crate::languages::reports::{IN_FILE, Outcome, Results, TestResult};
use crate::shell::wildcard::Patterns;

pub static TOOLS: Tools = Tools {
    encloses: |_| false,
    detect,
    test_files: Patterns("*Tests.swift"),
    runners: &[&SwiftTest],
    programs: Programs {
        lint: Words("swiftlint"),
        build: Words("xcodebuild"),
        package_managers: Words("swift"),
        ..Programs::NONE
    },
    errors: ErrorSigns {
        does_not_load: Phrases(&["error: cannot find '", "error: emit-module command failed"]),
        wrong_arguments: Phrases(&["missing argument for parameter", "error: extra argument"]),
        not_installed: Phrases(&["no such module"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

/// Swift Testing adds to this name.
const REPORT: &str = "swift-test";
/// `'CalcTests.testAdds'` on Linux, and `'-[Module.CalcTests testAdds]'` on macOS.
const EVENT: &str = r"^Test Case '(?:-\[\w+\.)?(\w+)[. ](\w+)\]?' (started|passed|failed|skipped)";

fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    let has_tests = || project.read("Package.swift").is_some_and(|it| it.contains(".testTarget"));
    if purpose != Purpose::Test || !has_tests() {
        return Vec::new();
    }
    vec![Check::detected(&SwiftTest, project.folder, "swift test".into())]
}

#[derive(Debug)]
pub struct SwiftTest;

impl Runner for SwiftTest {
    fn language(&self) -> &'static Language {
        &SWIFT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["swift", "test", ..])
            && !words.iter().any(|word| matches!(*word, "list" | "-l" | "--list-tests"))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            filters: Words("--filter"),
            operands: Operands::Tasks,
            ..RunnerArguments::PLAIN
        }
    }

    fn reports_on_both_streams(&self) -> bool {
        true
    }

    /// In parallel, XCTest reports a skipped test as passed. Its own sandbox cannot start in ours.
    fn instrument(&self, check: &Check, output_folder: &Path) -> String {
        let report = output_folder.join(format!("{REPORT}.xml")).to_string_lossy().into_owned();
        let arguments = ["--disable-sandbox".into(), "--xunit-output".into(), report];
        check.with_arguments(&arguments).replace(" --parallel", "").replace(" --skip-build", "")
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let names = tests.iter().filter_map(|test| test.name.rsplit(IN_FILE).next());
        let names: BTreeSet<_> = names.map(regex_lite::escape).collect();
        Some(vec!["--filter".into(), format!("[./]({})", Vec::from_iter(names).join("|"))])
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let is_ours = |path: &Path, _: &str| files::name(path).starts_with(REPORT);
        let reported =
            RunOutput { since: None, ..run_output.clone() }.junit(is_ours, str::to_owned);
        read_xctest(run_output.output).into_iter().chain(reported).reduce(Results::merge)
    }
}

fn read_xctest(output: &str) -> Option<Results> {
    if !output.lines().any(|line| line.starts_with("Test Case '")) {
        return None;
    }
    let event = Regex::new(EVENT).expect("tested");
    let mut tests = Vec::new();
    let mut running: Option<TestResult> = None;
    for line in output.lines() {
        let Some(found) = event.captures(line) else {
            running.iter_mut().for_each(|test| test.output.extend([line, "\n"]));
            continue;
        };
        let name = format!("{}{IN_FILE}{}", &found[1], &found[2]);
        let output = running.take().map(|test| test.output).unwrap_or_default();
        match &found[3] {
            "started" => running = Some(TestResult::new(name, Outcome::Failed)),
            "passed" => tests.push(TestResult::new(name, Outcome::Passed)),
            "skipped" => tests.push(TestResult::new(name, Outcome::Skipped)),
            _ => tests.push(TestResult::with_output(name, Outcome::Failed, &output)),
        }
    }
    // A test that never ends has crashed or left the program.
    Some(Results { cut_short: running.is_some(), ..tests.into_iter().collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::reports::outline;

    #[test]
    fn xctest_is_read_on_both_systems() {
        let output = "Test Case 'A.testOne' started at 2025-01-01 10:00:00.000
Test Case 'A.testOne' passed (0.001 seconds)
Test Case '-[Calc.A testTwo]' started.
A.swift:9: error: -[Calc.A testTwo] : XCTAssertEqual failed
Test Case '-[Calc.A testTwo]' failed (0.002 seconds).
Test Case 'A.testThree' started at 2025-01-01 10:00:00.003";
        let results = read_xctest(output).unwrap();
        assert_eq!(outline(&results), ["Passed A::testOne", "Failed A::testTwo"]);
        assert!(results.cut_short && results.tests[1].output.contains("XCTAssertEqual"));
    }
}
