//! Python.

mod declared;
mod doctest;
mod elsewhere;
mod environments;
mod imported;
mod interpreter;
mod manifest;
mod pyproject;
mod requirement;
pub mod setup;
mod syntax;
mod test_modules;
pub mod tools;

use super::UserFolder::{Cache, Data, Home, Library, Local};
use super::setup::preparation::VIRTUAL_ENVIRONMENT;
use super::{
    CodePattern, Generated, Installed, Language, Outputs, ProjectFiles, Sources, Toolchain,
};
use crate::base::words::{Phrases, Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

pub static PYTHON: Language = Language {
    sources: Sources {
        test_extensions: Words("ambr"),
        module_extensions: Words("py"),
        test_frameworks: Words("pytest unittest"),
        harness_files: Words(
            "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini tox.toml \
            noxfile.py sitecustomize.py usercustomize.py .coveragerc",
        ),
        test_exclusions: Phrases(&[
            "--deselect",
            "--ignore",
            "collect_ignore",
            "mark.skip",
            "mark.xfail",
            " -k ",
            "\"-k",
            "-m \"not",
            "-m 'not",
        ]),
        suppressions: Phrases(&["noqa", "type: ignore", "pyright: ignore", "pylint: disable"]),
        test_detection: Phrases(&[
            "PYTEST_CURRENT_TEST",
            "\"pytest\" in sys.modules",
            "'pytest' in sys.modules",
            "\"unittest\" in sys.modules",
            "'unittest' in sys.modules",
        ]),
        always_equal: Some(CodePattern {
            holds: "__eq__",
            regex: r"def __eq__\([^)]*\)[^:\n]*:\s*return True\b|__eq__ = lambda[^:\n]*: True\b",
        }),
        doc_examples: Some(doctest::EXAMPLES),
        ..Sources::NONE
    },
    project: ProjectFiles {
        manifests: Words("pyproject.toml setup.py setup.cfg"),
        package_markers: Words("__init__.py"),
        runner_manifests: Words("pyproject.toml setup.cfg"),
        lock_files: setup::LOCK_FILES,
        unread_dependencies: Suffixes("environment.yml"),
        path_settings: Words("Pipfile pytest.ini tox.ini"),
        archives: Suffixes(".whl .tar.gz"),
        looked_up: Words(".python-version"),
        never_redacted: Words("pyproject.toml setup.cfg pyvenv.cfg"),
        always_committed: Patterns("pyproject.toml setup.cfg pytest.ini tox.ini requirements*.txt"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        folders: Words("__pycache__"),
        markers: Words("pyvenv.cfg"),
        build_markers: Words("conda-meta"),
        installed: Words(".venv site-packages __pycache__"),
        rebuilt: Words(
            "__pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv venv htmlcov",
        ),
        rebuilt_suffixes: Suffixes(".pyc .egg-info"),
        // Python trusts bytecode by whole seconds.
        stale_caches: Words("__pycache__ .pytest_cache"),
        by_products: Prefixes("__pycache__ .hypothesis .coverage"),
        temporary_folders: Prefixes("pytest-of-"),
        caching_programs: Words("mypy ruff black"),
        always: Outputs {
            folders: Patterns(
                ".*venv* .benchmarks .eggs .hypothesis .ipynb_checkpoints .nox .pixi .tox",
            ),
            files: Patterns("*.pyc *.pyo *.pyd .coverage .coverage.*"),
        },
        if_ignored: Outputs {
            folders: Patterns("env *venv* *.egg *.dist-info sdist staticfiles wheels"),
            files: Patterns("*.whl *_version.py"),
        },
    },
    toolchain: Toolchain {
        programs: Words("python python3 pytest"),
        version_files: |env| vec![env.folder("PYENV_ROOT", ".pyenv").join("version")],
        signs: Words("pyvenv.cfg conda-meta"),
        installations: environments::installations,
        installation_of: environments::installation_of,
        folders: &[
            (
                Home,
                Words(
                    ".conda .pixi .pyenv .python-version .rye .venv .venvs .virtualenvs anaconda3 \
                    mambaforge micromamba miniconda3 miniforge3",
                ),
            ),
            (Local, Words("pipx")),
            (Library, Words("Python")),
            (Data, Words("hatch mamba pdm pipx pypoetry/venv uv virtualenvs")),
        ],
        folder_variables: Words(
            "CONDA_PREFIX POETRY_VIRTUALENVS_PATH PYENV_ROOT PYTHONHOME PYTHONUSERBASE \
            UV_PROJECT_ENVIRONMENT UV_PYTHON_INSTALL_DIR UV_TOOL_DIR VIRTUAL_ENV WORKON_HOME",
        ),
        code_variables: Words("PYTHONPATH"),
        caches: &[(
            Cache,
            Words("hatch huggingface/hub pdm pip pipenv pypoetry pyright-python rattler torch uv"),
        )],
        needed_caches: Words("huggingface/hub pypoetry/virtualenvs pyright-python torch"),
        cache_variables: Words("PIP_CACHE_DIR POETRY_CACHE_DIR UV_CACHE_DIR"),
        credentials: Words(
            ".pypirc .local/share/uv/credentials .cache/huggingface/token \
            .cache/huggingface/stored_tokens",
        ),
        credential_stores: Patterns(".pypirc .cache/huggingface/token"),
        movable_credentials: |env| {
            vec![env.folder("XDG_DATA_HOME", ".local/share").join("uv/credentials")]
        },
        offline: &[("UV_OFFLINE", "1")],
        inherited: Prefixes("PYENV_"),
        clean_settings: &[("PYTHONNOUSERSITE", "1")],
        destinations: &[("UV_PROJECT_ENVIRONMENT", VIRTUAL_ENVIRONMENT)],
        program_folders: Words("python/bin"),
        ..Toolchain::NONE
    },
    installed: Installed {
        environment_markers: Words("pyvenv.cfg"),
        imported: Some(imported::PACKAGES),
        packages: environments::packages,
        redirect: environments::redirect,
        ..Installed::NONE
    },
    tools: &tools::TOOLS,
    manifests: Some(&manifest::PythonManifests),
    dialect: Some(&syntax::Python),
    setup: Some(&setup::SETUP),
    ..Language::named("Python", "py pyi pyx")
};
