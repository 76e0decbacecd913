//! What effects may ask about a script's surroundings. Each costly answer is found only once.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::session_files::SessionFiles;
use crate::base::env::Env;
use crate::base::paths::checkout_root;
use crate::base::words::Words;
use crate::git::pending::Uncommitted;
use crate::git::{Exclusions, Repo};
use crate::session::Ledger;
use crate::shell::{Invocation, Script, WriteKind};

const TEMPORARY: Words =
    Words("/tmp /var/tmp /dev/shm /var/folders /private/tmp /private/var/tmp /private/var/folders");

/// By checkout, and by whether ignored files are listed.
type Listings = HashMap<(PathBuf, bool), Option<Vec<Uncommitted>>>;

pub(in crate::gate) struct ScriptContext<'a> {
    pub env: &'a Env,
    /// Of the session that gives the command, if one does.
    pub(super) ledger: Option<&'a Ledger>,
    pub script: &'a Script,
    cwd: &'a Path,
    uncommitted: RefCell<Listings>,
    session_files: OnceCell<SessionFiles>,
    /// The patterns under `snapshots.exclude`.
    excluded: &'a [String],
    exclusions: OnceCell<Exclusions>,
}

/// Whose a path is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Project,
    Temporary,
    Outside,
}

impl<'a> ScriptContext<'a> {
    pub fn new(
        script: &'a Script,
        cwd: &'a Path,
        env: &'a Env,
        ledger: Option<&'a Ledger>,
        excluded: &'a [String],
    ) -> Self {
        Self {
            env,
            ledger,
            script,
            cwd,
            uncommitted: RefCell::default(),
            session_files: OnceCell::new(),
            excluded,
            exclusions: OnceCell::new(),
        }
    }

    /// The commands that run before one, the latest first.
    pub(super) fn before(&self, command: &Invocation) -> impl Iterator<Item = &'a Invocation> {
        let at =
            self.script.invocations.iter().position(|it| std::ptr::eq(it, command)).unwrap_or(0);
        self.script.invocations[..at].iter().rev()
    }

    /// The commands that run after one, the earliest first.
    pub(super) fn after(&self, command: &Invocation) -> impl Iterator<Item = &'a Invocation> {
        self.script.invocations.iter().skip_while(move |it| !std::ptr::eq(*it, command)).skip(1)
    }

    /// Whether a later command removes the copy that this one makes.
    pub(super) fn later_removes_target_of(&self, copy: &Invocation) -> bool {
        let mut targets = copy.writes.iter().filter(|write| write.change == WriteKind::Replace);
        targets.any(|target| {
            let mut later = self.after(copy).flat_map(|command| &command.writes);
            later.any(|write| write.change == WriteKind::Remove && write.takes(&target.path))
        })
    }

    /// Whether any of the commands removes or replaces a file.
    pub(super) fn changes(&self, file: &Path) -> bool {
        let mut writes = self.script.invocations.iter().flat_map(|command| &command.writes);
        writes.any(|write| {
            matches!(write.change, WriteKind::Remove | WriteKind::Replace) && write.takes(file)
        })
    }

    /// Whether snapshots leave a file out for its name: as a credential, or by the policy.
    pub(super) fn is_excluded(&self, file: &Path) -> bool {
        let exclusions = self.exclusions.get_or_init(|| Exclusions::new(self.excluded));
        let inside = checkout_root(file).and_then(|root| file.strip_prefix(root).ok());
        inside.is_some_and(|it| exclusions.cover(it))
    }

    /// What the session has made. If its ledger cannot be read, that is nothing.
    pub(super) fn session_files(&self) -> &SessionFiles {
        self.session_files.get_or_init(|| {
            self.ledger.and_then(|ledger| SessionFiles::of(ledger).ok()).unwrap_or_default()
        })
    }

    /// The checkout, or else the working folder; but never the home folder or one above it.
    pub(super) fn project(&self) -> Option<&'a Path> {
        let mut folders = checkout_root(self.cwd).into_iter().chain([self.cwd]);
        folders.find(|folder| !self.env.home.starts_with(folder))
    }

    pub(super) fn real_project(&self) -> Option<PathBuf> {
        self.project()?.canonicalize().ok()
    }

    /// The innermost folder decides, since a home or a project can lie in a temporary folder.
    pub(super) fn place_of(&self, path: &Path, is_remote: bool) -> Place {
        let home = self.env.home.as_path();
        let mut folders = Vec::new();
        if let Some(top) = home.ancestors().find(|folder| is_at_top_of_temporary(folder)) {
            folders.push((top, Place::Outside));
        }
        folders.push((home, Place::Outside));
        if !is_remote && let Some(project) = self.project() {
            folders.extend(project.parent().map(|parent| (parent, Place::Outside)));
            folders.push((project, Place::Project));
        }
        let temporary =
            TEMPORARY.iter().map(Path::new).chain(self.env.var_os("TMPDIR").map(Path::new));
        // Such a folder is not temporary itself.
        folders.extend(temporary.filter(|&it| it != path).map(|it| (it, Place::Temporary)));
        folders
            .into_iter()
            .filter(|(folder, _)| path.starts_with(folder))
            .max_by_key(|(folder, _)| folder.iter().count())
            .map_or(Place::Outside, |(_, place)| place)
    }

    /// As `place_of`, for a path with no link in it, where the project's may have one.
    pub(super) fn place_of_real(&self, path: &Path) -> Place {
        if self.real_project().is_some_and(|project| path.starts_with(project)) {
            return Place::Project;
        }
        self.place_of(path, false)
    }

    /// `None` if git cannot tell.
    pub(super) fn uncommitted(
        &self,
        folder: &Path,
        with_ignored: bool,
    ) -> Option<Vec<Uncommitted>> {
        let checkout = checkout_root(folder)?;
        let ask = || {
            Repo::containing(checkout, self.env).and_then(|it| it.uncommitted(with_ignored)).ok()
        };
        let mut known = self.uncommitted.borrow_mut();
        known.entry((checkout.to_owned(), with_ignored)).or_insert_with(ask).clone()
    }
}

fn is_at_top_of_temporary(folder: &Path) -> bool {
    folder.parent().is_some_and(|parent| TEMPORARY.iter().any(|it| parent == Path::new(it)))
}
