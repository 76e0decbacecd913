//! The fallback where namespaces are not to be had. Nothing can be mounted, so the command gets
//! a home and a temporary folder of its own, and what is hidden is merely unreadable.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use super::job::Job;
use super::supervisor;
use super::supervisor_config::SupervisorConfig;
use super::view::{Access, View};
use crate::base::env::Env;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::words::Words;
use crate::config::Grants;
use crate::languages::{self, ToolHome};

const CACHE: &str = ".cache";
const DEVICES: Words = Words("/dev/null /dev/zero /dev/full /dev/ptmx /dev/random /dev/urandom");

pub(super) fn prepare(
    mut job: Job,
    env: &Env,
    grants: &Grants,
) -> Result<(Command, SupervisorConfig)> {
    let home = job.scratch.folder("home")?;
    let temporary = job.scratch.folder("tmp")?;
    mirror_home(&job.view, &env.home, &home)?;
    mirror_downloads(&job.view, &env.folder("XDG_CACHE_HOME", CACHE), &home.join(CACHE))?;
    job.view.cover(Path::new("/dev"), Access::Hidden);
    let own = [home.clone(), temporary.clone(), job.scratch.output_folder()];
    for path in own.into_iter().chain(DEVICES.iter().map(Into::into)) {
        job.view.set(path, Access::Writable);
    }
    for (path, access) in job.view.clone().rules() {
        if let Access::Borrowed(source) = access {
            symlink(source, path).writing(path)?;
            job.view.set(source, Access::ReadOnly);
        }
    }

    let mut command = Command::new(&env.executable);
    command.args(supervisor::ARGUMENTS);
    for tool in languages::all().filter_map(|it| it.toolchain.fixed_home.as_ref()) {
        keep_in_place(tool, &mut job, env, &home)?;
    }
    job.vars.extend([("HOME".into(), home.into()), ("TMPDIR".into(), temporary.into())]);
    job.vars.remove(OsStr::new("XDG_CACHE_HOME"));

    let writable = job.view.rules().filter(|(_, access)| **access == Access::Writable);
    let config = SupervisorConfig {
        readable: job.view.readable().into_iter().map(Into::into).collect(),
        listable: job.view.listable().into_iter().map(Into::into).collect(),
        writable: writable.map(|(path, _)| path.into()).collect(),
        alone: true,
        deny_network: !grants.network,
        ports: grants.ports.clone(),
        ..SupervisorConfig::new(&job)
    };
    Ok((command, config))
}

fn keep_in_place(tool: &ToolHome, job: &mut Job, env: &Env, home: &Path) -> Result<()> {
    let folder = env.folder(tool.variable, tool.default);
    job.vars.entry(tool.variable.into()).or_insert(folder.clone().into());
    // It moves after all if the tool could not read its settings there.
    if let Ok(folder) = folder.canonicalize()
        && job.view.redacted(&folder.join(tool.settings)).is_some()
    {
        let mirror = home.join(format!("{}-redacted", tool.default));
        job.view.mirror(&folder, &mirror).writing(&mirror)?;
        job.vars.insert(tool.variable.into(), mirror.into());
    }
    Ok(())
}

/// Links what is shown of the real home into the new one. The cache starts empty and writable.
fn mirror_home(view: &View, real: &Path, mirror: &Path) -> Result<()> {
    let Ok(real) = real.canonicalize() else { return Ok(()) };
    let mut linked = vec![real.join(CACHE)];
    for (path, _) in view.rules().filter(|(it, _)| !view.hides(it) || view.redacted(it).is_some()) {
        if let Ok(inside) = path.strip_prefix(&real)
            && !mirror.starts_with(path)
            && !linked.iter().any(|outer| path.starts_with(outer))
        {
            let link = mirror.join(inside);
            files::create_parent(&link)?;
            view.mirror(path, &link).writing(&link)?;
            linked.push(path.to_owned());
        }
    }
    Ok(())
}

/// What tools keep among the caches, and cannot fetch again without the network.
fn mirror_downloads(view: &View, real: &Path, mirror: &Path) -> Result<()> {
    for entry in languages::listed(|it| it.toolchain.needed_caches) {
        if let Ok(folder) = real.join(entry).canonicalize()
            && !view.hides(&folder)
        {
            let link = mirror.join(entry);
            files::create_parent(&link)?;
            view.mirror(&folder, &link).writing(&link)?;
        }
    }
    Ok(())
}
