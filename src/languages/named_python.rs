//! The Python that a person named for one verification.
//!
//! It travels in the environment, which detection and the sandbox both have. Our own `PATH` stays
//! as it is, since the interpreter may lie in a checkout beside programs that nobody trusts.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use crate::base::env::Env;
use crate::base::error::{Error, Result};
use crate::base::{paths, text};

const VARIABLE: &str = "GIT_VOW_PYTHON";
const ACTIVE: &str = "VIRTUAL_ENV";
const PLACEHOLDER: &str = "{py}";

/// `program` is a path, or a name on `PATH`. A link stays one: an environment's Python is a link.
pub fn name(program: &Path, env: &Env) -> Result<Env> {
    let found = match program.to_str() {
        Some(name) if !name.contains('/') => env.which(name),
        _ => Some(paths::resolve_parent(&env.cwd.join(program))),
    };
    let is_program = |path: &PathBuf| path.is_file() && access(path, Access::EXEC_OK).is_ok();
    let found = found.filter(is_program).ok_or_else(|| {
        Error::new(format!("{} is not a program that can be run", program.display()))
            .hint("name the interpreter, as in: --python .venv/bin/python")
    })?;
    let mut env = env.clone();
    match virtual_environment(&found) {
        Some(prefix) => env.vars.insert(ACTIVE.into(), prefix.into()),
        None => env.vars.remove(OsStr::new(ACTIVE)),
    };
    env.vars.insert(VARIABLE.into(), found.into());
    Ok(env)
}

pub fn of(env: &Env) -> Option<&Path> {
    env.var_os(VARIABLE).map(Path::new)
}

pub fn virtual_environment(program: &Path) -> Option<&Path> {
    program.ancestors().nth(2).filter(|prefix| prefix.join("pyvenv.cfg").is_file())
}

/// A shell line with the Python in place of agentvow's `{py}`. If none was named, a replay finds
/// the project's own first on its `PATH`.
pub fn filled_in(line: &str, env: &Env) -> String {
    let named = of(env).map(|program| text::shell_word(&program.to_string_lossy()));
    let python = named.as_deref().unwrap_or("python3");
    // `${py}` is a variable of the line's own.
    let parts = line.split("${py}").map(|part| part.replace(PLACEHOLDER, python));
    Vec::from_iter(parts).join("${py}")
}
