//! A copy of a tree to run checks in, with the checkout's ignored files around it, or else with
//! what a set-up made.
//!
//! Where the sandbox can mount, the tree appears at the checkout's own path. Otherwise it lies in
//! a temporary folder, and what pointed into the checkout is pointed there.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::allowance::{self, Allowance};
use super::build_folders::Layout;
use super::clean_env::CleanEnv;
use super::ignored_files::{copy, is_copied, is_left_behind, link_neighbours};
use super::sandbox::{Access, Backend, Credentials, Job, Needs, Running, Sandbox, Scratch, View};
use super::{Omissions, Subject, borrowed, job, needs, omissions, submodules};
use crate::base::env::Vars;
use crate::base::error::{Context, Error, Result};
use crate::base::process::RunOptions;
use crate::git::Oid;
use crate::languages;
use crate::languages::Placement;
use crate::languages::checks::{Check, FileTime, RunOutput};

/// In the scratch folder: where the repository's objects appear.
const OBJECTS: &str = "objects";
const MAX_RECORDED_PATHS: usize = 50;

pub(super) struct ReplayDir<'a> {
    pub tree: Oid,
    pub sandbox: &'a Sandbox<'a>,
    /// The tree on our side of the sandbox.
    pub export: PathBuf,
    clean_env: Option<&'a CleanEnv>,
    scratch: Scratch,
    checkout: &'a Path,
    /// All of the checkout's, from its root.
    ignored_paths: &'a [PathBuf],
    /// Those of them that were put around the tree.
    added_paths: Vec<PathBuf>,
    allowance: Allowance,
    needs: Needs,
    machine_view: View,
    /// The rules for what has been laid out, which come before the machine's.
    own_view: View,
    variables: OnceCell<Vars>,
}

impl<'a> ReplayDir<'a> {
    pub fn new(
        subject: Subject<'a>,
        sandbox: &'a Sandbox<'a>,
        clean_env: Option<&'a CleanEnv>,
        omissions: &Omissions,
    ) -> Result<Self> {
        let mut dir = Self::lay_out(subject, sandbox, clean_env, &[], omissions)?;
        if let Some(clean_env) = clean_env {
            dir.copy_installed(clean_env).trying_to("lay out what the set-up made")?;
        }
        Ok(dir)
    }

    /// For the steps that fill a clean environment. They may also read the `readable` folders.
    pub fn for_set_up(
        subject: Subject<'a>,
        sandbox: &'a Sandbox<'a>,
        clean_env: &'a CleanEnv,
        readable: &[PathBuf],
    ) -> Result<Self> {
        let mut dir =
            Self::lay_out(subject, sandbox, Some(clean_env), readable, &Omissions::default())?;
        dir.own_view.set(&clean_env.tools, Access::Writable);
        Ok(dir)
    }

    /// A scratch folder serves one command.
    pub fn start<'t>(
        &self,
        check: &Check,
        scratch: &Scratch,
        terms: RunOptions<'t>,
    ) -> Result<Running<'t>> {
        if !self.has_folder(Path::new(&check.folder)) {
            return Err(Error::new(format!("there is no folder {}", check.folder)));
        }
        let output_folder = scratch.output_folder();
        let mut vars = self.variables.get_or_init(|| self.common_variables()).clone();
        if self.sandbox.backend != Backend::None {
            job::give_git_identity(&mut vars, &output_folder);
        }
        check.prepare(&mut vars, &output_folder, self.sandbox.overlays);
        let layout = self.layout();
        let renewal = layout.renew(check, &output_folder).trying_to("empty a build folder")?;
        let rescue = self.rescue(check, &output_folder);
        let line = rescue + &renewal.line + &check.instrumented(&output_folder);
        let mut job = self.job(&line, &check.folder, vars, scratch);
        if let Some(needs) = needs::with_programs_of(check, &self.needs, &self.sandbox.env.home) {
            job.view = self.own_view.over(self.sandbox.view(&needs));
        }
        renewal.unmounted.iter().for_each(|path| job.view.unset(path));
        self.sandbox.start(job, terms)
    }

    fn layout(&self) -> Layout<'_> {
        let (checkout, env) = (self.checkout, self.sandbox.env);
        Layout { checkout, export: &self.export, root: self.root(), added: &self.added_paths, env }
    }

    /// A runner that we do not know may write its report to a large ignored folder.
    fn rescue(&self, check: &Check, output_folder: &Path) -> String {
        let is_overlaid = |path: &&Path| {
            let source = self.checkout.join(path);
            self.own_view.has_rule(&source)
                && source.is_dir()
                && languages::package_folder(path).is_none()
                && !languages::is_environment(&source)
        };
        let folders: Vec<_> =
            self.added_paths.iter().map(PathBuf::as_path).filter(is_overlaid).collect();
        let is_unknown = check.may_leave_reports() && !check.reports_tests();
        if !self.sandbox.overlays || !is_unknown || folders.is_empty() {
            return String::new();
        }
        RunOutput::rescue(&folders, self.root(), output_folder)
    }

    /// A shell line in a folder of the tree.
    pub fn job<'s>(&self, line: &str, folder: &str, vars: Vars, scratch: &'s Scratch) -> Job<'s> {
        let env = self.sandbox.env;
        let line = match self.clean_env {
            Some(clean_env) => clean_env.redirect(line),
            None => line.to_owned(),
        };
        // A back end without mounts makes this link anew for each command.
        let _ = fs::remove_file(self.scratch.path().join(OBJECTS));
        Job {
            argv: job::in_shell(line, env),
            cwd: self.root().join(folder),
            vars,
            view: self.own_view.over(self.machine_view.clone()),
            scratch,
        }
    }

    /// Keeps a file of the machine from the commands.
    pub fn hide(&mut self, file: &Path) {
        if !self.machine_view.hides(file) {
            self.own_view.cover(file, Access::Hidden);
        }
    }

    /// An older tree may lack a check's folder. The command then fails there like any other.
    pub fn ensure_folder(&self, folder: &Path) -> Result<()> {
        if self.has_room_for(folder) {
            fs::create_dir_all(self.export.join(folder)).writing(folder)?;
        }
        Ok(())
    }

    /// A moment after all that has been laid out, and before anything that a command will write.
    pub fn mark(&self) -> Result<FileTime> {
        FileTime::mark(self.scratch.path())
    }

    /// The tree on the command's side of the sandbox.
    pub fn root(&self) -> &Path {
        if self.sandbox.can_mount() { self.checkout } else { &self.export }
    }

    /// Those that were put around the tree, for the record.
    pub fn ignored_paths(&self) -> Vec<String> {
        let paths = self.added_paths.iter().take(MAX_RECORDED_PATHS);
        paths.map(|path| path.to_string_lossy().into_owned()).collect()
    }

    fn lay_out(
        subject: Subject<'a>,
        sandbox: &'a Sandbox<'a>,
        clean_env: Option<&'a CleanEnv>,
        readable: &[PathBuf],
        omissions: &Omissions,
    ) -> Result<Self> {
        let repo = subject.repo;
        let checkout = repo.work_tree()?;
        let scratch = Scratch::new()?;
        let root = match clean_env {
            Some(clean_env) => clean_env.emptied_root(&scratch)?,
            None => scratch.folder("tree")?,
        };
        let export = root.join(checkout.strip_prefix("/").unwrap_or(checkout));
        // At another path, what was built for the checkout holds the wrong paths.
        repo.export(subject.tree, subject.checkout, &export, sandbox.can_mount())?;
        let objects = scratch.path().join(OBJECTS);
        repo.lend_history(&export, &objects)?;

        let mut needs = needs::of(subject)?;
        needs.paths.extend_from_slice(readable);
        let machine_view = sandbox.view(&needs);
        let mut own_view = View::default();
        own_view.cover(repo.common_dir(), Access::Hidden);
        own_view.set(objects, Access::Borrowed(repo.common_dir().join("objects")));
        if sandbox.can_mount() {
            own_view.cover(checkout, Access::Replaced(export.clone()));
        } else {
            link_neighbours(checkout, &export, &machine_view).writing(&export)?;
            own_view.set(&root, Access::ReadOnly);
            // Hidden, so that an import which still leads here fails instead of testing it.
            own_view.cover(checkout, Access::Hidden);
            own_view.set(&export, Access::Writable);
        }

        let mut dir = Self {
            tree: subject.tree,
            sandbox,
            export,
            clean_env,
            scratch,
            checkout,
            ignored_paths: &subject.checkout.ignored_paths,
            added_paths: Vec::new(),
            allowance: Allowance::default(),
            needs,
            machine_view,
            own_view,
            variables: OnceCell::new(),
        };
        let credentials = Credentials::of(repo.env());
        dir.remove_agents_folders(subject, &credentials)?;
        let may_lend = !credentials.overlap(checkout, Path::new("")) && !dir.holds_home();
        for path in dir.wanted_paths(subject)? {
            if !dir.has_room_for(path) || credentials.overlap(checkout, path) {
                continue;
            }
            let into = dir.export.join(path);
            for path in submodules::export_if_other(subject, path, omissions, &into)? {
                if dir.has_room_for(&path) && !is_left_behind(&checkout.join(&path)) {
                    dir.add(&path, may_lend)
                        .trying_to(format_args!("lay out {}", path.display()))?;
                }
            }
        }
        if clean_env.is_none() {
            dir.link_borrowed(subject)?;
        }
        dir.omit(omissions).trying_to("leave out what a clone would lack")?;
        Ok(dir)
    }

    fn link_borrowed(&self, subject: Subject) -> Result<()> {
        for borrowed in borrowed::package_folders(subject)? {
            let target = self.export.join(&borrowed.path);
            if self.has_room_for(&borrowed.path) {
                (borrowed.kind.link)(&borrowed.source, &target).writing(&target)?;
            }
        }
        Ok(())
    }

    /// An untracked one is in the tree only because nobody has ignored it.
    fn remove_agents_folders(&self, subject: Subject, credentials: &Credentials) -> Result<()> {
        for folder in credentials.agents_in(self.checkout) {
            let copy = self.export.join(folder);
            let is_untracked = subject.repo.entry_at(subject.checkout.tracked, folder)?.is_none();
            // A symlink must not lead us out.
            let is_real = copy.canonicalize().is_ok_and(|real| real == copy);
            if is_untracked && is_real && copy.is_dir() {
                fs::remove_dir_all(&copy).writing(&copy)?;
            }
        }
        Ok(())
    }

    /// The ignored paths to put around the tree. A clean environment takes only the submodules.
    fn wanted_paths(&self, subject: Subject) -> Result<Vec<&'a Path>> {
        let mut paths: Vec<_> = self.ignored_paths.iter().map(PathBuf::as_path).collect();
        if self.clean_env.is_some() {
            let files = subject.repo.files(subject.tree)?;
            paths.retain(|path| files.iter().any(|file| file.is_submodule() && file.path == *path));
            return Ok(paths);
        }
        paths.retain(|path| !is_left_behind(&self.checkout.join(path)));
        // Where the checkout is the home folder, all that the person owns is among them.
        if self.holds_home() {
            paths.retain(|path| {
                languages::package_folder(path).is_some()
                    || !self.machine_view.hides(&self.checkout.join(path))
            });
        }
        Ok(paths)
    }

    fn holds_home(&self) -> bool {
        self.sandbox.env.home.canonicalize().is_ok_and(|home| home.starts_with(self.checkout))
    }

    /// Puts one of the checkout's ignored paths in its place: as a copy, a link or a mount point.
    /// `may_lend` says that the checkout holds no secret outside `.git` that a run does not get.
    fn add(&mut self, path: &Path, may_lend: bool) -> io::Result<()> {
        let source = self.checkout.join(path);
        let target = self.export.join(path);
        fs::create_dir_all(target.parent().unwrap_or(&target))?;
        self.added_paths.push(path.to_owned());
        if is_copied(&source, self.sandbox.overlays) && self.allowance.take_copy(&source) {
            return copy(&source, &target);
        }
        if self.sandbox.can_mount() && may_lend && !self.allowance.take_mount(&source) {
            let lent = allowance::lend(self.checkout, self.scratch.path(), &mut self.own_view)?;
            return symlink(lent.join(path), target);
        }
        self.own_view.set(&source, Access::Throwaway);
        match (self.sandbox.can_mount(), source.is_dir()) {
            (false, true) if let Some(folder) = languages::package_folder(path) => {
                (folder.link)(&source, &target)
            }
            (false, _) => symlink(source, target),
            (true, true) => fs::create_dir(target),
            (true, false) => File::create(target).map(drop),
        }
    }

    /// The folders of packages that are mounted read-only, though a tool must write in them.
    fn stuck_folders(&self) -> Vec<PathBuf> {
        if self.sandbox.overlays || !self.sandbox.can_mount() {
            return Vec::new();
        }
        let has_a_writer = |folder: &PathBuf| {
            let mut writers =
                languages::package_folder(folder).into_iter().flat_map(|it| it.writers.iter());
            writers.any(|package| folder.join(package).exists())
        };
        let added = self.added_paths.iter().map(|path| self.checkout.join(path));
        added.filter(|it| self.own_view.has_rule(it)).filter(has_a_writer).collect()
    }

    fn omit(&mut self, omissions: &Omissions) -> io::Result<()> {
        let mut mounted = Vec::new();
        for (file, content) in &omissions.files {
            let mut around = file.ancestors().take_while(|it| *it != self.checkout);
            let is_copy = !self.sandbox.can_mount() || !around.any(|it| self.own_view.has_rule(it));
            match file.strip_prefix(self.checkout) {
                Ok(path) if is_copy => omissions::apply(&self.export, path, content.as_deref())?,
                Err(_) if self.machine_view.hides(file) => {}
                Err(_) if !self.sandbox.can_mount() => self.hide(file),
                // A large ignored file or folder has a mount of its own, and no other around it.
                Ok(path) if content.is_none() && self.own_view.has_rule(file) => {
                    self.own_view.unset(file);
                    omissions::apply(&self.export, path, None)?;
                }
                _ => mounted.push((file.as_path(), content.as_deref())),
            }
        }
        let stuck: Vec<_> =
            self.stuck_folders().iter().map(|it| omissions::nothing_in(it)).collect();
        mounted.extend(stuck.iter().map(|nothing| (nothing.as_path(), None)));
        omissions::mounts::omit(mounted, &mut self.own_view, self.scratch.path())
    }

    /// Copies, so that no run sees what an earlier one wrote.
    fn copy_installed(&mut self, clean_env: &CleanEnv) -> io::Result<()> {
        self.own_view.set(&clean_env.tools, Access::Throwaway);
        for path in clean_env.products.iter().filter(|path| self.has_room_for(path)) {
            let target = self.export.join(path);
            fs::create_dir_all(target.parent().unwrap_or(&target))?;
            copy(&clean_env.built.join(path), &target)?;
        }
        // A test command may name the checkout's environment, as `.venv/bin/python` does.
        let Some(ours) = clean_env.virtual_environment() else { return Ok(()) };
        for path in self.ignored_paths {
            if !languages::is_environment(&self.checkout.join(path)) {
                continue;
            }
            let link = self.export.join(path);
            if self.has_room_for(path) && link.parent().is_some_and(Path::exists) {
                symlink(&ours, link)?;
            }
        }
        Ok(())
    }

    /// Whether a command would find this folder, in the tree or among the ignored paths.
    fn has_folder(&self, folder: &Path) -> bool {
        let is_ignored = self.added_paths.iter().any(|path| folder.starts_with(path));
        let root = if is_ignored { self.checkout } else { &self.export };
        root.join(folder).is_dir()
    }

    /// Whether nothing is there yet. A symlink on the way must not lead our writes out of the tree.
    fn has_room_for(&self, path: &Path) -> bool {
        let existing = |path: &Path| self.export.join(path).symlink_metadata().ok();
        let mut on_the_way = path.ancestors().filter_map(existing);
        existing(path).is_none() && on_the_way.all(|entry| entry.is_dir())
    }

    fn common_variables(&self) -> Vars {
        let is_moved = !self.sandbox.can_mount() && self.clean_env.is_none();
        let placement = Placement {
            checkout: self.checkout,
            ignored: self.ignored_paths,
            env: self.sandbox.env,
            moved_to: is_moved.then_some(&self.export),
        };
        job::common_variables(self.sandbox, self.clean_env, &placement)
    }
}
