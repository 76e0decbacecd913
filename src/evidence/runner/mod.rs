//! What we know of each test runner, a file for each ecosystem.

mod python;
mod rust;

use std::path::{Path, PathBuf};

use super::Check;
use super::detect::Project;
use crate::env::Vars;
use crate::error::Result;
use crate::formats::{Results, TestResult};
use crate::sandbox::Scratch;
use crate::shell::Invocation;

pub(super) trait Runner: std::fmt::Debug + Sync {
    fn language(&self) -> &'static str;

    /// Whether these words start it. They begin with its program, or a module that Python runs.
    fn is_started_by(&self, words: &[&str]) -> bool;

    /// Variables that make it report. They are set for every test run, since a script or a
    /// Makefile may start it where we cannot see.
    fn report_variables(&self, _vars: &mut Vars, _outbox: &Path) {}

    /// Options that make it name every test, for the end of `command`.
    fn report_options(&self, _command: &str, _outbox: &Path) -> Vec<String> {
        Vec::new()
    }

    /// Arguments that choose these tests.
    fn select(&self, tests: &[&TestResult]) -> Option<Vec<String>>;

    /// `None` if it left no trace.
    fn read(&self, traces: &Traces) -> Option<Results>;
}

/// What a finished command left behind.
pub(super) struct Traces<'a> {
    pub output: &'a str,
    pub scratch: &'a Scratch,
    /// The tree, on our side of the sandbox and on the command's.
    pub export: &'a Path,
    pub root: &'a Path,
    /// Our side of the folder in which it ran.
    pub folder: PathBuf,
}

/// Sets the variables for a run. Without `overlays`, the user's caches are read-only.
pub(super) fn prepare(_check: &Check, vars: &mut Vars, outbox: &Path, _overlays: bool) {
    ALL.iter().for_each(|runner| runner.report_variables(vars, outbox));
}

pub(super) fn results(check: &Check, traces: &Traces) -> Option<Results> {
    match check.runner {
        Some(runner) if check.reports_tests() => runner.read(traces),
        _ => ALL.iter().filter_map(|runner| runner.read(traces)).reduce(Results::merge),
    }
}

pub(super) const ALL: &[&dyn Runner] = &[&python::Pytest, &python::Unittest, &rust::CargoTest];

/// A language's way of laying out a project.
pub(super) struct Ecosystem {
    /// Files that mark a project's folder.
    pub markers: &'static [&'static str],
    pub tests: fn(&Project) -> Result<Vec<Check>>,
}

pub(super) const ECOSYSTEMS: &[Ecosystem] = &[python::ECOSYSTEM, rust::ECOSYSTEM];

/// Programs that run a tool from a project's environment, as `uv run pytest` does.
const LAUNCHERS: &str = "uv uvx poetry pdm hatch pipenv rye pixi conda coverage python pypy";

/// The runner that a command starts, and the words after its name.
pub(super) fn recognise(invocation: &Invocation) -> Option<(&'static dyn Runner, Vec<String>)> {
    let program =
        invocation.program.trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    let args: Vec<_> = invocation.args.iter().map(|arg| arg.as_str()).collect();
    let names = args.iter().map(|arg| arg.rsplit('/').next().unwrap_or_default());
    let words: Vec<_> = [program].into_iter().chain(names).collect();
    let launches = LAUNCHERS.split(' ').any(|it| it == program) && !words.contains(&"install");
    (0..if launches { words.len() } else { 1 }).find_map(|start| {
        let runner = ALL.iter().copied().find(|runner| runner.is_started_by(&words[start..]))?;
        Some((runner, args[start..].iter().map(|arg| arg.to_string()).collect()))
    })
}
