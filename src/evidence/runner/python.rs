//! pytest and unittest.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Check, Ecosystem, Project, Runner, Setup, Traces, Vocabulary};
use crate::error::Result;
use crate::evidence::python::Interpreter;
use crate::formats::{Results, TestResult, pytest, unittest};
use crate::{files, text};

const PYTEST_REPORT: &str = "pytest.xml";

pub const ECOSYSTEM: Ecosystem = Ecosystem {
    markers: &[
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "pytest.ini",
        "tox.ini",
        "requirements.txt",
        "manage.py",
    ],
    encloses: |_| true,
    tests,
};

fn tests(project: &Project) -> Result<Vec<Check>> {
    let modules: Vec<_> =
        project.files().filter(|path| is_test_module(files::name(path))).collect();
    if modules.is_empty() {
        return Ok(Vec::new());
    }
    let interpreter = Interpreter::of(project);
    let prefix = if needs_src_on_path(project, &interpreter) { "PYTHONPATH=src " } else { "" };
    let python = format!("{prefix}{}", interpreter.command);
    let check = |runner, command| Check::detected(runner, project.folder, command);

    let has_pytest = interpreter.has("pytest");
    let is_django = project.has("manage.py");
    let collects = modules.iter().any(|path| is_pytest_module(files::name(path)));
    if (has_pytest && collects && !is_django) || asks_for_pytest(project, &modules)? {
        let standalone =
            !has_pytest && !interpreter.is_virtual && project.env().which("pytest").is_some();
        let command =
            if standalone { format!("{prefix}pytest") } else { format!("{python} -m pytest") };
        return Ok(vec![check(&Pytest, command)]);
    }
    if is_django {
        return Ok(vec![check(&Unittest, format!("{python} manage.py test"))]);
    }
    let mut searches = BTreeSet::new();
    for module in modules {
        let search = discovery_options(project, module);
        let holds_tests =
            |source: String| source.contains("unittest") || source.contains("def test");
        if !searches.contains(&search) && project.read(module)?.is_some_and(holds_tests) {
            searches.insert(search);
        }
    }
    Ok(searches.iter().map(|it| check(&Unittest, format!("{python} -m unittest{it}"))).collect())
}

fn is_test_module(name: &str) -> bool {
    is_pytest_module(name) || (name.starts_with("test") && name.ends_with(".py"))
}

fn is_pytest_module(name: &str) -> bool {
    (name.starts_with("test_") && name.ends_with(".py")) || name.ends_with("_test.py")
}

/// unittest would pass over a bare test function in silence.
fn asks_for_pytest(project: &Project, modules: &[&Path]) -> Result<bool> {
    for module in modules.iter().filter(|path| is_pytest_module(files::name(path))) {
        let source = project.read(module)?.unwrap_or_default();
        let starts = ["import pytest", "from pytest", "def test_", "async def test_"];
        let plain_class = |line: &str| line.starts_with("class Test") && !line.contains('(');
        if source
            .lines()
            .any(|line| starts.iter().any(|it| line.starts_with(it)) || plain_class(line))
        {
            return Ok(true);
        }
    }
    Ok(project.files().any(|path| ["conftest.py", "pytest.ini"].contains(&files::name(path))))
}

/// Discovery enters only packages, so it must start at the nearest folder that is not one.
fn discovery_options(project: &Project, module: &Path) -> String {
    let start = module.ancestors().skip(1).find(|folder| !project.has(folder.join("__init__.py")));
    let start = start.and_then(Path::to_str).filter(|folder| !folder.is_empty());
    let start = start.map(|folder| format!(" -s {}", text::shell_word(folder))).unwrap_or_default();
    let pattern = if files::name(module).starts_with("test") { "" } else { " -p '*_test.py'" };
    if start.is_empty() && pattern.is_empty() {
        start
    } else {
        format!(" discover{start}{pattern}")
    }
}

/// Without it the tests would import nothing, or an installed copy that is not this tree. A
/// project with compiled parts works only as installed.
fn needs_src_on_path(project: &Project, interpreter: &Interpreter) -> bool {
    let has_ending =
        |endings: &[&str], path: &Path| endings.iter().any(|it| files::name(path).ends_with(it));
    let sources = || project.files().filter(|path| path.starts_with("src"));
    sources().any(|path| has_ending(&[".py"], path))
        && !sources().any(|path| has_ending(&[".c", ".cpp", ".pyx", ".rs"], path))
        && !project.has("src/__init__.py")
        && !interpreter.editable_folders().iter().any(|it| it.starts_with(project.root))
}

/// `command` under coverage.py, if the check asks for that and the sandbox finds it installed.
fn measured(check: &Check, command: String, outbox: &Path) -> String {
    let split = split_for_coverage(&command).filter(|_| check.measures && check.reports_tests());
    let Some((coverage, program)) = split else { return command };
    let [data, report, other_data, other_report] =
        ["coverage.db", "coverage.lcov", "plugin.db", "plugin.lcov"]
            .map(|name| text::shell_word(&outbox.join(name).to_string_lossy()));
    // The project's settings could leave files out. pytest-cov, where the project turns it on,
    // suspends our measurement, so its own is reported too.
    let ours = format!("--rcfile=/dev/null --data-file={data}");
    format!(
        "if {coverage} --version >/dev/null 2>&1; then
            export COVERAGE_FILE={other_data}
            {coverage} run {ours} --source=. {program}
            status=$?
            {coverage} lcov {ours} -i -o {report} >/dev/null 2>&1
            [ -e {other_data} ] && {coverage} lcov -i -o {other_report} >/dev/null 2>&1
            exit $status
        fi
        {command}"
    )
}

/// How to start the coverage.py that lies beside the runner, and what it should then run.
fn split_for_coverage(command: &str) -> Option<(String, String)> {
    let start = [" -m pytest", " -m unittest", " manage.py"].iter().find_map(|it| command.find(it));
    if let Some((python, program)) = start.map(|start| command.split_at(start)) {
        let is_plain = !python.contains("coverage");
        return is_plain.then(|| (format!("{python} -m coverage"), program.to_owned()));
    }
    let (before, arguments) = command.split_once("pytest")?;
    Some((format!("{before}coverage"), format!("-m pytest{arguments}")))
}

#[derive(Debug)]
pub struct Pytest;

impl Runner for Pytest {
    fn language(&self) -> &'static str {
        "Python"
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words[0], "pytest" | "py.test")
    }

    fn vocabulary(&self) -> Vocabulary {
        let valued = "-n -m -p -c -o -r -W --tb --cov --cov-report --maxfail --durations --color \
            --timeout --rootdir --ignore --deselect --junitxml";
        Vocabulary { subcommands: "", valued, filters: "-k" }
    }

    fn prepare(&self, setup: &mut Setup) {
        let report = format!("--junitxml={}", setup.outbox.join(PYTEST_REPORT).display());
        setup.append("PYTEST_ADDOPTS", &text::shell_word(&report));
    }

    fn instrument(&self, check: &Check, outbox: &Path) -> String {
        measured(check, check.command.clone(), outbox)
    }

    fn select(&self, tests: &[&TestResult]) -> Option<Vec<String>> {
        Some(tests.iter().map(|test| test.name.clone()).collect())
    }

    fn read(&self, traces: &Traces) -> Option<Results> {
        let report = traces.scratch.collect(PYTEST_REPORT);
        pytest::read(report.as_deref(), traces.output, |path| traces.folder.join(path).is_file())
    }
}

#[derive(Debug)]
pub struct Unittest;

impl Runner for Unittest {
    fn language(&self) -> &'static str {
        "Python"
    }

    fn is_started_by(&self, words: &[&str]) -> bool {
        matches!(words, ["unittest", ..] | ["manage.py", "test", ..])
    }

    fn vocabulary(&self) -> Vocabulary {
        let valued = "-s -t -p --start-directory --pattern --settings --parallel --verbosity";
        Vocabulary { subcommands: "discover test", valued, filters: "-k" }
    }

    fn instrument(&self, check: &Check, outbox: &Path) -> String {
        let verbose = if check.command.contains("manage.py") { "-v2" } else { "-v" };
        measured(check, check.with_options(&[verbose.into()]), outbox)
    }

    fn select(&self, tests: &[&TestResult]) -> Option<Vec<String>> {
        // A fixture runs with the tests of its class or module.
        let pattern = |test: &TestResult| {
            unittest::fixture_owner(&test.name).unwrap_or(&test.name).to_owned()
        };
        Some(tests.iter().flat_map(|test| ["-k".to_owned(), pattern(test)]).collect())
    }

    fn read(&self, traces: &Traces) -> Option<Results> {
        unittest::read(traces.output)
    }
}
