//! `cargo test` and cargo-nextest.

use std::path::Path;

use regex_lite::Regex;

use super::{libtest, nextest};
use crate::base::words::{Prefixes, Words};
use crate::languages::Language;
use crate::languages::checks::{
    Check, Launch, Operands, RunOutput, Runner, RunnerArguments, SuiteOptions,
};
use crate::languages::reports::{Results, TestResult};
use crate::languages::rust::RUST;
use crate::shell::wildcard::Patterns;

const CARGO: RunnerArguments = RunnerArguments {
    valued: Words(
        "-j -p -F -P -Z --jobs --package --features --test --bin --example --exclude \
        --manifest-path --target --target-dir --profile --cargo-profile --color --config --skip \
        --test-threads --retries --status-level --run-ignored",
    ),
    waking: Prefixes("--ignored --include-ignored --run-ignored"),
    operands: Operands::Names,
    target: Some(("--test", "tests")),
    ..RunnerArguments::PLAIN
};

const OPTIONS: SuiteOptions = SuiteOptions {
    incidental: Patterns(
        "-v* -q -j* -r -Z* -P --verbose --quiet --jobs --color --all --workspace --all-targets \
        --locked --frozen --offline --release --profile --cargo-profile --target --target-dir \
        --manifest-path --message-format --*fail-fast --nocapture --no-capture --show-output \
        --retries --*status-level --no-tests --timings",
    ),
    narrowing: Patterns(
        "-p --package --exclude --lib --bin* --test --tests --example* --bench* --doc --skip \
        --exact --ignored --no-default-features --partition",
    ),
    widening: Patterns("--all-features --features -F"),
    ignoring: Words(""),
};

/// Or else the first failure hides every later test. The option goes straight after the
/// subcommand, and only in a line so plain up to there that those words cannot be quoted text.
pub fn without_fail_fast(command: &str) -> String {
    const START: &str = r"(\bcargo( \+\S+)? (test|t|nextest run|nextest r))( |;|$)";
    if !command.contains("cargo") || command.contains("fail-fast") || command.contains("--max-fail")
    {
        return command.to_owned();
    }
    let plain = command.find(['\'', '"', '`', '\\', '#', '<']).unwrap_or(command.len());
    let (plain, rest) = command.split_at(plain);
    let start = Regex::new(START).expect("tested");
    start.replace_all(plain, "${1} --no-fail-fast${4}").into_owned() + rest
}

fn stopping_as_asked(check: &Check) -> String {
    if check.stops_early {
        return check.command.replace(" --no-fail-fast", "");
    }
    without_fail_fast(&check.command)
}

/// The words after `cargo` that are no options. There are none if it runs no tests.
fn cargo_subcommand<'a>(words: &[&'a str]) -> Vec<&'a str> {
    if words[0] != "cargo" || words.contains(&"--no-run") {
        return Vec::new();
    }
    words[1..].iter().copied().filter(|word| !word.starts_with(['+', '-'])).collect()
}

#[derive(Debug)]
pub struct CargoTest;

impl Runner for CargoTest {
    fn language(&self) -> &'static Language {
        &RUST
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(cargo_subcommand(words)[..], ["test" | "t", ..])
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments { subcommands: Words("test t"), ..CARGO }
    }

    fn suite_options(&self) -> Option<SuiteOptions> {
        Some(OPTIONS)
    }

    /// Cargo names each test binary on stderr.
    fn reports_on_both_streams(&self) -> bool {
        true
    }

    fn prepare(&self, launch: &mut Launch) {
        launch.set("INSTA_UPDATE", "no");
        launch.remove("INSTA_FORCE_PASS");
        launch.remove("UPDATE_EXPECT");
    }

    fn instrument(&self, check: &Check, _: &Path) -> String {
        stopping_as_asked(check)
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let doc_tests = tests.iter().filter(|test| test.name.contains(" - ")).count();
        if doc_tests == 0 {
            let names = tests.iter().map(|test| test.name.clone());
            return Some(["--".into(), "--exact".into()].into_iter().chain(names).collect());
        }
        if doc_tests < tests.len() {
            return None;
        }
        let mut arguments = vec!["--doc".to_owned(), "--".to_owned()];
        for test in tests {
            // rustdoc splits a filter at spaces, so only the item's path can be one.
            let item = test.name.split(' ').nth(2).filter(|item| !item.starts_with('('))?;
            arguments.push(item.to_owned());
        }
        Some(arguments)
    }

    fn select_related(&self, _: &Check, _: &[String], names: &[String]) -> Option<Vec<String>> {
        (!names.is_empty()).then(|| [&["--".to_owned()], names].concat())
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        libtest::read(run_output.output)
    }
}

#[derive(Debug)]
pub struct Nextest;

impl Runner for Nextest {
    fn language(&self) -> &'static Language {
        &RUST
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(cargo_subcommand(words)[..], ["nextest", "run" | "r", ..])
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("nextest run r"),
            filters: Words("-E --filterset"),
            ..CARGO
        }
    }

    fn suite_options(&self) -> Option<SuiteOptions> {
        Some(OPTIONS)
    }

    fn prepare(&self, launch: &mut Launch) {
        launch.set("NEXTEST_STATUS_LEVEL", "all");
        launch.set("NEXTEST_FAILURE_OUTPUT", "immediate");
        // Only its output shows that a test exited before its end.
        launch.set("NEXTEST_SUCCESS_OUTPUT", "immediate");
        launch.set("NEXTEST_NO_TESTS", "warn");
    }

    fn instrument(&self, check: &Check, _: &Path) -> String {
        stopping_as_asked(check)
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let each: Vec<_> = tests.iter().map(|test| format!("test(={})", test.name)).collect();
        Some(vec!["-E".into(), each.join(" | ")])
    }

    fn select_related(&self, _: &Check, _: &[String], names: &[String]) -> Option<Vec<String>> {
        (!names.is_empty()).then(|| names.to_vec())
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        nextest::read(run_output.output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fail_fast_is_turned_off_only_where_that_is_safe() {
        for (given, expected) in [
            ("cargo test", "cargo test --no-fail-fast"),
            ("cargo +beta t a -- --exact", "cargo +beta t --no-fail-fast a -- --exact"),
            ("cd a && cargo nextest run | tail", "cd a && cargo nextest run --no-fail-fast | tail"),
        ] {
            assert_eq!(without_fail_fast(given), expected);
        }
        for kept in ["cargo test --no-fail-fast", "grep 'cargo test' x", "cargo test-all"] {
            assert_eq!(without_fail_fast(kept), kept);
        }
    }
}
