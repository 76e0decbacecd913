//! Which places a program stays in, and which may vanish or belong to one project.

use std::path::{Path, PathBuf};

use crate::base::env::Env;
use crate::base::paths::{resolve, resolve_parent};
use crate::base::words::Words;
use crate::install::names::PROGRAM;

/// What lies beside the `bin` of a virtual environment, and of one of conda's.
const ENVIRONMENT_MARKS: Words = Words("pyvenv.cfg conda-meta");
const NODE_PACKAGES: &str = "node_modules";

/// `None` if this program can be reached only through a place that may vanish.
pub fn path_of_this_program(env: &Env) -> Option<PathBuf> {
    let own = resolve(&env.executable);
    if is_cached(&own, env) {
        return None;
    }
    // A link outlives an upgrade, which the file behind it may not. It is also what tells the
    // environment that uv or pipx keeps for a tool from a project's.
    let mut links = env.search_path().chain([users_programs(env)]).map(|it| it.join(PROGRAM));
    let link = links.find(|path| resolve(path) == own && lasts(path, env));
    link.or_else(|| (lasts(&own, env) || is_global_package(&own)).then_some(own))
}

/// Where the user's own programs go.
pub fn users_programs(env: &Env) -> PathBuf {
    env.folder("XDG_BIN_HOME", ".local/bin")
}

/// Of a file or a link itself, wherever that leads.
pub fn lasts(program: &Path, env: &Env) -> bool {
    let program = resolve_parent(program);
    let prefix = program.ancestors().nth(2).unwrap_or(&program);
    !is_cached(&program, env)
        && !program.iter().any(|name| name == NODE_PACKAGES)
        && !ENVIRONMENT_MARKS.iter().any(|mark| prefix.join(mark).exists())
}

fn is_cached(path: &Path, env: &Env) -> bool {
    let caches = [env.folder("XDG_CACHE_HOME", ".cache"), env.home.join("Library/Caches")];
    let temporary = env.var_os("TMPDIR").map(PathBuf::from).into_iter().chain(["/tmp".into()]);
    // A copy in a home that is temporary too would last no longer.
    let home = resolve(&env.home);
    let mut folders = caches.into_iter().chain(temporary).map(|it| resolve(&it));
    folders.any(|folder| path.starts_with(&folder) && !home.starts_with(&folder))
}

/// `npm install --global` keeps every version at one path under `PREFIX/lib`, and links the
/// launcher into `PREFIX/bin`.
fn is_global_package(program: &Path) -> bool {
    program.ancestors().any(|prefix| {
        let packages = prefix.join("lib").join(NODE_PACKAGES);
        program.starts_with(&packages)
            && resolve(&prefix.join("bin").join(PROGRAM)).starts_with(&packages)
    })
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::base::files;

    /// In a home that has these files and links (`LINK>TARGET`), of which the first is the program.
    fn found(entries: &str, on_path: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let mut env = Env::of_process().unwrap().newcomer(&home);
        for entry in entries.split_whitespace().rev() {
            let (name, target) = entry.split_once('>').unwrap_or((entry, ""));
            env.executable = home.join(name);
            files::create_parent(&env.executable).unwrap();
            match target {
                "" => std::fs::write(&env.executable, "").unwrap(),
                _ => symlink(home.join(target), &env.executable).unwrap(),
            }
        }
        let folders = on_path.split(' ').map(|it| home.join(it));
        env.vars.insert("PATH".into(), std::env::join_paths(folders).unwrap());
        env.vars.insert("TMPDIR".into(), home.join("tmp").into());
        Some(path_of_this_program(&env)?.strip_prefix(&home).unwrap().display().to_string())
    }

    #[test]
    fn a_program_in_a_cache_or_a_project_has_no_lasting_path() {
        for (entries, on_path) in [
            ("p/.venv/bin/git-vow p/.venv/pyvenv.cfg", "p/.venv/bin"),
            ("p/.venv/bin/git-vow p/.venv/pyvenv.cfg p/bin>p/.venv/bin", "p/bin"),
            ("p/.pixi/bin/git-vow p/.pixi/conda-meta/history", "p/.pixi/bin"),
            (".npm/_npx/1/node_modules/x/bin/git-vow", ".npm/_npx/1/node_modules/.bin"),
            ("p/lib/node_modules/x/bin/git-vow", "p/bin"),
            (".cache/x/git-vow bin/git-vow>.cache/x/git-vow", "bin"),
            ("tmp/unpacked/bin/git-vow", "tmp/unpacked/bin"),
        ] {
            assert_eq!(found(entries, on_path), None, "{entries}");
        }
    }

    #[test]
    fn an_installed_program_is_named_by_the_path_that_an_upgrade_keeps() {
        let tool = "t/bin/git-vow t/pyvenv.cfg .local/bin/git-vow>t/bin/git-vow";
        let package = "n/lib/node_modules/x/bin/git-vow n/lib/node_modules/git-vow/bin/git-vow
            n/bin/git-vow>n/lib/node_modules/git-vow/bin/git-vow";
        for (entries, on_path, expected) in [
            (".cargo/bin/git-vow", ".cargo/bin", ".cargo/bin/git-vow"),
            ("opt/bin/git-vow", "other", "opt/bin/git-vow"),
            ("cellar/1/git-vow bin/git-vow>cellar/1/git-vow", "bin", "bin/git-vow"),
            (tool, "t/bin .local/bin", ".local/bin/git-vow"),
            (tool, "other", ".local/bin/git-vow"),
            (package, "n/bin", "n/lib/node_modules/x/bin/git-vow"),
        ] {
            assert_eq!(found(entries, on_path).as_deref(), Some(expected), "{entries}");
        }
    }
}
