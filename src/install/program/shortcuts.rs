//! Small scripts that put our copy on `PATH`, since agents are told to run `git vow`.

use std::path::Path;

use super::lasting::{lasts, users_programs};
use crate::base::env::Env;
use crate::base::error::Result;
use crate::base::text::shell_word;
use crate::base::{files, state};
use crate::install::names::{PROGRAM, PROGRAMS};
use crate::install::plan::{EXECUTABLE, Plan, is_writable};
use crate::install::routes::Fault;
use crate::install::scripts::is_executable;
use crate::install::site::text_of;

const OPENING: &str = "#!/bin/sh\n# `git vow uninstall` removes this shortcut.\n";
const PURPOSE: &str = "the program's shortcuts";
/// A larger file is no shortcut, and need not be read.
const MAX_BYTES: u64 = 1 << 16;

/// None is placed over a file of someone else's, or where it could hide another `git-vow`.
pub fn place(copy: &Path, env: &Env, plan: &mut Plan) -> Result<()> {
    if is_another_on_path(env) {
        return discard(env, plan);
    }
    for name in PROGRAMS.iter() {
        let path = users_programs(env).join(name);
        let is_free = path.symlink_metadata().is_err() || is_ours(&path);
        if is_free && is_writable(&path) {
            let program = shell_word(&text_of(&copy.join(name))?);
            plan.place(&path, &format!("{OPENING}exec {program} \"$@\"\n"), EXECUTABLE, PURPOSE)?;
        }
    }
    plan.remarks
        .extend(off_path(env).map(|Fault { why, mend }| format!("{why}.\nTo mend it, {mend}")));
    Ok(())
}

pub fn discard(env: &Env, plan: &mut Plan) -> Result<()> {
    let paths = PROGRAMS.iter().map(|name| users_programs(env).join(name));
    paths.filter(|path| is_ours(path)).try_for_each(|path| plan.discard(&path, PURPOSE))
}

pub fn is_another_on_path(env: &Env) -> bool {
    let mut paths = env.search_path().map(|folder| folder.join(PROGRAM));
    paths.any(|path| is_executable(&path) && lasts(&path, env) && !is_ours(&path))
}

/// `None` too if there is no copy.
pub fn why_not_on_path(env: &Env) -> Option<Fault> {
    let needs_shortcut = state::PROGRAM_COPY.path(env).exists() && !is_another_on_path(env);
    needs_shortcut.then(|| off_path(env)).flatten()
}

fn off_path(env: &Env) -> Option<Fault> {
    let folder = users_programs(env);
    let word = shell_word(&folder.to_string_lossy());
    env.search_path().all(|it| it != folder).then(|| Fault {
        why: format!("Agents cannot run `git vow`, because {} is not on PATH", folder.display()),
        mend: format!("put this in your shell's profile: export PATH={word}:\"$PATH\""),
    })
}

fn is_ours(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() < MAX_BYTES)
        && files::text_if_readable(path).is_some_and(|text| text.starts_with(OPENING))
}
