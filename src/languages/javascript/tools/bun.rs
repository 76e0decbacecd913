//! `bun test`, read from what it prints.

use regex_lite::Regex;

use super::runners::{choose, full_title, passed_on};
use crate::base::words::Words;
use crate::languages::checks::{Check, Launch, RunOutput, Runner, RunnerArguments, operand};
use crate::languages::javascript::JAVASCRIPT;
use crate::languages::reports::{IN_FILE, Outcome, Results, TestResult, count};
use crate::languages::{self, Language};

/// With one of these set, it names only its failures. No replay has those of the clients that we know.
const AGENT_VARIABLES: Words = Words("AGENT REPL_ID");
const RESULT: &str = r"^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$";

#[derive(Debug)]
pub struct Bun;

impl Runner for Bun {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["bun", "test", ..])
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("test"),
            valued: Words("--preload --timeout --rerun-each --reporter --reporter-outfile --seed"),
            filters: Words("-t --test-name-pattern"),
            ..RunnerArguments::PLAIN
        }
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    fn reports_on_both_streams(&self) -> bool {
        true
    }

    fn prepare(&self, launch: &mut Launch) {
        if launch.check.runner.is_some_and(|runner| runner.language() == &JAVASCRIPT) {
            AGENT_VARIABLES.iter().for_each(|name| launch.remove(name));
        }
    }

    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        Some(passed_on(check, choose(tests, "--test-name-pattern", full_title)))
    }

    fn select_related(&self, check: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        Some(passed_on(check, files.iter().map(|file| operand(file)).collect()))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        if run_output.output.contains("bun test v") { read(run_output.output) } else { None }
    }
}

pub fn read(output: &str) -> Option<Results> {
    let start = Regex::new(r"(?m)^bun test v\d").expect("tested");
    start.split(output).skip(1).map(read_run).reduce(Results::merge)
}

fn read_run(run: &str) -> Results {
    let regex = |pattern| Regex::new(pattern).expect("tested");
    // After many tests, it lists again those that did not pass.
    let listed = regex(r"(?m)^\d+ tests? (skipped|todo|failed):$").split(run).next().unwrap_or(run);
    let result = regex(RESULT);
    let mut tests = Vec::new();
    for (file, text) in by_file(listed) {
        let mut output = String::new();
        for line in &text {
            let Some(found) = result.captures(line) else {
                output.extend([line, "\n"]);
                continue;
            };
            let outcome = match &found[1] {
                "pass" => Outcome::Passed,
                "fail" => Outcome::Failed,
                _ => Outcome::Skipped,
            };
            let name = format!("{file}{IN_FILE}{}", &found[2]);
            tests.push(TestResult::with_output(name, outcome, &std::mem::take(&mut output)));
        }
        if let Some(start) = text.iter().position(|it| it.starts_with("# Unhandled error")) {
            tests.push(TestResult::with_output(file, Outcome::Failed, &text[start..].join("\n")));
        }
    }
    let mut results: Results = tests.into_iter().collect();
    // A quiet reporter names fewer than it counts.
    for found in regex(r"(?m)^ *(\d+) (pass|fail)$").captures_iter(run) {
        let total = if &found[2] == "pass" { &mut results.passed } else { &mut results.failed };
        *total = count(&found[1]).unwrap_or(0).max(*total);
    }
    Results { cut_short: !regex(r"(?m)^Ran \d+ tests? across").is_match(run), ..results }
}

/// The lines under each file's heading.
fn by_file(run: &str) -> Vec<(&str, Vec<&str>)> {
    let mut files: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in run.lines() {
        let heading = line.trim_start_matches("::group::").strip_suffix(':').filter(|file| {
            (file.contains("test") || file.contains("spec"))
                && languages::of_file(file.as_ref()) == Some(&JAVASCRIPT)
        });
        match (heading, files.last_mut()) {
            (Some(file), _) => files.push((file, Vec::new())),
            (None, Some((_, lines))) => lines.push(line),
            (None, None) => {}
        }
    }
    files
}
