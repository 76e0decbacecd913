//! Python's runners, linters and launchers.

mod coverage;
mod linters;
pub mod pytest;
mod runners;
mod suites;
pub mod unittest;

use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::checks::{Check, ErrorSigns, Launch, Project, Purpose, Tools};
use crate::languages::commands::Programs;
use crate::languages::declared::Declarations;
use crate::shell::wildcard::Patterns;

pub static TOOLS: Tools = Tools {
    other_project_files: Words("pytest.ini tox.ini requirements.txt manage.py"),
    detect,
    test_files: Patterns("test_*.py *_test.py"),
    runners: &[&runners::Pytest, &runners::Unittest],
    declared: Declarations {
        lines: super::declared::lines,
        restate: suites::restate,
        tool_variables: Patterns(
            "PYTEST_ADDOPTS PYTHON PYTHON_VERSION PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED \
            VIRTUAL_ENV COVERAGE_* PIP_* UV_* POETRY_* PDM_* HATCH_* TOX*",
        ),
        installers: Words("tox nox hatch"),
        ..Declarations::NONE
    },
    instrument_line: runners::with_a_report_each,
    prepare,
    programs: Programs {
        test: Words("pytest unittest tox nox"),
        task_choosing_options: &["tox -e", "nox -s", "nox --session"],
        lint: Words("ruff flake8 pylint black isort"),
        types: Words("mypy pyright basedpyright pyrefly"),
        build: Words("py_compile compileall"),
        launchers: Words("python pypy uv uvx poetry pdm hatch pipenv rye pixi conda coverage"),
        other_names: &[
            ("ruff format", &["ruff format"]),
            ("compileall", &["compileall", "py_compile"]),
        ],
        ..Programs::NONE
    },
    linter_settings: Prefixes(
        "ruff.toml .ruff.toml .flake8 mypy.ini .mypy.ini pyrightconfig .pylintrc pyproject.toml \
        setup.cfg",
    ),
    errors: ErrorSigns {
        has_run: Phrases(&["AssertionError", "DID NOT RAISE", "  assert "]),
        does_not_load: Phrases(&[
            "ImportError",
            "ModuleNotFoundError",
            "does not have the attribute",
        ]),
        lacks_a_name: Phrases(&["NameError", "has no attribute"]),
        built_in_types: Phrases(&[
            "'NoneType' object",
            "'bool' object",
            "'bytes' object",
            "'dict' object",
            "'float' object",
            "'int' object",
            "'list' object",
            "'set' object",
            "'str' object",
            "'tuple' object",
        ]),
        summaries: Phrases(&["while importing", "Failed to import"]),
        wrong_arguments: Phrases(&[
            "required positional argument",
            "required keyword-only argument",
            "unexpected keyword argument",
            "positional argument but",
            "positional arguments but",
        ]),
        not_installed: Phrases(&[
            "no module named",
            "packagenotfounderror",
            "unrecognized arguments",
        ]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

/// uv does not start without a cache that it can write to.
fn prepare(launch: &mut Launch) {
    if !launch.overlays {
        launch.set("UV_CACHE_DIR", launch.cache("uv"));
    }
}

fn detect(project: &Project, purpose: Purpose) -> Vec<Check> {
    match purpose {
        Purpose::Test => suites::detect(project),
        Purpose::Lint | Purpose::Types => linters::detect(project, purpose),
        Purpose::Build => Vec::from_iter(linters::byte_compilation(project)),
    }
}
