//! Python's environments and distributions.

mod distributions;
mod interpreters;
mod pip;
mod wanted;

use std::path::{Component, Path, PathBuf};

use super::environments::VirtualEnvironment;
use super::pyproject::Pyproject;
use super::requirement::{self, canonical};
use super::test_modules::is_test_module;
use crate::base::env::{Env, Vars};
use crate::base::words::{Prefixes, Words};
use crate::base::{files, text};
use crate::languages::Files;
use crate::languages::checks::Project;
use crate::languages::setup::preparation::{TOOLS_VARIABLE, VIRTUAL_ENVIRONMENT};
use crate::languages::setup::{
    Captured, Declarations, IndexSettings, Installer, Package, PackageManager, PackageSource,
    Preparation, Probe, RESTORE, Setup, script_words,
};
pub use pip::{LOCK_FILES, PIP_INSTALL};

/// Every environment is made with these.
const BASICS: Words = Words("pip setuptools wheel");
const PIP_VALUED: Words = Words(
    "-r --requirement -c --constraint -e --editable -i --index-url --index --extra-index-url \
    --default-index -f --find-links -t --target --prefix --root -p --python --trusted-host --cert \
    --proxy --timeout --retries --cache-dir --no-binary --only-binary -C --config-settings \
    --upgrade-strategy --progress-bar --root-user-action --platform -G --group --extra --optional \
    --package --directory --project",
);
const PIP_KEYS: Words = Words(
    "INDEX_URL EXTRA_INDEX_URL NO_INDEX FIND_LINKS TRUSTED_HOST PROXY CERT TIMEOUT \
    DEFAULT_TIMEOUT RETRIES",
);
const INDEX_VARIABLES: Words = Words(
    "REQUESTS_CA_BUNDLE UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS \
    UV_NO_INDEX UV_NATIVE_TLS",
);

pub static SETUP: Setup = Setup {
    manifests: Words("pyproject.toml setup.py setup.cfg requirements.txt"),
    has_one_environment: true,
    variables: Prefixes(
        "PYTHON PYTEST_ PIP_ UV_ VIRTUAL_ENV CONDA_ DJANGO_ FLASK_ TOX_ HYPOTHESIS_",
    ),
    harmless_variables: Words("VIRTUAL_ENV PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED"),
    variable_files: Words("pyproject.toml pytest.ini setup.cfg"),
    provisioning_files: Prefixes("environment.y pixi.toml tox.ini noxfile.py"),
    installers: &[
        Installer {
            programs: Words("pip pipx pipenv"),
            verbs: &["install"],
            valued: PIP_VALUED,
            lists: Words("-r --requirement"),
        },
        Installer {
            programs: Words("uv poetry pdm rye"),
            verbs: &["add", "pip install", "tool install"],
            valued: PIP_VALUED,
            lists: Words("-r --requirement"),
        },
    ],
    module_hosts: Words("python pypy uv"),
    index: IndexSettings {
        files: pip_settings,
        variable_for: |key| format!("PIP_{}", key.to_uppercase().replace('-', "_")),
        is_setting,
        overrides: &[("PIP_CONFIG_FILE", "/dev/null")],
        ..IndexSettings::NONE
    },
    ..Setup::new("python", 1, &Pip)
};

fn pip_settings(env: &Env) -> Vec<PathBuf> {
    let mut files = vec![
        "/etc/pip.conf".into(),
        env.home.join(".pip/pip.conf"),
        env.folder("XDG_CONFIG_HOME", ".config").join("pip/pip.conf"),
        env.home.join("Library/Application Support/pip/pip.conf"),
    ];
    files.extend(env.var_os("PIP_CONFIG_FILE").map(PathBuf::from));
    files
}

fn is_setting(name: &str) -> bool {
    INDEX_VARIABLES.contains(name)
        || name.strip_prefix("PIP_").is_some_and(|it| PIP_KEYS.contains(it))
}

struct Pip;

impl PackageManager for Pip {
    /// A few scripts with their tests need none.
    fn needs_no_manifest(&self, tree: &dyn Files) -> bool {
        tree.paths().iter().any(|path| is_test_module(files::name(path)))
    }

    fn pin_version(&self, tree: &dyn Files, vars: &mut Vars) {
        let versions = tree.read(Path::new(".python-version")).unwrap_or_default();
        if let Some(first) = versions.split_whitespace().next() {
            Probe::pin(vars, "PYENV_VERSION", first);
        }
    }

    fn version(&self, probe: &Probe) -> Option<String> {
        interpreters::version(probe, Path::new("python3"))
    }

    fn version_in_use(&self, project: &Project, probe: &Probe) -> Option<String> {
        match VirtualEnvironment::in_use(project) {
            Some(environment) => environment.version(),
            None => self.version(probe),
        }
    }

    fn installed(&self, project: &Project, probe: &Probe) -> Vec<Package> {
        let sites = match VirtualEnvironment::in_use(project) {
            Some(environment) => environment.import_path(),
            None => interpreters::import_path(probe),
        };
        distributions::in_sites(&sites, project.checkout)
    }

    fn create_environment(&self, plan: &mut Preparation, version: Option<&str>, probe: &Probe) {
        let program = version.and_then(|wanted| interpreters::choose(plan, wanted, probe));
        let program = text::shell_word(&program.unwrap_or("python3".into()).to_string_lossy());
        let command = format!("{program} -m venv \"${TOOLS_VARIABLE}/{VIRTUAL_ENVIRONMENT}\"");
        plan.generate("make a virtual environment", command);
    }

    fn install_command(
        &self,
        plan: &mut Preparation,
        tree: &dyn Files,
        folder: &Path,
    ) -> Option<String> {
        pip::install_command(plan, tree, folder)
    }

    fn restore(&self, plan: &mut Preparation, _tree: &dyn Files, captured: Captured) {
        let root = Path::new("");
        let pins = captured.pins(plan, "==");
        if !pins.is_empty() {
            let file = plan.attach("requirements.txt", pins);
            plan.install(RESTORE, root, format!("{PIP_INSTALL} --quiet --no-deps -r {file}"));
        }
        for package in captured.packages {
            if let Some(PackageSource::Folder(folder)) = &package.source
                && folder.components().all(|part| matches!(part, Component::Normal(_)))
            {
                // Editable whatever it was, or the base's run would import the head's code.
                let target = text::shell_word(&format!("./{}", folder.display()));
                let command = format!("{PIP_INSTALL} --no-deps -e {target}");
                plan.install("install the project itself", root, command);
            }
        }
    }

    fn declared_in(&self, tree: &dyn Files, path: &Path) -> Option<Vec<String>> {
        let name = files::name(path);
        let text = || tree.read(path).unwrap_or_default();
        if name == "pyproject.toml" {
            Some(Pyproject::lenient(&text()).requirements().filter_map(requirement::name).collect())
        } else if LOCK_FILES.contains(name) {
            Some(pip::locked(&text()).iter().map(|package| canonical(&package.name)).collect())
        } else if requirement::is_list(path) {
            Some(Vec::from_iter(requirement::names_in_list(&text())))
        } else if Words("setup.py setup.cfg").contains(name) {
            Some(wanted::words(name, &text()).iter().map(|word| canonical(word)).collect())
        } else if name == "Pipfile" {
            Some(script_words(&text()).iter().map(|word| canonical(word)).collect())
        } else {
            None
        }
    }

    fn wanted_in(&self, file_name: &str, text: &str) -> Vec<String> {
        wanted::words(file_name, text)
    }

    fn is_declared(&self, name: &str, declarations: Declarations) -> bool {
        BASICS.contains(name)
            || declarations.packages.contains(name)
            || declarations.words.iter().any(|word| canonical(word) == name)
    }

    fn package_name(&self, argument: &str) -> String {
        requirement::name(argument).unwrap_or_else(|| argument.to_owned())
    }

    fn takes_bare_paths(&self) -> bool {
        true
    }
}
