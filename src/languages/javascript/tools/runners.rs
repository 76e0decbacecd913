//! jest, vitest, mocha, node:test, and a package's own test script.
//!
//! Options added to `npm test` reach only the script's last command, and another tree has another
//! script. So the command stays as it is, and `preload.cjs` adds them inside whichever process
//! turns out to be a runner.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::package::PackageJson;
use super::{jest, node};
use crate::base::files;
use crate::base::words::Words;
use crate::languages::checks::{
    Check, Launch, Part, Project, RunOutput, Runner, RunnerArguments, RunnerCall, operand,
};
use crate::languages::javascript::JAVASCRIPT;
use crate::languages::reports::{IN_FILE, IN_GROUP, Results, TestResult};
use crate::languages::{self, Language};

const PRELOAD: &str = include_str!("preload.cjs");
const TEST_EXTENSIONS: Words = Words("js jsx cjs mjs ts tsx mts");

const JEST: RunnerArguments = RunnerArguments {
    subcommands: Words("test"),
    valued: Words(
        "-c -w --config --maxWorkers --rootDir --env --reporters --testTimeout --shard \
        --selectProjects --testPathIgnorePatterns --outputFile",
    ),
    filters: Words("-t --testNamePattern --testPathPattern --testPathPatterns"),
    ..RunnerArguments::PLAIN
};

#[derive(Debug)]
pub struct Jest;

impl Runner for Jest {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["jest" | "jest.js", ..] | ["react-scripts", "test", ..])
    }

    fn arguments(&self) -> RunnerArguments {
        JEST
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        // Without this option a path is a pattern, and `[id].test.js` would not find itself.
        let chosen = choose(tests, "--testNamePattern", full_title);
        Some(passed_on(check, [vec!["--runTestsByPath".to_owned()], chosen].concat()))
    }

    fn select_related(&self, check: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        let paths = files.iter().map(|file| operand(file));
        Some(passed_on(check, ["--runTestsByPath".to_owned()].into_iter().chain(paths).collect()))
    }

    /// A pattern chooses among the files that it would run, but widens any other pattern.
    fn part(&self, check: &Check, project: &Project, part: &Part) -> Option<String> {
        let package = PackageJson::of(project);
        let lines = [check.command.as_str()].into_iter().chain(package.script("test"));
        let mut calls = lines.flat_map(|line| RunnerCall::in_line(line, project.env));
        if calls.any(|call| !call.selectors().is_empty()) || has_namesakes(part) {
            return None;
        }
        let any_of = |files: &[String]| {
            let escaped: Vec<_> = files.iter().map(|file| regex_lite::escape(file)).collect();
            format!("/({})$", escaped.join("|"))
        };
        let pattern = if part.takes_the_rest {
            // It tries each pattern on a file's relative path too, which has no slash in front.
            format!("^(?=/)(?!.*{})", any_of(&part.others))
        } else {
            any_of(&part.own)
        };
        Some(check.with_arguments(&passed_on(check, vec!["--passWithNoTests".into(), pattern])))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        read_jest_reports(run_output, ".jest.json")
    }
}

#[derive(Debug)]
pub struct Vitest;

impl Runner for Vitest {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words[0], "vitest" | "vitest.mjs")
            && !matches!(words.get(1), Some(&"list" | &"bench" | &"init"))
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            subcommands: Words("run watch dev"),
            valued: Words(
                "-c -r --config --root --dir --reporter --project --pool --environment \
            --exclude --mode --shard --retry --bail --maxWorkers --testTimeout --outputFile",
            ),
            filters: Words("-t --testNamePattern"),
            ..RunnerArguments::PLAIN
        }
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        Some(passed_on(check, choose(tests, "--testNamePattern", full_title)))
    }

    fn select_related(&self, check: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        Some(passed_on(check, files.iter().map(|file| operand(file)).collect()))
    }

    /// What it leaves out is a glob from its root, so it has to collect the usual files from there.
    fn part(&self, check: &Check, project: &Project, part: &Part) -> Option<String> {
        let is_settings = |name: &str| name.starts_with("vite");
        let is_glob = |file: &String| file.contains(|c| "*?[]{}()!+@".contains(c));
        if project
            .settings_mention(is_settings, &["include", "projects", "workspace", "root", "dir:"])
            || part.own.iter().chain(&part.others).any(is_glob)
        {
            return None;
        }
        let left_out = part.others.iter().map(|file| format!("--exclude={file}"));
        let arguments = left_out.chain(["--passWithNoTests".into()]).collect();
        Some(check.with_arguments(&passed_on(check, arguments)))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        read_jest_reports(run_output, ".vitest.json")
    }
}

#[derive(Debug)]
pub struct Mocha;

impl Runner for Mocha {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words[0], "mocha" | "_mocha" | "mocha.js")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            valued: Words(
                "-r -R -O -t -s -u -j -n --require --reporter --reporter-option --timeout \
            --slow --ui --jobs --config --package --extension --file --ignore --exclude --retries \
            --import --loader --node-option",
            ),
            filters: Words("-g -f --grep --fgrep"),
            ..RunnerArguments::PLAIN
        }
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    /// By title alone: a file that is named adds to those that the project names.
    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        let titles = tests.iter().map(|test| Some(full_title(test.name.split_once(IN_FILE)?.1)));
        let titles: BTreeSet<_> = titles.collect::<Option<_>>()?;
        Some(passed_on(check, vec![format!("--grep=({})", Vec::from_iter(titles).join("|"))]))
    }

    fn select_related(&self, check: &Check, _: &[String], names: &[String]) -> Option<Vec<String>> {
        let titles: Vec<_> = names.iter().map(|name| escape(name)).collect();
        (!titles.is_empty()).then(|| passed_on(check, vec![format!("--grep={}", titles.join("|"))]))
    }

    fn unit_of<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        is_test(file).then_some(file)
    }

    fn part(&self, check: &Check, _: &Project, part: &Part) -> Option<String> {
        Some(part.told_to(&check.command))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        read_jest_reports(run_output, ".mocha.json")
    }
}

#[derive(Debug)]
pub struct NodeTest;

impl Runner for NodeTest {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words[0], "node" | "tsx") && words.contains(&"--test")
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments {
            valued: Words(
                "-r -C --require --import --loader --conditions --env-file --test-reporter \
            --test-reporter-destination --test-concurrency --test-timeout --test-skip-pattern",
            ),
            filters: Words("--test-name-pattern"),
            ..RunnerArguments::PLAIN
        }
    }

    fn is_replaceable(&self) -> bool {
        true
    }

    fn select(&self, check: &Check, tests: &[&TestResult]) -> Option<Vec<String>> {
        Some(passed_on(check, choose(tests, "--test-name-pattern", each_level)))
    }

    fn select_related(&self, check: &Check, files: &[String], _: &[String]) -> Option<Vec<String>> {
        Some(passed_on(check, files.iter().map(|file| operand(file)).collect()))
    }

    fn unit_of<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        is_test(file).then_some(file)
    }

    fn part(&self, check: &Check, _: &Project, part: &Part) -> Option<String> {
        Some(part.told_to(&check.command))
    }

    /// A plain script checks by throwing, and so counts.
    fn is_empty_test_file(&self, name: &str, read: &dyn Fn(&str) -> Option<String>) -> bool {
        !name.contains(IN_FILE)
            && languages::of_file(name.as_ref()) == Some(&JAVASCRIPT)
            && read(name)
                .is_some_and(|source| source.trim().is_empty() || source.contains("node:test"))
    }

    fn read(&self, run_output: &RunOutput) -> Option<Results> {
        let reports = run_output.reports(".node.jsonl");
        reports
            .iter()
            .map(|it| node::read(it, |name| run_output.portable(name)))
            .reduce(Results::merge)
    }
}

/// `npm test`, whatever it starts.
#[derive(Debug)]
pub struct TestScript;

impl Runner for TestScript {
    fn language(&self) -> &'static Language {
        &JAVASCRIPT
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        let operands: Vec<_> = words.iter().copied().filter(|it| !it.starts_with('-')).collect();
        matches!(
            operands[..],
            ["npm" | "pnpm" | "yarn", "test" | "t", ..]
                | ["npm" | "pnpm" | "yarn" | "bun", "run", "test", ..]
        ) && !words[0].starts_with('-')
    }

    fn arguments(&self) -> RunnerArguments {
        RunnerArguments { subcommands: Words("run test t"), ..JEST }
    }

    fn names_tests(&self) -> bool {
        false
    }

    fn prepare(&self, launch: &mut Launch) {
        let path = launch.output_folder.join("preload.cjs");
        if fs::write(&path, PRELOAD).is_ok() {
            launch
                .append("NODE_OPTIONS", &format!("--require={}", serde_json::json!(path.to_str())));
        }
        if launch.check.runner.is_some_and(|runner| runner.language() == &JAVASCRIPT) {
            // Other runners also take this to mean: do not watch, and write no snapshots.
            launch.set("CI", "true");
        }
        if launch.check.stops_early {
            launch.set("GIT_VOW_BAIL", "1");
        }
    }

    fn select(&self, _: &Check, _: &[&TestResult]) -> Option<Vec<String>> {
        None
    }

    fn read(&self, _: &RunOutput) -> Option<Results> {
        None
    }
}

pub(super) fn is_test(path: &Path) -> bool {
    let (stem, extension) = files::name(path).rsplit_once('.').unwrap_or_default();
    let in_folder = path.iter().any(|part| part == "test" || part == "__tests__");
    TEST_EXTENSIONS.contains(extension)
        && (in_folder || stem.ends_with("test") || stem.ends_with(".spec"))
}

/// Whether one file's path ends in another's, so that no pattern on its end tells them apart.
fn has_namesakes(part: &Part) -> bool {
    let all: BTreeSet<&str> = part.own.iter().chain(&part.others).map(String::as_str).collect();
    all.iter().any(|file| file.match_indices('/').any(|(at, _)| all.contains(&file[at + 1..])))
}

/// npm keeps options to itself unless they follow `--`.
pub(super) fn passed_on(check: &Check, mut arguments: Vec<String>) -> Vec<String> {
    if check.command.starts_with("npm ") {
        arguments.insert(0, "--".into());
    }
    arguments
}

/// The files of these tests, after `option` with a pattern for their titles. A file that failed
/// as a whole has no title, so then all of these files' tests are run.
pub(super) fn choose(
    tests: &[&TestResult],
    option: &str,
    pattern: fn(&str) -> String,
) -> Vec<String> {
    let mut paths = BTreeSet::new();
    let mut patterns = BTreeSet::new();
    let mut all_have_titles = true;
    for test in tests {
        if let Some((path, title)) = test.name.split_once(IN_FILE) {
            paths.insert(path);
            patterns.insert(pattern(title));
        } else {
            paths.insert(&test.name);
            all_have_titles = false;
        }
    }
    let mut arguments = Vec::new();
    if all_have_titles {
        arguments.push(format!("{option}={}", Vec::from_iter(patterns).join("|")));
    }
    arguments.extend(paths.into_iter().map(operand));
    arguments
}

/// jest and vitest match the titles of a test's groups and its own, joined by spaces.
pub(super) fn full_title(title: &str) -> String {
    format!("{}$", escape(title).replace(IN_GROUP, " (> )?"))
}

/// Node matches one level at a time, and reaches a subtest only through its parents.
fn each_level(title: &str) -> String {
    let levels: BTreeSet<_> = title.split(IN_GROUP).chain([title]).map(escape).collect();
    format!("^({})$", Vec::from_iter(levels).join("|"))
}

fn escape(title: &str) -> String {
    let mut escaped = String::new();
    for c in title.chars() {
        if r"\^$.*+?()[]{}|/".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn read_jest_reports(run_output: &RunOutput, ending: &str) -> Option<Results> {
    let reports = run_output.reports(ending);
    reports.iter().map(|it| jest::read(it, |name| run_output.portable(name))).reduce(Results::merge)
}
