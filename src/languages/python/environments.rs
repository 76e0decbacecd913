//! Python environments, examined without running them: one in a checkout is untrusted.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::elsewhere::{self, is_environment};
use crate::base::env::{Env, Vars};
use crate::base::{files, paths};
use crate::languages::checks::Project;
use crate::languages::manifest::read_plain;
use crate::languages::setup::{series, version_in};
use crate::languages::{Installation, Placement, named_python};

/// The variables that choose an environment.
const CHOICES: [&str; 2] = ["VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"];

pub struct VirtualEnvironment {
    prefix: PathBuf,
    /// The text of its `pyvenv.cfg`.
    config: String,
}

impl VirtualEnvironment {
    fn at(prefix: &Path) -> Option<Self> {
        Some(Self { config: read_plain(&prefix.join("pyvenv.cfg"))?, prefix: prefix.to_owned() })
    }

    /// The nearest to a project, else the active one, a manager's, or the one that leads `PATH`.
    pub fn in_use(project: &Project) -> Option<Self> {
        let mut prefixes = Vec::new();
        for folder in project.folder.ancestors() {
            let beside = project.ignored.iter().filter(|path| path.parent() == Some(folder));
            prefixes.extend(beside.map(|path| project.checkout.join(path)));
        }
        prefixes.extend(project.env.var_os("VIRTUAL_ENV").map(PathBuf::from));
        prefixes.extend(managed(project.checkout, project.folder, project.env));
        if let Some(program) = project.env.which("python3") {
            prefixes.extend(program.ancestors().nth(2).map(Path::to_owned));
        }
        prefixes.iter().find_map(|prefix| Self::at(prefix))
    }

    pub fn version(&self) -> Option<String> {
        version_in(self.setting("version").or(self.setting("version_info"))?)
    }

    /// Where it imports from, first place first.
    pub fn import_path(&self) -> Vec<PathBuf> {
        let libraries = files::children(&self.prefix.join("lib"));
        let mut sites: Vec<_> = libraries.iter().map(|it| it.join("site-packages")).collect();
        if self.sees_global_sites()
            && let Some(base) = self.setting("home").and_then(|bin| Path::new(bin).parent())
        {
            let version = self.version().unwrap_or_default();
            sites.push(base.join(format!("lib/python{}/site-packages", series(&version))));
            sites.push(base.join("lib/python3/dist-packages"));
        }
        sites
    }

    fn sees_global_sites(&self) -> bool {
        self.setting("include-system-site-packages") == Some("true")
    }

    fn setting(&self, key: &str) -> Option<&str> {
        let mut settings = self.config.lines().filter_map(|line| line.split_once('='));
        settings.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    }
}

/// The environments that a command in this checkout may use.
pub fn installations(checkout: &Path, ignored: &[PathBuf], env: &Env) -> Vec<Installation> {
    let prefixes = all_environments(checkout, ignored, env);
    let mut environments = prefixes.iter().filter_map(|prefix| VirtualEnvironment::at(prefix));
    let mut installations = Vec::new();
    if prefixes.is_empty() || environments.any(|it| it.sees_global_sites()) {
        let packages = global_sites(env).iter().flat_map(|site| editable_folders(site)).collect();
        installations.push(Installation { packages, ..Installation::default() });
    }
    installations.extend(prefixes.iter().map(|prefix| installation(prefix)));
    if let Some(program) = named_python::of(env) {
        installations
            .push(Installation { programs: vec![program.into()], ..Installation::default() });
    }
    installations
}

/// The virtual environment that a program lies in.
pub fn installation_of(program: &Path) -> Option<Installation> {
    program.ancestors().nth(2).filter(|prefix| is_environment(prefix)).map(installation)
}

fn installation(prefix: &Path) -> Installation {
    let mut programs = vec![prefix.join("bin/python")];
    // It needs the library of the Python that it was made from, even if it holds a copy of it.
    if let Some(environment) = VirtualEnvironment::at(prefix) {
        programs.extend(environment.setting("home").map(|bin| Path::new(bin).join("python3")));
    }
    let packages = sites_under(prefix).iter().flat_map(|site| editable_folders(site)).collect();
    Installation { folder: Some(prefix.to_owned()), programs, packages }
}

pub fn packages(checkout: &Path, ignored: &[PathBuf], env: &Env) -> Vec<PathBuf> {
    let sites = all_sites(checkout, ignored, env);
    let packages = sites.iter().flat_map(|site| files::children(site));
    packages.filter(|path| !path.ends_with("__pycache__")).collect()
}

pub fn redirect(placement: &Placement, vars: &mut Vars) {
    let Placement { checkout, ignored, env, moved_to } = *placement;
    let prefixes = all_environments(checkout, ignored, env);
    if !virtual_environments(checkout, ignored).is_empty() {
        // Or `uv run` would install the project again, which takes the network.
        vars.insert("UV_NO_SYNC".into(), "1".into());
    }
    let is_the_projects =
        |it: &&PathBuf| !it.starts_with(checkout) || it.parent() == Some(checkout);
    if let Some(program) = named_python::of(env) {
        put_first(program, env, vars);
    } else if let Some(prefix) =
        prefixes.iter().find(is_the_projects).filter(|it| is_of_use(it, env))
    {
        activate(prefix, vars);
    }

    // The user's own path and editable installs lead into the checkout, or into the main one.
    let main = paths::main_checkout(checkout);
    let Some(tree) = moved_to.or(main.as_ref().and(Some(checkout))) else { return };
    let moved = |path: &Path| {
        let mut roots = [Some(checkout), main.as_deref()].into_iter().flatten();
        let inside = roots.find_map(|root| path.strip_prefix(root).ok())?;
        // A package that was fetched to be edited lies in the environment itself.
        let is_borrowed =
            !path.starts_with(checkout) && prefixes.iter().any(|it| path.starts_with(it));
        (!is_borrowed).then(|| tree.join(inside))
    };
    let given = env.var_os("PYTHONPATH").into_iter().flat_map(std::env::split_paths);
    let mut folders: Vec<_> = given.map(|path| moved(&path).unwrap_or(path)).collect();
    for site in all_sites(checkout, ignored, env) {
        folders.extend(editable_folders(&site).iter().filter_map(|folder| moved(folder)));
    }
    if let Ok(path) = std::env::join_paths(folders) {
        vars.insert("PYTHONPATH".into(), path);
    }
}

/// So that a bare `pytest` in a recipe or a promise is the project's, unless one is active already.
fn activate(prefix: &Path, vars: &mut Vars) {
    if CHOICES.iter().any(|name| vars.contains_key(OsStr::new(name))) {
        return;
    }
    lead_path_with(prefix.join("bin"), vars);
    vars.insert("UV_NO_SYNC".into(), "1".into());
    for name in CHOICES {
        vars.insert(name.into(), prefix.into());
    }
}

/// So that a bare `python3` is the one that a person named.
fn put_first(program: &Path, env: &Env, vars: &mut Vars) {
    if let Some(prefix) = named_python::virtual_environment(program) {
        vars.retain(|name, _| !CHOICES.iter().any(|choice| name == choice));
        return activate(prefix, vars);
    }
    // A folder such as /usr/bin keeps its place, or other tools would change too.
    let is_new = |folder: &&Path| !env.search_path().any(|it| paths::resolve(&it) == *folder);
    if let Some(folder) = program.parent().filter(is_new) {
        lead_path_with(folder.to_owned(), vars);
    }
}

fn lead_path_with(folder: PathBuf, vars: &mut Vars) {
    let rest = vars.get(OsStr::new("PATH")).into_iter().flat_map(std::env::split_paths);
    if let Ok(path) = std::env::join_paths([folder].into_iter().chain(rest)) {
        vars.insert("PATH".into(), path);
    }
}

/// The one that a manager or the main checkout keeps for a project, if it is fit for its tests.
pub fn managed(checkout: &Path, folder: &Path, env: &Env) -> Option<PathBuf> {
    let prefixes = elsewhere::managed(checkout, folder, env);
    let with_runner = prefixes.iter().find(|prefix| has_pytest(&sites_seen_by(prefix)));
    // The main checkout would take its own, whatever that holds.
    let is_the_mains =
        |prefix: &Path| paths::main_checkout(checkout).is_some_and(|it| prefix.starts_with(it));
    with_runner.or(prefixes.first()).filter(|it| is_the_mains(it) || is_of_use(it, env)).cloned()
}

/// Not so one that was made for the docs or by accident, beside a Python that can run the tests.
fn is_of_use(prefix: &Path, env: &Env) -> bool {
    has_pytest(&sites_seen_by(prefix)) || !has_pytest(&global_sites(env))
}

fn has_pytest(sites: &[PathBuf]) -> bool {
    sites.iter().any(|site| site.join("pytest").exists())
}

pub fn virtual_environments(root: &Path, ignored: &[PathBuf]) -> Vec<PathBuf> {
    ignored.iter().map(|path| root.join(path)).filter(|it| is_environment(it)).collect()
}

/// Those of the checkout and the active one; failing those at its root, one from elsewhere.
fn all_environments(root: &Path, ignored: &[PathBuf], env: &Env) -> Vec<PathBuf> {
    let mut prefixes = virtual_environments(root, ignored);
    match env.var_os("VIRTUAL_ENV") {
        Some(active) => prefixes.push(active.into()),
        None if prefixes.iter().any(|it| it.parent() == Some(root)) => {}
        None => prefixes.extend(managed(root, Path::new(""), env)),
    }
    prefixes
}

/// Every folder of installed packages that a command in this checkout may use.
fn all_sites(root: &Path, ignored: &[PathBuf], env: &Env) -> Vec<PathBuf> {
    let prefixes = all_environments(root, ignored, env);
    let mut sites: Vec<_> =
        prefixes.iter().flat_map(|prefix| sites_under(prefix)).chain(global_sites(env)).collect();
    let named = named_python::of(env).map(|program| sites_of(program, env)).unwrap_or_default();
    let further: Vec<_> = named.into_iter().filter(|site| !sites.contains(site)).collect();
    sites.extend(further);
    sites
}

pub fn global_sites(env: &Env) -> Vec<PathBuf> {
    let program = env.which("python3").or_else(|| env.which("python")).unwrap_or_default();
    sites_of(&program, env)
}

/// Those of a Python that lies in no virtual environment.
pub fn sites_of(program: &Path, env: &Env) -> Vec<PathBuf> {
    let prefix = program.ancestors().nth(2).unwrap_or(Path::new("/usr"));
    let mut prefixes = vec![prefix.to_owned(), env.home.join(".local")];
    if prefix == Path::new("/usr") {
        prefixes.push("/usr/local".into());
    }
    // A version manager's shim may stand for any of the versions that it has installed.
    prefixes.extend(
        ["versions", "installs/python"].iter().flat_map(|it| files::children(&prefix.join(it))),
    );
    prefixes.iter().flat_map(|prefix| sites_under(prefix)).collect()
}

/// An environment's own, and those of its base if it sees them.
pub fn sites_seen_by(prefix: &Path) -> Vec<PathBuf> {
    VirtualEnvironment::at(prefix).map_or_else(|| sites_under(prefix), |it| it.import_path())
}

fn sites_under(prefix: &Path) -> Vec<PathBuf> {
    let libraries = files::children(&prefix.join("lib"));
    let versions = libraries.iter().filter(|folder| files::name(folder).starts_with("py"));
    let sites =
        versions.flat_map(|folder| ["site-packages", "dist-packages"].map(|it| folder.join(it)));
    sites.filter(|site| site.is_dir()).collect()
}

/// Where editable installs import from: the lines of `.pth` files, and the folders around the
/// packages that an import hook maps by name.
pub fn editable_folders(site: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for file in files::children(site) {
        let name = files::name(&file);
        let is_hook = name.ends_with(".py") && name.contains("_editable_");
        if !is_hook && !name.ends_with(".pth") {
            continue;
        }
        let Ok(Some(content)) = files::read_text(&file) else { continue };
        if is_hook {
            let paths = content.split('\'').filter(|quoted| quoted.starts_with('/'));
            let packages = paths.map(|path| Path::new(path.trim_end_matches("/__init__.py")));
            folders.extend(packages.filter_map(Path::parent).map(Path::to_owned));
        } else {
            folders.extend(content.lines().filter(|line| line.starts_with('/')).map(PathBuf::from));
        }
    }
    folders
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const SITE: &str = "lib/python3.12/site-packages";

    fn make_environment(prefix: &Path, config: &str) {
        fs::create_dir_all(prefix.join(SITE)).unwrap();
        fs::write(prefix.join("pyvenv.cfg"), config).unwrap();
    }

    #[test]
    fn an_environment_imports_from_its_base_only_if_it_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let prefix = folder.path();
        let config = "home = /opt/py/bin\nversion = 3.12.4\n";
        make_environment(prefix, config);
        let closed = VirtualEnvironment::at(prefix).unwrap();
        assert_eq!(closed.version().as_deref(), Some("3.12.4"));
        assert_eq!(closed.import_path(), [prefix.join(SITE)]);

        make_environment(prefix, &format!("{config}include-system-site-packages = true\n"));
        let open = VirtualEnvironment::at(prefix).unwrap();
        assert_eq!(open.import_path()[1], Path::new("/opt/py").join(SITE));
    }

    #[test]
    fn a_program_brings_its_environment_its_base_and_what_is_installed_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let prefix = folder.path();
        let program = prefix.join("bin/pytest");
        assert!(installation_of(&program).is_none());

        make_environment(prefix, "home = /opt/py/bin\n");
        let site = prefix.join(SITE);
        fs::write(site.join("__editable___a_finder.py"), "MAPPING = {'a': '/code/a/a'}").unwrap();
        fs::write(site.join("b.pth"), "import hook\n/code/b/src\n").unwrap();
        let found = installation_of(&program).unwrap();
        assert_eq!(found.folder.as_deref(), Some(prefix));
        assert_eq!(found.programs, [prefix.join("bin/python"), "/opt/py/bin/python3".into()]);
        assert_eq!(found.packages, [Path::new("/code/a"), Path::new("/code/b/src")]);
    }
}
