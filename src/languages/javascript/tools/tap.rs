//! AVA and node-tap, which `preload.cjs` makes print TAP.

use std::collections::{BTreeMap, BTreeSet};

use super::runners::passed_on;
use crate::base::words::Words;
use crate::languages::Language;
use crate::languages::checks::{Check, RunOutput, Runner, RunnerArguments, operand};
use crate::languages::javascript::JAVASCRIPT;
use crate::languages::reports::{IN_FILE, IN_GROUP, Outcome, Results, TestResult, tap};

#[derive(Debug)]
pub struct Ava;

impl Runner for Ava {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        words[0] == "ava" && !words.contains(&"reset-cache")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            valued: Words("-c -T --concurrency --timeout --config --node-arguments"),
            filters: Words("-m --match"),
            ..RunnerArguments::PLAIN
        }
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    /// TAP cuts a title off at a `#`, and a `!` in front would choose all the others.
    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let titles: BTreeSet<_> = tests.iter().map(|it| it.name.trim_start_matches('!')).collect();
        Some(passed_on(check, titles.iter().map(|title| format!("--match=*{title}*")).collect()))
    }

    fn select_related(&self, check: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        Some(passed_on(check, files.iter().map(|file| operand(file)).collect()))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        printed_by(run_output, ".ava").map(by_title)
    }
}

#[derive(Debug)]
pub struct NodeTap;

impl Runner for NodeTap {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        const OTHER_COMMANDS: Words = Words("build config list plugin repl replay report versions");
        words[0] == "tap" && !words.get(1).is_some_and(|word| OTHER_COMMANDS.contains(word))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("run"),
            valued: Words("-R -j -t -o --reporter --jobs --timeout --output-file --node-arg"),
            filters: Words("-g --grep"),
            ..RunnerArguments::PLAIN
        }
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    /// By file, since its tests may build on the statements between them.
    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let files = tests.iter().filter_map(|test| test.name.split(IN_FILE).next());
        Some(passed_on(check, Vec::from_iter(files.map(operand).collect::<BTreeSet<_>>())))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        printed_by(run_output, ".node-tap").map(by_test)
    }
}

/// `ending` is that of the file which shows that the runner started.
fn printed_by(run_output: &RunOutput, ending: &str) -> Option<Results> {
    run_output.reports(ending).first()?;
    let unfinished = || Results { cut_short: true, ..Results::default() };
    Some(tap::read(&run_output.portable(run_output.output)).unwrap_or_else(unfinished))
}

/// What AVA puts before a title depends on the other files. Files run side by side, so namesakes
/// are put in order first.
fn by_title(mut results: Results) -> Results {
    results.tests.sort_by(|a, b| a.name.cmp(&b.name));
    for test in &mut results.tests {
        test.name = test.name.rsplit(" › ").next().unwrap_or_default().to_owned();
    }
    results.renumbered()
}

/// node-tap reports each assertion, mostly as "should be equal", and counts those.
fn by_test(results: Results) -> Results {
    let mut tests: BTreeMap<String, TestResult> = BTreeMap::new();
    for assertion in &results.tests {
        let name = match assertion.name.rsplit_once(IN_GROUP) {
            Some((test, _)) if assertion.outcome != Outcome::Skipped => test,
            _ => &assertion.name,
        };
        let name = name.replacen(IN_GROUP, IN_FILE, 1);
        if tests.get(&name).is_none_or(|test| test.outcome != Outcome::Failed) {
            tests.insert(name.clone(), TestResult { name, target: None, ..assertion.clone() });
        }
    }
    Results { tests: tests.into_values().collect(), ..results }
}
