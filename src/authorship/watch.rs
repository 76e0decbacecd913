//! A checkout as it was last seen. Each look at it credits what has changed to whoever did it.

use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::calls::{Calls, Instant, LONGEST_TICK, SECOND, now};
use super::renames::{self, Changed};
use super::{Lineage, OpenCall, Origin, Reach, lineage};
use crate::config::{Config, Settings};
use crate::error::Result;
use crate::git::{Exclusions, Leaf, Oid, Repo};
use crate::session::Session;
use crate::{files, session};

/// Of a larger change, only the files that were already being followed are.
pub(super) const MAX_FOLLOWED_FILES: usize = 5000;
const RECENT_FILES: usize = 64;
const DAY: Instant = 24 * 60 * 60 * SECOND;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Seen {
    tree: Option<Oid>,
    /// The tree last kept as a snapshot, and the day, since 1970.
    kept: Option<(Oid, i64)>,
    calls: Calls,
    /// The files last seen to change, the latest first.
    recent: Vec<PathBuf>,
    /// The files that `git status` has been told to overlook.
    overlooked: Vec<PathBuf>,
}

/// Holds the checkout's lock. Nothing counts as seen until `save`.
pub struct Watch<'a> {
    pub repo: &'a Repo,
    pub settings: Settings,
    pub exclusions: Exclusions,
    /// What this watch has seen change.
    pub changed: BTreeSet<PathBuf>,
    /// Set while what changes is nobody's authorship.
    is_restoring: bool,
    seen: Seen,
    saved: Seen,
    lock: File,
}

impl<'a> Watch<'a> {
    pub fn open(repo: &'a Repo) -> Result<Self> {
        let settings = Config::load(repo.env(), Some(repo.work_tree()?)).settings;
        let lock =
            files::lock_with(&repo.worktree_state().join("watch.lock"), || repo.env().may_wait())?;
        let saved = files::read_json::<Seen>(&state_file(repo)).ok().flatten().unwrap_or_default();
        if saved.tree.is_none() {
            // By this folder, the git hooks know that a person's commit may hold an agent's work.
            files::create_parent(&repo.shared_state().join("journal"))?;
        }
        let seen = Seen { tree: saved.tree.filter(|&tree| repo.has(tree)), ..saved.clone() };
        let (exclusions, changed) = (Exclusions::new(&settings.snapshots.exclude), BTreeSet::new());
        Ok(Self { repo, settings, exclusions, changed, is_restoring: false, seen, saved, lock })
    }

    /// Whether an agent has worked in a checkout lately.
    pub fn exists(repo: &Repo) -> bool {
        let lifetime = session::LIFETIME.as_nanos() as Instant;
        let is_recent = |seen: Seen| seen.kept.is_some_and(|(_, day)| now() - day * DAY < lifetime);
        // Read without the lock, so a hook may be writing it just now.
        files::read_json(&state_file(repo)).map_or(true, |seen| seen.is_some_and(is_recent))
    }

    /// Forgets the files that have not changed for as long as a ledger lasts.
    pub fn expire(repo: &Repo) {
        files::remove_older(&lineage::folder(repo), session::LIFETIME);
    }

    pub fn save(&mut self) -> Result<()> {
        if self.seen != self.saved {
            files::overwrite_json(&state_file(self.repo), &self.seen)?;
            self.saved = self.seen.clone();
        }
        Ok(())
    }

    /// The tree last seen, unless it was handed out earlier today.
    pub fn take_unkept(&mut self) -> Option<Oid> {
        let kept = (self.seen.tree?, now() / DAY);
        (self.seen.kept.replace(kept) != Some(kept)).then_some(kept.0)
    }

    /// Says that this process was started by one of a session's commands.
    pub fn confirm_commands(&mut self, session: &Session) {
        for running in session.commands_in(self.repo) {
            self.seen.calls.confirm(OpenCall::of_running(&session.id, running));
        }
    }

    /// Opens a call that is starting now.
    pub fn begin(&mut self, mut call: OpenCall) {
        if call.reach != Reach::Nothing {
            call.since = self.next_tick();
        }
        self.seen.calls.open(call);
    }

    pub fn calls(&mut self) -> &mut Calls {
        &mut self.seen.calls
    }

    /// The files last seen to change: the likeliest to have been changed again.
    pub fn recent(&self) -> Vec<PathBuf> {
        self.seen.recent.clone()
    }

    /// Looks at the whole checkout.
    pub fn scan(&mut self) -> Result<Oid> {
        let (tree, _) = self.whole_tree()?;
        self.move_to(tree, &[self.repo.head_tree()?]).map(|()| tree)
    }

    /// For one of our own commands, which an agent may be running.
    pub fn open_for_command(repo: &'a Repo) -> Result<Self> {
        let mut watch = Self::open(repo)?;
        if let Some(ledger) = session::inherited(repo.env()) {
            watch.confirm_commands(&ledger.read()?);
        }
        Ok(watch)
    }

    /// Scans, and gives the tree that tests would run on, which shows that an excluded file
    /// has changed if git tracks it.
    pub fn survey(&mut self) -> Result<Oid> {
        self.find_overlooked()?;
        let (tree, excluded) = self.whole_tree()?;
        self.move_to(tree, &[self.repo.head_tree()?])?;
        self.repo.with_withheld(tree, &excluded)
    }

    /// Has this and later scans look at the files that `git status` is told to overlook.
    pub fn find_overlooked(&mut self) -> Result<()> {
        self.seen.overlooked = self.repo.overlooked()?;
        self.seen.overlooked.retain(|path| path.to_str().is_some());
        Ok(())
    }

    /// Looks at these files alone, unless one has turned up unseen and so may have been renamed.
    pub fn look_at(&mut self, paths: &[PathBuf]) -> Result<()> {
        let Some(seen) = self.seen.tree else { return self.scan().map(drop) };
        let (known, new) = self.sort_out(seen, paths)?;
        let root = self.repo.work_tree()?;
        if new.iter().any(|path| root.join(path).is_file()) {
            return self.scan().map(drop);
        }
        match self.repo.with_files(seen, &known)? {
            tree if tree == seen => Ok(()),
            tree => self.move_to(tree, &[self.repo.head_tree()?]),
        }
    }

    /// Looks at the files that an edit has just written.
    pub fn look_at_written(&mut self, paths: &[PathBuf]) -> Result<()> {
        let Some(seen) = self.seen.tree else { return self.scan().map(drop) };
        let (known, new) = self.sort_out(seen, paths)?;
        self.move_to(self.repo.with_files(seen, &[known, new].concat())?, &[])
    }

    /// Looks at the files of a commit that has just been made on these trees.
    pub(super) fn look_at_committed(&mut self, paths: &[PathBuf], parents: &[Oid]) -> Result<()> {
        // One of them may be a file that was last seen under another name.
        let root = self.repo.work_tree()?;
        let is_gone =
            |it: &&PathBuf| !paths.contains(it) && root.join(it).symlink_metadata().is_err();
        let paths = paths.iter().chain(self.seen.recent.iter().filter(is_gone));
        let paths: Vec<_> = paths.filter(|it| !self.exclusions.cover(it)).cloned().collect();
        let tree = match self.seen.tree {
            Some(seen) => self.repo.with_files(seen, &paths)?,
            None => self.repo.with_files(parents[0], &paths)?,
        };
        self.move_to(tree, parents)
    }

    /// Looks at files that were just written from a snapshot, which is nobody's authorship.
    pub fn look_at_restored(&mut self) -> Result<()> {
        self.is_restoring = true;
        self.scan().map(|_| self.is_restoring = false)
    }

    /// Who last changed a file.
    pub(super) fn actor(&self, path: &Path) -> Origin {
        let file = self.repo.work_tree().ok().and_then(|it| it.join(path).symlink_metadata().ok());
        let changed = file.as_ref().map_or_else(now, change_time);
        match self.seen.calls.actor(path, changed) {
            _ if self.is_restoring => Origin::Unknown,
            Origin::Human if self.repo.is_combining() => Origin::Unknown,
            actor => actor,
        }
    }

    /// The paths that `tree` has, and those that it would take.
    fn sort_out(&self, tree: Oid, paths: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let (mut known, mut new) = (Vec::new(), Vec::new());
        for path in paths.iter().filter(|it| !self.exclusions.cover(it)) {
            if self.repo.leaf(tree, path)?.is_some() {
                known.push(path.clone());
            } else if self.repo.would_take(tree, path)? {
                new.push(path.clone());
            }
        }
        Ok((known, new))
    }

    /// The checkout as a tree, and the tracked paths whose changes are left out of it.
    pub fn whole_tree(&self) -> Result<(Oid, Vec<PathBuf>)> {
        let mut dirty = self.repo.dirty()?;
        dirty.present.extend(self.seen.overlooked.iter().cloned());
        let is_excluded = |path: &PathBuf| self.exclusions.cover(path);
        let mut excluded: Vec<_> = dirty.present.extract_if(.., is_excluded).collect();
        excluded.retain(|path| !dirty.untracked.contains(path));
        excluded.extend(dirty.absent.extract_if(.., is_excluded));
        Ok((self.repo.with_dirty(dirty)?, excluded))
    }

    /// `committed` are the trees whose lines are already history.
    fn move_to(&mut self, tree: Oid, committed: &[Oid]) -> Result<()> {
        let from = self.seen.tree.or(committed.first().copied()).unwrap_or(self.repo.empty_tree());
        let changes = renames::changes(self.repo, from, tree)?;
        // All are read before any is written, since a rename reads another path's.
        let lineages: Vec<_> =
            changes.iter().map(|it| Lineage::load(self.repo, &it.old_path)).collect();
        for (change, lineage) in changes.iter().zip(lineages) {
            if lineage.is_some() || changes.len() <= MAX_FOLLOWED_FILES {
                self.follow(change, lineage, committed)?;
            }
        }
        let paths = changes.iter().filter(|it| it.new.is_some() && it.path.to_str().is_some());
        let latest: Vec<_> = paths.take(RECENT_FILES).map(|it| it.path.clone()).collect();
        self.seen.recent.retain(|it| !latest.contains(it));
        self.seen.recent.splice(..0, latest);
        self.seen.recent.truncate(RECENT_FILES);
        self.changed.extend(changes.into_iter().map(|it| it.path));
        self.seen.tree = Some(tree);
        Ok(())
    }

    fn follow(&self, change: &Changed, lineage: Option<Lineage>, committed: &[Oid]) -> Result<()> {
        let (mut earlier, mut is_history) = (Vec::from_iter(change.old), false);
        for &tree in committed {
            let blob = self.repo.leaf(tree, &change.path)?.and_then(Leaf::file);
            is_history |= blob == change.new;
            earlier.extend(blob);
        }
        earlier.dedup();
        let actor = self.actor(&change.path);
        let finisher = match &actor {
            Origin::Agent(session) if !is_history => Some((session.clone(), change.new)),
            _ => None,
        };
        let has_nothing_new = change.new.is_none_or(|new| earlier.contains(&new));
        if lineage.is_none() && finisher.is_none() && has_nothing_new {
            return Ok(());
        }
        let mut lineage = lineage.unwrap_or_default();
        lineage.finisher = finisher;
        lineage.advance(self.repo, change.new, &earlier, &actor);
        lineage.save(self.repo, &change.path)
    }

    /// A time later than that of every change so far, and no later than any to come.
    fn next_tick(&self) -> Instant {
        let touch = || {
            self.lock.set_modified(SystemTime::now()).ok()?;
            self.lock.metadata().ok().as_ref().map(change_time)
        };
        let Some(start) = touch() else { return now() };
        let mut readings = (0..=LONGEST_TICK * 1000 / SECOND).map(|attempt| {
            std::thread::sleep(Duration::from_millis(attempt.min(1) as u64));
            touch()
        });
        readings.find_map(|reading| reading.filter(|&it| it > start)).unwrap_or(start)
    }
}

fn change_time(file: &Metadata) -> Instant {
    file.ctime() * SECOND + file.ctime_nsec()
}

fn state_file(repo: &Repo) -> PathBuf {
    repo.worktree_state().join("watch.json")
}
