//! `mix test`, with a formatter of our own beside ExUnit's.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::base::files;
use crate::base::words::{Prefixes, Words};
use crate::languages::Language;
use crate::languages::checks::{
    Check, Launch, Project, Purpose, RunOutput, Runner, RunnerArguments, operand,
};
use crate::languages::elixir::ELIXIR;
use crate::languages::reports::{IN_FILE, Results, TestResult};

const FORMATTER: &str = include_str!("formatter.exs");
/// ExUnit puts these before a title, where an ordinary test has `test`.
const OTHER_KINDS: Prefixes = Prefixes("doctest property feature");

pub fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    let has_tests = || project.files().any(|file| files::name(file).ends_with("_test.exs"));
    if purpose != Purpose::Test || !project.has("mix.exs") || !has_tests() {
        return Vec::new();
    }
    vec![Check::detected(&ExUnit, project.folder, "mix test".into())]
}

/// Leaves alone what follows a quote, which may be no command.
pub fn with_formatter(line: &str) -> String {
    if !line.contains("mix test") {
        return line.to_owned();
    }
    let (plain, rest) = line.split_at(line.find(['\'', '"', '`', '#']).unwrap_or(line.len()));
    reporting(plain) + rest
}

fn reporting(line: &str) -> String {
    let start = Regex::new(r"(^|[\s;&|(])mix test($|[\s;&|)])").expect("tested");
    let formatted = "${1}elixir -r \"$$GIT_VOW_EXUNIT\" -S mix test \
        --formatter GitVowFormatter --formatter ExUnit.CLIFormatter${2}";
    start.replace_all(line, formatted).into_owned()
}

#[derive(Debug)]
pub struct ExUnit;

impl Runner for ExUnit {
    fn language(&self) -> &'static Language {
        &ELIXIR
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["mix", "test", ..])
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("test"),
            valued: Words(
                "--seed --exclude --include --formatter --max-cases --max-failures --timeout \
                --slowest --partitions",
            ),
            filters: Words("--only -n --name-pattern"),
            widening: Prefixes("--include --only"),
            waking: Prefixes("--include --only"),
            ..RunnerArguments::PLAIN
        }
    }

    fn prepare(&self, launch: &mut Launch) {
        let path = launch.output_folder.join("formatter.exs");
        if fs::write(&path, FORMATTER).is_ok() {
            launch.set("GIT_VOW_EXUNIT", path);
        }
    }

    fn instrument(&self, check: &Check, _: &Path) -> String {
        reporting(&check.command)
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let tests = tests.iter().map(|test| test.name.split_once(IN_FILE));
        let tests: BTreeSet<_> = tests.collect::<Option<_>>()?;
        let files: BTreeSet<_> = tests.iter().map(|(file, _)| operand(file)).collect();
        let mut arguments = Vec::from_iter(files);
        if !tests.iter().any(|(_, title)| OTHER_KINDS.matches(title)) {
            arguments.extend(tests.iter().map(|(_, title)| format!("--only=test:test {title}")));
        }
        Some(arguments)
    }

    fn select_related(&self, _: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        Some(files.iter().map(|file| operand(file)).collect())
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        run_output.journals(".exunit")
    }
}
