//! Every file and folder that git-vow keeps for itself, and what each is for.
//!
//! Released versions wrote these names, and the scripts in `git-hooks/` know some of them, so none
//! may change. What lives in git itself, as refs, notes and trailers, is in `docs/formats.md`.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::base::env::Env;

/// In `git-vow/` under the user's config folder.
#[derive(Clone, Copy)]
pub struct InConfigDir(&'static str);

/// The user's own rules and settings.
pub const USER_POLICY: InConfigDir = InConfigDir("policy.json");

/// In `git-vow/` under the user's data folder.
#[derive(Clone, Copy)]
pub struct InDataDir(&'static str);

/// A ledger for each session.
pub const LEDGERS: InDataDir = InDataDir("sessions");
/// Which session each running agent's process belongs to.
pub const CLIENTS: InDataDir = InDataDir("clients");
/// What the gate saw of each tool call that is under way.
pub const PENDING_CALLS: InDataDir = InDataDir("calls");
/// A mark for each session whose turn was sent back.
pub const SENT_BACK: InDataDir = InDataDir("sent-back");
/// What each session has yet to be told of its findings, and what it has been told.
pub const OUTBOXES: InDataDir = InDataDir("outboxes");
/// The card of work that is done outside any checkout.
pub const CARD_OUTSIDE_CHECKOUTS: InDataDir = InDataDir("card.json");
/// Held by the one replay that is running in the background.
pub const BACKGROUND_LOCK: InDataDir = InDataDir("replay.lock");
/// What the user has let each repository do.
pub const TRUST: InDataDir = InDataDir("trust");
/// The key that seals records.
pub const SEAL_KEY: InDataDir = InDataDir("seal.key");
/// The git hooks of the user's installation. Its other files are named in `install`.
pub const USER_HOOKS: InDataDir = InDataDir("hooks");
/// The executables that the hooks start, if the installed ones lie in a place that may vanish.
pub const PROGRAM_COPY: InDataDir = InDataDir("bin");
/// The repositories that have an installation of their own.
pub const INSTALLATIONS: InDataDir = InDataDir("installations");

/// In the git folder that all worktrees of a repository share.
#[derive(Clone, Copy)]
pub struct InCommonDir(&'static str);

/// Holds all of the others but the installation. By it, the git hooks know that git-vow has worked
/// in this repository.
pub const REPOSITORY_STATE: InCommonDir = InCommonDir("vow");
/// The installation for this repository alone.
pub const REPOSITORY_INSTALLATION: InCommonDir = InCommonDir(INSTALLATION_NAME);
/// Ledgers that could not be written to the data folder.
pub const SPARE_LEDGERS: InCommonDir = InCommonDir("vow/spare");
/// Each session's commits, written ahead of each commit.
pub const SESSION_JOURNALS: InCommonDir = InCommonDir("vow/journal");
pub const SESSION_JOURNALS_LOCK: InCommonDir = InCommonDir("vow/journal.lock");
/// Every record that was put on a commit here, written before its note is.
pub const WRITE_AHEAD_LOG: InCommonDir = InCommonDir("vow/records.jsonl");
/// Held while a notes ref is written.
pub const NOTES_LOCK: InCommonDir = InCommonDir("vow/notes.lock");
/// Held while notes are pushed or fetched.
pub const SHARING_LOCK: InCommonDir = InCommonDir("vow/sharing.lock");
/// For each remote, the commits whose records it has yet to take.
pub const UNSENT: InCommonDir = InCommonDir("vow/unsent");
/// For each remote, where the local notes were when it was last sent their late records.
pub const CAUGHT_UP: InCommonDir = InCommonDir("vow/caught-up");
/// The commits whose pull requests have been fetched, to find their records.
pub const FETCHED_REQUESTS: InCommonDir = InCommonDir("vow/fetched-requests.json");
/// A mark for each remote that has been sent records.
pub const PUBLISHED: InCommonDir = InCommonDir("vow/published");
/// The yeses to plain pushes that outlast one run.
pub const PUSH_GRANTS: InCommonDir = InCommonDir("vow/pushes.json");
/// The tests that agents have added, which are their own to reshape until they are merged.
pub const OWN_TESTS: InCommonDir = InCommonDir("vow/own-tests.json");
/// How long each suite and each verifier last took.
pub const DURATIONS: InCommonDir = InCommonDir("vow/durations.json");
/// How the sessions have run the tests.
pub const TEST_COMMANDS: InCommonDir = InCommonDir("vow/test-commands.json");
/// Held while the private promises are edited.
pub const PROMISES_LOCK: InCommonDir = InCommonDir("vow/promises.lock");
/// When and why each snapshot was taken.
pub const SNAPSHOT_LOG: InCommonDir = InCommonDir("vow/snapshots.jsonl");
pub const SNAPSHOTS_LOCK: InCommonDir = InCommonDir("vow/snapshots.lock");
/// The next value of the snapshots' ref, until it is renamed into place.
pub const SNAPSHOT_REF_DRAFT: InCommonDir = InCommonDir("vow/snapshots.ref");
/// Exact copies of the files that a snapshot's tree cannot give back.
pub const COPIES: InCommonDir = InCommonDir("vow/copies");
/// Our short-lived objects that are still loose.
pub const LOOSE_OBJECTS: InCommonDir = InCommonDir("vow/litter");

/// In one worktree's own git folder. For the main worktree, that is the shared one.
#[derive(Clone, Copy)]
pub struct InGitDir(&'static str);

/// The installation for this worktree alone.
pub const WORKTREE_INSTALLATION: InGitDir = InGitDir(INSTALLATION_NAME);
/// Findings, answers and consents on their way to a commit.
pub const CARD: InGitDir = InGitDir("vow/card.json");
/// Findings and answers about work that is not committed yet.
pub const FINDINGS: InGitDir = InGitDir("vow/findings.json");
/// What the hook before a call leaves for the one after it, where git runs no hooks.
pub const EXPECTED_COMMITS: InGitDir = InGitDir("vow/expected");
/// The commits that the commit under way is made from.
pub const COMMIT_ORIGIN: InGitDir = InGitDir("vow/origin.json");
/// The fixups whose records wait for the last of their run.
pub const HELD_FOLDS: InGitDir = InGitDir("vow/folds.json");
/// The checkout as it was last seen, from which authorship is followed.
pub const AUTHORSHIP: InGitDir = InGitDir("vow/watch.json");
pub const AUTHORSHIP_LOCK: InGitDir = InGitDir("vow/watch.lock");
/// For each file, who wrote each line.
pub const LINE_AUTHORS: InGitDir = InGitDir("vow/lines");
/// What a person has changed in the files that are not yet committed.
pub const PERSONS_EDITS: InGitDir = InGitDir("vow/persons-edits.json");
/// What each session's latest turn changed.
pub const TURNS: InGitDir = InGitDir("vow/turns");
/// The ignored files that agents have written by hand, and what each held before.
pub const HAND_EDITS: InGitDir = InGitDir("vow/hand-edits");
/// What passes here were shown to need, of all that no clone has.
pub const LOCAL_NEEDS: InGitDir = InGitDir("vow/needs.json");
/// The latest verdict.
pub const VERDICT: InGitDir = InGitDir("vow/verdict.json");
/// What the last turn's verdict was asked.
pub const BACKGROUND_QUESTION: InGitDir = InGitDir("vow/question.json");
/// The questions that are put to replays in the background. Each is locked while its replay lives.
pub const BACKGROUND_QUEUE: InGitDir = InGitDir("vow/queue");
/// The last answer of `git promise verify`, to repeat while nothing changes.
pub const CACHED_PASS: InGitDir = InGitDir("vow/promises/answer.json");
/// The uncommitted trees on which promises were verified.
pub const VERIFIED_TREES: InGitDir = InGitDir("vow/promises/trees.json");
/// The ids of files that were hashed, to use while they do not change.
pub const HASHED_FILES: InGitDir = InGitDir("vow/hashed");
/// Which copy in [`COPIES`] each file had when it was last read.
pub const COPIED_FILES: InGitDir = InGitDir("vow/copied");
/// The permissions of private and read-only files, which a tree has no room for.
pub const FILE_MODES: InGitDir = InGitDir("vow/modes");

/// The name of an installation's folder in a git folder.
pub const INSTALLATION_NAME: &str = "vow-install";

/// A repository, as far as this module has to know it.
pub trait GitDirs {
    fn git_dir(&self) -> &Path;
    fn common_dir(&self) -> &Path;
    fn stand_in(&self) -> Option<&StandIn>;
}

/// Takes the files of a repository that cannot be written, for as long as one command runs.
pub struct StandIn(pub TempDir);

impl StandIn {
    pub fn git_dir(&self) -> PathBuf {
        self.0.path().join("own")
    }

    pub fn common_dir(&self) -> PathBuf {
        self.0.path().join("common")
    }
}

impl InConfigDir {
    pub fn path(self, env: &Env) -> PathBuf {
        env.config_dir.join(self.0)
    }
}

impl InDataDir {
    pub fn path(self, env: &Env) -> PathBuf {
        env.data_dir.join(self.0)
    }
}

impl InCommonDir {
    pub fn path(self, repo: &impl GitDirs) -> PathBuf {
        self.under(repo.stand_in().map(StandIn::common_dir).as_deref().unwrap_or(repo.common_dir()))
    }

    /// For a repository that has not been opened.
    pub fn under(self, common_dir: &Path) -> PathBuf {
        common_dir.join(self.0)
    }
}

impl InGitDir {
    pub fn path(self, repo: &impl GitDirs) -> PathBuf {
        repo.stand_in().map(StandIn::git_dir).as_deref().unwrap_or(repo.git_dir()).join(self.0)
    }
}
