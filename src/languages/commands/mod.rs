//! The one classifier of what a command line is for. Claims, sessions and the names of CI jobs are
//! all read through it.

mod programs;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use programs::Programs;

use super::checks::{Purpose, RunnerCall};
use crate::base::words::Words;
use crate::shell::{Invocation, status};

/// Programs that serve any language.
const GENERAL: Programs = Programs {
    lint: Words("pre-commit markdownlint actionlint yamllint hadolint"),
    task_runners: Words("make just task bazel"),
    launchers: Words("mise"),
    hosts: Words("docker"),
    subcommands: &[("make check", Some(Purpose::Test)), ("pre-commit install", None)],
    ..Programs::NONE
};

/// What a project calls its tasks. In a name such as `test:types`, the earlier row wins.
const TASKS: [(Purpose, Words); 4] = [
    (Purpose::Types, Words("typecheck type types tsc mypy")),
    (Purpose::Lint, Words("lint linter linters fmt format clippy analyze")),
    (Purpose::Test, Words("test tests spec e2e verify")),
    (Purpose::Build, Words("build compile release assemble package")),
];

/// After one of these, a tool's name is that of a package.
const PACKAGE_VERBS: Words =
    Words("install i add remove uninstall update upgrade ls list why view show");
/// Nor does a check follow one of these, but each may also be a launcher's option.
const OTHER_VERBS: Words = Words("sync ci init new clean");
/// With one of these, a runner only describes itself or its tests.
const ONLY_LOOKING: Words = Words(
    "--help --version --collect-only --co --fixtures --list --listTests --list-tests --dry-run \
    --showConfig --no-run",
);
/// In a sentence these are verbs, and name no tool.
const ENGLISH: Words = Words("prove");

/// One check that a command performs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PerformedCheck {
    pub purpose: Purpose,
    /// Whether its words say so, or only hint at it, as those of `python tests/tool.py` do.
    pub is_sure: bool,
}

/// The checks that a command performs, in the order of its words. The program comes first, with
/// the folder that it was typed with.
pub fn classify(words: &[&str]) -> Vec<PerformedCheck> {
    let Some((path, args)) = words.split_first() else { return Vec::new() };
    let program = without_version(path.rsplit('/').next().unwrap_or(path));
    if let Some(purpose) = tool(program) {
        let chooses = |option| all().any(|programs| programs.chooses_tasks(program, option));
        if let Some(choice) = args.windows(2).find(|pair| chooses(pair[0])) {
            let of_name = |name| tool(name).or(task(name)).unwrap_or(purpose);
            return choice[1].split(',').map(of_name).map(sure).collect();
        }
        let exception = args.first().and_then(|verb| subcommand(program, verb));
        return Vec::from_iter(exception.unwrap_or(Some(purpose)).map(sure));
    }
    if is_task_runner(program) {
        return of_tasks(program, args);
    }
    if takes_a_check(program) {
        return of_arguments(program, args);
    }
    if runs_all_tests(program) {
        return vec![sure(Purpose::Test)];
    }
    let is_shell_script = program.ends_with(".sh");
    match task(program) {
        Some(purpose) if is_shell_script || path.starts_with("./") => {
            vec![PerformedCheck { purpose, is_sure: is_shell_script }]
        }
        _ => Vec::new(),
    }
}

/// Whether a command runs the tests for sure, or a project's own `check`, which usually holds them.
pub fn runs_tests(words: &[&str]) -> bool {
    let Some((program, args)) = words.split_first() else { return false };
    let is_check = |name: &str| task(name).is_none() && parts(name).any(|part| part == "check");
    let runs_a_check = if is_task_runner(program) || is_package_manager(program) {
        let mut tasks = before_a_verb(args).iter().filter(|arg| !arg.starts_with('-'));
        tasks.any(|name| is_check(name) && subcommand(program, name).is_none())
    } else {
        program.ends_with(".sh") && is_check(program)
    };
    runs_a_check || classify(words).contains(&sure(Purpose::Test))
}

pub fn is_a_test_run(invocation: &Invocation) -> bool {
    !only_looks(invocation)
        && (RunnerCall::by(invocation).is_some() || runs_tests(&invocation.words()))
}

pub fn only_looks(invocation: &Invocation) -> bool {
    invocation.args.iter().any(|word| ONLY_LOOKING.contains(word.as_str()))
}

/// Whether it fetches or removes packages, as `pip install` and `npm ci` do.
pub fn manages_packages(invocation: &Invocation) -> bool {
    let words = invocation.words();
    before_a_verb(&words).len() < words.len()
}

/// Whether it runs a project's own tasks, in any language.
pub fn is_general_task_runner(program: &str) -> bool {
    GENERAL.task_runners.contains(program)
}

/// The line, changed to tell of a failure that it would hide. `None` if it hides none.
pub fn revealed(line: &str, output_folder: &Path) -> Option<String> {
    status::revealed(line, output_folder, |words| classify(words).iter().any(|it| it.is_sure))
}

/// What a tool is for, where prose or the name of a CI job holds this word.
pub fn tool_in_prose(word: &str) -> Option<Purpose> {
    if ENGLISH.contains(word) { None } else { tool(word) }
}

/// What a task, a script or a target of this name is for.
pub fn task(name: &str) -> Option<Purpose> {
    let row = TASKS.iter().find(|(_, names)| parts(name).any(|part| names.contains(part)));
    row.map(|(purpose, _)| *purpose)
}

/// Whether a program's arguments can make a check of it.
pub fn takes_a_check(program: &str) -> bool {
    all().any(|programs| programs.takes_a_check(program))
}

pub fn is_launcher(program: &str) -> bool {
    all().any(|programs| programs.launchers.contains(program))
}

/// How many of a command's first words can be the program that it comes to start.
pub fn launched_words(words: &[&str]) -> usize {
    if !is_launcher(words[0]) {
        return 1;
    }
    words.iter().position(|word| PACKAGE_VERBS.contains(word)).unwrap_or(words.len())
}

/// `python` for `python3.12`. A name that we know stays whole, as `c8` and `flake8` do.
pub fn without_version(program: &str) -> &str {
    let bare = program.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    if bare == program || is_launcher(program) || tool(program).is_some() { program } else { bare }
}

pub(super) fn all() -> impl Iterator<Item = &'static Programs> {
    super::all().map(|language| &language.tools.programs).chain([&GENERAL])
}

/// Each word that is no option names a task, and they all run.
fn of_tasks(program: &str, args: &[&str]) -> Vec<PerformedCheck> {
    let mut purposes = Vec::new();
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        if all().any(|programs| programs.skips_a_task(program, arg)) {
            args.next();
        } else if !arg.starts_with('-') && !arg.contains('=') {
            purposes.extend(subcommand(program, arg).unwrap_or_else(|| tool(arg).or(task(arg))));
        }
    }
    purposes.into_iter().map(sure).collect()
}

/// The first word that names a tool or a task decides. The rest are that one's own.
fn of_arguments(program: &str, args: &[&str]) -> Vec<PerformedCheck> {
    for (index, arg) in before_a_verb(args).iter().enumerate() {
        if let Some(purpose) = subcommand(program, arg) {
            return Vec::from_iter(purpose.map(sure));
        }
        if tool(arg).is_some() {
            let is_sure = is_launcher(program) || is_package_manager(program);
            let launched = classify(&args[index..]).into_iter();
            return launched.map(|launched| PerformedCheck { is_sure, ..launched }).collect();
        }
        if runs_all_tests(arg) && !is_package_manager(program) {
            return vec![sure(Purpose::Test)];
        }
        if let Some(purpose) = task(arg) {
            let is_sure = is_package_manager(program) && !arg.starts_with('-');
            return vec![PerformedCheck { purpose, is_sure }];
        }
    }
    Vec::new()
}

/// Whether it is a script such as `runtests.py` or `bin/run-tests`.
fn runs_all_tests(path: &str) -> bool {
    let stem = Path::new(path).file_stem().and_then(|it| it.to_str()).unwrap_or_default();
    matches!(&*stem.replace(['-', '_'], ""), "runtests" | "runalltests")
}

fn before_a_verb<'a>(args: &'a [&'a str]) -> &'a [&'a str] {
    let verb = args.iter().position(|arg| PACKAGE_VERBS.contains(arg) || OTHER_VERBS.contains(arg));
    &args[..verb.unwrap_or(args.len())]
}

fn tool(program: &str) -> Option<Purpose> {
    all().find_map(|programs| programs.purpose_of(program))
}

/// `Some(None)` for one that is known to be no check.
fn subcommand(program: &str, verb: &str) -> Option<Option<Purpose>> {
    let mut known = all().flat_map(|programs| programs.subcommands);
    known.find(|(words, _)| words.split_once(' ') == Some((program, verb))).map(|row| row.1)
}

fn is_task_runner(program: &str) -> bool {
    all().any(|programs| programs.task_runners.contains(program))
}

pub fn is_package_manager(program: &str) -> bool {
    all().any(|programs| programs.package_managers.contains(program))
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split([':', '-', '_', '/', '.'])
}

fn sure(purpose: Purpose) -> PerformedCheck {
    PerformedCheck { purpose, is_sure: true }
}
