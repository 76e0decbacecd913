//! Finds a Python project's tests, and the runner that suits them.

use std::collections::BTreeSet;
use std::path::Path;

use super::runners::{Pytest, Unittest};
use crate::base::words::{Openings, Suffixes, Words};
use crate::base::{files, text};
use crate::languages::checks::{Call, Check, Control, Project, is_incidental};
use crate::languages::paths;
use crate::languages::python::interpreter::Interpreter;
use crate::languages::python::test_modules::{is_pytest_module, is_test_module};

/// Lines that only pytest makes a test of. unittest would pass over them in silence.
const PYTEST_LINES: Openings =
    Openings(&["import pytest", "from pytest", "def test_", "async def test_"]);
const COMPILED: Suffixes = Suffixes(".c .cpp .pyx .rs");
/// What a Django library has in place of `manage.py`.
const DJANGO_SCRIPTS: Words =
    Words("runtests.py run_tests.py tests/runtests.py tests/run_tests.py");

pub fn detect(project: &Project) -> Vec<Check> {
    if !project.files().any(|path| is_test_module(files::name(path))) {
        return Vec::new();
    }
    let interpreter = Interpreter::of(project);
    suites(project, &interpreter, &with_own_code(project, &interpreter, false))
}

/// Starts the runner that a call starts, from the environment that it names or else the usual one.
pub fn restate(project: &Project, call: &Call) -> Option<Check> {
    let named = call.program.as_deref().and_then(|program| Interpreter::beside(program, project));
    let interpreter = named.unwrap_or_else(|| Interpreter::of(project));
    let prefix = with_own_code(project, &interpreter, call.variables.has("PYTHONPATH"));
    let check = |runner, arguments: &str| {
        let command = format!("{prefix}{} {arguments}", interpreter.command);
        Some(Check::detected(runner, project.folder, command))
    };
    if call.starts(&Pytest) && interpreter.has("pytest") {
        return check(&Pytest, "-m pytest");
    }
    if call.starts(&Unittest) && !call.words.iter().any(|word| word == "unittest") {
        return match call.words.iter().find(|word| word.ends_with("manage.py")) {
            Some(script) => {
                let script = text::shell_word(call.path_in(project, script)?.to_str()?);
                check(&Unittest, &format!("{script} test"))
            }
            None => check(&Unittest, "-m django test"),
        };
    }
    let mut detected = suites(project, &interpreter, &prefix);
    if detected.len() == 1 { detected.pop() } else { None }
}

fn suites(project: &Project, interpreter: &Interpreter, prefix: &str) -> Vec<Check> {
    let modules: Vec<_> =
        project.files().filter(|path| is_test_module(files::name(path))).collect();
    let python = format!("{prefix}{}", interpreter.command);
    let check = |runner, command| Check::detected(runner, project.folder, command);

    let has_pytest = interpreter.has("pytest");
    let django = django_suite(project, &python);
    let collects = modules.iter().any(|path| is_pytest_module(files::name(path)));
    let suits_pytest = configures_pytest(project) || (collects && django.is_none());
    if (has_pytest && suits_pytest) || asks_for_pytest(project, &modules) {
        let standalone =
            !has_pytest && interpreter.is_the_machines && project.env.which("pytest").is_some();
        let command =
            if standalone { format!("{prefix}pytest") } else { format!("{python} -m pytest") };
        return vec![check(&Pytest, command)];
    }
    if let Some(django) = django {
        return vec![django];
    }
    let mut searches = BTreeSet::new();
    for module in modules {
        let search = discovery_options(project, module);
        if !searches.contains(&search)
            && let Some(source) = project.read(module)
            && (source.contains("unittest") || source.contains("def test"))
        {
            searches.insert(search);
        }
    }
    let commands = searches.iter().map(|options| format!("{python} -m unittest{options}"));
    commands.map(|command| check(&Unittest, command)).collect()
}

fn django_suite(project: &Project, python: &str) -> Option<Check> {
    let check =
        |arguments| Check::detected(&Unittest, project.folder, format!("{python} {arguments}"));
    if project.has("manage.py") {
        return Some(check("manage.py test"));
    }
    let (script, source) = DJANGO_SCRIPTS.iter().find_map(|it| Some((it, project.read(it)?)))?;
    if !source.contains("django") || source.contains("pytest") {
        return None;
    }
    // Any other script may take our options for the names of tests.
    let hands_on = source.contains("execute_from_command_line") && source.contains("argv[1:]");
    Some(check(script).run_by(&Unittest, if hands_on { Control::Full } else { Control::None }))
}

fn configures_pytest(project: &Project) -> bool {
    let has_section = |file: &str, start: &str| {
        project.read(file).is_some_and(|text| text.lines().any(|line| line.starts_with(start)))
    };
    project.has("pytest.toml")
        || has_section("pyproject.toml", "[tool.pytest")
        || has_section("setup.cfg", "[tool:pytest]")
        || has_section("tox.ini", "[pytest]")
}

fn asks_for_pytest(project: &Project, modules: &[&Path]) -> bool {
    let collected = modules.iter().filter(|path| is_pytest_module(files::name(path)));
    collected.filter_map(|path| project.read(path)).any(|source| source.lines().any(needs_pytest))
        || project.files().any(|path| matches!(files::name(path), "conftest.py" | "pytest.ini"))
}

fn needs_pytest(line: &str) -> bool {
    PYTEST_LINES.matches(line) || (line.starts_with("class Test") && !line.contains('('))
}

/// Discovery enters only packages, so it must start at the nearest folder that is not one.
fn discovery_options(project: &Project, module: &Path) -> String {
    let start = module.ancestors().skip(1).find(|folder| !project.has(folder.join("__init__.py")));
    let mut options = String::new();
    if let Some(folder) = start.and_then(Path::to_str)
        && !folder.is_empty()
    {
        options += &format!(" -s {}", text::shell_word(folder));
    }
    if !files::name(module).starts_with("test") {
        options += " -p '*_test.py'";
    }
    if options.is_empty() { options } else { format!(" discover{options}") }
}

/// What to put before a command so that it imports this tree. `extends` keeps the path that it is given.
fn with_own_code(project: &Project, interpreter: &Interpreter, extends: bool) -> String {
    let mut folders = BTreeSet::new();
    if needs_src_on_path(project, interpreter) {
        folders.insert(Path::new("src"));
    }
    // Another checkout's environment, or one of tox's, has other code under the same names.
    if !interpreter.is_own {
        let markers = project.files().filter(|path| path.ends_with("__init__.py"));
        for package in markers.filter(|it| !is_incidental(it)).filter_map(Path::parent) {
            let folder = paths::folder(package);
            let is_outermost =
                folder.iter().count() == 1 && !project.has(folder.join("__init__.py"));
            if is_outermost && interpreter.has_other_copy(files::name(package), project) {
                folders.insert(folder);
            }
        }
    }
    if folders.is_empty() {
        return String::new();
    }
    let folders: Vec<_> =
        folders.iter().map(|it| text::shell_word(&it.to_string_lossy())).collect();
    let rest = if extends || !interpreter.is_own { ":$PYTHONPATH" } else { "" };
    format!("PYTHONPATH={}{rest} ", folders.join(":"))
}

/// Without it the tests would import nothing, or an installed copy that is not this tree. A
/// project with compiled parts works only as installed.
fn needs_src_on_path(project: &Project, interpreter: &Interpreter) -> bool {
    let sources = project.files().filter(|path| path.starts_with("src"));
    let names: Vec<_> = sources.map(files::name).collect();
    let is_editable = || {
        interpreter.is_own
            && interpreter.editable_folders().iter().any(|it| it.starts_with(project.checkout))
    };
    names.iter().any(|name| name.ends_with(".py"))
        && !names.iter().any(|name| COMPILED.matches(name))
        && !project.has("src/__init__.py")
        && !is_editable()
}
