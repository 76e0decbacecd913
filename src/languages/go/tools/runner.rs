//! `go test`.

use std::collections::BTreeSet;
use std::path::Path;

use super::report;
use crate::base::words::{Prefixes, Words};
use crate::base::{files, text};
use crate::languages::Language;
use crate::languages::checks::{
    Check, Launch, Operands, Part, Project, RunOutput, Runner, RunnerArguments, SuiteOptions,
};
use crate::languages::go::GO;
use crate::languages::reports::{IN_FILE, Results, TestResult};
use crate::shell::wildcard::Patterns;

pub const EVERY_PACKAGE: &str = "./...";
/// A package that is always there. With an empty list, Go would take the one in its folder.
const NO_TESTS: &str = "unsafe";
const CHANGES_THE_PACKAGES: Prefixes = Prefixes("-tags --tags -C -mod -overlay -args");

#[derive(Debug)]
pub struct GoTest;

impl Runner for GoTest {
    fn language(&self) -> &'static Language {
        &GO
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["go", "test", ..]) && !words.contains(&"-c") && !words.contains(&"-list")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("test"),
            valued: Words(
                "-C -p -count -timeout -tags -parallel -cpu -skip -bench -shuffle -vet -mod \
            -coverprofile -covermode -coverpkg -ldflags -gcflags -exec",
            ),
            filters: Words("-run --run"),
            operands: Operands::Packages,
            ..RunnerArguments::PLAIN
        }
    }

    fn suite_options(&self) -> Option<SuiteOptions> {
        Some(SuiteOptions {
            incidental: Patterns(
                "-v --v -x -*cover* -*json -*count -*bench* -*failfast -*shuffle -*profile -*update* \
                -args -exec -C -*race -*msan -*asan",
            ),
            narrowing: Patterns("-short --short -test.short -skip -fuzz*"),
            widening: Patterns("-tags --tags"),
            ignoring: Words(""),
        })
    }

    fn prepare(&self, launch: &mut Launch) {
        // A count keeps the test cache from answering. `-json` here would reach `go list` too.
        launch.append("GOFLAGS", "-count=1 -test.v");
        if launch.check.stops_early {
            launch.append("GOFLAGS", "-failfast");
        }
    }

    fn instrument(&self, check: &Check, output_folder: &Path) -> String {
        // What follows `-args` goes to the test binary.
        if check.command.contains(" -args") {
            return check.command.clone();
        }
        let mut options = vec!["-json".to_owned()];
        if check.measures {
            options.push(format!("-coverpkg={EVERY_PACKAGE}"));
            options.push(format!("-coverprofile={}", output_folder.join("cover.out").display()));
        }
        check.with_arguments(&options)
    }

    fn select(&self, _: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let patterns: BTreeSet<_> =
            tests.iter().map(|test| pattern(test)).collect::<Option<_>>()?;
        Some(vec!["-run".into(), Vec::from_iter(patterns).join("|")])
    }

    fn select_related(&self, _: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        let folders =
            files.iter().map(|file| file.rsplit_once('/').map_or("", |(folder, _)| folder));
        Some(BTreeSet::from_iter(folders).iter().map(|folder| format!("./{folder}")).collect())
    }

    fn unit_of<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        if GO.tools.test_files.matches(files::name(file)) { file.parent() } else { None }
    }

    /// Only Go knows which folders `./...` reaches on a tree, so its own list is narrowed.
    fn part(&self, check: &Check, _: &Project, part: &Part) -> Option<String> {
        let command = check.command.strip_suffix(EVERY_PACKAGE)?;
        let mut options = command.strip_prefix("go test ")?.split_whitespace();
        let is_plain = |word: &str| word.starts_with('-') && !CHANGES_THE_PACKAGES.matches(word);
        if !options.all(is_plain) {
            return None;
        }
        let (listed, invert) =
            if part.takes_the_rest { (&part.others, "v") } else { (&part.own, "") };
        let folders: Vec<_> =
            listed.iter().map(|it| text::shell_word(&format!("./{it}")).to_string()).collect();
        let listed = format!("go list -e {NO_TESTS} {}", folders.join(" "));
        let chosen = format!("go list -e {EVERY_PACKAGE} | grep -{invert}xF \"$({listed})\"");
        Some(format!("{command}{NO_TESTS} $({chosen})"))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        report::read(run_output.output)
    }
}

/// `-run` matches each level of subtests apart.
fn pattern(test: &TestResult) -> Option<String> {
    let levels = test.name.split_once(IN_FILE)?.1.split('/');
    let levels: Vec<_> = levels.map(|level| format!("^{}$", regex_lite::escape(level))).collect();
    Some(levels.join("/"))
}
