//! Our copy of a program that has no lasting place. All of a user's installations share it.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{lasting, shortcuts};
use crate::agents;
use crate::base::env::Env;
use crate::base::error::{Context, Result};
use crate::base::paths::resolve;
use crate::base::{files, state};
use crate::install::installations;
use crate::install::names::{PROGRAM, PROGRAMS};
use crate::install::plan::{EXECUTABLE, File, PLAIN, Plan};
use crate::install::receipt::Receipt;
use crate::install::site::Site;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Beside the copy.
const VERSION_FILE: &str = "version";
const PURPOSE: &str = "a copy of the program, since the place it runs from may vanish";

/// This program by a path that lasts, or else our copy of it, which may have yet to be made.
pub fn lasting_executable(env: &Env) -> PathBuf {
    let copy = state::PROGRAM_COPY.path(env).join(PROGRAM);
    let is_running = resolve(&copy) == resolve(&env.executable);
    if is_running { copy } else { lasting::path_of_this_program(env).unwrap_or(copy) }
}

/// Returns the file that the hooks are to start.
pub fn place(env: &Env, receipt: &mut Receipt, plan: &mut Plan) -> Result<PathBuf> {
    let folder = state::PROGRAM_COPY.path(env);
    let executable = lasting_executable(env);
    if executable.starts_with(&folder) {
        copy_to(&folder, env, plan)?;
        shortcuts::place(&folder, env, plan)?;
        receipt.copy = Some(folder);
    } else if shortcuts::is_another_on_path(env) {
        shortcuts::discard(env, plan)?;
    }
    Ok(executable)
}

fn copy_to(folder: &Path, env: &Env, plan: &mut Plan) -> Result<()> {
    let own = resolve(&env.executable);
    for name in PROGRAMS.iter() {
        let source = if name == PROGRAM { own.clone() } else { own.with_file_name(name) };
        if source.exists() {
            let content = std::fs::read(&source).reading(&source)?;
            plan.place_file(&folder.join(name), File { content, mode: EXECUTABLE }, PURPOSE)?;
        }
    }
    plan.place(&folder.join(VERSION_FILE), VERSION, PLAIN, PURPOSE)
}

/// For when the git hooks have been pointed elsewhere. An agent that was left out may still need it.
pub fn release_if_unnamed(site: &Site, receipt: &mut Receipt, plan: &mut Plan) -> Result<()> {
    let Some(folder) = &receipt.copy else { return Ok(()) };
    if receipt.executable.as_ref().is_some_and(|it| it.starts_with(folder)) {
        return Ok(());
    }
    // Quoting for the shell and for JSON leaves the path's end as it is.
    let ending = format!("/git-vow/{}/{PROGRAM}", files::name(folder));
    for (_, file) in &receipt.settings_files {
        if plan.content(file)?.contains_str(&ending) {
            return Ok(());
        }
    }
    release(site, receipt, plan)?;
    receipt.copy = None;
    Ok(())
}

/// Removes it, unless another installation's hooks start it.
pub fn release(site: &Site, receipt: &Receipt, plan: &mut Plan) -> Result<()> {
    let Some(folder) = &receipt.copy else { return Ok(()) };
    let checkouts = installations::known_checkouts(site.env);
    let sites = checkouts.iter().flat_map(|repo| [Site::repository(repo), Site::worktree(repo)]);
    let mut others = sites.chain([Site::user(site.env)?]).filter(|it| it.folder != site.folder);
    // A repository's receipt may be from another user's home.
    let is_ours = site.is_for_user() || *folder == state::PROGRAM_COPY.path(site.env);
    if !is_ours || others.any(|it| Receipt::read(&it).is_ok_and(|it| it.copy.is_some())) {
        return Ok(());
    }
    shortcuts::discard(site.env, plan)?;
    for name in PROGRAMS.iter().chain([VERSION_FILE]) {
        plan.discard(&folder.join(name), "our copy of the program")?;
    }
    plan.folders_to_prune.extend(folder.ancestors().take(2).map(PathBuf::from));
    Ok(())
}

/// Puts this program in the place of an older copy, and returns a line that says so.
///
/// A hook never fetches the newer one itself, because an agent can write to a project's packages.
pub fn follow_upgrade(env: &Env) -> Result<Option<String>> {
    let folder = state::PROGRAM_COPY.path(env);
    let Some(old) = files::text_if_readable(&folder.join(VERSION_FILE)) else { return Ok(None) };
    if !is_newer(VERSION, &old) || agents::is_in_shell(env) {
        return Ok(None);
    }
    let mut plan = Plan::default();
    copy_to(&folder, env, &mut plan)?;
    plan.apply()?;
    Ok(Some(format!("git-vow: the hooks now run {VERSION} in place of {}", old.trim())))
}

/// A pre-release replaces nothing unasked.
fn is_newer(new: &str, old: &str) -> bool {
    let numbers = |version: &str| version.split('.').map(|it| it.parse().ok()).collect();
    let (released, pre_release) = old.trim().split_once('-').unwrap_or((old.trim(), ""));
    let versions: [Option<Vec<u64>>; 2] = [numbers(new), numbers(released)];
    matches!(versions, [Some(new), Some(old)] if new > old || (new == old && !pre_release.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_later_release_is_newer() {
        for (new, old) in [("0.10.0", "0.9.3"), ("1.0.0", "0.99.0\n"), ("1.0.0", "1.0.0-rc.1")] {
            assert!(is_newer(new, old) && !is_newer(old, new), "{new} {old}");
        }
        for (new, old) in [("1.0.0", "1.0.0"), ("2.0.0-rc.1", "1.0.0"), ("1.0.0", "")] {
            assert!(!is_newer(new, old), "{new} {old}");
        }
    }
}
