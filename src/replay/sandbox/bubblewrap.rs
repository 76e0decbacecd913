//! The first choice: new namespaces for everything, with Landlock as a second layer inside.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::job::Job;
use super::supervisor;
use super::supervisor_config::SupervisorConfig;
use super::view::Access;
use crate::base::env::Env;
use crate::base::error::{Context, Error, Result};
use crate::base::files;
use crate::config::Grants;

pub(super) fn prepare(
    mut job: Job,
    env: &Env,
    grants: &Grants,
    overlays: bool,
) -> Result<(Command, SupervisorConfig)> {
    let program = env.which("bwrap").ok_or_else(|| Error::new("bwrap is not on PATH"))?;
    // It would look for its child under the wrong id, and leave that waiting for ever.
    #[cfg(target_os = "linux")]
    if super::procfs::is_foreign() {
        return Err(Error::new("a sandbox around git-vow shows it another namespace's /proc"));
    }
    let empty = job.scratch.path().join("empty");
    std::fs::write(&empty, "").writing(&empty)?;
    let mut supervisor = env.executable.clone();
    if !job.view.shows_as_it_is(&supervisor) {
        supervisor = job.scratch.path().join("git-vow");
        job.view.set(&supervisor, Access::Borrowed(env.executable.clone()));
    }
    job.vars.insert("TMPDIR".into(), "/tmp".into());
    job.view.set(job.scratch.output_folder(), Access::Writable);
    let relays = files::children(&job.scratch.relay_folder());
    if !relays.is_empty() {
        job.view.set(job.scratch.relay_folder(), Access::ReadOnly);
    }

    let mut bwrap = Command::new(program);
    bwrap.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
    if grants.network {
        bwrap.arg("--share-net");
    }
    bwrap.args(["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]);
    let mounts = mount_points();
    let mut writable = vec!["/dev".into()];
    let shared_memory = (Path::new("/dev/shm"), &Access::Hidden);
    // Every mount makes bubblewrap read the whole table of mounts again. Its `/dev` is private.
    let rules = job.view.changes().filter(|rule| *rule != shared_memory);
    for (index, (path, access)) in rules.enumerate() {
        let mut stand_in = empty.clone();
        if let Some(text) = job.view.redacted(path) {
            stand_in.set_file_name(format!("redacted-{index}"));
            std::fs::write(&stand_in, text).writing(&stand_in)?;
        }
        let (option, source, can_write) = match access {
            Access::Hidden if path.is_dir() => ("--tmpfs", None, true),
            Access::Hidden => ("--ro-bind", Some(&*stand_in), false),
            Access::Throwaway if overlays && can_overlay(path, &mounts) => {
                bwrap.arg("--overlay-src").arg(path);
                ("--tmp-overlay", None, true)
            }
            Access::ReadOnly | Access::Throwaway => ("--ro-bind-try", Some(path), false),
            Access::Borrowed(source) => ("--ro-bind", Some(&**source), false),
            Access::Writable => ("--bind", Some(path), true),
            Access::Replaced(source) => ("--bind", Some(&**source), true),
            Access::Link(target) => ("--symlink", Some(&**target), false),
        };
        bwrap.arg(option).args(source).arg(path);
        if can_write {
            writable.push(path.into());
        }
    }
    bwrap.args(["--chdir", "/", "--"]).arg(supervisor).args(supervisor::ARGUMENTS);

    let config = SupervisorConfig {
        readable: vec!["/".into()],
        writable,
        relays: relays.into_iter().map(Into::into).collect(),
        ..SupervisorConfig::new(&job)
    };
    Ok((bwrap, config))
}

/// The kernel refuses an overlay on a folder that has a mount beneath it.
fn can_overlay(path: &Path, mounts: &[PathBuf]) -> bool {
    path.is_dir() && !mounts.iter().any(|mount| mount.starts_with(path) && mount != path)
}

fn mount_points() -> Vec<PathBuf> {
    let table = files::read_text(Path::new("/proc/self/mounts")).ok().flatten().unwrap_or_default();
    table.lines().filter_map(|row| row.split(' ').nth(1)).map(unescaped).collect()
}

fn unescaped(point: &str) -> PathBuf {
    let point = point.replace(r"\040", " ").replace(r"\011", "\t").replace(r"\012", "\n");
    // The backslash comes last, or it could start another escape.
    point.replace(r"\134", r"\").into()
}
