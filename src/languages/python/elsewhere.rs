//! The virtual environments of a project that do not lie beside its manifest.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use sha2::{Digest, Sha256};

use crate::base::env::Env;
use crate::base::words::Prefixes;
use crate::base::{files, paths};
use crate::languages::manifest::read_plain;

/// Those that a manager keeps for this folder of a checkout. A linked worktree also has the main
/// checkout's.
pub fn managed(checkout: &Path, folder: &Path, env: &Env) -> Vec<PathBuf> {
    let mut prefixes = kept_for(&checkout.join(folder), env);
    if let Some(main) = paths::main_checkout(checkout) {
        prefixes.extend(folder.ancestors().flat_map(|folder| files::children(&main.join(folder))));
        prefixes.extend(kept_for(&main.join(folder), env));
    }
    prefixes.retain(|prefix| is_environment(prefix));
    prefixes
}

/// Those that tox and nox have made for the tests. They hold a copy of the project as it was then.
pub fn left_by_a_run(checkout: &Path, folder: &Path) -> Vec<PathBuf> {
    let checkouts = [Some(checkout.to_owned()), paths::main_checkout(checkout)];
    let homes = checkouts
        .iter()
        .flatten()
        .flat_map(|it| [".tox", ".nox"].map(|name| it.join(folder).join(name)));
    let mut prefixes: Vec<_> = homes.flat_map(|home| files::children(&home)).collect();
    prefixes
        .retain(|it| Prefixes("py test unit 3.").matches(files::name(it)) && is_environment(it));
    prefixes
}

pub fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file()
}

fn kept_for(project: &Path, env: &Env) -> Vec<PathBuf> {
    let project = &project.components().collect::<PathBuf>();
    let mut prefixes =
        Vec::from_iter(env.var_os("UV_PROJECT_ENVIRONMENT").map(|it| project.join(it)));
    if let Some(python) = read_plain(&project.join(".pdm-python")) {
        prefixes.extend(project.join(python.trim()).ancestors().nth(2).map(Path::to_owned));
    }
    let library = env.home.join("Library");
    let caches = [env.folder("XDG_CACHE_HOME", ".cache"), library.join("Caches")];
    let data = [env.folder("XDG_DATA_HOME", ".local/share"), library.join("Application Support")];
    let named = |variable, inside| env.var_os(variable).map(|it| Path::new(it).join(inside));

    let poetry = caches.iter().map(|it| it.join("pypoetry/virtualenvs"));
    let poetry = poetry.chain(named("POETRY_VIRTUALENVS_PATH", ""));
    for home in poetry.chain(named("POETRY_CACHE_DIR", "virtualenvs")) {
        // One for each Python, of which Poetry uses the one that it last installed into.
        let mut own = marked(&home, project);
        own.sort_by_key(|prefix| prefix.join("bin").metadata().and_then(|it| it.modified()).ok());
        prefixes.extend(own.into_iter().rev());
    }
    for home in [data[0].join("virtualenvs")].into_iter().chain(named("WORKON_HOME", "")) {
        prefixes.extend(marked(&home, &project.join("Pipfile")));
    }
    for home in data.iter().map(|it| it.join("hatch")).chain(named("HATCH_DATA_DIR", "")) {
        let projects = files::children(&home.join("env/virtual"));
        prefixes.extend(projects.iter().flat_map(|it| files::children(&it.join(mark_of(project)))));
    }
    prefixes
}

fn marked(home: &Path, path: &Path) -> Vec<PathBuf> {
    let mark = mark_of(path);
    files::children(home).into_iter().filter(|it| files::name(it).contains(&mark)).collect()
}

/// What Poetry, Hatch and Pipenv all put into an environment's name, to tell whose it is.
fn mark_of(path: &Path) -> String {
    URL_SAFE.encode(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..6])
}
