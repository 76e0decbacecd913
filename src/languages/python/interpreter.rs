//! The Python that a project's checks are run with.

use std::path::{Path, PathBuf};

use super::elsewhere::{self, is_environment};
use super::environments::{
    editable_folders, global_sites, managed, sites_of, sites_seen_by, virtual_environments,
};
use crate::base::{paths, text};
use crate::languages::checks::Project;
use crate::languages::declared::ROOT;
use crate::languages::named_python;

pub struct Interpreter {
    /// As typed in the project's folder.
    pub command: String,
    /// Whether a `pytest` on `PATH` may stand in for one that it lacks.
    pub is_the_machines: bool,
    /// Not so if it was made for another checkout, or for one run of the tests.
    pub is_own: bool,
    sites: Vec<PathBuf>,
}

impl Interpreter {
    /// The one that a person named, else the checkout's nearest virtual environment, else the
    /// active one, else one that is kept elsewhere, else the Python on `PATH`.
    pub fn of(project: &Project) -> Self {
        if let Some(named) = Self::named(project) {
            return named;
        }
        let Project { checkout, folder, env, .. } = *project;
        let inside = virtual_environments(checkout, project.ignored);
        let nearest = folder.ancestors().find_map(|folder| {
            inside.iter().find(|it| it.parent() == Some(&checkout.join(folder))).cloned()
        });
        let active = || env.var_os("VIRTUAL_ENV").map(PathBuf::from);
        if let Some(prefix) = nearest.or_else(active).or_else(|| managed(checkout, folder, env)) {
            return Self::at(&prefix, project);
        }
        let command = if env.which("python3").is_some() { "python3" } else { "python" };
        let sites = global_sites(env);
        let global = Self { command: command.into(), is_the_machines: true, is_own: true, sites };
        if global.has("pytest") {
            return global;
        }
        let left = elsewhere::left_by_a_run(checkout, folder).into_iter();
        let of_runs = left.map(|prefix| Self::at(&prefix, project));
        of_runs.max_by_key(|it| it.has("pytest")).unwrap_or(global)
    }

    fn named(project: &Project) -> Option<Self> {
        let program = named_python::of(project.env)?;
        if let Some(prefix) = named_python::virtual_environment(program) {
            return Some(Self::at(prefix, project));
        }
        Some(Self {
            command: text::shell_word(&program.to_string_lossy()),
            is_the_machines: false,
            is_own: true,
            sites: sites_of(program, project.env),
        })
    }

    /// That of the environment in which a program lies, unless a person named another. Its path
    /// may begin with [`ROOT`].
    pub fn beside(program: &Path, project: &Project) -> Option<Self> {
        if let Some(named) = Self::named(project) {
            return Some(named);
        }
        let program = project.checkout.join(program.strip_prefix(ROOT).unwrap_or(program));
        let prefix = program.ancestors().nth(2)?;
        let is_one = is_environment(prefix) || prefix.join("conda-meta").is_dir();
        (is_one && prefix.join("bin/python").exists()).then(|| Self::at(prefix, project))
    }

    fn at(prefix: &Path, project: &Project) -> Self {
        let levels = project
            .folder
            .ancestors()
            .position(|folder| prefix.parent() == Some(&project.checkout.join(folder)));
        let typed = match levels.zip(prefix.file_name()) {
            Some((levels, name)) => Path::new(&"../".repeat(levels)).join(name),
            None => prefix.to_owned(),
        };
        let is_of_a_run = prefix.iter().any(|part| part == ".tox" || part == ".nox");
        let is_borrowed = paths::main_checkout(project.checkout).is_some()
            && !prefix.starts_with(project.checkout);
        Self {
            command: text::shell_word(&typed.join("bin/python").to_string_lossy()),
            is_the_machines: false,
            is_own: !is_of_a_run && !is_borrowed,
            sites: sites_seen_by(prefix),
        }
    }

    pub fn has(&self, package: &str) -> bool {
        self.sites.iter().any(|site| site.join(package).exists())
    }

    /// Whether it would import a package of this name from somewhere else than the checkout.
    pub fn has_other_copy(&self, package: &str, project: &Project) -> bool {
        self.import_path(project.checkout).iter().any(|folder| folder.join(package).is_dir())
    }

    /// Where it finds packages, beside the checkout's own code.
    pub fn import_path(&self, checkout: &Path) -> Vec<PathBuf> {
        let added = self.editable_folders().into_iter().filter(|it| !it.starts_with(checkout));
        self.sites.iter().cloned().chain(added).collect()
    }

    pub fn editable_folders(&self) -> Vec<PathBuf> {
        self.sites.iter().flat_map(|site| editable_folders(site)).collect()
    }
}
