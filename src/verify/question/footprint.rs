//! The files that changed while each of a session's commands ran. A file that no edit of the
//! session named, and that changed while none of its commands ran, was changed by someone else.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::git::{Oid, Repo};
use crate::session::authorship::agents_changes;
use crate::session::{Call, Ledger};

/// Of a command that changes more, it is only noted that it did.
const MAX_FILES: usize = 1000;

/// What this module notes in a session's ledger.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    JobStarted,
    CommandLeft { command: String, checkout: PathBuf, footprint: Footprint },
}

#[derive(Serialize, Deserialize)]
struct Footprint {
    /// From the checkout's root. `None` if they cannot be listed.
    files: Option<BTreeSet<PathBuf>>,
    /// What changes during a run of the tests is most likely litter, or a person's save.
    only_tests: bool,
}

/// Those of a session's commands that were seen to end.
pub struct Footprints {
    by_call: HashMap<(String, PathBuf), Footprint>,
    /// Whether one has left a job behind, which may write at any time.
    pub(super) has_job: bool,
}

/// For a command that leaves a job behind.
pub fn note_job(ledger: &Ledger) -> Result<()> {
    ledger.note_of_command(&Event::JobStarted)
}

/// For a command that has taken a checkout from one tree to another.
pub fn note(
    repo: &Repo,
    ledger: &Ledger,
    call: &Call,
    (from, to): (Oid, Oid),
    only_tests: bool,
) -> Result<()> {
    // This reads the trees itself, so that no git is started after each command.
    let mut paths = Vec::from_iter(repo.changed_leaves(from, to)?.into_iter().map(|it| it.path));
    // JSON has no room for other names.
    let can_be_listed = paths.len() <= MAX_FILES && paths.iter().all(|it| it.to_str().is_some());
    // The lines that git brings back keep their first writer, who has not touched the file now.
    if can_be_listed && !paths.is_empty() && !call.imports {
        let writers = agents_changes(repo, from, to)?;
        paths.retain(|path| writers.get(path).is_none_or(|session| session == ledger.id()));
    }
    let files = can_be_listed.then(|| BTreeSet::from_iter(paths));
    let footprint = Footprint { files, only_tests };
    ledger.note_of_command(&Event::CommandLeft {
        command: call.id.clone(),
        checkout: repo.work_tree()?.into(),
        footprint,
    })
}

impl Footprints {
    pub fn read(ledger: &Ledger) -> Result<Self> {
        let mut all = Self { by_call: HashMap::new(), has_job: false };
        for event in ledger.noted_of_commands()? {
            match event {
                Event::JobStarted => all.has_job = true,
                Event::CommandLeft { command, checkout, footprint } => {
                    all.by_call.insert((command, checkout), footprint);
                }
            }
        }
        Ok(all)
    }

    /// Whether a command that does more than run tests has changed a checkout.
    pub fn shows_work(&self, id: &str, root: &Path) -> bool {
        let has_files = |it: &Footprint| it.files.as_ref().is_none_or(|files| !files.is_empty());
        self.of(id, root).is_some_and(|it| !it.only_tests && has_files(it))
    }

    pub fn only_ran_tests(&self, id: &str, root: &Path) -> bool {
        self.of(id, root).is_some_and(|it| it.only_tests)
    }

    /// `None` if they are not known.
    pub(super) fn files(&self, id: &str, root: &Path) -> Option<&BTreeSet<PathBuf>> {
        self.of(id, root)?.files.as_ref()
    }

    fn of(&self, id: &str, root: &Path) -> Option<&Footprint> {
        self.by_call.get(&(id.to_owned(), root.to_owned()))
    }
}
