//! A checkout as it was last seen. Each look at it credits what has changed to whoever did it.

mod credit;
mod left_out;
mod look;
mod seen;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use time::OffsetDateTime;

use super::calls::{Calls, OpenCall, Reach};
use super::clock::{self, DAY, LONGEST_TICK, SECOND, Timestamp, change_time, now};
use super::target::{Ownership, Target, UnsavedFile};
use super::turn_log::TurnLog;
use crate::base::error::Result;
use crate::base::{files, state};
use crate::config::Settings;
use crate::git::{Capture, Exclusions, Repo};
use crate::session::{self, RunningCall, Session};
pub use credit::MAX_FOLLOWED_FILES;
use seen::Seen;
pub use seen::{SinceSnapshot, Work};

/// Holds the checkout's lock. Nothing counts as seen until `save`.
pub struct Tracker<'a> {
    pub repo: &'a Repo,
    pub settings: &'a Settings,
    pub exclusions: Exclusions,
    /// What this tracker has seen change.
    pub changed: BTreeSet<PathBuf>,
    /// Those of them that a call is known to have written.
    pub written: BTreeSet<PathBuf>,
    /// The sessions to whose turns it has added.
    pub turns: BTreeSet<String>,
    /// The roots of the checkouts inside this one that need a look too.
    pub nested: BTreeSet<PathBuf>,
    makes_copies: bool,
    /// Set while what changes is nobody's authorship.
    is_restoring: bool,
    seen: Seen,
    saved: Seen,
    lock: File,
}

impl<'a> Tracker<'a> {
    pub fn open(repo: &'a Repo, settings: &'a Settings) -> Result<Self> {
        // A bare repository has nothing to track.
        repo.work_tree()?;
        let lock = files::take_lock(&state::AUTHORSHIP_LOCK.path(repo), repo.env())?;
        let saved: Seen =
            files::json_if_readable(&state::AUTHORSHIP.path(repo)).unwrap_or_default();
        if saved.tree.is_none() {
            // By this folder, the git hooks know that a person's commit may hold an agent's work.
            files::create_parent(&state::SESSION_JOURNALS.path(repo))?;
        }
        Ok(Self {
            repo,
            settings,
            exclusions: settings.exclusions(),
            changed: BTreeSet::new(),
            written: BTreeSet::new(),
            turns: BTreeSet::new(),
            nested: BTreeSet::new(),
            makes_copies: settings.snapshots.enabled,
            is_restoring: false,
            seen: saved.without_pruned_trees(repo),
            saved,
            lock,
        })
    }

    /// For one of our own commands, which an agent may be running.
    pub fn open_for_command(repo: &'a Repo, settings: &'a Settings) -> Result<Self> {
        let mut tracker = Self::open(repo, settings)?;
        if let Some(ledger) = session::inherited(repo.env()) {
            tracker.confirm_commands(&ledger.read()?);
        }
        Ok(tracker)
    }

    /// Whether an agent has worked in a checkout lately.
    pub fn exists(repo: &Repo) -> bool {
        match files::read_json::<Seen>(&state::AUTHORSHIP.path(repo)) {
            Ok(Some(Seen { kept: Some((_, day)), .. })) => !clock::has_expired(day * DAY),
            Ok(_) => false,
            // It is read without the lock, so a hook may be writing it just now.
            Err(_) => true,
        }
    }

    /// Forgets the files that have not changed for as long as a ledger lasts.
    pub fn expire(repo: &Repo) {
        files::remove_older(&state::LINE_AUTHORS.path(repo), session::LIFETIME);
        files::remove_older(&state::TURNS.path(repo), session::LIFETIME);
    }

    pub fn save(&mut self) -> Result<()> {
        if self.seen != self.saved {
            files::overwrite_json(&state::AUTHORSHIP.path(self.repo), &self.seen)?;
            self.saved = self.seen.clone();
        }
        Ok(())
    }

    /// The checkout as it was last seen.
    pub fn capture(&self) -> Option<Capture> {
        Some(self.repo.capture_of(self.seen.tree?, self.seen.copies))
    }

    /// The same, or an empty one.
    fn last_capture(&self) -> Capture {
        self.capture().unwrap_or(self.repo.capture_of(self.repo.empty_tree(), None))
    }

    /// Whether a snapshot of what was last seen would have this file.
    pub fn holds(&self, path: &Path) -> Result<bool> {
        Ok(self.repo.content_at(self.last_capture(), path)?.is_some())
    }

    /// What was last seen, unless it was handed out for a snapshot earlier today.
    pub fn take_for_snapshot(&mut self) -> Option<(Capture, SinceSnapshot)> {
        let capture = self.capture()?;
        let today = now() / DAY;
        let kept = self.seen.kept.replace((capture.tree, today));
        let kept_copies = self.seen.kept_copies.replace(capture.copies);
        let mut since_snapshot = std::mem::take(&mut self.seen.since_snapshot);
        if kept.is_some_and(|(_, day)| day != today) && self.seen.head != Some(capture.tree) {
            // Work that stays uncommitted has to outlive the snapshot that first held it.
            since_snapshot.work = Work::Person;
        }
        let is_kept = kept == Some((capture.tree, today))
            && kept_copies.unwrap_or(self.repo.empty_tree()) == capture.copies;
        if is_kept { None } else { Some((capture, since_snapshot)) }
    }

    /// Says that this process was started by one of a session's commands.
    pub fn confirm_commands(&mut self, session: &Session) {
        for running in session.commands_in(self.repo) {
            self.confirm_command(&session.id, running);
        }
    }

    pub fn confirm_command(&mut self, session: &str, running: &RunningCall) {
        let mut call = OpenCall::of_running(session, running);
        let began = SystemTime::UNIX_EPOCH + Duration::from_nanos(call.since.unsigned_abs());
        // No person has a file open in a checkout that the command itself has made.
        if call.reach != Reach::Imports && self.checkout_made_at().is_some_and(|made| made >= began)
        {
            call.targets.push(Target::anywhere(Ownership::Whole));
        }
        self.seen.calls.confirm(call);
    }

    fn checkout_made_at(&self) -> Option<SystemTime> {
        self.repo.work_tree().ok()?.join(".git").metadata().ok()?.created().ok()
    }

    pub fn calls(&mut self) -> &mut Calls {
        &mut self.seen.calls
    }

    /// Opens a call that is starting now.
    pub fn begin(&mut self, mut call: OpenCall) {
        if call.reach != Reach::Nothing {
            call.since = self.next_tick();
        }
        self.seen.calls.open(call);
    }

    /// Closes a call that has returned, and tells its turn of the changes that no snapshot shows.
    pub fn end(&mut self, session: &str, id: &str, goes_on: bool) -> Result<()> {
        let root = self.repo.work_tree()?;
        let mut unsaved = self.seen.calls.unsaved(session, id);
        self.seen.calls.end(session, id, goes_on);
        unsaved.retain(|file| file.has_changed(root));
        self.log_unsaved(session, unsaved.iter().map(|file| file.path.as_path()))
    }

    /// Those of the files that a call is about to write which no snapshot can bring back.
    pub fn note_unsaved(&mut self, paths: &[PathBuf]) -> Result<Vec<UnsavedFile>> {
        let root = self.repo.work_tree()?;
        let mut unsaved = Vec::new();
        for path in paths.iter().filter(|it| it.to_str().is_some()) {
            let file = UnsavedFile::as_it_is(root, path);
            let is_missed = file.existed() && !self.holds(path)?;
            if is_missed {
                self.seen.left_out.add(path);
            }
            if is_missed || self.exclusions.cover(path) {
                unsaved.push(file);
            }
        }
        Ok(unsaved)
    }

    fn log_unsaved<'p>(
        &mut self,
        session: &str,
        paths: impl IntoIterator<Item = &'p Path>,
    ) -> Result<()> {
        let names: Vec<_> = paths.into_iter().map(left_out::name_of).collect();
        if names.is_empty() || !self.settings.snapshots.enabled {
            return Ok(());
        }
        if TurnLog::note_left_out(self.repo, session, names)? {
            self.seen.since_snapshot.before_turn = self.seen.tree;
        }
        self.turns.insert(session.to_owned());
        Ok(())
    }

    /// Whether a file has been there and left out at some time since `then`.
    pub fn was_left_out_since(&self, file: &Path, then: OffsetDateTime) -> bool {
        let surfaced = self.seen.left_out.surfaced_at(file);
        surfaced.is_some_and(|at| i128::from(at) >= then.unix_timestamp_nanos())
    }

    /// A time later than that of every change so far, and no later than any to come.
    fn next_tick(&self) -> Timestamp {
        let Some(start) = self.read_file_clock() else { return now() };
        for attempt in 0..=LONGEST_TICK * 1000 / SECOND {
            if attempt > 0 {
                std::thread::sleep(Duration::from_millis(1));
            }
            if let Some(later) = self.read_file_clock().filter(|&reading| reading > start) {
                return later;
            }
        }
        start
    }

    fn read_file_clock(&self) -> Option<Timestamp> {
        self.lock.set_modified(SystemTime::now()).ok()?;
        Some(change_time(&self.lock.metadata().ok()?))
    }
}
