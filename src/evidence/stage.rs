//! A tree laid out for one run, with the checkout's ignored files around it.
//!
//! Where the sandbox can mount, the tree appears at the checkout's own path. Otherwise it lies in
//! a temporary folder, and what pointed into the checkout is pointed there.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::runner::{self, Traces};
use super::{Check, Coverage, Replayer, coverage, python};
use crate::env::Vars;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::Results;
use crate::git::Oid;
use crate::sandbox::{self, Access, Finished, Job, Scratch, View};

/// An ignored path up to this size is copied, which needs no mount and leaves it writable.
const COPY_LIMIT_BYTES: u64 = 4 << 20;
const COPY_LIMIT_FILES: usize = 200;
/// Never worth having: Python trusts bytecode by whole seconds, and can run a stale file.
const LEFT_BEHIND: &[&str] = &["__pycache__", ".pytest_cache", "incremental", ".git"];

pub(super) struct Stage<'a> {
    replayer: &'a Replayer<'a>,
    scratch: Scratch,
    checkout: &'a Path,
    /// The tree on our side of the sandbox.
    export: PathBuf,
    view: View,
    borrowed: Vec<&'a Path>,
}

impl<'a> Stage<'a> {
    pub fn set(replayer: &'a Replayer<'a>, tree: Oid) -> Result<Self> {
        let (repo, sandbox) = (replayer.store.repo, &replayer.sandbox);
        let (checkout, surroundings) = (repo.work_tree()?, &replayer.checkout.surroundings);
        let scratch = Scratch::new()?;
        let export = scratch.folder("tree")?.join(checkout.strip_prefix("/").unwrap_or(checkout));
        // At another path, what was built for the checkout holds the wrong paths.
        repo.export(tree, replayer.checkout, &export, sandbox.can_mount())?;
        let objects = scratch.path().join("objects");
        repo.lend_history(&export, &objects)?;

        let mut needed = vec![checkout.to_owned()];
        for environment in python::virtual_environments(checkout, surroundings) {
            needed.extend(sandbox::toolchain_of(&environment.join("bin/python")));
            needed.push(environment);
        }
        let mut view = sandbox.view(&needed);
        view.cover(repo.common_dir(), Access::Hidden);
        view.set(objects, Access::Borrowed(repo.common_dir().join("objects")));
        if sandbox.can_mount() {
            view.cover(checkout, Access::Replaced(export.clone()));
        } else {
            link_neighbours(checkout, &export, &view).writing(&export)?;
            // Hidden, so that an import which still leads here fails instead of testing it.
            view.cover(checkout, Access::Hidden);
            view.set(&export, Access::Writable);
        }

        let mut stage = Self { replayer, scratch, checkout, export, view, borrowed: Vec::new() };
        for path in surroundings.iter().filter(|path| !LEFT_BEHIND.contains(&files::name(path))) {
            if stage.has_room_for(path) && !sandbox::is_credential(&checkout.join(path), repo.env())
            {
                stage.borrow(path).trying_to(format_args!("lay out {}", path.display()))?;
            }
        }
        Ok(stage)
    }

    pub fn perform(&self, check: &Check) -> Result<Finished> {
        let Replayer { sandbox, timeout, cancelled, .. } = self.replayer;
        let outbox = self.scratch.outbox();
        let mut vars = self.variables();
        runner::prepare(check, &mut vars, &outbox, sandbox.overlays);
        let shell = self.replayer.store.repo.env().which("bash").unwrap_or("/bin/sh".into());
        let folder = self.root().join(&check.folder);
        // An older tree may lack the folder; the command then fails there like any other.
        fs::create_dir_all(self.export.join(&check.folder)).writing(&folder)?;
        sandbox.run(Job {
            argv: vec![shell.into(), "-c".into(), check.instrumented(&outbox).into()],
            cwd: folder,
            vars,
            view: self.view.clone(),
            scratch: &self.scratch,
            timeout: *timeout,
            cancelled,
        })
    }

    pub fn results(&self, check: &Check, output: &str) -> Option<Results> {
        runner::results(check, &self.traces(check, output))
    }

    pub fn coverage(&self, check: &Check, output: &str) -> Option<Coverage> {
        coverage::read(check, &self.traces(check, output))
    }

    fn traces<'t>(&'t self, check: &Check, output: &'t str) -> Traces<'t> {
        let (export, folder) = (&self.export, self.export.join(&check.folder));
        Traces { output, scratch: &self.scratch, export, root: self.root(), folder }
    }

    /// The tree on the command's side of the sandbox.
    fn root(&self) -> &Path {
        if self.replayer.sandbox.can_mount() { self.checkout } else { &self.export }
    }

    pub fn borrowed(&self) -> Vec<String> {
        self.borrowed.iter().take(50).map(|path| path.to_string_lossy().into_owned()).collect()
    }

    /// A symlink in the tree must not lead our own writes out of it.
    fn has_room_for(&self, path: &Path) -> bool {
        let kind = |path: &Path| self.export.join(path).symlink_metadata().ok();
        kind(path).is_none() && path.ancestors().all(|it| kind(it).is_none_or(|it| it.is_dir()))
    }

    fn borrow(&mut self, path: &'a Path) -> io::Result<()> {
        let sandbox = &self.replayer.sandbox;
        let (source, target) = (self.checkout.join(path), self.export.join(path));
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        self.borrowed.push(path);
        // Cargo cannot work in a read-only target folder, and a copy is quicker than a cold build.
        let must_be_writable = !sandbox.overlays && source.join(".rustc_info.json").exists();
        if source.is_symlink() || must_be_writable || is_small(&source) {
            return copy(&source, &target);
        }
        self.view.set(&source, Access::Throwaway);
        match (sandbox.can_mount(), source.is_dir()) {
            (false, _) => symlink(source, target),
            (true, true) => fs::create_dir(target),
            (true, false) => File::create(target).map(drop),
        }
    }

    fn variables(&self) -> Vars {
        let (sandbox, env) = (&self.replayer.sandbox, self.replayer.store.repo.env());
        let (mut vars, _) = sandbox.variables();
        if !sandbox.grants.network {
            // These would wait for the network before they use what they already have.
            vars.extend(
                [("CARGO_NET_OFFLINE", "true"), ("UV_OFFLINE", "1")]
                    .map(|(k, v)| (k.into(), v.into())),
            );
        }
        if !sandbox.overlays {
            vars.remove(std::ffi::OsStr::new("CARGO_TARGET_DIR"));
        }
        if !sandbox.can_mount() {
            let sites = python::all_sites(self.checkout, &self.replayer.checkout.surroundings, env);
            let editable = sites.iter().flat_map(|site| python::editable_folders(site));
            let given = env.var_os("PYTHONPATH").into_iter().flat_map(std::env::split_paths);
            let moved = |it: &PathBuf| Some(self.export.join(it.strip_prefix(self.checkout).ok()?));
            let paths = given
                .map(|it| moved(&it).unwrap_or(it))
                .chain(editable.filter_map(|it| moved(&it)));
            vars.extend(
                std::env::join_paths(paths).ok().map(|joined| ("PYTHONPATH".into(), joined)),
            );
        }
        // The user's own git config is hidden, and suites that commit need an identity.
        let identity = [("NAME", "git-vow replay"), ("EMAIL", "git-vow@localhost")];
        let config = self.scratch.outbox().join("gitconfig");
        let _ = fs::write(
            &config,
            identity.map(|(key, value)| format!("[user]\n{key} = {value}\n")).concat(),
        );
        vars.insert("GIT_CONFIG_GLOBAL".into(), config.into());
        vars
    }
}

/// Keeps relative paths such as `../library` working from the temporary folder.
fn link_neighbours(checkout: &Path, export: &Path, view: &View) -> io::Result<()> {
    for (real, mirror) in checkout.ancestors().zip(export.ancestors()).skip(1).take(2) {
        for neighbour in files::children(real) {
            if !checkout.starts_with(&neighbour) && !view.hides(&neighbour) {
                symlink(&neighbour, mirror.join(neighbour.file_name().unwrap_or_default()))?;
            }
        }
    }
    Ok(())
}

/// An environment never counts as small: its scripts name it by its own path.
fn is_small(path: &Path) -> bool {
    let entries = WalkDir::new(path).into_iter().flatten().take(COPY_LIMIT_FILES + 1);
    let sizes: Vec<_> = entries.map(|entry| entry.metadata().map_or(0, |it| it.len())).collect();
    let fits = sizes.len() <= COPY_LIMIT_FILES && sizes.iter().sum::<u64>() <= COPY_LIMIT_BYTES;
    fits && !path.join("pyvenv.cfg").exists()
}

/// Passes over what vanishes or cannot be read: these files are the user's, and in use.
fn copy(source: &Path, target: &Path) -> io::Result<()> {
    let walk = WalkDir::new(source).follow_root_links(false).into_iter();
    for entry in walk.filter_entry(|it| !LEFT_BEHIND.contains(&files::name(it.path()))).flatten() {
        let inside = entry.path().strip_prefix(source).unwrap_or(entry.path());
        let destination: PathBuf = target.join(inside).components().collect();
        if entry.file_type().is_dir() {
            fs::create_dir(destination)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, destination)?;
        } else if entry.file_type().is_file()
            && let Ok(mut original) = File::open(entry.path())
        {
            let (metadata, mut copy) = (original.metadata()?, File::create_new(destination)?);
            io::copy(&mut original, &mut copy)?;
            copy.set_permissions(metadata.permissions())?;
            copy.set_modified(metadata.modified()?)?;
        }
    }
    Ok(())
}
