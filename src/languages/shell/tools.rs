//! The tools of shell scripts, of which bats runs tests.

use std::collections::BTreeSet;
use std::path::Path;

use super::SHELL;
use crate::base::words::Words;
use crate::languages::checks::{
    Check, Project, Purpose, RunOutput, Runner, RunnerArguments, Tools, is_incidental, operand,
};
use crate::languages::commands::Programs;
use crate::languages::reports::{Results, TestResult};
use crate::languages::{Language, paths};

pub static TOOLS: Tools = Tools {
    detect,
    yields_to_make: true,
    runners: &[&Bats],
    programs: Programs {
        test: Words("bats"),
        lint: Words("shellcheck"),
        hosts: Words("bash sh"),
        ..Programs::NONE
    },
    ..Tools::NONE
};

/// Where projects keep a bats of their own.
const OWN_COPIES: Words = Words(
    "test/bats/bin/bats tests/bats/bin/bats test/libs/bats/bin/bats test/libs/bats-core/bin/bats \
    node_modules/.bin/bats",
);
/// Copies of bats and of its libraries come with their own tests.
const LIBRARIES: Words = Words("libs test_helper bats-core bats-support bats-assert bats-file");

fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    if purpose != Purpose::Test {
        return Vec::new();
    }
    let is_suite = |file: &&Path| {
        file.extension().is_some_and(|it| it == "bats")
            && !is_incidental(file)
            && !paths::is_within(file, LIBRARIES)
    };
    let folders = project.files().filter(is_suite).filter_map(|it| paths::folder(it).to_str());
    let folders: BTreeSet<_> =
        folders.map(|it| operand(if it.is_empty() { "." } else { it })).collect();
    if folders.is_empty() {
        return Vec::new();
    }
    let own = OWN_COPIES.iter().find(|it| project.checkout.join(project.folder).join(it).exists());
    let program = Check::plain(purpose, project.folder, own.unwrap_or("bats").into());
    vec![Check::detected(&Bats, project.folder, program.with_arguments(&Vec::from_iter(folders)))]
}

#[derive(Debug)]
pub struct Bats;

impl Runner for Bats {
    fn language(&self) -> &'static Language {
        &SHELL
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        words[0] == "bats" && !words.iter().any(|it| matches!(*it, "-c" | "--count" | "--version"))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            valued: Words("-j -F -o --jobs --formatter --report-formatter --output"),
            filters: Words("-f --filter --filter-tags"),
            ..RunnerArguments::PLAIN
        }
    }

    fn prints_tap(&self) -> bool {
        true
    }

    fn instrument(&self, check: &Check, _: &Path) -> String {
        check.with_arguments(&["--tap".into()])
    }

    /// TAP cuts a title off at a `#`.
    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let titles: BTreeSet<_> = tests.iter().map(|test| regex_lite::escape(&test.name)).collect();
        Some(vec!["--filter".into(), format!("^({})( #|$)", Vec::from_iter(titles).join("|"))])
    }

    fn read(&self, _: &RunOutput) -> Option<Results> {
        None
    }
}
