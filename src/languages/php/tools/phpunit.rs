//! PHPUnit and Pest, read from a JUnit report, or else from PHPUnit's summary.

use std::collections::BTreeSet;
use std::path::Path;

use regex_lite::Regex;

use crate::base::files;
use crate::base::words::{Prefixes, Words};
use crate::languages::Language;
use crate::languages::checks::test_names::family;
use crate::languages::checks::{Check, Project, Purpose, RunOutput, Runner, RunnerArguments};
use crate::languages::php::PHP;
use crate::languages::reports::{IN_FILE, Outcome, Results, TestResult, count, junit};

pub const SETTINGS: Words = Words("phpunit.xml phpunit.dist.xml phpunit.xml.dist");
const REPORT: &str = "phpunit.junit";

pub fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    let is_test = |file: &&Path| files::name(file).ends_with("Test.php");
    let first = project.files().find(is_test).filter(|file| file.iter().count() > 1);
    let composer = project.read("composer.json").unwrap_or_default();
    let operand = match first.and_then(|file| file.iter().next()?.to_str()) {
        _ if purpose != Purpose::Test => return Vec::new(),
        _ if SETTINGS.iter().any(|file| project.has(file)) => String::new(),
        Some(folder @ ("tests" | "test" | "Tests")) if composer.contains("phpunit") => {
            format!(" {folder}")
        }
        _ => return Vec::new(),
    };
    let name = if composer.contains("\"pestphp/pest\"") { "pest" } else { "phpunit" };
    let local = format!("vendor/bin/{name}");
    let is_installed = project.checkout.join(project.folder).join(&local).exists();
    let program = if is_installed || project.env.which(name).is_none() { &local } else { name };
    vec![Check::detected(&PhpUnit, project.folder, format!("{program}{operand}"))]
}

#[derive(Debug)]
pub struct PhpUnit;

impl Runner for PhpUnit {
    fn language(&self) -> &'static Language {
        &PHP
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words[0], "phpunit" | "phpunit.phar" | "simple-phpunit" | "pest")
            && !words.iter().any(|word| word.starts_with("--list-") || *word == "--version")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            valued: Words(
                "-c -d --configuration --bootstrap --log-junit --exclude-group --order-by \
                --coverage-clover --coverage-html",
            ),
            filters: Words("--filter --testsuite --group"),
            widening: Prefixes("-c --configuration --group --testsuite"),
            ..RunnerArguments::PLAIN
        }
    }

    fn names_tests_among_others(&self) -> bool {
        false
    }

    fn instrument(&self, check: &Check, output_folder: &Path) -> String {
        let report = output_folder.join(REPORT).to_string_lossy().into_owned();
        check.with_arguments(&["--log-junit".into(), report])
    }

    /// Pest's tests have titles, which its filter spells otherwise.
    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let names: BTreeSet<_> = tests.iter().map(|test| family(&test.name)).collect();
        if names.iter().any(|name| name.contains(' ') || !name.contains(IN_FILE)) {
            return None;
        }
        let names: Vec<_> = names.into_iter().map(regex_lite::escape).collect();
        Some(vec!["--filter".into(), format!("/^({})( |#|$)/", names.join("|"))])
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let report = run_output.reports(REPORT).pop();
        let results = report.and_then(|xml| junit::read(&xml, tidy_name));
        results.or_else(|| read_summary(run_output.output))
    }
}

/// `/a/CalcTest.php::App.CalcTest::testAdds with data set #0` becomes `App\CalcTest::testAdds[0]`.
fn tidy_name(name: &str) -> String {
    let name = name.split_once(".php::").map_or(name, |(_, name)| name);
    let Some((class, method)) = name.split_once(IN_FILE) else { return name.to_owned() };
    let class = class.replace('.', "\\");
    match method.split_once(" with data set ") {
        Some((method, case)) => {
            format!("{class}{IN_FILE}{method}[{}]", case.trim_matches(['#', '"']))
        }
        None => format!("{class}{IN_FILE}{method}"),
    }
}

/// Where a script starts it, only failures have names.
fn read_summary(output: &str) -> Option<Results> {
    output.split(" by Sebastian Bergmann").skip(1).map(read_run).reduce(Results::merge)
}

fn read_run(run: &str) -> Results {
    let regex = |pattern| Regex::new(pattern).expect("tested");
    let heading = regex(r#"(?m)^\d+\) (\S+(?: with data set (?:#\d+|"[^"]*"))?).*\n"#);
    let mut failures = Vec::new();
    for section in regex(r"(?m)^There (?:was|were) \d+ ").split(run).skip(1) {
        if section.starts_with("failure") || section.starts_with("error") {
            let outputs = heading.split(section).skip(1);
            failures.extend(heading.captures_iter(section).zip(outputs).map(|(found, output)| {
                TestResult::with_output(tidy_name(&found[1]), Outcome::Failed, output)
            }));
        }
    }
    let results: Results = failures.into_iter().collect();
    let Some(summary) = regex(r"(?m)^(?:OK \(|Tests: )(\d+).*").captures(run) else {
        return Results { cut_short: !run.contains("No tests executed"), ..results };
    };
    let counted = |name: &str| {
        let digits = summary[0].split_once(name).and_then(|it| it.1.split([',', '.']).next());
        digits.and_then(count).unwrap_or(0)
    };
    let skipped = counted("Skipped: ") + counted("Incomplete: ");
    let failed = results.failed.max(counted(", Failures: ") + counted(", Errors: "));
    let passed = count(&summary[1]).unwrap_or(0).saturating_sub(skipped + failed);
    Results { passed, failed, skipped, ..results }
}
